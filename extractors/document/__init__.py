"""A page's bytes as text and as a tree."""

from extractors.document.decoding import Decoded, decode
from extractors.document.parsing import Document, Element, parse

__all__ = ["Decoded", "Document", "Element", "decode", "parse"]
