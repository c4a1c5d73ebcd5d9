"""Any failure as one line that names its cause."""

from extractors.errors import InputError
from warehouse.errors import WarehouseError


class SettingsError(Exception):
    """The settings cannot be used. The message names the key and what was expected."""


def describe_failure(error: BaseException) -> str:
    if not isinstance(error, Exception):
        return "interrupted"
    if isinstance(error, InputError | SettingsError | WarehouseError):
        text = str(error)
    elif isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    else:
        text = f"unexpected {type(error).__name__}: {error}"
    return " ".join(text.split()).encode(errors="backslashreplace").decode()
