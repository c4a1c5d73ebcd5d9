"""Extraction by the differences between pages."""

from extractors.methods.diff.extractor import Diff

__all__ = ["Diff"]
