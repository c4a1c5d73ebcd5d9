"""Sites whose names differ only in case.

No new such pair is stored, but an older home may hold one. SQL takes both names for one table's.
"""

from __future__ import annotations

import hashlib
import unicodedata
from collections.abc import Container, Iterable
from typing import TYPE_CHECKING

from warehouse.errors import WarehouseError
from warehouse.quoting import identifier

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def names_like(name: str, names: Iterable[str]) -> list[str]:
    """Those of `names` that SQL, or a person, could not tell from `name`."""

    def fold(text: str) -> str:
        return unicodedata.normalize("NFC", text).casefold()

    return [other for other in names if fold(other) == fold(name)]


def table_key(site: str) -> bytes:
    """Equal for sites that would share a wide table: DuckDB ignores the case of ASCII letters."""
    return site.encode().lower()


def spare_table_name(site: str) -> str:
    """The name of the site's wide table while another site has its own."""
    return f"{site}-{hashlib.sha256(site.encode()).hexdigest()[:8]}"


def wide_table_name(site: str, tables: Container[str]) -> str | None:
    """Which of the schema's `tables` is the site's, if any."""
    return next((name for name in (site, spare_table_name(site)) if name in tables), None)


def wide_table(db: DuckDBPyConnection, site: str) -> str:
    """The wide table of a published site, as SQL."""
    query = "select table_name from duckdb_tables() where schema_name = 'sites'"
    tables = {name for (name,) in db.execute(query).fetchall()}
    if name := wide_table_name(site, tables):
        return f"sites.{identifier(name)}"
    raise WarehouseError(
        f"The table of {site!r} was replaced by that of a site whose name differs only in case. "
        "The next `winnow harvest` gives each its own."
    )
