"""What each relearning of a site's wrapper did to its fields."""

from dataclasses import dataclass
from datetime import datetime

from duckdb import DuckDBPyConnection

from orchestration.report.rows import Row, fetch_rows


@dataclass(frozen=True)
class Relearning:
    """Only a redesign has a `summary`, and the `reason` for which it was noticed."""

    detected_at: datetime
    summary: str | None
    reason: str | None
    is_held_back: bool
    changed: list[Row]
    kept: list[Row]


def read_relearnings(db: DuckDBPyConnection, site: str) -> list[Relearning]:
    """Newest first, and in each the fields that need a look come first."""
    relearnings = fetch_rows(
        db,
        """select change_id, detected_at, is_held_back, max(summary) as summary,
            max(reason) as reason
        from (
            from template_changes union all by name from field_changes
        ) where site = ? group by all order by change_id desc""",
        site,
    )
    fields = fetch_rows(
        db,
        """from field_changes where site = ?
        order by list_position(['lost', 'relabelled', 'added', 'moved'], change), field""",
        site,
    )
    found = []
    for row in relearnings:
        change_id = row.pop("change_id")
        own = [field for field in fields if field["change_id"] == change_id]
        changed = [field for field in own if field["change"] != "kept"]
        kept = [field for field in own if field["change"] == "kept"]
        found.append(Relearning(**row, changed=changed, kept=kept))
    return found
