"""The result that waits for the user to accept it."""

import re
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from orchestration.messages.command_line import command_line
from orchestration.report.rows import fetch_rows
from warehouse.home import Home

# What a harvest's stored message says round the cause. The report has its own words for it.
_ROUND_THE_CAUSE = re.compile(r"^held back, because |\. To publish it, .*$")

# A failure leaves the result waiting, and a good harvest drops it.
_WAITING = """
select harvest_id, message, last_good is null as is_first
from harvests, (
    select max(harvest_id) as last_good from harvests where site = $1 and outcome != 'failed'
)
where site = $1 and is_held_back and harvest_id > coalesce(last_good, 0)
order by harvest_id desc limit 1
"""


@dataclass(frozen=True)
class HeldBack:
    """If it `is_first`, the site has no published result."""

    harvest_id: int
    cause: str
    is_first: bool
    accept_command: str


def read_held_back(db: DuckDBPyConnection, home: Home, site: str) -> HeldBack | None:
    for row in fetch_rows(db, _WAITING, site):
        cause = _ROUND_THE_CAUSE.sub("", row["message"])
        command = command_line(home, "harvest", site, "--accept")
        return HeldBack(row["harvest_id"], cause, row["is_first"], command)
    return None
