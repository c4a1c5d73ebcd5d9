"""Choosing a source for all the asked fields together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from extractors.asking import finders
from extractors.asking.answers import as_text
from extractors.asking.choice import FieldChoice, Reading, Source
from extractors.asking.choosing.names import VERY_NAME, name_evidence
from extractors.asking.choosing.option import Option, agreement, read_option, recalled_texts
from extractors.asking.choosing.rivals import LEAST_SCORE, assign, with_consensus, with_stand_ins
from extractors.asking.choosing.weighing import RARE_WORTH, weigh, zone_worth
from extractors.asking.finders.wanted import LEAST_LIKENESS, Proposal, Wanted
from extractors.asking.shapes import is_told_by_shape, shape_of
from extractors.asking.view import Spot, View
from extractors.naming.asked import AskedField

MANY_OBJECTS = 12
# How many of the best named sources are read for each field.
MAX_NAMED = 40
# A stored choice holds while it fills this share of the objects that it did.
KEPT_SHARE = 0.5
MAX_EXAMPLES = 20
MAX_EXAMPLE_CHARS = 200
CORRECTED = "a correction gives a column this name"


class Chooser:
    """`views` are the sample."""

    def __init__(self, views: Sequence[View]) -> None:
        self._views = views
        # The objects that each proposed source was seen in. The others need not be read.
        self._holders: dict[Source, set[int]] = defaultdict(set)
        self._spots = cache(self._read_spots)

    def choose(
        self,
        fields: Sequence[AskedField],
        earlier: Mapping[AskedField, FieldChoice],
        corrected: Mapping[AskedField, Sequence[Source]],
        known: Sequence[Proposal] = (),
    ) -> list[FieldChoice]:
        """`known` are sources that the site has, though the sample may lack them."""
        choices: dict[AskedField, FieldChoice] = {}
        learned = {a: c for a, c in earlier.items() if c.source and c.reason != CORRECTED}
        for asked in fields:
            if sources := corrected.get(asked):
                readings = [Reading(source) for source in sources]
                description = finders.describe(sources[0], "")
                choices[asked] = self._choice(asked, readings, description, 1.0, CORRECTED)
            elif kept := self._kept(learned.get(asked)):
                choices[asked] = kept
        if unsettled := [asked for asked in fields if asked not in choices]:
            options = self._options(unsettled, earlier, known)
            taken = [self._texts(c.asked, c.readings) for c in choices.values()]
            for asked, best in assign(options, taken).items():
                choices[asked] = self._chosen(asked, best, options[asked], learned.get(asked))
            for asked in unsettled:
                if asked not in choices:
                    choices[asked] = self._unfilled(asked, options[asked], learned.get(asked))
        return [choices[asked] for asked in fields]

    def _read_spots(self, source: Source) -> list[list[Spot]]:
        holders, views = self._holders.get(source), enumerate(self._views)
        return [finders.read(v, source) if not holders or at in holders else [] for at, v in views]

    def _options(
        self,
        fields: Sequence[AskedField],
        earlier: Mapping[AskedField, FieldChoice],
        known: Sequence[Proposal],
    ) -> dict[AskedField, list[Option]]:
        wanted = Wanted(fields, [earlier[asked] for asked in fields if asked in earlier])
        proposed: dict[Source, set[Proposal]] = defaultdict(set)
        for at, view in enumerate(self._views):
            for proposal in finders.propose(view, wanted):
                proposed[proposal.source].add(proposal)
                self._holders[proposal.source].add(at)
        # What one object of many has is more often a word in its text than a part of the template.
        least = 2 if len(self._views) >= MANY_OBJECTS else 1
        kept = (
            source
            for source, its in proposed.items()
            if source.kind == "label"
            or len(self._holders[source]) >= least
            or (source.kind == "lead" and any(wanted.likeness(p.name) > VERY_NAME for p in its))
        )
        names = {source: proposed[source] for source in sorted(kept)}
        options = {}
        for asked in fields:
            examples = earlier[asked].examples if asked in earlier else {}
            recalled = recalled_texts(examples, self._views)
            named = {source: name_evidence(asked, source, its) for source, its in names.items()}
            ranked = sorted(named, key=lambda s: -named[s][0] * zone_worth(s))[:MAX_NAMED]
            sources = [source for source in ranked if named[source][0] > LEAST_LIKENESS]
            if is_told_by_shape(asked) or any(recalled):
                kinds = ("slot", "label", "data") if any(recalled) else ("slot", "label")
                sources += [s for s in names if s.kind in kinds and s not in sources]
            weighed = [
                weigh(asked, s, named[s], self._views, self._spots(s), recalled) for s in sources
            ]
            options[asked] = with_consensus([o for o in weighed if o], shape_of(asked).is_prose)
            unseen = (p for p in known if p.source not in names)
            options[asked] += filter(None, (self._unseen(asked, p) for p in unseen))
        return options

    def _unseen(self, asked: AskedField, proposal: Proposal) -> Option | None:
        """A rare label can only be judged by its name."""
        likeness, name = name_evidence(asked, proposal.source, [proposal])
        if likeness < VERY_NAME:
            return None
        reading, spots = Reading(proposal.source), self._spots(proposal.source)
        option = read_option(asked, reading, name, self._views, spots)
        option.score, option.strength = likeness * RARE_WORTH, likeness
        option.reasons.append(f"the name {name!r} fits, though it is rare")
        return option

    def _kept(self, earlier: FieldChoice | None) -> FieldChoice | None:
        if earlier is None:
            return None
        texts = self._texts(earlier.asked, earlier.readings)
        if sum(map(bool, texts)) < KEPT_SHARE * earlier.coverage * len(texts):
            return None
        # A place with no name may hold something else after a redesign.
        is_unnamed = earlier.readings[0].source.kind == "slot"
        if is_unnamed and self._has_other_values(texts, earlier):
            return None
        return self._again(earlier)

    def _has_other_values(self, texts: Sequence[str], earlier: FieldChoice) -> bool:
        share = agreement(texts, recalled_texts(earlier.examples, self._views))
        return share is not None and share < 0.5

    def _again(self, earlier: FieldChoice) -> FieldChoice:
        found = earlier.readings, earlier.source or "", earlier.confidence, earlier.reason
        return self._choice(earlier.asked, *found)

    def _chosen(
        self, asked: AskedField, best: Option, options: list[Option], earlier: FieldChoice | None
    ) -> FieldChoice:
        # A field that the site has dropped stays empty, rather than take on another meaning.
        if earlier and best.score < 0.9 * earlier.confidence:
            if self._has_other_values(best.texts, earlier):
                return earlier
        into = best.reading.into
        used = (option.reading for option in with_stand_ins(best, options))
        readings = [replace(reading, into=into) if into else reading for reading in used]
        column = asked.meaning.concept.column
        if column in ("price", "regular_price", "brand") and asked.meaning.is_plain:
            readings.append(Reading(Source("column", column)))  # a list's card may fill it later
        description = finders.describe(best.reading.source, best.name)
        confidence = round(min(best.score, 0.99), 2)
        unique = list(dict.fromkeys(readings))
        return self._choice(asked, unique, description, confidence, "; ".join(best.reasons))

    def _unfilled(
        self, asked: AskedField, options: list[Option], earlier: FieldChoice | None
    ) -> FieldChoice:
        if earlier:
            return earlier  # it keeps what it was known by, for the day that the site has it again
        reason = "nothing on the pages has a like name or such values"
        if best := max(options, key=lambda option: option.score, default=None):
            nearest = finders.describe(best.reading.source, best.name)
            flaw = "fills another field" if best.score >= LEAST_SCORE else "fits too little"
            reason = f"the nearest, {nearest}, {flaw}"
        return FieldChoice(asked, reason=reason)

    def _read(self, asked: AskedField, readings: Sequence[Reading]) -> list[Option]:
        return [read_option(asked, r, "", self._views, self._spots(r.source)) for r in readings]

    def _texts(self, asked: AskedField, readings: Sequence[Reading]) -> list[str]:
        columns = zip(*(option.texts for option in self._read(asked, readings)), strict=True)
        return [next(filter(None, texts), "") for texts in columns]

    def _choice(
        self,
        asked: AskedField,
        readings: Sequence[Reading],
        source: str,
        confidence: float,
        reason: str,
    ) -> FieldChoice:
        options = self._read(asked, readings)
        answers = {
            view.row["url"]: as_text(answer)
            for option in reversed(options)
            for view, answer in zip(self._views, option.answers, strict=True)
            if answer is not None
        }
        short = [(url, text) for url, text in answers.items() if len(text) <= MAX_EXAMPLE_CHARS]
        coverage = round(len(answers) / len(self._views), 3)
        examples, found = dict(sorted(short)[:MAX_EXAMPLES]), tuple(readings)
        return FieldChoice(asked, source, coverage, confidence, reason, found, examples)
