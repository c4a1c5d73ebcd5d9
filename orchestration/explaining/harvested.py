"""What a site's last good harvest stored, or else the one that is held back."""

import polars as pl

from extractors.page import Page
from extractors.wrappers import Wrapper
from orchestration.harvest.stored.corrections import load_corrections
from orchestration.harvest.stored.extractions import count_readings
from orchestration.harvest.stored.pages import StoredPages
from orchestration.settings import load_settings
from orchestration.settings.model import same_name
from warehouse.errors import WarehouseError
from warehouse.home import Home
from warehouse.store.pages import PageReader
from warehouse.store.pointer import Snapshot
from warehouse.store.sites import SiteStore


class HarvestedSite:
    """`corrections` are those that the harvest applied."""

    def __init__(self, home: Home, name: str) -> None:
        stores = {store.site: store for store in SiteStore.all(home) if _result(store).files}
        if (known := same_name(name, stores)) is None:
            others = f"it has {', '.join(stores)}" if stores else "run `winnow harvest` first"
            raise WarehouseError(f"{home.root} has no result for {name!r}: {others}.")
        self.home, self.name = home, known
        self.store, self.settings = stores[known], load_settings(home)
        self._snapshot = _result(self.store)
        self.wrapper = Wrapper.from_json(self.store.read_json("wrapper", self._snapshot))
        self.corrections = load_corrections(self.store, self._snapshot)
        self.readings = count_readings(self.store, self._snapshot)

    def scan(self, output: str) -> pl.LazyFrame:
        return self.store.scan(output, self._snapshot)

    def answers(self, url: str) -> pl.DataFrame:
        """Those of one object."""
        return self.store.scan_or_empty("answers", self._snapshot).filter(url=url).collect()

    @property
    def pages(self) -> StoredPages:
        index = self.store.paths("pages", self._snapshot)[0]
        return StoredPages(PageReader(self.store.folder, index))

    def page(self, url: str) -> Page:
        return next(self.pages.read([url]))

    def has_pending_corrections(self) -> bool:
        settings = self.settings.sites.get(self.name)
        return settings is not None and settings.corrections.parsed() != self.corrections


def _result(store: SiteStore) -> Snapshot:
    return store.pointer.current if store.pointer.current.files else store.pointer.held_back
