"""A page's pairs, each found from its label."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from extractors.candidates.layouts.proposal import (
    COLONS,
    Proposal,
    Proposer,
    clean_label,
    count_groups,
    item_at,
    outermost,
)
from extractors.candidates.layouts.sections import name_sections
from extractors.document.outline import Node, Outline, Run
from extractors.wrappers.compiled.forms import lead_of
from extractors.wrappers.compiled.rules import LabelRole, OddValue, PairSlot, Reach, Role


def value_end(runs: Sequence[Run], row: Node, start: int, reach: Reach) -> int:
    """Where the value from `start` ends, unless a label comes sooner. `row` holds its label too."""
    if reach == "part":
        node = runs[start].node
        while node is not row and node.parent is not row and node.parent:
            node = node.parent
        return start + 1 if node is row else node.end
    if reach == "row":
        return row.end
    end, most = start + 1, 0 if reach == "line" else 3  # each `br` moves the line count by two
    while end < row.end and runs[end].line - runs[end - 1].line <= most:
        end += 1
    return end


def read_pairs(
    outline: Outline, roles: Sequence[Role], slots: Mapping[str, PairSlot], title_at: int
) -> list[tuple[Proposal, float]]:
    """Each with its confidence."""
    runs, pairs = outline.runs, []
    proposer = Proposer(outline, bytearray(len(runs)), title_at)
    marked = [at for at, role in enumerate(roles) if role.label or role.is_heading]
    heading, is_new = None, False
    sections: dict[tuple[str, int], str | None] = {}
    for at, following in zip(marked, [*marked[1:], len(runs)], strict=False):
        if roles[at].is_heading:
            heading, is_new = clean_label(runs[at].text), True
        if (role := roles[at].label) is None:
            continue
        slot = slots[role.slot]
        if (known := slot.labels.get(lead_of(runs[at].text) or runs[at].text)) is None:
            raise OddValue("an unknown label")
        if pair := _pair(proposer, known[0], range(at, following), role, slot.reach):
            if is_new:
                sections[pair.slot, pair.group] = heading
            if slot.section != "none":
                own = sections.get((pair.slot, pair.group))
                pair.section = heading if slot.section == "last" else own
            pairs.append((pair, known[1]))
            is_new = False
    if grouped := [pair for pair, _ in pairs if slots[pair.slot].section == "group"]:
        count_groups(grouped)
        name_sections(proposer, grouped)
    return pairs


def _pair(
    proposer: Proposer, label: str, span: range, role: LabelRole, reach: Reach
) -> Proposal | None:
    """`span` runs from the label to the next."""
    runs, at, start = proposer.runs, span.start, span.start + role.value_at
    if not 0 <= start < len(runs) or (row := runs[at].node.around(start)).path != role.row:
        raise OddValue("a value is not beside its label")
    limit = at if start < at else span.stop if start < span.stop else len(runs)
    end, first, lead = min(value_end(runs, row, start, reach), limit), runs[start], None
    if role.follows_colon:
        rest = first.text[len(lead_of(first.text)) :].lstrip(COLONS).strip()
        lead = item_at(first, rest, label) if rest else None
    is_flat = row.start < min(at, start) or max(at + 1, end) < row.end
    values, holder = range(start + role.follows_colon, end), row if is_flat else outermost(row)
    layout = role.slot.partition(" ")[0]
    if pair := proposer.propose(
        layout, holder, label, runs[at], values, lead=lead, is_flat=is_flat
    ):
        pair.slot = role.slot
    return pair
