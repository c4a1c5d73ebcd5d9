"""Methods by name."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from pkgutil import resolve_name
from typing import Any


class Registry(Mapping[str, Callable[..., Any]]):
    """Each is imported when it is first asked for, as some need libraries that are slow to load."""

    def __init__(self, locations: Mapping[str, str]) -> None:
        self._locations = locations

    def __getitem__(self, name: str) -> Callable[..., Any]:
        method: Callable[..., Any] = resolve_name(self._locations[name])
        return method

    def __contains__(self, name: object) -> bool:
        return name in self._locations

    def __iter__(self) -> Iterator[str]:
        return iter(self._locations)

    def __len__(self) -> int:
        return len(self._locations)
