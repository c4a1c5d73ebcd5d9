"""What proves two offers to be of different products, however alike their titles are."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import pairwise

from extractors.matching.titles.measures import differing_kind
from extractors.matching.titles.reading import MIN_INNER_CHARS, Terms

# A code that is less steady may be a socket's, a year or a shop's own.
MODEL_STEADINESS = 0.6
LONG_CODE = 5
# So many of a title's first words name the thing.
NAME_WORDS = 3

_DIGITS, _LETTERS = re.compile(r"\d"), re.compile(r"[^\W\d]+")
_NUMERALS = {"ii": "2", "iii": "3"}


def is_vetoed(one: Terms, other: Terms, steadiness: Mapping[str, float]) -> bool:
    """Only the pack count outweighs an equal GTIN, since shops sell multipacks under the item's."""
    if _pack_count(one) != _pack_count(other) and _counts_items(one, other):
        return True
    if one.gtin and other.gtin:
        return one.gtin != other.gtin
    if (
        _differ(one.brand, other.brand)
        and one.brand not in other.text
        and other.brand not in one.text
    ):
        return True
    if differing_kind(one.measures, other.measures) or _differ_in_option(one, other):
        return True
    if one.size and other.size and one.size != other.size:
        return True
    if one.mpn and other.mpn:
        return _differ(one.mpn, other.mpn)
    return (
        _is_for(one, other)
        or _is_for(other, one)
        or _share_only_the_maker(one, other)
        or _have_rival_names(one, other)
        or _has_own_edition(one, other)
        or _has_own_edition(other, one)
        or not _own_models(one, other, steadiness).isdisjoint(_own_models(other, one, steadiness))
    )


def _differ(one: str, other: str) -> bool:
    return one not in other and other not in one


def _pack_count(terms: Terms) -> float:
    return max(terms.measures.get("pack count", [1]))


def _counts_items(one: Terms, other: Terms) -> bool:
    """A title with no count is of one item, unless it has the other's count as a bare number."""
    counted, plain = sorted((one, other), key=lambda terms: "pack count" not in terms.measures)
    return "pack count" in plain.measures or f"{_pack_count(counted):g}" not in plain.words


def _differ_in_option(one: Terms, other: Terms) -> bool:
    """Each is a variant with a value that the other does not name."""
    return all(
        any(not set(option).issubset(theirs.words) for option in ours.options)
        for ours, theirs in ((one, other), (other, one))
    )


def _is_for(accessory: Terms, thing: Terms) -> bool:
    if thing.purpose:
        return False
    if accessory.is_accessory and not thing.names_accessory:
        # A code that ends the title, with no "for" before it, is the accessory's own.
        return accessory.words[-1] not in _shared_codes(accessory, thing)
    name = thing.words[:NAME_WORDS]
    return 2 * sum(word in accessory.purpose for word in name) > len(name)


def _shared_codes(one: Terms, other: Terms) -> list[str]:
    """Those that name what `one` is, and are long enough to settle it."""
    long = (code for code in one.codes if len(code) >= LONG_CODE and code not in one.purpose)
    return [code for code in long if code in other.text]


def _share_only_the_maker(one: Terms, other: Terms) -> bool:
    """A title's first word is taken for its maker's name, if it has more."""
    makers = f"{one.brand} {other.brand}"
    for ours, theirs in ((one, other), (other, one)):
        own = (word for word in ours.words[len(ours.words) > 1 :] if word not in makers)
        if any(theirs.has(word, in_description=True) for word in own):
            return False
    return one.words != other.words


def _have_rival_names(one: Terms, other: Terms) -> bool:
    """As in `Acme Alder tent` and `Acme Rowan tent`, where no code tells."""
    if one.codes or other.codes:
        return False
    places = enumerate(zip(one.words[: NAME_WORDS + 1], other.words, strict=False))
    at = next((at for at, (ours, theirs) in places if ours != theirs), None)
    if at is None or not one.words[at + 1 : at + 2] == other.words[at + 1 : at + 2] != ():
        return False
    return (
        one.words[at][:MIN_INNER_CHARS] not in other.text
        and other.words[at][:MIN_INNER_CHARS] not in one.text
    )


def _has_own_edition(one: Terms, other: Terms) -> bool:
    lacking = (
        word for name, word in one.editions if name in other.words and word not in other.text
    )
    is_own = any(_NUMERALS.get(word) not in other.words for word in lacking)
    return is_own and not _shared_codes(one, other)


def _own_models(one: Terms, other: Terms, steadiness: Mapping[str, float]) -> set[str]:
    """The kinds of the model numbers that only `one` has. Two of one kind are rivals."""
    return {
        _kind(before, code)
        for before, code in pairwise(("", *one.words))
        if code in one.codes and code not in other.words and steadiness[code] >= MODEL_STEADINESS
        if len(code) < MIN_INNER_CHARS or code not in other.text
    }


def _kind(before: str, code: str) -> str:
    """A long code is known by its shape, and a short one by the word before it."""
    return _LETTERS.sub("a", _DIGITS.sub("0", code)) if len(code) >= LONG_CODE else f"{before} "
