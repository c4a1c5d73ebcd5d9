"""One object's values: a page's candidates, chosen by the site's rules."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from extractors.candidates import titles
from extractors.candidates.candidate import Candidate, Hints, Locator
from extractors.candidates.codes import read_gtin, read_sku
from extractors.candidates.layouts import Proposal
from extractors.candidates.page_candidates import PageCandidates
from extractors.candidates.pairs import MAX_PAIRS_PER_PAGE, keep_pairs
from extractors.candidates.prices.amounts import Amount
from extractors.candidates.prices.choosing import PriceChooser, StandOff
from extractors.candidates.prices.ranges import RangeReader, is_job
from extractors.candidates.stock.choosing import choose_stock
from extractors.candidates.unlabelled import Description
from extractors.candidates.voting import best
from extractors.document.text import squash
from extractors.tuning import (
    DESCRIPTION,
    IMAGE,
    PRICE,
    TITLE,
    Confidence,
)
from extractors.values import words
from extractors.values.stock import is_stock_label, read_stock
from extractors.wrappers.inferred import read_inferred
from extractors.wrappers.wrapper import LabelSource, Rules

MAX_CODE_CHARS = 80
# The label of an inferred pair that says why a fixed column was left empty.
DOUBT = "doubt"


@dataclass(slots=True)
class Chosen:
    """A candidate that was taken, with its `value` as it is published. A pair has a `label`."""

    candidate: Candidate
    value: str
    confidence: float
    label: str = ""
    source: LabelSource = "page"
    section: str | None = None

    @property
    def place(self) -> int | str:
        return self.candidate.place


@dataclass(slots=True)
class ObjectValues:
    """`core` holds the fixed columns. `loose` are the texts that nothing explains.

    `pairs` are those that were kept of the printed ones. `written_image` serves only the id.
    """

    core: dict[str, Chosen] = field(default_factory=dict)
    facts: list[Chosen] = field(default_factory=list)
    loose: list[Candidate] = field(default_factory=list)
    pairs: list[Proposal] = field(default_factory=list)
    description: Description | None = None
    main_image: Candidate | None = None
    written_image: str | None = None
    is_cut: bool = False

    def value(self, name: str) -> str | None:
        return self.core[name].value if name in self.core else None


def read_object(
    page: PageCandidates, rules: Rules, pairs: list[tuple[Proposal, float]] | None = None
) -> ObjectValues:
    """`pairs` are the page's, with their confidence, if they need not be chosen."""
    pairs = keep_pairs(page.proposals, rules.pairs) if pairs is None else pairs
    values = ObjectValues(pairs=[pair for pair, _ in pairs])
    for pair, confidence in pairs:
        values.facts += [
            Chosen(item, item.value, confidence, pair.label, "page", pair.section)
            for item in pair.items
        ]
    title = _read_title(page, rules, values)
    if title and title.end - title.start > 1:
        title = None  # its parts, such as a name and a format, are fields too
    price = _read_amounts(page, rules, values, values.pairs)
    _read_codes(page, rules, values)
    _read_stock(page, rules, values)
    _read_unlabelled(page, rules, values, [*values.pairs, *filter(None, (title, price))])
    values.facts.sort(key=lambda fact: (not fact.candidate.is_printed, fact.candidate.start))
    scripted = (c for c in page.embedded.script_pairs if c.hints.key in rules.script_labels)
    values.facts += [
        Chosen(claim, claim.value, Confidence.MARKUP, claim.hints.key or "", "markup")
        for claim in (*page.embedded.pairs, *scripted)
    ]
    values.is_cut = len(values.facts) > MAX_PAIRS_PER_PAGE
    del values.facts[MAX_PAIRS_PER_PAGE:]
    return values


def object_parts(values: ObjectValues) -> set[str]:
    """Which of a price, a SKU and printed pairs it has. A price in dispute counts."""
    parts = {"price", "sku"} & values.core.keys()
    parts |= {"price" for f in values.facts if f.label == DOUBT and f.value.startswith("price:")}
    return parts | {"pairs" for fact in values.facts if fact.source == "page"}


def grid_runs(page: PageCandidates) -> set[int]:
    """The cells of a table that lists other things, which are no fields of this one."""
    grids = {(p.start, p.end) for p in page.proposals if p.rows > 1 and p.group_size > 3}
    return {at for start, end in grids for at in range(start, end)}


def _confidence(winner: Candidate, weights: dict[str, float]) -> float:
    share = (winner.score + weights.get(winner.slot, 0.0)) / Confidence.SURE_SCORE
    return round(min(Confidence.HIGHEST, max(Confidence.LOWEST, share)), 2)


def _chosen(candidates: Iterable[Candidate | None], confidence: float) -> list[Chosen]:
    return [Chosen(found, found.value, confidence) for found in candidates if found]


def _read_title(page: PageCandidates, rules: Rules, values: ObjectValues) -> Candidate | None:
    if title := best(page.titles, rules.title, TITLE.floor):
        values.core["title"] = Chosen(title, title.value, _confidence(title, rules.title))
    elif text := titles.title_from_head(page.page_title, page.embedded):
        head = Candidate(text, "markup", Locator("//title"), Hints(key="title"))
        values.core["title"] = Chosen(head, text, Confidence.WEAK)
    return title


def _read_amounts(
    page: PageCandidates, rules: Rules, values: ObjectValues, pairs: list[Proposal]
) -> Candidate | None:
    """The price, or on a job's page the salary, and the ends of any range."""
    reader = RangeReader(rules.conventions.decimal_sign, rules.conventions.currency)
    price = None
    if rules.salaries == "all" or (rules.salaries == "jobs" and is_job(page)):
        ends = reader.of_salary(page, best(page.amounts, rules.price, PRICE.floor))
    else:
        price = _read_price(page, rules, values)
        ends = list(reader.of_price(price)) if price else []
    ends += reader.of_pairs(pairs, {end.start for _, end in ends})
    values.facts += [Chosen(c, c.value, Confidence.LIKELY, name, "inferred") for name, c in ends]
    return price


def _read_price(page: PageCandidates, rules: Rules, values: ObjectValues) -> Amount | None:
    site, core = rules.conventions, values.core
    chooser = PriceChooser(rules.price, site.decimal_sign, site.currency, site.has_signs)
    if (price := chooser.choose(page.amounts, page.embedded)) is None:
        return None
    if isinstance(price, StandOff):
        _add_doubt(values, price.witness, f"price: {price.doubt}")
        return None
    witness, amount, currency = price.current
    shown = witness if isinstance(witness, Amount) else None
    confidence = _confidence(shown, rules.price) if shown else Confidence.LIKELY
    core["price"] = Chosen(witness, f"{amount:f}", confidence)
    if regular := price.regular:
        core["regular_price"] = Chosen(regular.witness, f"{regular.amount:f}", confidence)
    if shown and shown.hints.unit:
        core["price_unit"] = Chosen(shown, shown.hints.unit, confidence)
    if currency:
        core["currency"] = Chosen(witness, currency, confidence)
    if price.doubt:
        _add_doubt(values, witness, f"currency: {price.doubt}")
    return shown


def _add_doubt(values: ObjectValues, witness: Candidate, message: str) -> None:
    values.facts.append(Chosen(witness, message, Confidence.WEAK, DOUBT, "inferred"))


def _labelled(values: ObjectValues, labels: frozenset[str]) -> list[Chosen]:
    return [fact for fact in values.facts if squash(fact.label) in labels]


def _read_codes(page: PageCandidates, rules: Rules, values: ObjectValues) -> None:
    """The first that is well formed wins: a labelled code, then the page's other witnesses."""
    claim = page.embedded.claims.get
    skus = [fact for fact in values.facts if words.is_sku_label(fact.label)]
    # Beside the maker's code, the site's own is the one that its address or markup repeats.
    repeated = {page.embedded.text("sku"), page.code_in_url and page.code_in_url.value}
    skus.sort(key=lambda fact: fact.value not in repeated)
    other_skus = page.printed_code, claim("sku"), claim("product_id"), page.code_in_url
    for name, clean, labelled, others in (
        ("sku", read_sku, skus, [*other_skus, claim("mpn")]),
        ("gtin", read_gtin, _labelled(values, words.GTIN_LABELS), [claim("gtin")]),
        ("brand", str, _labelled(values, words.BRAND_LABELS), [claim("brand")]),
    ):
        for found in (*labelled, *_chosen(others, Confidence.MARKUP)):
            value = clean(found.value)
            is_shared = name != "brand" and value in rules.shared_codes
            if value and len(value) <= MAX_CODE_CHARS and not is_shared:
                values.core[name] = replace(found, value=value)
                break


def _read_stock(page: PageCandidates, rules: Rules, values: ObjectValues) -> None:
    """A labelled notice beats all other witnesses."""
    for found in (fact for fact in values.facts if is_stock_label(fact.label)):
        if stock := read_stock(found.value, is_labelled=found.source == "page"):
            values.core["availability"] = replace(found, value=stock)
            return
    price = values.core.get("price")
    in_pairs = {fact.candidate.start for fact in values.facts if fact.source == "page"}
    price_at = price.candidate.start if price else None
    witness, doubt = choose_stock(page, rules.stock, price_at, in_pairs)
    if witness:
        confidence = Confidence.LIKELY if witness.is_printed else Confidence.MARKUP
        values.core["availability"] = Chosen(witness, witness.value, confidence)
    elif doubt:
        _add_doubt(values, page.embedded.claims["availability"], f"availability: {doubt}")


def _read_image(page: PageCandidates, rules: Rules, values: ObjectValues) -> None:
    pictures, claim = page.unlabelled.images, page.embedded.claims.get("image")
    if claim and claim.value in rules.shared_images:
        claim = None
    plain = best((p for p in pictures if p.written), rules.image, IMAGE.floor)
    values.written_image = plain.written if plain else claim.value if claim else None
    shown = best((p for p in pictures if p.value), rules.image, IMAGE.floor)
    if image := shown or claim:
        values.main_image = image
        confidence = _confidence(shown, rules.image) if shown else Confidence.LIKELY
        values.facts.append(Chosen(image, image.value, confidence, "image", "inferred"))


def _read_unlabelled(
    page: PageCandidates, rules: Rules, values: ObjectValues, explained: list[Candidate | Proposal]
) -> None:
    def add(name: str, candidate: Candidate, confidence: float) -> None:
        values.facts.append(Chosen(candidate, candidate.value, confidence, name, "inferred"))

    unlabelled = page.unlabelled
    taken = {at for part in explained for at in range(part.start, part.end)}
    described = [d for d in unlabelled.descriptions if not taken.issuperset(range(d.start, d.end))]
    if description := best(described, rules.description, DESCRIPTION.floor):
        add("description", description, _confidence(description, rules.description))
        values.description = description
        if description.is_mostly_prose:
            taken.update(range(description.start, description.end))
    elif claim := page.embedded.claims.get("description"):
        add("description", claim, Confidence.LIKELY)
    _read_image(page, rules, values)
    for name, text in unlabelled.contacts.items():
        if name in rules.contacts:
            add(name, text, Confidence.LIKELY)
            taken.add(text.start)
    for step in unlabelled.breadcrumb:
        add("breadcrumb", step, Confidence.BREADCRUMB)
        taken.add(step.start)
    taken |= grid_runs(page)
    values.loose = [text for text in unlabelled.texts if text.start not in taken]
    for rule, texts in read_inferred(values.loose, rules.inferred):
        for text in texts:
            add(rule.name, text, rule.confidence)
