"""Extraction by inducing the template from equivalence classes of tokens."""

from extractors.methods.exalg.extractor import Exalg

__all__ = ["Exalg"]
