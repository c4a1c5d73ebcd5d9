"""Whether a page is of one of a wrapper's object templates."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

# The share of a template's landmarks that a page must have to be of that template.
FIT = 0.6
# A source that has the first so many of their names is parsed without more ado.
TELLING_NAMES = 6

_NAME = re.compile(r"[.#]([\w-]+)", re.ASCII)


def fit(paths: Iterable[str], landmarks: Sequence[Sequence[str]]) -> float:
    """The share of landmarks among the paths, for the template that they fit best."""
    found = set(paths)
    shares = (len(found.intersection(marks)) / len(marks) for marks in landmarks if marks)
    return max(shares, default=1.0 if landmarks else 0.0)


class SourceFilter:
    """Rejects a page without parsing it, if its source lacks the landmarks' classes and ids."""

    def __init__(self, landmarks: Sequence[Sequence[str]]) -> None:
        self._templates = [_Names(marks) for marks in landmarks if marks]

    def may_fit(self, source: bytes) -> bool:
        return not self._templates or any(names.may_fit(source) for names in self._templates)


class _Names:
    """The names in one template's landmarks, each with the landmarks that need it."""

    def __init__(self, landmarks: Sequence[str]) -> None:
        self._count = len(landmarks)
        needing: dict[bytes, set[int]] = defaultdict(set)
        for number, path in enumerate(landmarks):
            for name in _NAME.findall(path):
                needing[name.encode()].add(number)
        # First those whose absence would tell most. Long names are the likeliest to be absent.
        self._needing = sorted(needing.items(), key=lambda e: (-len(e[1]), -len(e[0]), e[0]))

    def may_fit(self, source: bytes) -> bool:
        missed: set[int] = set()
        for tried, (name, landmarks) in enumerate(self._needing):
            if tried == TELLING_NAMES and not missed:
                break
            if not landmarks <= missed and name not in source:
                missed |= landmarks
                if (self._count - len(missed)) / self._count < FIT:
                    return False
        return True
