"""Opening the published data."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from warehouse.errors import WarehouseError
from warehouse.home import Home
from warehouse.releases import Release

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

HOME_SQL_VARIABLE = "winnow_home"


def connect(home: str | os.PathLike[str] | None = None) -> DuckDBPyConnection:
    """A read-only connection to the latest data in `home` (default: as on the command line).

    It opens the current release, not `warehouse.duckdb`, so it works while another client has that
    file locked or still sees an old one. It never blocks a harvest; connect again to see a new one.
    """
    import duckdb  # not at the top: stored wrappers are read without DuckDB

    place = Home.at(home)
    release = Release.current(place)
    while release:
        try:
            db = duckdb.connect(
                release.database(place),
                read_only=True,
                config={"autoinstall_known_extensions": False},
            )
        except duckdb.IOException as error:
            # A publish may have replaced the release since its name was read.
            tried, release = release, Release.current(place)
            if release == tried:
                raise WarehouseError(f"Cannot open the warehouse: {error}") from error
        else:
            db.execute(f"set variable {HOME_SQL_VARIABLE} = ?", [str(place.root)])
            db.execute("set enable_progress_bar = false")
            return db
    raise WarehouseError(f"Nothing is published in {place.root} yet: run `winnow harvest` first.")


def has_table(db: DuckDBPyConnection, name: str) -> bool:
    """Not if a Winnow older than the table published the home."""
    return (name,) in db.execute("show tables").fetchall()


def has_matches(db: DuckDBPyConnection) -> bool:
    return has_table(db, "price_comparison")
