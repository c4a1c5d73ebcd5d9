"""Homes, stored sites and commands, for the tests of everything but the extractors."""

import json
import os
import shutil
import subprocess
import threading
from contextlib import suppress
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import polars as pl
import pytest
from click.testing import CliRunner
from hypothesis import settings

from extractors import frames
from extractors.gold import GOLD
from extractors.workers.processes import tune_process
from orchestration.cli import main
from warehouse import connect
from warehouse.home import HOME_VARIABLE, Home
from warehouse.publish.dbt_runner import manifest_file
from warehouse.publish.parse_cache import CACHE_VARIABLE
from warehouse.store.acceptance import accept
from warehouse.store.pages import FetchRecord, PageWriter, StoredPage, index_pages, read_fetches
from warehouse.store.pointer import Snapshot
from warehouse.store.sites import SiteStore

tune_process()
# The same examples on every run, and no deadline that a busy machine could miss.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

FIELDS = pl.Schema({"field": pl.String, "type": pl.String})
MEMORY_DISK, ROOM_BYTES = "/dev/shm", 8 * 10**9


def pytest_configure():
    """Temporary files go into memory if there is room, since Dagster syncs each of its events."""
    with suppress(OSError):
        disk = os.statvfs(MEMORY_DISK)
        if disk.f_bavail * disk.f_frsize > ROOM_BYTES and not disk.f_flag & os.ST_NOEXEC:
            os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", MEMORY_DISK)


@pytest.fixture(scope="session", autouse=True)
def _no_stack_inspection():
    """Each call of dbt inspects the whole stack 15 times, only to name a module in a warning.
    Under pytest's deep stack, that took as long as dbt's own work.
    """
    from dbt_common.behavior_flags import BehaviorFlagRendered

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BehaviorFlagRendered, "_default_source", staticmethod(lambda: "dbt"))
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a module's fixture go to one worker, so that it is made only once."""
    for item in items:
        fixtures = (found[-1] for found in item._fixtureinfo.name2fixturedefs.values())
        is_sharing = any(fixture.scope == "module" for fixture in fixtures)
        if is_sharing and not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.nodeid.partition("::")[0]))


@pytest.fixture(scope="session", autouse=True)
def _no_outside_home(pytestconfig):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv(HOME_VARIABLE, raising=False)
        patch.setenv(CACHE_VARIABLE, str(pytestconfig.rootpath / ".pytest_cache" / "winnow"))
        yield


@pytest.fixture(scope="session")
def new_home(tmp_path_factory, worker_id):
    """Makes homes that have the dbt project parsed already, which saves seconds each."""
    own = tmp_path_factory.getbasetemp()
    # One for all workers, so that one of them parses and the others wait.
    parsed = Home.at((own if worker_id == "master" else own.parent) / "parsed").create()

    def make(name="home"):
        manifest_file(parsed)
        home = Home.at(tmp_path_factory.mktemp("homes") / name).create()
        shutil.copytree(parsed.cache, home.cache)
        return home

    return make


@pytest.fixture
def home(new_home):
    return new_home()


@pytest.fixture(scope="session")
def query():
    def run(home, sql, *parameters):
        with connect(home.root) as db:
            return db.execute(sql, parameters).fetchall()

    return run


@pytest.fixture(scope="session")
def store_site():
    """Stores a site as a harvest would, from rows that give only the columns that matter.

    A page's bytes follow its rows, unless its first object gives them as `html`. That object may
    give the page's `day` too. Another `wrapper` stands for a relearning. Objects may have the lists
    `variants` and `images`; if none has, those outputs are missing, as in an older home.
    """

    def store(
        home, site, objects=(), pairs=(), fields=(), gold=(), day=1, make_current=True, wrapper=None
    ):
        objects = [{"object_id": o["url"], "source_url": o["url"], **o} for o in objects]
        sources = {row["url"]: row["source_url"] for row in objects}
        pairs = [
            {"position": i, "label_source": "page", "source_url": sources.get(row["url"]), **row}
            for i, row in enumerate(pairs)
        ]
        outputs = {
            "templates": frames.TEMPLATES.to_frame(),
            "page_templates": frames.PAGE_TEMPLATES.to_frame(),
            "objects": pl.DataFrame(objects, frames.OBJECTS),
            "pairs": pl.DataFrame(pairs, frames.PAIRS),
            "fields": pl.DataFrame(list(fields), FIELDS, orient="row")
            .with_row_index("position")
            .with_columns(is_core=False, label="field", label_source=pl.lit("page")),
            "gold": pl.DataFrame(list(gold), GOLD).with_row_index("position"),
        }
        if any(row.keys() & {"variants", "images"} for row in objects):
            blank = dict.fromkeys(frames.VARIANTS.keys() - {"url", "source_url"}) | {"options": {}}
            whole = [
                {"images": [], **row, "variants": [blank | v for v in row.get("variants", ())]}
                for row in objects
            ]
            outputs |= {"variants": frames.variants_of(whole), "images": frames.images_of(whole)}
        with SiteStore(home, site).writing() as store:
            harvest_id = store.ongoing_harvest().harvest_id
            with PageWriter(store, harvest_id) as writer:
                for url in sorted({"about", *sources.values()}):
                    html = f"<p>{site} {url} é"
                    shown = [row for row in (*objects, *pairs) if row["source_url"] == url]
                    row = shown[0] if shown else {}
                    rows = [{**row, "day": None, "position": None} for row in shown]
                    body = row.get("html", f"{html}{rows}").encode("cp1252", "replace")
                    page, at = StoredPage(url, body, None), datetime(2026, 1, row.get("day", day))
                    writer.add(FetchRecord(url, at, 200, page=page, html=html))
            outputs["pages"] = index_pages(
                store, read_fetches(store, harvest_id), store.pointer.latest, keep_earlier=False
            )
            files = {name: [store.save_frame(name, frame)] for name, frame in outputs.items()}
            files["bodies"] = outputs["pages"]["body_file"].unique().to_list()
            if wrapper:
                files["wrapper"] = [store.save_json("wrapper", wrapper)]
            store.set_latest(Snapshot(files=files))
            if make_current:
                accept(store, "complete", None)
        return store

    return store


@pytest.fixture(scope="session")
def winnow():
    """Runs a command in this process, which saves importing Dagster and dbt each time."""
    import dbt.cli.main  # noqa: F401  # or a small harvest would leave dbt to a second process

    def run(*arguments, home=None, exit_code=0):
        words = [*map(str, arguments), *(["--home", str(home.root)] if home else [])]
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result

    return run


@pytest.fixture
def hook():
    """Answers each path with its `statuses`, by default 200, and keeps what it accepts."""
    received, statuses = [], {}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if (status := statuses.get(self.path, 200)) == 200:
                request = {"request_line": self.requestline, "headers": self.headers}
                received.append(SimpleNamespace(path=self.path, **request, **body))
            self.send_response(status)
            self.send_header("Location", "/moved")
            self.end_headers()

        def do_GET(self):
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}"
        yield SimpleNamespace(url=url, received=received, statuses=statuses)
        server.shutdown()


@pytest.fixture(scope="session")
def uv(pytestconfig):
    """Runs the uv that `make install` left, else the one on the path."""
    program = shutil.which("uv", path=pytestconfig.rootpath / ".uv" / "bin") or shutil.which("uv")
    assert program, "uv is missing: run `make install`"
    return lambda *arguments: subprocess.run([program, "--quiet", *arguments], check=True)
