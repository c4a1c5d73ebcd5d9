"""Writing to the terminal."""

import io
import json
import sys

from orchestration.messages.json_values import json_ready
from orchestration.messages.plain_text import STEERING, plain


def use_utf8() -> None:
    """Whatever the locale says: pages hold every script."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def warn(message: str) -> None:
    sys.stderr.write(f"{plain(message)}\n")  # in one piece, since threads share the stream


def to_json(value: object) -> str:
    try:
        text = _ENCODER.encode(value)
    except (ValueError, TypeError):  # a number that JSON lacks, or a key that is no text
        text = _ENCODER.encode(json_ready(value))
    if (text.isascii() and "\x7f" not in text) or text.isprintable():
        return text
    return STEERING.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


_ENCODER = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, allow_nan=False, default=json_ready
)
