"""Writing to the terminal. Text from pages goes through `plain`, so it cannot steer it."""

import io
import json
import math
import re
import sys
from datetime import date, time
from decimal import Decimal

# Control characters, and those that reorder the text around them.
_STEERING = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def use_utf8() -> None:
    """Whatever the locale says: pages hold every script."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def plain(text: str) -> str:
    return _STEERING.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def warn(message: str) -> None:
    sys.stderr.write(f"{plain(message)}\n")  # in one piece, since threads share the stream


def to_json(value: object) -> str:
    try:
        text = _ENCODER.encode(value)
    except (ValueError, TypeError):  # a number that JSON lacks, or a key that is no text
        text = _ENCODER.encode(_json_ready(value))
    if text.isprintable():
        return text
    return _STEERING.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _json_ready(value: object) -> object:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, dict):
        return {str(key): _json_ready(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_json_ready(item) for item in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value.isoformat() if isinstance(value, date | time) else str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_json_ready)
