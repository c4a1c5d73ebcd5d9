"""The fewest surroundings that tell the roles of like texts apart."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extractors.wrappers.compiled.forms import SURROUNDINGS, Texts
from extractors.wrappers.compiled.rules import Role, Rule

MAX_SURROUNDINGS = 4
# One text alone would agree with any rule made for it.
MIN_TEXTS = 2
TOLD_SHARE = 0.9


class Example(NamedTuple):
    texts: Texts
    at: int
    role: Role


def rules_for(path: str, form: str, examples: Sequence[Example]) -> list[Rule]:
    """Where nothing tells the roles apart, one is taken for all, and left to the check.

    That is the label's if there is one, since its value can still prove to be none.
    """
    told = list(_tell(examples, {}))
    if sum(count for *_, count in told) < TOLD_SHARE * len(examples):
        if labels := [example for example in examples if example.role.label]:
            return [Rule(path, form, {}, _commonest(labels)[0])]
    return [Rule(path, form, given, role) for given, role, _ in told]


def _tell(
    examples: Sequence[Example], given: dict[str, str]
) -> Iterator[tuple[dict[str, str], Role, int]]:
    """With the number of examples that have the role."""
    if given and len(examples) < MIN_TEXTS:
        return
    role, count = _commonest(examples)
    if len(given) < MAX_SURROUNDINGS and count < len(examples):
        splits = {name: _split(examples, name) for name in SURROUNDINGS if name not in given}
        worths = {name: sum(map(_worth, groups.values())) for name, groups in splits.items()}
        name = max(worths, key=worths.__getitem__)
        if worths[name] > _worth(examples):
            for value, group in splits[name].items():
                yield from _tell(group, given | {name: value})
            return
    yield given, role, count


def _commonest(examples: Sequence[Example]) -> tuple[Role, int]:
    return Counter(example.role for example in examples).most_common(1)[0]


def _split(examples: Sequence[Example], name: str) -> dict[str, list[Example]]:
    groups, describe = defaultdict(list), SURROUNDINGS[name]
    for example in examples:
        groups[describe(example.texts, example.at)].append(example)
    return groups


def _worth(group: Sequence[Example]) -> float:
    """How many of its texts would get the right role from another of them."""
    counts = Counter(example.role for example in group)
    return sum(n * (n - 1) for n in counts.values()) / max(1, len(group) - 1)
