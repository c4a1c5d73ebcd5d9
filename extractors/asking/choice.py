"""Where a site has an asked field, as plain data that can be stored."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from typing import Any, NamedTuple

from extractors.naming.asked import AskedField

# Below this confidence the user is told to check a choice.
SURE = 0.5


class Source(NamedTuple):
    """One of the finders' `kind`s of place, and the `key` that it looks for in one `zone`.

    `take` says what is read there, where there is a choice.
    """

    kind: str
    key: str
    take: str = ""
    zone: int = 0


@dataclass(frozen=True)
class Reading:
    """How a source's text becomes an answer.

    `lead` is the template's wording before the value, and `unit` that of a bare number. If no
    unit is asked for, all numbers are put `into` the site's usual one. If it
    `is_strict`, nothing names the value, and so only a text of the field's very shape counts. If it
    `is_above_price`, an amount counts only where it is higher than the object's price.
    """

    source: Source
    lead: str = ""
    unit: str | None = None
    into: str | None = None
    day_first: bool | None = None
    is_strict: bool = False
    is_above_price: bool = False


@dataclass(frozen=True)
class FieldChoice:
    """The first of the `readings` that gives an object a value is its answer.

    `source` says in words where that is, and is None if nothing fits. `coverage` is measured on a
    sample. `examples` are answers by object, to know the field by after a redesign.
    """

    asked: AskedField
    source: str | None = None
    coverage: float = 0.0
    confidence: float = 0.0
    reason: str = ""
    readings: tuple[Reading, ...] = ()
    examples: dict[str, str] = field(default_factory=dict)

    @property
    def warning(self) -> str | None:
        if self.source is None:
            return f"{self.asked.name}: left empty: {self.reason}"
        if self.confidence < SURE:
            return f"{self.asked.name}: a guess, from {self.source}: {self.reason}"
        return None


def choices_to_data(choices: Iterable[FieldChoice]) -> list[dict[str, Any]]:
    """As JSON can hold them."""
    return [asdict(choice) for choice in choices]


def choices_from_data(data: Iterable[dict[str, Any]]) -> list[FieldChoice]:
    choices = []
    for stored in data:
        readings = (Reading(**r | {"source": Source(*r["source"])}) for r in stored["readings"])
        known = {f.name: stored[f.name] for f in fields(FieldChoice)}
        typed = {"asked": AskedField(**stored["asked"]), "readings": tuple(readings)}
        choices.append(FieldChoice(**known | typed))
    return choices
