"""One object's values by the compiled rules. Whatever they do not know turns the page away."""

from __future__ import annotations

from functools import partial

from extractors.candidates import titles
from extractors.candidates.candidate import Candidate
from extractors.candidates.codes import code_in_url, printed_code
from extractors.candidates.images.main_image import image_candidates
from extractors.candidates.markup.embedded import Embedded
from extractors.candidates.page_candidates import Head, PageCandidates, read_head, runs_of
from extractors.candidates.pairs import each_once, fits_layout, without_tails
from extractors.candidates.stock.notices import Notice, buy_button, stock_notices
from extractors.candidates.unlabelled import (
    Unlabelled,
    find_breadcrumb,
    find_contacts,
    texts_and_descriptions,
)
from extractors.candidates.voting import best
from extractors.candidates.zones import ASIDE, OWN
from extractors.document.outline import Outline
from extractors.tuning import TITLE
from extractors.wrappers.compiled.forms import Texts, form_of, step_to
from extractors.wrappers.compiled.guard import Guard
from extractors.wrappers.compiled.lookup import Lookup
from extractors.wrappers.compiled.pairs import read_pairs
from extractors.wrappers.compiled.parsers import FIRST_TEXT, amounts_at, title_at
from extractors.wrappers.compiled.rules import NO_ROLE, OWN_TEXT, Compiled, OddValue, Role, Rule
from extractors.wrappers.object_values import ObjectValues, read_object
from extractors.wrappers.wrapper import Rules


class CompiledReader:
    def __init__(self, rules: Rules, compiled: Compiled) -> None:
        self._rules, self._compiled = rules, compiled
        self._lookup = Lookup(compiled.rules)
        self._words = frozenset(compiled.words)
        self._guard = Guard(compiled, rules.pairs)
        self._image_paths = {path for path, is_used in compiled.images.items() if is_used}
        self._stock_paths = frozenset(compiled.stock_paths)
        self._title_paths = {slot.removesuffix(FIRST_TEXT) for slot in compiled.titles}

    def _texts(self, outline: Outline) -> Texts:
        runs, words = outline.runs, self._words
        forms = [form_of(run.text, words) for run in runs]
        return Texts([run.node.path for run in runs], forms, partial(step_to, runs))

    def rules_for(self, outline: Outline) -> list[Rule | None]:
        return self._lookup.rules(self._texts(outline))

    def read(self, outline: Outline) -> tuple[PageCandidates, ObjectValues]:
        """Raises `OddValue` if the page must be weighed."""
        texts = self._texts(outline)
        found = self._lookup.rules(texts)
        roles = [rule.role if rule else OWN_TEXT for rule in found]
        for at in outline.gaps:
            roles[at] = NO_ROLE
        page = self._candidates(outline, texts, roles)
        pairs = read_pairs(outline, roles, self._compiled.pairs, page.title_at)
        unknown = [at for at, rule in enumerate(found) if rule is None and at not in outline.gaps]
        unpaired = self._guard.unpaired(texts, unknown, [pair for pair, _ in pairs])
        if tails := self._rules.pairs.tails:
            pairs = [(without_tails(pair, tails), confidence) for pair, confidence in pairs]
        page.proposals = [pair for pair, _ in pairs]
        values = read_object(page, self._rules, each_once([p for p in pairs if fits_layout(p[0])]))
        self._guard.check(outline, values, unpaired)
        return page, values

    def _candidates(self, outline: Outline, texts: Texts, roles: list[Role]) -> PageCandidates:
        rules = self._rules
        head = self._head(outline)
        if head.embedded.is_blank:
            raise OddValue("it shows next to nothing")
        found = self._titles(outline, roles, head)
        amounts = amounts_at(outline, roles, self._compiled, head.embedded, rules.conventions)
        zones = bytearray([OWN if role.is_own else ASIDE for role in roles])
        title, searches = runs_of(found[0] if found else None), self._compiled.searches
        return PageCandidates(
            *head,
            title_at=title.start,
            titles=found,
            amounts=amounts,
            proposals=[],
            stock_notices=self._stock_notices(outline, texts, zones, title),
            unlabelled=self._unlabelled(outline, zones, title.start, head),
            cards=[],
            printed_code=printed_code(outline, zones, title.start) if "code" in searches else None,
            code_in_url=code_in_url(outline) if "code" in searches else None,
            button=buy_button(outline, zones, title.start),
            paths=[],
            zones=zones,
            sizes=[],
        )

    def _stock_notices(
        self, outline: Outline, texts: Texts, zones: bytearray, title: range
    ) -> list[Notice]:
        if not (paths := self._stock_paths):
            return []
        placed = zip(zones, texts.paths, strict=True)
        return stock_notices(
            outline, bytearray(z if p in paths else ASIDE for z, p in placed), title
        )

    def _head(self, outline: Outline) -> Head:
        if self._rules.lists and "markup" not in self._compiled.searches:
            document = outline.document
            return Head(document.url, None, document.root.get("lang") or None, "", Embedded())
        return read_head(outline, self._rules.reads_scripts and not self._rules.lists)

    def _unlabelled(
        self, outline: Outline, zones: bytearray, title_at: int, head: Head
    ) -> Unlabelled:
        texts, descriptions = texts_and_descriptions(outline, zones, title_at, head.embedded)
        images = [image for image in outline.images if image.path in self._image_paths]
        return Unlabelled(
            texts,
            descriptions,
            image_candidates(outline, images, zones, title_at, head.embedded) if images else [],
            find_breadcrumb(outline, title_at) if "breadcrumb" in self._compiled.searches else [],
            find_contacts(texts, title_at) if self._rules.contacts else {},
        )

    def _titles(self, outline: Outline, roles: list[Role], head: Head) -> list[Candidate]:
        """One at most. Where the sample had it in several slots, the page's head chooses."""
        if len(self._compiled.titles) > 1 and not self._rules.lists:
            nodes = [node for node in outline.nodes if node.path in self._title_paths]
            weights = self._rules.title
            rivals = titles.title_candidates(
                outline, nodes, head.page_title, head.embedded, weights
            )
            return list(filter(None, [best(rivals, weights, TITLE.floor)]))
        found = [
            title_at(outline, at, r.title, self._compiled) for at, r in enumerate(roles) if r.title
        ]
        if len(found) > 1:
            raise OddValue("it has several titles")
        return found
