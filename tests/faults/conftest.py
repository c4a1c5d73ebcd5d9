import shutil
from types import SimpleNamespace

import pytest

from orchestration.demo_site import serve_demo
from orchestration.settings.file import settings_file
from tests.faults.shop import CATALOGUE, contents, cut_prices, published


@pytest.fixture(scope="session")
def first_harvest(new_home, winnow):
    """The shop, a home that has harvested it once, and its tables."""
    home = new_home()
    with serve_demo(catalogue=CATALOGUE) as server:
        server.write_gold(home.root / "gold.csv")
        settings_file(home).write_text(
            f"""[sites.shop]
            source = "{server.url}"
            gold = "gold.csv"
            delay = 0.0
            render = "never"
            watches = [{{ drop = 10 }}]
            """
        )
        winnow("harvest", home=home)
        tables = published(home)
        assert len(tables[0]["main.objects"]) == len(CATALOGUE)
        yield SimpleNamespace(server=server, home=home, tables=tables)


@pytest.fixture
def shop(first_harvest):
    """The shop's server, with one price cut since the first harvest."""
    cut_prices(first_harvest.server, 1)
    return first_harvest.server


@pytest.fixture
def old(first_harvest):
    return first_harvest.tables


@pytest.fixture
def used(first_harvest, home):
    """A copy of the home after its first harvest. Nothing done to it may change the original."""
    original = contents(first_harvest.home.root)
    shutil.copytree(first_harvest.home.root, home.root, dirs_exist_ok=True)
    yield home
    assert contents(first_harvest.home.root) == original
