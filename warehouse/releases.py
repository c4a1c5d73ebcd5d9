"""Releases: finished builds of the database, each under a name that is never used again."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from warehouse.files import write_text
from warehouse.home import DATABASE_NAME, Home

POINTER_NAME = "current.json"


@dataclass(frozen=True)
class Release:
    """`project` identifies the dbt project that built it, and `revisions` each site's data.

    The rest is what became of the user's own models, as in `OwnBuild`.
    """

    name: str
    project: str
    revisions: dict[str, str]
    own_problems: dict[str, list[str]] = field(default_factory=dict)
    own_relations: list[list[str]] = field(default_factory=list)

    @classmethod
    def current(cls, home: Home) -> Release | None:
        try:
            return cls(**json.loads((home.releases / POINTER_NAME).read_bytes()))
        except FileNotFoundError:
            return None

    def make_current(self, home: Home) -> None:
        write_text(home.releases / POINTER_NAME, json.dumps(asdict(self), indent=1))

    def database(self, home: Home) -> Path:
        return home.releases / self.name / DATABASE_NAME
