"""A compiled wrapper as plain data."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

AmountKind = Literal["price", "regular_price", "salary"]
# A value runs to the end of its own element, of its line, of its paragraph, or of its row.
Reach = Literal["part", "line", "lines", "row"]
Search = Literal["breadcrumb", "code", "gallery", "markup", "variants"]


class OddValue(Exception):
    """The page is not what the compiled rules expect, and must be weighed."""


class Readings(NamedTuple):
    """How many objects the compiled rules read, and how many had to be weighed."""

    compiled: int = 0
    weighed: int = 0


@dataclass(frozen=True, slots=True)
class AmountRole:
    """The `nth` number of the line that starts here."""

    kind: AmountKind
    nth: int = 0
    unit: str | None = None


@dataclass(frozen=True, slots=True)
class LabelRole:
    """Its value starts `value_at` texts further on, within the element at the path `row`."""

    slot: str
    row: str
    value_at: int
    follows_colon: bool = False


@dataclass(frozen=True, slots=True)
class Role:
    """What a text is to its object. Only one that `is_own` is offered as an unlabelled value.

    `title` is the slot of the title that starts here. One that `is_heading` names a section.
    """

    is_own: bool = False
    title: str | None = None
    amounts: tuple[AmountRole, ...] = ()
    label: LabelRole | None = None
    is_heading: bool = False


NO_ROLE, OWN_TEXT = Role(), Role(is_own=True)


@dataclass
class PairSlot:
    """`labels` are by their printed text, each with its confidence.

    A pair's `section` is the last heading above it, the one above its group, or none.
    """

    labels: dict[str, tuple[str, float]]
    reach: Reach
    section: Literal["none", "group", "last"]


@dataclass
class Rule:
    """The role of a text that has this `form` at this `path`, in the `given` surroundings."""

    path: str
    form: str
    given: dict[str, str]
    role: Role


@dataclass
class Compiled:
    """The `rules` are also the guard: a page with a text that none of them knows is weighed.

    `containers` is the XPath of the elements whose children are a list's records.
    `skipped_paths` are blocks that never gave a value, and `landmarks` stand outside them. If it
    `weighs_short`, they are skipped in weighing too. `words` are the template's own texts.
    `titles` and `scores` are what the weighing gave the title's slots and each kind of amount.
    `images` says of each picture's path whether it may be the main one's.
    `searches` are the things that the sample had, of those that are looked for by what they are.
    `parts` are the sets of main parts that an object may have.
    Of the sampled objects, this `share` passed the guard.
    """

    rules: list[Rule] = field(default_factory=list)
    containers: str | None = None
    skipped_paths: list[str] = field(default_factory=list)
    landmarks: list[list[str]] = field(default_factory=list)
    weighs_short: bool = False
    words: list[str] = field(default_factory=list)
    pairs: dict[str, PairSlot] = field(default_factory=dict)
    titles: dict[str, float] = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)
    images: dict[str, bool] = field(default_factory=dict)
    stock_paths: list[str] = field(default_factory=list)
    searches: list[Search] = field(default_factory=list)
    parts: list[list[str]] = field(default_factory=list)
    share: float = 0.0
