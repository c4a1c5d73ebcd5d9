"""Values as text."""

from datetime import datetime
from decimal import Decimal


def cell(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(str, value))
    if isinstance(value, dict):
        return ", ".join(f"{name}: {option}" for name, option in value.items())
    if isinstance(value, Decimal):
        return f"{value:,.4f}".removesuffix("00")
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    return "" if value is None else str(value)


def with_units(value: object, *units: str | None) -> str:
    return "" if value is None else " ".join(filter(None, (cell(value), *units)))


def number(count: int) -> str:
    return f"{count:,}"


def share(value: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 0.99 < value < 1:
        return ">99%"
    return "<1%" if 0 < value < 0.01 else f"{value:.0%}"


def signed_percent(percent: float) -> str:
    """A change too small for one decimal gets more, so that it never reads as none."""
    return f"{percent:+,.1f}%" if abs(percent) >= 0.05 else f"{Decimal(f'{percent:.1g}'):+f}%"


def score(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"
