"""Fetches and page bodies: committed in batches, read back by URL."""

from __future__ import annotations

import hashlib
import uuid
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import polars as pl

from warehouse.files import replacing
from warehouse.site_store import SiteStore, Snapshot, scan_files

BATCH_FETCHES = 1000
BATCH_BYTES = 32 * 2**20
# A read unpacks whole row groups; pages in one group compress against each other.
BODIES_PER_ROW_GROUP = 16
READ_PAGES = 128
NOT_MODIFIED = 304
GONE_STATUSES = (404, 410)

_FETCHES = pl.Schema(
    {
        "url": pl.String(),
        "fetched_at": pl.Datetime("us"),
        "status": pl.Int32(),
        "error": pl.String(),
        "redirects_to": pl.String(),
        "etag": pl.String(),
        "last_modified": pl.String(),
        "page_url": pl.String(),
        "content_type": pl.String(),
        "content_hash": pl.String(),
    }
)
# `raw` is null where the bytes are just `html` in UTF-8, so most pages are stored once.
_BODIES = pl.Schema({"content_hash": pl.String, "html": pl.Binary, "raw": pl.Binary})
BODY_BYTES = pl.coalesce("raw", pl.col("html").cast(pl.Binary))
_PLACES = pl.Schema({"content_hash": pl.String, "body_id": pl.Int64, "body_file": pl.String})


class StoredPage(NamedTuple):
    url: str
    body: bytes
    content_type: str | None


@dataclass(frozen=True, slots=True)
class FetchRecord:
    """One request. `html` is the decoded text of `page`."""

    url: str
    fetched_at: datetime
    status: int | None = None
    error: str | None = None
    redirects_to: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    page: StoredPage | None = None
    html: str = ""


class PageWriter:
    """Stores one harvest's fetches. What was added is kept even if the harvest then fails."""

    def __init__(self, store: SiteStore, harvest_id: int, batch_fetches: int | None = None) -> None:
        self._store = store
        self._batch_fetches = batch_fetches or BATCH_FETCHES
        self._harvest_id = harvest_id
        places = body_places(store)
        self._known_hashes = set(places["content_hash"])
        self._next_body_id = places.select(pl.col("body_id").max().fill_null(-1)).item() + 1
        self._batches = len(store.fetch_files(harvest_id))
        self._fetches: list[tuple[object, ...]] = []
        self._bodies: list[tuple[str, str, bytes, bytes | None]] = []
        self._bytes = 0

    def __enter__(self) -> PageWriter:
        return self

    def __exit__(self, *_: object) -> None:
        self.commit()

    def add(self, fetch: FetchRecord) -> None:
        page, when = fetch.page, fetch.fetched_at
        if when.tzinfo:
            when = when.astimezone(UTC).replace(tzinfo=None)
        request = (fetch.url, when, fetch.status, fetch.error, fetch.redirects_to)
        content = (None, None, None)
        self._fetches.append(
            (*request, fetch.etag, fetch.last_modified)
            + ((page.url, page.content_type, self._add_body(page, fetch.html)) if page else content)
        )
        if len(self._fetches) >= self._batch_fetches or self._bytes >= BATCH_BYTES:
            self.commit()

    def commit(self) -> None:
        """Bodies go first, so a stored fetch never names a body that is missing."""
        bodies, self._bodies, self._bytes = self._bodies, [], 0
        fetches, self._fetches = self._fetches, []
        if bodies:
            # In URL order, since pages are read in that order and neighbours are alike.
            bodies.sort(key=lambda body: body[0])
            _, *columns = zip(*bodies, strict=True)
            frame = pl.DataFrame(columns, _BODIES, orient="col").with_columns(
                pl.col("html").cast(pl.String), body_id=pl.int_range(pl.len()) + self._next_body_id
            )
            name = f"bodies/{self._next_body_id:09}-{uuid.uuid4().hex[:8]}.parquet"
            self._write(frame, name, BODIES_PER_ROW_GROUP)
            self._next_body_id += len(bodies)
        if fetches:
            frame = pl.DataFrame(fetches, _FETCHES, orient="row")
            frame = frame.with_columns(harvest_id=pl.lit(self._harvest_id, pl.Int32))
            self._write(frame, f"fetches/{self._harvest_id:06}-{self._batches:06}.parquet")
            self._batches += 1

    def _add_body(self, page: StoredPage, html: str) -> str:
        # The content type is part of the hash because it can change how the bytes decode.
        digest = hashlib.sha256(f"{page.content_type!r}".encode())
        digest.update(page.body)
        content_hash = digest.hexdigest()[:32]
        if content_hash not in self._known_hashes:
            self._known_hashes.add(content_hash)
            text = html.encode()
            raw = None if text == page.body else page.body
            self._bodies.append((page.url, content_hash, text, raw))
            self._bytes += len(text) + len(raw or b"")
        return content_hash

    def _write(self, frame: pl.DataFrame, name: str, row_group_size: int | None = None) -> None:
        with replacing(self._store.folder / name) as partial:
            frame.with_columns(site=pl.lit(self._store.site)).write_parquet(
                partial, compression="zstd", row_group_size=row_group_size
            )


def read_fetches(store: SiteStore, *harvest_ids: int) -> pl.DataFrame:
    files = [file for harvest_id in harvest_ids for file in store.fetch_files(harvest_id)]
    return scan_files(files).select(*_FETCHES).collect() if files else _FETCHES.to_frame()


def index_pages(
    store: SiteStore, harvest_ids: Sequence[int], keep_earlier: bool, gone_error: str | None = None
) -> pl.DataFrame:
    """Each URL's last good state after these harvests, and where its body lies.

    With `keep_earlier`, a stored page stays until its own URL says that it is gone or has moved.
    An error that starts with `gone_error` says so too.
    """
    fetches = read_fetches(store, *harvest_ids)
    pages = (
        fetches.filter(pl.col("page_url").is_not_null())
        .unique("page_url", keep="last", maintain_order=True)
        .with_columns(url="page_url", status=pl.col("status").replace(NOT_MODIFIED, 200))
        .drop("page_url", "error", "redirects_to")
        .join(body_places(store), on="content_hash")
    )
    if keep_earlier and "pages" in store.pointer.latest.files:
        is_gone = pl.col("status").is_in(GONE_STATUSES) | pl.col("redirects_to").is_not_null()
        if gone_error:
            is_gone |= pl.col("error").str.starts_with(gone_error)
        gone = fetches.filter(is_gone)
        settled = pl.concat([pages.select("url"), gone.select("url")])
        pages = pl.concat([pages, store.scan("pages").collect().join(settled, "url", "anti")])
    return pages.sort("url")


@dataclass(frozen=True)
class PageReader:
    """The pages that an index lists. It holds two paths, so it is cheap to send to a worker."""

    site_folder: Path
    index_file: Path

    @classmethod
    def of(cls, store: SiteStore, snapshot: Snapshot | None = None) -> PageReader:
        return cls(store.folder, store.paths("pages", snapshot)[0])

    def urls(self) -> list[str]:
        return _load_index(self.index_file)["url"].to_list()

    def read(self, urls: Iterable[str]) -> Iterator[StoredPage]:
        """In the order in which they are stored, a few at a time."""
        wanted = pl.Series(list(urls), dtype=pl.String).implode()
        index = _load_index(self.index_file).filter(pl.col("url").is_in(wanted)).sort("body_id")
        for chunk in index.iter_slices(READ_PAGES):
            files = [self.site_folder / file for file in chunk["body_file"].unique()]
            bodies = dict(
                scan_files(files)
                .filter(pl.col("body_id").is_in(chunk["body_id"].implode()))
                .select("body_id", BODY_BYTES)
                .collect()
                .iter_rows()
            )
            for url, content_type, body_id, _ in chunk.iter_rows():
                yield StoredPage(url, bodies[body_id], content_type)


@lru_cache(maxsize=2)
def _load_index(path: Path) -> pl.DataFrame:
    return scan_files([path]).select("url", "content_type", "body_id", "body_file").collect()


def first_body_id(body_file: Path) -> int:
    """The ids in a file count up from the one in its name."""
    return int(body_file.name.partition("-")[0])


def body_places(store: SiteStore) -> pl.DataFrame:
    places = [
        scan_files([path]).select(
            "content_hash", "body_id", body_file=pl.lit(f"bodies/{path.name}")
        )
        for path in sorted((store.folder / "bodies").glob("*.parquet"))
    ]
    return pl.concat(places).collect() if places else _PLACES.to_frame()
