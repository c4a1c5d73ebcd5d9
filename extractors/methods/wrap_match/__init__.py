"""Extraction by a grammar that is generalised page by page."""

from extractors.methods.wrap_match.extractor import WrapMatch

__all__ = ["WrapMatch"]
