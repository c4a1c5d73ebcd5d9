"""Failures that are the input's fault, and so are shown as one line with no traceback."""


class InputError(Exception):
    """A source, gold file, wrapper or rule cannot be used. The message names the cause."""
