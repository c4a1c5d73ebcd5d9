"""Sorting the pages that share a key into copies of one object and different objects."""

from __future__ import annotations

import pickle
from collections import defaultdict

from extractors.sampling import digest
from extractors.wrappers.identity.keys import address_key
from extractors.wrappers.identity.marks import LANGUAGE_IN_URL, Marks, are_different

# A site may print one object in this many languages or categories; more is a shared default.
MAX_COPIES = 12


class Copies:
    """Remembers the pages seen so far. The first object with a key has it as its id."""

    def __init__(self) -> None:
        # Most keys never come again, and their pages take a third of the memory this way.
        self._alone: dict[str, bytes] = {}
        self._pages: dict[str, list[Marks]] = defaultdict(list)
        self._ids: dict[tuple[str, str | None], list[str]] = defaultdict(list)

    def id_of(self, marks: Marks) -> str:
        if packed := self._alone.pop(marks.key, None):
            self._add(marks.key, Marks(*pickle.loads(packed)))
        if marks.key not in self._pages:
            self._alone[marks.key] = pickle.dumps(tuple(marks))
            return marks.key
        object_id = self._copied_id(marks) or own_id(marks)
        self._add(object_id, marks)
        return object_id

    def _add(self, object_id: str, marks: Marks) -> None:
        if object_id not in self._pages:
            for clue in _clues(marks):
                self._ids[clue].append(object_id)
        if len(self._pages[object_id]) < MAX_COPIES:
            self._pages[object_id].append(marks)

    def _copied_id(self, marks: Marks) -> str | None:
        likely = (found for clue in _clues(marks) for found in self._ids[clue][-MAX_COPIES:])
        for object_id in dict.fromkeys(likely):
            if not any(are_different(marks, page) for page in self._pages[object_id]):
                return object_id
        return None


def own_id(marks: Marks) -> str:
    """For an object whose key is another's id."""
    return digest(f"{marks.key} {address_key(marks.url)} {marks.title}")


def _clues(marks: Marks) -> list[tuple[str, str | None]]:
    """What its copies may have in common with it, surest first."""
    page = LANGUAGE_IN_URL.sub("/", address_key(marks.url))
    return [(marks.key, clue) for clue in (page, marks.title or "", None)]
