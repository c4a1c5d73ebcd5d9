"""When a site is harvested, probed and refreshed."""

import re
from datetime import UTC, datetime
from typing import Annotated

from croniter import croniter
from pydantic import AfterValidator

OFF = "off"

_RANGE = re.compile(r"\b(\w+)-(\w+)(?:/\d+)?")
_NUMBERS = {
    name: str(number)
    for names, first in (
        ("jan feb mar apr may jun jul aug sep oct nov dec", 1),
        ("sun mon tue wed thu fri sat", 0),
    )
    for number, name in enumerate(names.split(), first)
}


def next_time(cron: str, after: datetime) -> datetime:
    """Both times are in UTC with no zone, like the stored ones."""
    found: datetime = croniter(plain_cron(cron), after.replace(tzinfo=UTC)).get_next(datetime)
    return found.replace(tzinfo=None)


def plain_cron(cron: str) -> str:
    return _RANGE.sub(_without_range_of_one, cron)


def _without_range_of_one(found: re.Match[str]) -> str:
    """To cron `3-3` is 3, and to croniter it is every value."""
    low, high = (_NUMBERS.get(end, end).lstrip("0") for end in found.groups())
    return found[1] if low == high else found[0]


def _check_cron(text: str) -> str:
    cron = " ".join(text.lower().split())
    if cron == OFF:
        return cron
    # croniter also takes seconds, years and a random "r", which give no steady minute to run at.
    fields = cron.split()
    is_plain = len(fields) == 5 and not any(field.startswith("r") for field in fields)
    if not (is_plain or cron.startswith("@")) or not croniter.is_valid(cron):
        raise ValueError(
            f'should be "{OFF}" or a cron schedule in UTC (minute, hour, day, month, weekday) '
            f'such as "0 3 * * *", not {text!r:.40}'
        )
    try:
        next_time(cron, datetime.now(UTC))
    except ValueError as error:
        raise ValueError(f"{text!r:.40} names a date that never comes") from error
    return cron


Cron = Annotated[str, AfterValidator(_check_cron)]
