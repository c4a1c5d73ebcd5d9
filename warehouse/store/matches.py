"""The offers of all sites with their products. They belong to the home, in one file.

It also remembers what it was made from, so that it is not made again from the same.
"""

from __future__ import annotations

import io
from pathlib import Path

import polars as pl
from pydantic import BaseModel, ValidationError

from warehouse.errors import WarehouseError
from warehouse.files import remove_partial_versions, replacing
from warehouse.home import Home
from warehouse.tables.columns import stored_tables

TABLE = "matched_offers"


class Origin(BaseModel):
    """Digests of the stored files and settings (`inputs`), and of all that decides the products
    (`clues`). `problems` are what the user was told then.
    """

    inputs: str = ""
    clues: str = ""
    problems: list[str] = []


def matches_file(home: Home) -> Path:
    return home.root / "matches.parquet"


def read_origin(home: Home) -> Origin | None:
    """None if nothing was matched yet."""
    if not (path := matches_file(home)).exists():
        return None
    try:
        with path.open("rb") as file:
            return Origin.model_validate_json(pl.read_parquet_metadata(file).get("origin", ""))
    except (pl.exceptions.PolarsError, ValidationError) as error:
        raise WarehouseError(f"{path} is damaged: restore it, or delete it.") from error


def read_matches(home: Home) -> pl.DataFrame:
    if read_origin(home) is None:
        return pl.Schema({"site": pl.String(), **stored_tables()[TABLE].schema}).to_frame()
    return pl.read_parquet(matches_file(home).read_bytes())


def save_matches(home: Home, offers: pl.DataFrame, origin: Origin) -> None:
    """Not during a publish, which reads the file more than once."""
    packed = io.BytesIO()
    columns = offers.select("site", *stored_tables()[TABLE].columns)
    columns.write_parquet(packed, compression="zstd", metadata={"origin": origin.model_dump_json()})
    with home.lock("publish"):
        remove_partial_versions(matches_file(home))
        with replacing(matches_file(home)) as partial:
            partial.write_bytes(packed.getbuffer())
