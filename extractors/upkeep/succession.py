"""Handing an old wrapper's columns on to a relearned one."""

from __future__ import annotations

from extractors import frames
from extractors.options import Options
from extractors.page import PageSet
from extractors.pipeline import Templates
from extractors.upkeep.findings import Earlier, Succession
from extractors.wrappers import Wrapper


def carry_over(
    earlier: Earlier, pages: PageSet, templates: Templates, learned: Wrapper, options: Options
) -> Succession:
    return Succession(learned, frames.FIELD_CHANGES.to_frame(), "The wrapper was learned again.")
