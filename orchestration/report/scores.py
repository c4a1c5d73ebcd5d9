"""What the report says of the scores: the harvests', the comparison's and the gold's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from duckdb import DuckDBPyConnection
from matplotlib.cbook import boxplot_stats

from orchestration.comparison.means import Means, comparison_means
from orchestration.messages.scores import field_scores
from orchestration.report.rows import Row, fetch_rows


class Plot(NamedTuple):
    """`source` has the columns `site`, `name`, `precision` and `recall`."""

    title: str
    caption: str
    source: str


_PAIRS = "pair_precision as precision, pair_recall as recall"
_PLOTS = (
    Plot(
        "Pairs by site",
        "The published harvest. A value is one object page of the gold.",
        f"select site, site as name, {_PAIRS} from page_scores where is_gold_object",
    ),
    Plot(
        "Pairs by extractor",
        "A value is one test page that shows an object, under one combination of methods.",
        f"""select site, extractor || coalesce(' (' || trained_on || ')', '') as name, {_PAIRS}
        from method_page_scores""",
    ),
    Plot(
        "Pairs by clusterer",
        "The same values, by clusterer and selector. A page that was not chosen scores 0.",
        f"select site, clusterer || ' / ' || selector as name, {_PAIRS} from method_page_scores",
    ),
    Plot(
        "Chosen pages by clusterer",
        "Whether the chosen clusters hold the object pages. A value is one site.",
        """select site, concat(clusterer, ' (' || variant || ')', ' / ', selector) as name,
            page_precision as precision, page_recall as recall from cluster_scores""",
    ),
)


@dataclass(frozen=True)
class Scores:
    plots: list[tuple[Plot, list[Row]]]
    means: list[Means]
    unfinished: list[Row]
    gold_errors: list[Row]
    fields: list[Row]


def read_scores(db: DuckDBPyConnection, sites: Sequence[str]) -> Scores:
    plots = [(plot, groups) for plot in _PLOTS if (groups := _groups(db, plot, sites))]
    unfinished = fetch_rows(
        db,
        """select site, outcome, message, count(*) as combinations from method_scores
        where list_contains(?, site) and outcome != 'complete' group by all order by all""",
        sites,
    )
    means = [table for table in comparison_means(db, sites) if table.rows]
    gold_errors = fetch_rows(db, "from gold_error_rates order by 1 desc")
    fields = f"from ({field_scores(db)}) where list_contains(?, site) order by site, field"
    return Scores(plots, means, unfinished, gold_errors, fetch_rows(db, fields, sites))


def _groups(db: DuckDBPyConnection, plot: Plot, sites: Sequence[str]) -> list[Row]:
    """Each with its `name`, its `size`, and a box for `precision` and for `recall`."""
    groups = fetch_rows(
        db,
        f"""select name, count(*) as size, list(s.precision) as precision, list(recall) as recall
        from ({plot.source}) as s where list_contains(?, site) and recall is not null
        group by name order by avg(s.precision + recall) desc, name""",
        sites,
    )
    return [
        group | {measure: _box(group[measure]) for measure in ("precision", "recall")}
        for group in groups
    ]


def _box(values: list[float | None]) -> Row | None:
    if not (known := [value for value in values if value is not None]):
        return None
    (box,) = boxplot_stats(known)
    # Thousands of outliers fall on the same few spots, and each would be an element.
    return box | {"fliers": sorted({round(value, 2) for value in box["fliers"]})}
