"""Releases: finished builds of the database, each under a name that is never used again."""

from __future__ import annotations

import json
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TypedDict

from warehouse.files import flush, partial_file, remove_partial_files
from warehouse.home import DATABASE_NAME, Home
from warehouse.spares import copy_database, keep_as_spare

POINTER_NAME = "current.json"


class Dataset(TypedDict):
    """`fields` gives each column's type, in their order."""

    sites: list[str]
    fields: dict[str, str]


Datasets = dict[str, Dataset]
# For each of dbt's sources, a digest of each site's rows. A site that has none is left out.
Inputs = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Release:
    """`project` identifies the dbt project that built it, and `revisions` each site's data.

    `own_problems` and `own_relations` are what became of the user's own models, as in `OwnBuild`.
    """

    name: str
    project: str
    revisions: dict[str, str]
    own_problems: dict[str, list[str]] = field(default_factory=dict)
    own_relations: list[list[str]] = field(default_factory=list)
    datasets: Datasets = field(default_factory=dict)
    inputs: Inputs = field(default_factory=dict)

    @classmethod
    def current(cls, home: Home) -> Release | None:
        try:
            return cls(**json.loads((home.releases / POINTER_NAME).read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):  # the next publish builds it all anew
            return None

    def install(self, home: Home, built: Path) -> None:
        """Publishes the database `built` as this release. The caller holds the publish lock."""
        kept = self.database(home)
        try:
            kept.parent.mkdir(parents=True)
            shutil.move(built, kept)  # it may have been built on another disk
            with partial_file(home.releases) as copy, partial_file(home.releases) as pointer:
                # Both are written before either is renamed, so a full disk switches neither.
                copy_database(home, kept, copy)
                pointer.write_bytes(json.dumps(asdict(self), indent=1).encode())
                flush(kept, copy, pointer)
                # A client that wrote to the old file leaves a log, which would spoil the new one.
                home.database.with_name(f"{DATABASE_NAME}.wal").unlink(missing_ok=True)
                keep_as_spare(home, home.database)
                copy.replace(home.database)
                pointer.replace(home.releases / POINTER_NAME)
        finally:
            remove_other_releases(home)

    def database(self, home: Home) -> Path:
        return home.releases / self.name / DATABASE_NAME


def remove_other_releases(home: Home) -> None:
    """Replaced ones, and those that were never finished. The caller holds the publish lock."""
    current = Release.current(home)
    remove_partial_files(home.releases)
    for folder in home.releases.glob("*"):
        if folder.is_dir() and not (current and folder.name == current.name):
            keep_as_spare(home, folder / DATABASE_NAME)
            shutil.rmtree(folder, ignore_errors=True)
