"""Whether a page is of one of a wrapper's object templates."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

# The share of a template's landmarks that a page must have to be of that template.
FIT = 0.6

_NAME = re.compile(r"[.#]([\w-]+)", re.ASCII)


def fit(paths: Iterable[str], landmarks: Sequence[Sequence[str]]) -> float:
    """The share of landmarks among the paths, for the template that they fit best."""
    found = set(paths)
    shares = (len(found.intersection(marks)) / len(marks) for marks in landmarks if marks)
    return max(shares, default=1.0 if landmarks else 0.0)


class Screen:
    """Turns pages away unparsed: no path can have a class or id that the source lacks."""

    def __init__(self, landmarks: Sequence[Sequence[str]]) -> None:
        self._templates = [[_names(mark) for mark in marks] for marks in landmarks if marks]

    def may_fit(self, source: bytes) -> bool:
        present: dict[bytes, bool] = {}

        def has(name: bytes) -> bool:
            if name not in present:
                present[name] = name in source
            return present[name]

        for marks in self._templates:
            found = missed = 0
            for names in marks:
                found, missed = (found + 1, missed) if all(map(has, names)) else (found, missed + 1)
                if found / len(marks) >= FIT:
                    return True
                if (len(marks) - missed) / len(marks) < FIT:
                    break
        return not self._templates


def _names(path: str) -> list[bytes]:
    """The longest first, which is the likeliest to be missing."""
    return sorted({name.encode() for name in _NAME.findall(path)}, key=lambda n: (-len(n), n))
