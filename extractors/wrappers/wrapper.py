"""A wrapper as plain data, and its JSON form."""

from __future__ import annotations

import dataclasses
import json
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from extractors.candidates.pairs import PairRules
from extractors.candidates.prices.ranges import Salaries
from extractors.candidates.stock.choosing import StockRules
from extractors.corrections import AddedField
from extractors.errors import InputError
from extractors.sampling import find_domain
from extractors.values import FieldType
from extractors.wrappers.compiled.rules import Compiled
from extractors.wrappers.inferred import InferredRules
from extractors.wrappers.lists.rules import ListRules

if TYPE_CHECKING:
    from pydantic import TypeAdapter

FORMAT = 1
# The keys that the JSON has for these attributes.
_STORED_KEYS = {"common_parts": "usual"}
# The unlabelled values that are found by what they are, wherever they stand.
ROLES = ("description", "image", "breadcrumb", "phone", "email", "website")

LabelSource = Literal["page", "markup", "inferred"]
Label = tuple[LabelSource, str]
Identity = Literal["sku", "canonical", "title and image", "url"]


@dataclass
class Conventions:
    """How a site writes its values. None means that nothing on the site tells.

    With `has_signs`, it prints its prices with their currency.
    """

    language: str | None = None
    decimal_sign: str | None = None
    currency: str | None = None
    day_first: bool | None = None
    has_signs: bool = False


@dataclass
class LearnedMethod:
    """A published method, with whatever it learned."""

    name: str
    variant: str | None
    learned: dict[str, Any]


@dataclass
class ExampleRule:
    """The `rule` learned for a field `asked` by example, and some `values` that it gave."""

    asked: AddedField
    rule: AddedField
    coverage: float
    values: list[str]


@dataclass
class Rules:
    """What was learned of one domain. `title` to `image` give slots a weight.

    `landmarks` has, for each object template, paths that its pages have and other pages lack.
    `ambiguous_keys` are codes or addresses that different objects share.
    `common_parts` are those of price, SKU and pairs that nearly every object has. A page with
    none of them shows no object.
    Scripts are parsed only with `reads_scripts`, and give the pairs of `script_labels`.

    With `lists`, the objects are records, and the other rules are those of one record. `cards` are
    such rules for the records that link to the site's detail pages, and fill their gaps.
    """

    conventions: Conventions = field(default_factory=Conventions)
    identity: Identity = "url"
    ambiguous_keys: list[str] = field(default_factory=list)
    title: dict[str, float] = field(default_factory=dict)
    price: dict[str, float] = field(default_factory=dict)
    description: dict[str, float] = field(default_factory=dict)
    image: dict[str, float] = field(default_factory=dict)
    shared_images: list[str] = field(default_factory=list)
    shared_codes: list[str] = field(default_factory=list)
    contacts: list[str] = field(default_factory=list)
    pairs: PairRules = field(default_factory=PairRules)
    inferred: InferredRules = field(default_factory=lambda: InferredRules([], []))
    method: LearnedMethod | None = None
    common_parts: list[str] = field(default_factory=list)
    landmarks: list[list[str]] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    compiled: Compiled | None = None
    reads_scripts: bool = False
    script_labels: list[str] = field(default_factory=list)
    lists: ListRules | None = None
    cards: Rules | None = None
    salaries: Salaries = "none"
    stock: StockRules = field(default_factory=StockRules)
    examples: dict[str, ExampleRule] = field(default_factory=dict)


@dataclass
class Field:
    """A column of the site's wide table. `coverage` is its share of the objects learned from.

    `other_labels` fill it too and name it in corrections: it had them before a redesign.
    A field that is not worth a column is `hidden`, which says why. A correction can show it.
    """

    field: str
    label: str
    label_source: LabelSource
    type: FieldType
    unit: str | None
    coverage: float
    confidence: float
    other_labels: list[Label] = dataclasses.field(default_factory=list)
    hidden: str | None = None

    @property
    def is_added(self) -> bool:
        """By a selector of the user's: nothing else that is inferred is certain."""
        return self.label_source == "inferred" and self.confidence == 1

    @property
    def is_guessed(self) -> bool:
        """Whether its label is a guess at what a slot holds, and so may pass to another slot."""
        is_known = self.label in ROLES or self.label.endswith((" min", " max", " period"))
        return self.label_source == "inferred" and not self.is_added and not is_known

    @property
    def labels(self) -> list[Label]:
        return [(self.label_source, self.label), *self.other_labels]


@dataclass
class Wrapper:
    """`core` gives the coverage and confidence of the title, price and the other fixed columns.

    `stand_ins` are labels that fill a fixed column since the site reworded the one it was known by.
    `object_pages` is how many the site had when this was learned.
    """

    __pydantic_config__: ClassVar = {"alias_generator": lambda name: _STORED_KEYS.get(name, name)}

    format: int = FORMAT
    fields: list[Field] = field(default_factory=list)
    core: list[Field] = field(default_factory=list)
    domains: dict[str, Rules] = field(default_factory=dict)
    stand_ins: dict[str, Label] = field(default_factory=dict)
    object_pages: int = 0

    def domain_for(self, url: str) -> str | None:
        """A wrapper of one domain also serves its mirrors and saved copies."""
        if len(self.domains) == 1:
            return next(iter(self.domains))
        return find_domain(url, self.domains)

    @property
    def has_lists(self) -> bool:
        """Whether its objects are records."""
        return any(rules.lists for rules in self.domains.values())

    @property
    def has_cards(self) -> bool:
        """Whether records fill the gaps of its detail pages."""
        return any(rules.cards for rules in self.domains.values())

    @property
    def joins_pages(self) -> bool:
        """Whether a change to one page can change what another gives."""
        return self.has_lists or self.has_cards

    def rules_for(self, url: str) -> Rules | None:
        domain = self.domain_for(url)
        return None if domain is None else self.domains[domain]

    def to_json(self) -> str:
        return json.dumps(asdict(self, dict_factory=_stored), ensure_ascii=False, indent=1) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Wrapper:
        from pydantic import ValidationError

        try:
            stored = json.loads(text.removeprefix("\ufeff"))
            version = stored.get("format") if isinstance(stored, dict) else None
            if version != FORMAT:
                raise InputError(f"the wrapper has format {version!r}; this Winnow reads {FORMAT}")
            return _adapter().validate_python(stored)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"]))
            raise InputError(f"the wrapper is damaged at {where}: {first['msg']}") from error
        except ValueError as error:
            raise InputError(f"the wrapper is not JSON: {error}") from error


@cache
def _adapter() -> TypeAdapter[Wrapper]:
    from pydantic import TypeAdapter  # slow to load, and to build

    return TypeAdapter(Wrapper)


def _stored(attributes: list[tuple[str, Any]]) -> dict[str, Any]:
    return {_STORED_KEYS.get(name, name): value for name, value in attributes}
