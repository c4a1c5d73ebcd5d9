"""How a site is extracted."""

from __future__ import annotations

from dataclasses import dataclass, field

from extractors.corrections import Corrections


@dataclass(frozen=True)
class Options:
    """`workers` is the number of processes; None means one per core."""

    workers: int | None = None
    clusterer: str = "auto"
    corrections: Corrections = field(default_factory=Corrections)
