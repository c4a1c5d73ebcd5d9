"""Every way that a page's text might be read as labels and values. The site decides later."""

from __future__ import annotations

from extractors.candidates.layouts.colons import colon_proposals
from extractors.candidates.layouts.columns import side_by_side_proposals
from extractors.candidates.layouts.phrases import phrase_proposals
from extractors.candidates.layouts.proposal import Proposal, Proposer, count_groups
from extractors.candidates.layouts.sections import name_sections
from extractors.candidates.layouts.siblings import sibling_proposals
from extractors.candidates.layouts.tables import table_proposals
from extractors.document.outline import Outline

__all__ = ["Proposal", "propose_pairs"]


def propose_pairs(outline: Outline, zones: bytearray, title_at: int) -> list[Proposal]:
    """In page order. Proposals may overlap."""
    proposer = Proposer(outline, zones, title_at)
    side_by_side_proposals(proposer)
    table_proposals(proposer)
    colon_proposals(proposer)
    sibling_proposals(proposer)
    phrase_proposals(proposer)
    proposals = sorted(proposer.proposals, key=lambda proposal: proposal.start)
    count_groups(proposals)
    name_sections(proposer, proposals)
    return proposals
