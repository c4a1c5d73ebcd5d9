"""Pairs whose label ends in a colon, wherever the tags around them fall."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass

from extractors.candidates.layouts.proposal import (
    COLONS,
    Proposer,
    clean_label,
    is_help,
    item_at,
    opens_bracketed_code,
)
from extractors.document.outline import Node, Run
from extractors.document.places import BOLD, CONTROL, LINK
from extractors.document.text import BLOCKS

MAX_RUNS_BEFORE_COLON = 3
# A longer text is prose, and is not split into several pairs.
MAX_SPLIT_CHARS = 400

# Not the colon of a time, a ratio or a URL.
COLON = re.compile(r"[:：︰](?:(?<!:)|(?<!\d:)(?!//)|(?![\d/]))")
_BETWEEN_PAIRS = re.compile(r"\s*[|·•｜]\s*|[;,]\s+(?=[^\s:,;]+(?: [^\s:,;]+)?: )")
_BLANK_LINE = 4  # each `br` moves the line count by two


@dataclass(slots=True)
class _Label:
    """A label at runs `start:end`. `rest` is the text after its colon in the last of them."""

    text: str
    start: int
    end: int
    rest: str
    is_styled: bool
    is_closed: bool  # another label follows within the same run


def colon_proposals(proposer: Proposer) -> None:
    labels: list[_Label] = []
    for run in proposer.runs:
        if run.start not in proposer.label_runs and COLON.search(run.text):
            labels += _labels_in(proposer, run, labels[-1].end if labels else 0)
    every = sorted(proposer.label_runs | {label.start for label in labels})
    styled = sorted(proposer.label_runs | {label.start for label in labels if label.is_styled})
    for label in labels:
        # Under a label in its own element, plain `Monday: 9 to 5` is still part of the value.
        ends = styled if label.is_styled else every
        following = bisect_right(ends, label.start)
        _propose(proposer, label, ends[following] if following < len(ends) else len(proposer.runs))
    proposer.label_runs.update(at for label in labels for at in range(label.start, label.end))


def _labels_in(proposer: Proposer, run: Run, free_from: int) -> list[_Label]:
    pieces = [run.text]
    if len(run.text) < MAX_SPLIT_CHARS and _BETWEEN_PAIRS.search(run.text):
        split = _BETWEEN_PAIRS.split(run.text)
        if sum(map(bool, map(COLON.search, split))) > 1 or not COLON.search(split[0]):
            pieces = split
    labels = []
    for index, piece in enumerate(pieces):
        if not (colon := COLON.search(piece)):
            continue
        head, start = piece[: colon.start()].strip(), run.start
        if opens_bracketed_code(piece):
            head = head[1:]
        elif index == 0:
            start = _label_start(proposer, run, bool(head), free_from)
            head = f"{proposer.outline.text(start, run.start)}{'' if run.is_glued else ' '}{head}"
        if text := clean_label(head.strip()):
            rest = piece[colon.end() :].lstrip(COLONS).strip()
            first = proposer.runs[start].node
            is_styled = (
                bool(first.looks & BOLD) and first.tag not in BLOCKS and first.start == start
            )
            labels.append(_Label(text, start, run.end, rest, is_styled, index < len(pieces) - 1))
    return labels


def _label_start(proposer: Proposer, run: Run, has_head: bool, free_from: int) -> int:
    """A label may begin some runs before its colon: `<b>Size</b>:` or `CO<sub>2</sub> use:`."""
    runs = proposer.runs
    opening = run.node.start
    is_whole = (
        opening >= max(free_from, run.start - MAX_RUNS_BEFORE_COLON)
        and runs[opening].line == run.line
    )
    if has_head:
        is_link_before = runs[opening].node.looks & ~run.node.looks & (LINK | CONTROL)
        return opening if is_whole and not is_link_before else run.start
    if run.start <= free_from:
        return run.start
    previous = runs[run.start - 1]
    if previous.line != run.line and len(run.text) > 1:
        return run.start
    return (
        max(previous.node.start, run.start - MAX_RUNS_BEFORE_COLON, free_from)
        if previous.node is not run.node
        else (previous.start)
    )


def _propose(proposer: Proposer, label: _Label, next_label: int) -> None:
    runs = proposer.runs
    last = runs[label.end - 1]
    value_at = last.start if label.rest else label.end
    if not label.rest:
        if label.is_closed:
            return
        value_at = _value_start(proposer, label, next_label)
        if value_at >= next_label:
            return
    row = runs[label.start].node.around(value_at)
    part = row.parts[_part_at(row, label.start)]
    limit = min(row.end, next_label)
    if label.is_closed:
        end = label.end
    elif label.rest or runs[value_at].line == last.line:
        end = _end_of_lines(runs, value_at, limit, _is_one_line(label, row, next_label))
    else:
        end = _end_of_block(runs, row, part, value_at, limit)
    lead = item_at(last, label.rest, label.text) if label.rest else None
    values = range(label.end if lead else value_at, end)
    is_flat = row.start < label.start or next_label < row.end
    while not is_flat and row.parent and (row.parent.start, row.parent.end) == (row.start, row.end):
        if row.tag in ("li", "dl"):
            break
        row = row.parent
    made = proposer.propose("colon", row, label.text, part, values, lead=lead, is_flat=is_flat)
    if made and opens_bracketed_code(runs[label.start].text):
        made.items[-1].value = made.items[-1].value.rstrip(" )")


def _part_at(row: Node, position: int) -> int:
    return bisect_right(row.parts, position, key=lambda part: part.end)


def _value_start(proposer: Proposer, label: _Label, next_label: int) -> int:
    """Where the value starts: past a hidden tooltip or a link to help."""
    beside = proposer.runs[label.start].node
    shown = proposer.outline.shown_runs(label.end, min(next_label, label.end + 30), beside)
    return next((run.start for run in shown if not is_help(run)), next_label)


def _is_one_line(label: _Label, row: Node, next_label: int) -> bool:
    """Text that merely follows the last of several pairs is not part of its value."""
    return (bool(label.rest) and not label.is_styled) or (
        row.start < label.start and next_label >= row.end
    )


def _end_of_lines(runs: list[Run], start: int, limit: int, is_one_line: bool) -> int:
    end = start + 1
    block = _block(runs[start])
    while end < limit:
        gap = runs[end].line - runs[end - 1].line
        if gap and (is_one_line or gap >= _BLANK_LINE or _block(runs[end]) is not block):
            break
        end += 1
    return end


def _block(run: Run) -> Node | None:
    return next((node for node in run.node.lineage() if node.tag in BLOCKS), None)


def _end_of_block(runs: list[Run], row: Node, label: Node | Run, start: int, limit: int) -> int:
    """For a value below its label: the next block, or the lines up to a blank one."""
    following = row.parts[_part_at(row, start) : _part_at(row, limit) + 1]
    first = following[0]
    if first.tag not in BLOCKS:
        return _end_of_lines(runs, start, limit, is_one_line=False)
    # An empty value must not be filled from the next row, nor from a block of other pairs.
    is_next_row = first.tag == label.tag and first.tag in ("tr", "li", "dt", "dl", "th")
    if isinstance(first, Node) and first.tag == "tr":
        is_next_row = len(first.element) > 1
    if is_next_row or first.end > limit or _has_empty_value(runs, label):
        return start
    end = first.end
    for part in following[1:2]:  # a badge in a block of its own, then a remark on it
        if isinstance(part, Run) and part.end <= limit and part.text[0] + part.text[-1] == "()":
            return part.end
    for part in following[1:]:
        if part.end > limit or part.step != first.step or first.tag not in ("dd", "li"):
            break
        end = part.end
    return end


def _has_empty_value(runs: list[Run], label: Node | Run) -> bool:
    """Whether the label's own block ends in a place for the value that holds no text."""
    node = runs[label.end - 1].node
    return any(
        (after := inner.element.getnext()) is not None and after.tag in ("td", "dd", "span", "img")
        for inner in node.lineage(node.depth - label.depth if isinstance(label, Node) else 0)
    )
