"""Selectors that give a wrapper's values without the wrapper, for people to read and reuse."""

from extractors.learning.selectors.deriving import Checked, Selectors, derive_selectors

__all__ = ["Checked", "Selectors", "derive_selectors"]
