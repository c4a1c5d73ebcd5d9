"""Extraction from the repeating structure of one page."""

from extractors.methods.structure.extractor import Structure

__all__ = ["Structure"]
