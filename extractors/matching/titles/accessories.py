"""Telling an accessory from the thing that it is for."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

# Without accents, as titles are compared.
_NOUNS = frozenset(
    """accessory adapter adaptor bag battery batteries blade bracket bumper cable cartridge case
    charger cover cradle dock filter holder holster mount pouch protector refill replacement skin
    sleeve spare stand strap stylus
    akku ersatz ersatzteil halterung hulle kabel ladegerat netzteil panzerglas schutzfolie
    schutzhulle tasche zubehor
    batterie chargeur coque etui filtre housse recharge
    bateria cargador carcasa filtro funda protectora recambio
    caricatore cavo custodia pellicola ricambio
    hoes hoesje houder oplader
    аккумулятор зарядное кабель фильтр чехол""".split()
)
_FOR = frozenset("for fits compatible fur passend pour para per voor для".split())
# What follows these comes with the thing.
_WITH = frozenset("with w incl including includes inkl mit avec con met plus and с".split())
# The noun is then a part of the thing or its packaging, as in `4000 mAh battery`.
_QUALIFIERS = frozenset("free no hour hours hr day long jewel".split())


def has_accessory_noun(words: Sequence[str]) -> bool:
    return any(word in _NOUNS or word.removesuffix("s") in _NOUNS for word in words)


def is_accessory(words: Sequence[str]) -> bool:
    """Whether the title names one as what is sold."""
    own = list(takewhile(lambda word: word not in _WITH, words))
    named = zip(["", *own], own, strict=False)
    return has_accessory_noun([word for before, word in named if not _is_qualifier(before)])


def _is_qualifier(word: str) -> bool:
    return word in _QUALIFIERS or word.endswith("·char")


def purpose(words: Sequence[str]) -> Sequence[str]:
    """The words that say what it is for."""
    return next((words[at + 1 :] for at, word in enumerate(words) if word in _FOR), ())
