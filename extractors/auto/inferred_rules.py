"""The template's unlabelled slots, learned from what varies between its pages."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from extractors.auto.tuning import TUNING
from extractors.auto.unlabelled import Text
from extractors.document.text import squash

MAX_SLOTS = 40
MAX_ITEMS = 12
MAX_SPLIT = 6

# Words that say how a thing is laid out rather than what it is.
_LAYOUT_WORDS = frozenset(
    """active block body bold bottom box btn cell clear clearfix col column container content ctl
    div first flex font full grid inner item items label last layout lbl left list main mod module
    outer page panel right row section small span tab table text top txt value wrap wrapper""".split()
)
_NAME_WORDS = re.compile(r"[A-Z]?[a-z]{3,}")
_CONTENT_NAMES = {
    "phone": re.compile(r"\+?[\d(][\d ().-]{8,18}\d"),
    "email": re.compile(r"\S+@\S+\.\w+"),
    "website": re.compile(r"(?:https?://|www\.)\S+"),
    "address": re.compile(r"\d+[\w-]* [A-Z].{4,}|.{3,},? [A-Z]{2},? \d{5}(?:-\d{4})?"),
}


@dataclass
class InferredRule:
    """The texts at `path`: all of them, those that follow the fixed text `after`, or the `nth`."""

    name: str
    path: str
    after: str | None
    nth: int | None
    confidence: float


@dataclass
class InferredRules:
    """`fixed` are the template's own words in the slots that the rules read."""

    slots: list[InferredRule]
    fixed: list[str]


def learn_inferred_rules(pages: Sequence[tuple[Sequence[Text], int]]) -> InferredRules:
    """Each page is its texts that nothing else explains, and where its title stands."""
    if len(pages) < TUNING.sibling_pages:
        return InferredRules([], [])
    counts = Counter(key for texts, _ in pages for key in {(t.path, t.text) for t in texts})
    paths = Counter(path for texts, _ in pages for path in {t.path for t in texts})
    fixed = {text for (path, text), n in counts.items() if n > max(2, 0.9 * paths[path])}
    columns: dict[tuple[str, str | None, int | None], dict[int, list[Text]]] = defaultdict(dict)
    for page, (texts, _) in enumerate(pages):
        for key, found in _columns(texts, fixed).items():
            columns[key][page] = found
    ranked = []
    for key, column in columns.items():
        coverage = len(column) / len(pages)
        sizes = Counter(map(len, column.values()))
        if coverage < 0.3 or len(column) < 2 or median(sizes.elements()) > MAX_ITEMS:
            continue
        if len({tuple(t.text for t in found) for found in column.values()}) < 2:
            continue
        distance = median(abs(found[0].at - pages[page][1]) for page, found in column.items())
        ranked.append((distance / coverage**2, key[1] or "", key[2] or 0, key, column))
    ranked.sort(key=lambda entry: (*entry[:3], entry[3][0]))
    rules = []
    told: list[dict[int, str]] = []
    for *_, (path, after, nth), column in ranked:
        values = {page: squash(" ".join(t.text for t in found)) for page, found in column.items()}
        if not any(_repeats(values, earlier) for earlier in told):
            told.append(values)
            name = _name(path, after, [found[0] for found in column.values()])
            confidence = round(0.7 * len(column) / (len(pages) + 1), 2)
            rules.append(InferredRule(name, path, after, nth, confidence))
            if len(rules) == MAX_SLOTS:
                break
    _number_namesakes(rules)
    read = {rule.path for rule in rules}
    anchors = {rule.after for rule in rules}
    in_use = {text for path, text in counts if text in fixed and (path in read or text in anchors)}
    return InferredRules(rules, sorted(in_use))


def read_inferred(
    texts: Sequence[Text], rules: InferredRules
) -> Iterator[tuple[InferredRule, list[Text]]]:
    columns = _columns(texts, set(rules.fixed)) if rules.slots else {}
    for rule in rules.slots:
        if found := columns.get((rule.path, rule.after, rule.nth)):
            yield rule, found


def _columns(
    texts: Sequence[Text], fixed: set[str]
) -> dict[tuple[str, str | None, int | None], list[Text]]:
    """Every way to address the page's varying texts."""
    groups: dict[tuple[str, str | None], list[Text]] = defaultdict(list)
    anchor: Text | None = None
    previous: Text | None = None
    for text in texts:
        if text.text in fixed:
            anchor = previous = text
            continue
        groups[text.path, None].append(text)
        if anchor and previous and (previous is anchor or previous.path == text.path):
            groups[text.path, anchor.text].append(text)
        else:
            anchor = None
        previous = text
    columns: dict[tuple[str, str | None, int | None], list[Text]] = {}
    for (path, after), found in groups.items():
        columns[path, after, None] = found
        if len(found) <= MAX_SPLIT or after:
            for nth, text in enumerate(found[:MAX_SPLIT], 1):
                columns[path, after, nth] = [text]
    return columns


def _repeats(values: dict[int, str], earlier: dict[int, str]) -> bool:
    return sum(earlier.get(page) == value for page, value in values.items()) >= 0.95 * len(values)


def _name(path: str, after: str | None, examples: list[Text]) -> str:
    """From the markup's role, the kind of content, the nearest telling style, or the text before."""
    if role := Counter(text.role for text in examples).most_common(1)[0][0]:
        return role
    if after and after.lower() == "by":
        return "author"
    for name, pattern in _CONTENT_NAMES.items():
        if sum(bool(pattern.fullmatch(text.text)) for text in examples) > 0.8 * len(examples):
            return name
    if after and len(after) <= 25 and (name := " ".join(re.findall(r"[^\W\d_]+", after.lower()))):
        return name
    for step in path.split("/")[:-4:-1]:
        names = re.split(r"[.#]", step, maxsplit=1)[1:]
        telling = [w.lower() for n in names for w in _NAME_WORDS.findall(n)]
        if telling := [word for word in telling if word not in _LAYOUT_WORDS]:
            return " ".join(telling[-2:])
    return "text"


def _number_namesakes(rules: list[InferredRule]) -> None:
    seen = Counter(("description", "image", "breadcrumb"))
    for rule in rules:
        seen[squash(rule.name)] += 1
        if (count := seen[squash(rule.name)]) > 1:
            rule.name = f"{rule.name} {count}"
