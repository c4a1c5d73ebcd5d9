"""Deleting all that is stored of a site."""

import shutil
from collections.abc import Callable

from warehouse.publish.publishing import publish_or_raise
from warehouse.releases import Datasets, Release
from warehouse.spares import remove_spares
from warehouse.store.alerts import alert_lock
from warehouse.store.sites import POINTER_NAME, SiteStore


def delete_site(
    store: SiteStore,
    datasets: Datasets | None = None,
    before_publishing: Callable[[], object] = lambda: None,
) -> None:
    """The caller holds the store's lock. If it is cut short, a second call finishes the job."""
    home = store.home
    with alert_lock(home), home.lock("publish"):
        # These go first, or a new site of this name could take them for its own.
        for name in ("fetches", "alerts", "probes"):
            if (store.folder / name).exists():
                shutil.rmtree(store.folder / name)
        (store.folder / POINTER_NAME).unlink(missing_ok=True)
    before_publishing()
    # Until it is published, `page_html` reads this site's bodies for a query on any site.
    if Release.current(home):
        publish_or_raise(home, datasets=datasets)
        with home.lock("publish"):
            remove_spares(home)  # they still hold its rows
    if store.folder.exists():
        shutil.rmtree(store.folder)
