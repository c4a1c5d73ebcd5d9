"""The records in a site's `site.json` and `harvests/`."""

from __future__ import annotations

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

Outcome = Literal["complete", "partial", "failed"]
# What a harvest read: the whole source, the known objects, or only stored pages.
HarvestKind = Literal["full", "refresh", "stored"]


class Harvest(BaseModel):
    """`corrected_columns` are the fixed columns that the user had it read in another way."""

    harvest_id: int
    started_at: datetime
    kind: HarvestKind = "full"
    is_held_back: bool = False
    finished_at: datetime | None = None
    outcome: Outcome | None = None
    message: str | None = None
    files: dict[str, list[str]] = {}
    corrected_columns: list[str] = []


class Snapshot(BaseModel):
    """`files` lists each output's files, relative to the site's folder.

    `source` is None while the pages are partly those of a former source, and `reach` stands for the
    settings that say where its crawl goes. With `has_unread_lists`, some pages of the site's lists
    may not have been fetched.
    """

    source: str | None = None
    reach: str | None = None
    render: str | None = None
    cut_short: str | None = None
    has_unread_lists: bool = False
    files: dict[str, list[str]] = {}


class OpenCrawl(BaseModel):
    """A crawl whose pages are not published yet, and the harvests that fetched them."""

    scope: str
    harvest_ids: list[int]
    is_indexed: bool = False


class WrapperChange(BaseModel):
    """One relearning. Both wrappers and `field_changes` name files.

    `reason` says how the need was noticed. The first release did not keep it.
    """

    change_id: int
    harvest_id: int
    detected_at: datetime
    is_redesign: bool
    is_held_back: bool
    summary: str
    old_wrapper: str
    new_wrapper: str
    field_changes: str
    reason: str | None = None


class Pointer(BaseModel):
    """`revision` changes whenever there is something new to publish.

    `is_paused` says that the open harvest waits for its later stages, and was not killed.
    """

    site: str
    revision: str | None = None
    finished_harvests: int = 0
    open_harvest: Harvest | None = None
    is_paused: bool = False
    open_crawl: OpenCrawl | None = None
    latest: Snapshot = Snapshot()
    current: Snapshot = Snapshot()
    comparison: Snapshot = Snapshot()
    held_back: Snapshot = Snapshot()
    changes: list[WrapperChange] = []
