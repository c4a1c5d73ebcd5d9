"""Failures of storage that are shown as one line with no traceback."""


class WarehouseError(Exception):
    """The home cannot do what was asked. The message names the cause."""
