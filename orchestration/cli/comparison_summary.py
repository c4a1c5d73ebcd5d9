"""What `winnow compare` prints when it is done."""

from orchestration.cli.tables import print_table
from orchestration.comparison.means import comparison_means
from orchestration.messages.command_line import command_line
from orchestration.messages.plain_text import plain
from warehouse import connect
from warehouse.home import Home

_NEXT_QUERY = "from method_scores order by pair_f1 desc limit 20"


def print_comparison(home: Home, sites: list[str]) -> None:
    with connect(home.root) as db:
        for means in comparison_means(db, sites):
            print(f"{means.title}:")
            print_table(means.columns, means.rows)
            print()
    print(plain(f"Next: {command_line(home, 'sql', _NEXT_QUERY)}"))
