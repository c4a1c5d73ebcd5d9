import random
import subprocess
import sys
from subprocess import PIPE

import duckdb
import pytest

from warehouse import connect, spares
from warehouse.cleanup.removal import delete_site
from warehouse.home import Home
from warehouse.publish.publishing import publish
from warehouse.releases import Release
from warehouse.spares import copy_database, keep_as_spare

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has leases")


@pytest.fixture(autouse=True)
def _all_is_large(monkeypatch):
    monkeypatch.setattr(spares, "LARGE_BYTES", 0)


@pytest.fixture
def replaced(tmp_path):
    """Makes a spare of these bytes, and gives the path that the file still has."""

    def make(content):
        (old := tmp_path / "old").write_bytes(content)
        keep_as_spare(Home(tmp_path), old)
        return old

    return make


def copied(folder, content):
    (folder / "source").write_bytes(content)
    copy_database(Home(folder), folder / "source", folder / "copy")
    assert (folder / "copy").read_bytes() == content
    return folder / "copy"


def test_any_spare_becomes_an_exact_copy(tmp_path, replaced, monkeypatch):
    monkeypatch.setattr(spares, "CHUNK_BYTES", 4)
    rng = random.Random(15)
    for _ in range(100):
        before, after = (bytes(rng.choices(b"aaaaab", k=rng.randrange(20))) for _ in range(2))
        old = replaced(before)
        old.chmod(0o604)  # a mark that only this very file has
        old.unlink()
        copy = copied(tmp_path, after)
        assert copy.stat().st_mode & 0o777 == 0o604
        copy.unlink()


def test_a_file_that_another_process_has_open_is_left_alone(tmp_path, replaced):
    old = replaced(b"old")
    with old.open("rb") as file:
        read_later = f"import os; input(); os.write(1, os.read({file.fileno()}, 9))"
        client = subprocess.Popen(
            [sys.executable, "-c", read_later], stdin=PIPE, stdout=PIPE, pass_fds=[file.fileno()]
        )
    old.unlink()
    copied(tmp_path, b"new")
    assert client.communicate(b"\n")[0] == b"old"


def test_a_file_that_has_another_name_is_left_alone(tmp_path, replaced):
    backup = replaced(b"old")
    copied(tmp_path, b"new")
    assert backup.read_bytes() == b"old"


def test_publishes_reuse_files_and_clients_keep_their_view(home, store_site, query, monkeypatch):
    def files():
        paths = [home.database, Release.current(home).database(home), *home.cache.glob("spares/*")]
        return [path.stat().st_ino for path in paths]

    def publish_title(title):
        store = store_site(home, "shop", [{"url": "a", "title": title}])
        assert not publish(home).failures
        assert query(home, "select title from objects") == [(title,)]
        assert home.database.read_bytes() == Release.current(home).database(home).read_bytes()
        return store

    publish_title("first")
    monkeypatch.setattr(spares, "renew_spares", lambda *_: None)  # as after any small change
    before = files()
    assert len(before) == 4
    with connect(home.root) as reader, duckdb.connect(home.database, read_only=True) as notebook:
        publish_title("second")
        assert (set(files()[:2]), set(files()[2:])) == (set(before[2:]), set(before[:2]))
        store = publish_title("third")
        assert set(files()).isdisjoint(before[:2])
        for client in (reader, notebook):
            assert client.execute("select title from objects").fetchall() == [("first",)]

    delete_site(store)
    assert len(files()) == 2
