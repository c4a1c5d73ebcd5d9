"""dbt's parse of Winnow's own project, kept for each user, since it is the same in every home.

So are the definitions of its tables. It holds nothing of any site. When it cannot be read or
written, dbt just does that work again.
"""

import gzip
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from platformdirs import user_cache_path

from warehouse.files import replacing

CACHE_VARIABLE = "WINNOW_CACHE"
PARTIAL_PARSE_FILE = "partial_parse.msgpack"
_FILES = ("manifest.json", PARTIAL_PARSE_FILE)


def has_parse(fingerprint: str) -> bool:
    return os.access(_archive(fingerprint), os.R_OK)


def restore_parse(fingerprint: str, target: Path) -> bool:
    """Fills the folder `target`, and tells whether it could."""
    try:
        with ZipFile(_archive(fingerprint)) as archive:  # which checks what it unpacks
            archive.extractall(target, _FILES)
    except (OSError, BadZipFile, KeyError, EOFError, zlib.error):
        shutil.rmtree(target, ignore_errors=True)
        return False
    return True


def keep_parse(fingerprint: str, target: Path) -> None:
    with (
        suppress(OSError),
        _keeping(_archive(fingerprint)) as partial,
        ZipFile(partial, "w", ZIP_DEFLATED) as archive,
    ):
        for name in _FILES:
            archive.write(target / name, name)


def empty_tables(fingerprint: str) -> str:
    """The SQL that creates the project's tables, or none."""
    try:
        return gzip.decompress(_tables_file(fingerprint).read_bytes()).decode()
    except (OSError, EOFError, zlib.error):
        return ""


def keep_empty_tables(fingerprint: str, sql: str) -> None:
    with suppress(OSError), _keeping(_tables_file(fingerprint)) as partial:
        partial.write_bytes(gzip.compress(sql.encode()))


@contextmanager
def _keeping(kept: Path) -> Iterator[Path]:
    """A path to write to, which then takes the place of that file of any other version."""
    kept.parent.mkdir(parents=True, exist_ok=True)
    with replacing(kept) as partial:
        yield partial
    for other in set(kept.parent.glob(f"dbt-*{kept.suffix}")) - {kept}:
        other.unlink()


def _archive(fingerprint: str) -> Path:
    return _folder() / f"dbt-parse-{fingerprint}.zip"


def _tables_file(fingerprint: str) -> Path:
    return _folder() / f"dbt-tables-{fingerprint}.sql.gz"


def _folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("winnow", appauthor=False))
