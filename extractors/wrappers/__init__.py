"""The learned rules: how they are stored, learned and applied."""

from extractors.wrappers.wrapper import Wrapper

__all__ = ["Wrapper"]
