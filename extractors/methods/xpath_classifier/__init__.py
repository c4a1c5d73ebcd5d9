"""Extraction by a classifier that tells which XPaths lead to labels and values."""

from extractors.methods.xpath_classifier.extractor import Row, XPathClassifier, training_rows

__all__ = ["Row", "XPathClassifier", "training_rows"]
