"""The alerts that were raised, and their deliveries."""

from warehouse.home import Home

ALERT_COLUMNS = "site text, url text, kind text, raised_at timestamp, delivered_at timestamp"


def alert_rows(home: Home) -> list[tuple[object, ...]]:
    return []
