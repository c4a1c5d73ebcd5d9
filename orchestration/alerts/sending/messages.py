"""Alerts as one message in plain text."""

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import quote

from orchestration.messages.command_line import command_line
from warehouse.home import Home
from warehouse.store.alerts import Alert, AlertKind

MOST_LISTED = 100

# Chat services act on these even in plain text: <!channel>, <#general>, <users/all>, <at>Ann</at>,
# and a link under other words.
_CHAT_TAG = re.compile(r"<(?=[!#]|users/|at\b|[a-z]+:)", re.I)
_CALL_IN_URL = re.compile(r"[<>]|@(?=everyone|here|all|channel|room|[\d&*])", re.I)

_HEADLINES: dict[AlertKind, str] = {
    "harvest_failed": "harvest failed",
    "held_back": "result held back",
    "redesign": "redesign",
    "currency_changed": "currency changed",
    "price_below": "price below your amount",
    "price_drop": "price drop",
    "undercut": "undercut",
    "back_in_stock": "back in stock",
}


def compose(home: Home, alerts: Sequence[tuple[str, Alert]]) -> tuple[str, str]:
    """The title, which has no text from a page, and the body."""
    sites = {site for site, _ in alerts}
    what = _HEADLINES[alerts[0][1].kind] if len(alerts) == 1 else f"{len(alerts):,} alerts"
    title = f"Winnow: {what} on {min(sites) if len(sites) == 1 else f'{len(sites)} sites'}"
    entries = [_entry(site, alert) for site, alert in _rarest_first(alerts)[:MOST_LISTED]]
    if (rest := len(alerts) - len(entries)) > 0:
        query = command_line(home, "sql", "from alerts order by raised_at desc")
        entries.append(f"And {rest:,} more: {query}")
    return _inert(title), "\n\n".join(entries)


def _rarest_first(alerts: Sequence[tuple[str, Alert]]) -> list[tuple[str, Alert]]:
    """So that one site's sale does not crowd out the rest."""
    counts = Counter((site, *alert.rules, alert.kind) for site, alert in alerts)
    return sorted(alerts, key=lambda pair: counts[pair[0], *pair[1].rules, pair[1].kind])


def _entry(site: str, alert: Alert) -> str:
    url = _CALL_IN_URL.sub(lambda found: quote(found[0]), alert.url or "")
    lines = [_inert(f"{site}, {alert.raised_at:%Y-%m-%d %H:%M} UTC"), _inert(alert.message), url]
    return "\n".join(_one_line(line) for line in lines if line)


def _inert(text: str) -> str:
    """Text that looks the same, but calls no one in a chat and hides no link."""
    text = _CHAT_TAG.sub("\N{FULLWIDTH LESS-THAN SIGN}", text)
    return text.replace("@", "\N{FULLWIDTH COMMERCIAL AT}").replace("](", "] (")


def _one_line(text: str) -> str:
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())
