import pytest

from benchmarks.local_cluster import LocalWorkers

# Dask's watch over itself keeps each process busy, and no test reads it.
UNWATCHED = {
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL": "60s",
    "DASK_DISTRIBUTED__WORKER__MEMORY__MONITOR_INTERVAL": "60s",
}


@pytest.fixture(scope="module")
def _running(tmp_path_factory, request):
    watch = request.path.with_name("worker_watch.py")
    folder = tmp_path_factory.mktemp("cluster")
    variables = UNWATCHED | {"SHOP_SECRET": "hunter2-env"}
    with LocalWorkers(folder, ["--preload", str(watch)], variables) as running:
        yield running


@pytest.fixture
def cluster(_running):
    """Two live workers, and an empty list of the tasks that they start."""
    _running.fill(2)
    (_running.folder / "tasks.log").write_text("")
    return _running
