"""Offers from files: CSV or JSON Lines, gzipped or not, workbooks and Parquet."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from extractors.candidates.codes import read_gtin
from extractors.errors import InputError
from extractors.gold.csv_entries import csv_table
from extractors.gold.entries import BLANKS, LineError, column_name
from extractors.gold.json_entries import is_json, json_objects
from extractors.gold.workbooks import read_table
from extractors.matching.offer import MAX_OFFERS, Offer
from extractors.values.money import find_money

TITLE = "title"
_GTIN_COLUMNS = ("gtin", "ean", "upc", "isbn")
# A spreadsheet takes a GTIN for a number, and drops its first zeros or adds a fraction.
_AS_NUMBER = re.compile(r"'?(\d{7,14})(?:[.,]0+)?")
_EXTENSIONS = re.compile(r"(?:\.(?:csv|tsv|txt|xlsx|parquet|jsonl|ndjson|json))?(?:\.gz)?$", re.I)

Row = dict[str, str]


@dataclass
class OfferFile:
    """`rows` are as the file has them, under its own headings. Each has its place in `offers`."""

    path: Path
    rows: list[Row]
    offers: list[Offer]
    bad_gtins: int


def read_offer_files(paths: Iterable[Path]) -> list[OfferFile]:
    """A row that names no site is of its file's."""
    unique = list(dict.fromkeys(paths))
    names = [_EXTENSIONS.sub("", path.name) for path in unique]
    files: list[OfferFile] = []
    for path, name in zip(unique, names, strict=True):
        room = MAX_OFFERS - sum(len(file.rows) for file in files)
        files.append(_read_file(path, str(path) if names.count(name) > 1 else name, room))
    return files


def _read_file(path: Path, site: str, room: int) -> OfferFile:
    file, has_title = OfferFile(path, [], [], 0), False
    try:
        for row in _rows(path):
            if len(file.rows) == room:
                raise InputError(f"{path}: over the limit of {MAX_OFFERS:,} offers in all")
            cells = {column_name(heading): cell.strip() for heading, cell in row.items()}
            has_title |= TITLE in cells
            cells = {name: cell for name, cell in cells.items() if cell not in BLANKS}
            file.rows.append(row)
            file.offers.append(offer := _offer(cells, site))
            file.bad_gtins += not offer.gtin and not cells.keys().isdisjoint(_GTIN_COLUMNS)
    except LineError as error:
        raise InputError(f"{path}, {error}") from error
    if file.rows and not has_title:
        raise InputError(f"{path}: no column is named {TITLE}; it has {', '.join(file.rows[0])}")
    return file


def _rows(path: Path) -> Iterator[Row]:
    if path.suffix.lower() == ".parquet":
        return map(_as_text, _parquet_rows(path))
    text = read_table(path, TITLE)
    if is_json(text):
        return (_as_text(record) for _, record in json_objects(text, TITLE))
    return csv_table(text, TITLE)


def _parquet_rows(path: Path) -> Iterator[Mapping[str, object]]:
    import polars as pl

    try:
        return pl.read_parquet(path, glob=False, n_rows=MAX_OFFERS + 1).iter_rows(named=True)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{path}: not a Parquet file") from error


def _as_text(record: Mapping[str, object]) -> Row:
    return {heading: _text(cell) for heading, cell in record.items()}


def _text(cell: object) -> str:
    if isinstance(cell, bool | list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    is_blank = cell is None or cell != cell  # NaN
    return "" if is_blank else str(cell).encode("utf-8", "replace").decode()


def _offer(cells: Row, site: str) -> Offer:
    money = next(find_money(cells.get("price", ""), allow_bare=True), None)
    amount = money and money.amount(None)
    gtins = (_gtin(cells[name]) for name in _GTIN_COLUMNS if name in cells)
    return Offer(
        site=cells.get("site", site),
        title=cells.get(TITLE, ""),
        brand=cells.get("brand"),
        mpn=cells.get("mpn"),
        gtin=next(filter(None, gtins), None),
        price=float(amount) if amount else None,
        currency=cells.get("currency") or (money.sign if money else None),
        description=cells.get("description"),
    )


def _gtin(cell: str) -> str | None:
    number = _AS_NUMBER.fullmatch(cell)
    return read_gtin(number[1].zfill(14) if number else cell)
