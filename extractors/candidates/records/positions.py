"""Like elements in a row that are different fields, told apart by their order and their form.

In `3 beds`, `2 baths`, `80 m²` each element is given its position as a class. If one is missing,
the others keep theirs, so a missing value never shifts the next one.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations

from extractors.document import Element
from extractors.document.text import text_of

POSITION = "cell-"
MAX_POSITIONS = 8
MAX_TEXTS = 2
# Rows of one length in this share of the records are fields, whatever their values look like.
STEADY_SHARE = 0.8
MAX_FORMS = 12

_DIGITS = re.compile(r"\d[\d.,]*")
_WORD = re.compile(r"([^\W\d_]{1,3})[^\W\d_]*")

# For each kind of row: the forms of the values at each position.
Positions = dict[str, list[list[str]]]


def learn_positions(roots: Sequence[Element]) -> Positions:
    seen: dict[str, list[list[str]]] = defaultdict(list)
    for root in roots:
        rows = list(_rows(root))
        counts = Counter(kind for kind, _ in rows)
        for kind, row in rows:
            if counts[kind] == 1:
                seen[kind].append([_form(element) for element in row])
    positions = {}
    for kind, its_rows in sorted(seen.items()):
        lengths = Counter(map(len, its_rows))
        length = max(n for n, count in lengths.items() if count >= min(2, *lengths.values()))
        full = [row for row in its_rows if len(row) == length]
        forms = [set(column) - {""} for column in zip(*full, strict=True)]
        is_steady = len(full) >= STEADY_SHARE * len(its_rows)
        are_distinct = all(one.isdisjoint(other) for one, other in combinations(forms, 2))
        if sum(map(bool, forms)) > 1 and length <= MAX_POSITIONS and (is_steady or are_distinct):
            positions[kind] = [sorted(its)[:MAX_FORMS] for its in forms]
    return positions


def mark_positions(root: Element, positions: Mapping[str, Sequence[Sequence[str]]]) -> None:
    for kind, row in list(_rows(root, positions)) if positions else ():
        if forms := positions[kind]:
            for index, element in enumerate(row):
                fitting = [n for n, its in enumerate(forms) if _form(element) in its]
                fitting = [index] if len(row) == len(forms) else fitting
                if len(fitting) == 1:
                    own = " ".join(
                        name for name in element.get("class", "").split() if name.isprintable()
                    )
                    element.set("class", f"{POSITION}{fitting[0] + 1} {own}")


def _rows(
    root: Element, wanted: Container[str] | None = None
) -> Iterator[tuple[str, list[Element]]]:
    """The children of each element that have one tag and class, if each holds little text."""
    rows: dict[tuple[Element, str], list[Element]] = defaultdict(list)
    for child in root.iterdescendants("div", "span", "li", "p"):
        rows[child.getparent(), _kind(str(child.tag), child.get("class"))].append(child)  # type: ignore[index]
    for (parent, kind), row in rows.items():
        above = (
            _kind(str(parent.tag), parent.get("class")) if parent.getparent() is not root else ""
        )
        if (wanted is None or f"{above}>{kind}" in wanted) and all(map(_is_one_value, row)):
            yield f"{above}>{kind}", row


@lru_cache(maxsize=4096)
def _kind(tag: str, classes: str | None) -> str:
    return ".".join((tag, *(classes or "").split()[:1]))


def _is_one_value(element: Element) -> bool:
    texts = [text for text in map(str.strip, element.itertext()) if text]
    is_pair = len(texts) == MAX_TEXTS and not any(map(str.isdigit, texts[0]))
    return (
        len(texts) <= MAX_TEXTS
        and not is_pair
        and not any(":" in text[-1:] or ": " in text for text in texts)
    )


def _form(element: Element) -> str:
    """`0 bed` for `3 beds`. Texts with no number all have one form."""
    text = text_of(element).lower()
    if not _DIGITS.search(text):
        return "words" * bool(text)
    return _WORD.sub(r"\1", _DIGITS.sub("0", text))[:20]
