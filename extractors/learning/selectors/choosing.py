"""Choosing a column's rule by how many objects it agrees on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from math import inf

from extractors.corrections import AddedField
from extractors.learning.selectors.objects import SampledObject
from extractors.learning.selectors.proposing import Proposal, Proposer
from extractors.tuning import SELECTOR

# Rules are proposed from this many objects at most, each one that the best rule so far misses.
PROPOSING_OBJECTS = 3
# A record is small, so a rule is tried on it much sooner.
PROPOSALS_PER_PAGE, PROPOSALS_PER_RECORD = 25, 80
JOINED_PROPOSALS = 5


class Chooser:
    def __init__(self, objects: Sequence[SampledObject]) -> None:
        self._objects = objects
        self._proposer = cache(Proposer)

    def choose(self, column: str) -> AddedField | None:
        """The steadiest of those that miss fewest."""
        contest = _Contest(self._objects, column)
        asked: list[SampledObject] = []
        tried: dict[AddedField, Proposal] = {}
        while len(asked) < PROPOSING_OBJECTS:
            showing = (o for o in contest.missed if column in o.columns and o not in asked)
            if (found := next(showing, None)) is None:
                break
            asked.append(found)
            earlier = contest.best
            proposals = []
            most = PROPOSALS_PER_RECORD if found.is_record else PROPOSALS_PER_PAGE
            for proposal in islice(self._proposer(found).propose(column, contest.least), most):
                proposals.append(proposal)
                if tried.setdefault(proposal.rule, proposal) is proposal:
                    if contest.enter(proposal):
                        return proposal.rule
            for joined in _unions(earlier, proposals[:JOINED_PROPOSALS]) if earlier else ():
                # A second path must earn its length: one odd page is no reason for it.
                if contest.enter(joined, margin=2):
                    return joined.rule
        return contest.best.rule if contest.best else None


class _Contest:
    def __init__(self, objects: Sequence[SampledObject], column: str) -> None:
        self._showing = sum(column in found.columns for found in objects)
        self.best: Proposal | None = None
        self.missed = list(objects)
        self._hardest_first = list(objects)

    def least(self) -> float:
        """A far less steady rule than one that is mostly right would win only by chance."""
        if self.best is None or 2 * len(self.missed) > self._showing:
            return -inf
        return self.best.stability + SELECTOR.outclassed

    def enter(self, proposal: Proposal, margin: int = 1) -> bool:
        """It wins if it misses `margin` fewer objects than the best. True if it misses none."""
        allowed = len(self.missed) - margin
        missed: list[SampledObject] = []
        for found in self._hardest_first:
            if len(missed) > allowed:
                break
            if not found.agrees(proposal.rule):
                missed.append(found)
        self._hardest_first.sort(key=lambda found: found not in missed)
        if len(missed) > allowed:
            return False
        self.best, self.missed = proposal, missed
        return not missed


def _unions(one: Proposal, others: Sequence[Proposal]) -> Iterator[Proposal]:
    """For a value with two places, as a price has that is sometimes reduced."""
    for other in others:
        if one.path and other.path and one.cut == other.cut:
            both = f"{one.path} | {other.path}"
            for path in (both, f"({both})[1]", f"({both})[last()]"):
                yield Proposal(one.cut.rule(one.rule.name, path), other.stability, path, one.cut)
