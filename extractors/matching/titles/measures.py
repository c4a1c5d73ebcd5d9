"""Sizes, capacities and pack counts, which two offers of one product cannot differ in."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple


class Measure(NamedTuple):
    """`amount` is in the smallest usual unit of its `kind`."""

    kind: str
    amount: float


def _units(kind: str, **factors: float) -> dict[str, Measure]:
    return {unit: Measure(kind, factor) for unit, factor in factors.items()}


_UNITS = {
    **_units("capacity", mb=0.001, gb=1, go=1, гб=1, tb=1000, тб=1000),
    **_units("volume", ml=1, мл=1, cl=10, l=1000, л=1000, ltr=1000, litre=1000, liter=1000),
    **_units("weight", mg=0.001, g=1, gr=1, gram=1, г=1, kg=1000, кг=1000, oz=28.35, lb=453.6),
    **_units("length", mm=1, мм=1, cm=10, см=10, inch=25.4, zoll=25.4, pouce=25.4, ft=304.8),
    **_units("length", m=1000, metre=1000, meter=1000),
    **dict.fromkeys(("in", "inches", '"', "''", "'", "”"), Measure("length", 25.4)),
    **_units("licences", user=1, seat=1, license=1, licence=1, device=1),
    **_units("power", w=1, watt=1, вт=1, kw=1000),
    **_units("voltage", v=1, volt=1),
    **_units("charge", mah=1, ah=1000),
    **_units("frequency", mhz=1, ghz=1000),
    **_units("resolution", mp=1, megapixel=1),
    **dict.fromkeys(
        "pack pk pcs piece count ct stuck stk stuks pezzi unidades szt шт".split(),
        Measure("pack count", 1),
    ),
}
# A title gives these loosely: as a base or a peak, of this part or of that.
LOOSE_KINDS = frozenset(("frequency", "resolution", "charge", "cache"))
# Shops round what they convert.
TOLERANCES = {"length": 0.03, "weight": 0.02, "volume": 0.02, "capacity": 0.025}

_NAMES = "|".join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))
_MEASURE = re.compile(
    rf"(?<![\w.,])(?:(?P<times>\d{{1,3}}) ?x ?)?(?P<number>\d{{1,6}}(?:[.,]\d{{1,3}})?)"
    rf"(?P<gap>[ -]?(?:er[ -]?)?)(?P<unit>{_NAMES})(?:(?<=\w{{2}})s)?(?!\w)"
    r"|\b(?:pack|set|box|case|lot|pak|doos|confezione|paquete) (?:of|de|van|da) (?P<of>\d{1,4})\b"
    r"|\b(?P<twin>twin|double|triple)[ -]?pack\b"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_LETTER_SIZE = r"x{0,3}[sml]|\dxl"
_SIZE = re.compile(
    rf"\b(?:size|gr|grosse|maat|taille|talla|taglia)[.:]? ({_LETTER_SIZE}|\d[\d.,]*)\b"
)


def read_measures(text: str) -> tuple[str, list[Measure]]:
    """The lower-case `text` with each measure as one word in a common unit, and the measures."""
    measures: list[Measure] = []

    def one_word(found: re.Match[str]) -> str:
        own = _measures_in(found)
        measures.extend(own)
        return "".join(f" {measure_word(measure)} " for measure in own) or found[0]

    return _MEASURE.sub(one_word, text), measures


def measure_word(measure: Measure) -> str:
    return f"{measure.amount:.4g}".replace(".", "·").replace("+", "") + "·" + measure.kind[:4]


def is_measure_word(word: str) -> bool:
    return "·" in word


def _measures_in(found: re.Match[str]) -> list[Measure]:
    if not found["unit"]:
        return [Measure("pack count", int(found["of"] or 2 + (found["twin"] == "triple")))]
    unit, written = found["unit"], found["number"]
    number = float(written.replace(",", "" if _THOUSANDS.fullmatch(written) else "."))
    is_network = unit == "g" and written in ("2", "3", "4", "5")
    is_model = unit in ("m", "l", "w", "v") and (
        number > 99 if unit in "ml" else found["gap"] == " "
    )
    is_phrase = unit == "in" and found["gap"] and not found.string[found.end() :].startswith(".")
    if is_network or is_model or is_phrase or not number:
        return []
    kind, factor = _UNITS[unit]
    if unit == "mb" and number < 100:
        kind = "cache"
    is_pack = found["times"] and kind in ("volume", "weight", "capacity")
    pack = [Measure("pack count", int(found["times"]))] if is_pack else []
    return [*pack, Measure(kind, number * factor)]


def named_size(title: str, options: Iterable[str]) -> str | None:
    """As of clothes and shoes."""
    if found := _SIZE.search(title):
        return found[1].replace(",", ".")
    last = title.rstrip(" )").rpartition(" ")[2].lstrip("(")
    return next((text for text in (*options, last) if re.fullmatch(_LETTER_SIZE, text)), None)


def differing_kind(ours: dict[str, list[float]], theirs: dict[str, list[float]]) -> str | None:
    """One of which each has a largest amount that the other lacks.

    So `4 GB, 64 GB` differs from `4 GB, 128 GB`, but not from `64 GB`.
    """
    for kind in ours.keys() & theirs.keys():
        tolerance = TOLERANCES.get(kind, 0.0)
        if not any(
            abs(max(one) - amount) <= tolerance * amount
            for one, other in ((ours[kind], theirs[kind]), (theirs[kind], ours[kind]))
            for amount in other
        ):
            return kind
    return None
