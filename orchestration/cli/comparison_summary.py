"""What `winnow compare` prints when it is done."""

from decimal import Decimal

from orchestration.cli.tables import print_table
from orchestration.cli.terminal import plain
from orchestration.command_line import command_line
from warehouse import connect
from warehouse.home import Home

_NEXT_QUERY = "from method_scores order by pair_f1 desc limit 20"
_UNFINISHED = "count(*) filter (outcome != 'complete') as unfinished"
_BY_EXTRACTOR = f"""
    select extractor || coalesce(' (' || trained_on || ')', '') as extractor,
        avg(pair_precision) as pair_precision, avg(pair_recall) as pair_recall,
        avg(pair_f1) as pair_f1, avg(extractor_seconds) as seconds, {_UNFINISHED}
    from method_scores where list_contains(?, site) group by 1 order by 4 desc, 1
"""
_BY_CLUSTERER = f"""
    select clusterer || coalesce(' (' || clusterer_variant || ')', '') as clusterer, selector,
        avg(page_precision) as page_precision, avg(page_recall) as page_recall,
        avg(pair_f1) as pair_f1, avg(seconds - extractor_seconds) as seconds, {_UNFINISHED}
    from method_scores where list_contains(?, site) group by 1, 2 order by 5 desc, 1, 2
"""


def print_comparison(home: Home, sites: list[str]) -> None:
    with connect(home.root) as db:
        for kind, query in (("extractor", _BY_EXTRACTOR), ("clusterer", _BY_CLUSTERER)):
            result = db.execute(query, [sites])
            columns = [column[0] for column in result.description]
            print(f"Means by {kind}, over the sites and the other methods:")
            print_table(columns, [[_figure(cell) for cell in row] for row in result.fetchall()])
            print()
    print(plain(f"Next: {command_line(home, 'sql', _NEXT_QUERY)}"))


def _figure(cell: object) -> object:
    return Decimal(f"{cell:.2f}") if isinstance(cell, float) else cell
