"""The settings that may be secret. No message from here holds one of their values."""

import os
import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from extractors.errors import InputError

SECRET_KEYS = ("headers", "cookies", "proxy")

_VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}")
_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
# Generous, so that it also catches a misspelt key or a header in the wrong place.
_HINT = re.compile(r"head|cook|prox|auth|token|pass|secret|bearer|notif|@", re.I)


def may_be_secret(text: str) -> bool:
    return _HINT.search(text) is not None


def check_names(table: dict[str, str]) -> dict[str, str]:
    if not all(map(_TOKEN.fullmatch, table)):
        raise ValueError('a name should have no space, colon or equals sign: write Name = "value"')
    return table


def reveal_table(key: str, table: Mapping[str, str]) -> dict[str, str]:
    return {name: reveal(f"{key}.{name}", value) for name, value in table.items()}


def reveal_proxy(setting: str) -> str:
    proxy = reveal("proxy", setting)
    try:
        parts = urlsplit(proxy)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise InputError(
            "proxy should be http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, "
            "with any / ? # in the password percent-encoded"
        )
    return proxy


def reveal(key: str, setting: str) -> str:
    def variable(found: re.Match[str]) -> str:
        if not (value := os.environ.get(found[1], "").strip()):
            raise InputError(f"{key} needs the environment variable {found[1]}, which is not set")
        return value

    value = _VARIABLE.sub(variable, setting).strip()
    if not value.isprintable():
        raise InputError(f"{key} has a line break or another control character")
    return value
