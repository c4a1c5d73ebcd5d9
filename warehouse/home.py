"""The data folder: where each part lies, and which format it has."""

from __future__ import annotations

import atexit
import hashlib
import os
import re
import shutil
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from warehouse.errors import WarehouseError
from warehouse.files import remove_partial_versions, write_text

if TYPE_CHECKING:
    from filelock import BaseFileLock

# Format 2 only adds to format 1, whose files are read as they are. The number keeps out Winnow 0.1,
# which would take the records of lists for gone and drop the variants' history.
FORMAT_VERSION = 2
HOME_VARIABLE = "WINNOW_HOME"
DEFAULT_HOME = "winnow-data"
DATABASE_NAME = "warehouse.duckdb"
# DuckDB takes a backslash for a slash, and no bytes that are not UTF-8.
_UNUSABLE_IN_PATH = re.compile(r"[\\\ud800-\udfff]")


@dataclass(frozen=True)
class Home:
    """Files in a home name each other by relative paths, so it can be moved or copied."""

    root: Path

    @classmethod
    def at(cls, path: str | os.PathLike[str] | None = None) -> Home:
        """The home at `path`, else `$WINNOW_HOME`, else `./winnow-data`. It need not exist."""
        home = cls(Path(path).expanduser().resolve() if path else cls.default_root())
        home._format()
        return home

    @staticmethod
    def default_root() -> Path:
        return Path(os.environ.get(HOME_VARIABLE) or DEFAULT_HOME).expanduser().resolve()

    def create(self) -> Home:
        """Makes it ready to be written, which brings an older one to the current format."""
        if _UNUSABLE_IN_PATH.search(str(self.root)):
            raise WarehouseError(
                f"The home {self.root} has a backslash in its path, or bytes that are not UTF-8. "
                "DuckDB can open no file there: choose another home."
            )
        self.root.mkdir(parents=True, exist_ok=True)
        if self._format() != FORMAT_VERSION:
            with self.lock("format"):
                remove_partial_versions(self._format_file)
                write_text(self._format_file, f"{FORMAT_VERSION}\n")
        return self

    @property
    def database(self) -> Path:
        return self.root / DATABASE_NAME

    @property
    def sites(self) -> Path:
        return self.root / "sites"

    @property
    def models(self) -> Path:
        return self.root / "models"

    @property
    def releases(self) -> Path:
        return self.root / "releases"

    @property
    def cache(self) -> Path:
        return self.root / "cache"

    @property
    def locks(self) -> Path:
        return self.root / "locks"

    def portable(self, location: str) -> str:
        """A path inside the home as a relative one, which moves with it. Anything else as it is."""
        path = Path(location)
        return (
            path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else location
        )

    def lock(self, name: str) -> BaseFileLock:
        """A lock between processes, which the system frees when its holder dies."""
        from filelock import FileLock  # slow to import, and readers take no locks

        self.locks.mkdir(parents=True, exist_ok=True)
        return FileLock(self.locks / f"{name}.lock")

    @property
    def _format_file(self) -> Path:
        return self.root / "format-version"

    def _format(self) -> int | None:
        """None for a new home. Raises for one that this Winnow cannot read."""
        if self.root.exists() and not self.root.is_dir():
            raise WarehouseError(f"The home {self.root} is a file, not a folder.")
        if not self._format_file.exists():
            return None
        found = self._format_file.read_text(errors="replace").strip()
        if found not in map(str, range(1, FORMAT_VERSION + 1)):
            raise WarehouseError(
                f"The home {self.root} has format {found[:20]!r}, but this Winnow reads formats "
                f"up to {FORMAT_VERSION}. Upgrade Winnow, or choose another home."
            )
        return int(found)


def stand_in(folder: Path) -> Path:
    """A temporary path of this process, for a library that would misread the path `folder`."""
    return _temporary_folder() / hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]


@cache
def _temporary_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="winnow-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
