"""The sites beside the main shop, each in one module."""
