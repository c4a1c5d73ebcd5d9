import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

from orchestration.demo_site import demo_pages
from orchestration.demo_site.catalogue import make_catalogue
from tests.orchestration.live_shop import Shop


@pytest.fixture(scope="session")
def winnow_program():
    return Path(sys.executable).with_name("winnow")


@pytest.fixture(scope="session")
def saved_shop(tmp_path_factory):
    """A third of the demo shop, as a folder of saved pages."""
    folder, catalogue = tmp_path_factory.mktemp("saved") / "shop", make_catalogue()[::3]
    folder.mkdir()
    for number, html in enumerate(demo_pages(catalogue).values()):
        (folder / f"{number:03}.html").write_text(html, encoding="utf-8")
    return SimpleNamespace(folder=folder, pages=number + 1, objects=len(catalogue))


@pytest.fixture(scope="session")
def demo(new_home, winnow):
    """A home in which the demo ran twice. Tests that change it take a copy."""
    home = new_home("my home")
    winnow("demo", home=home)
    return SimpleNamespace(home=home, result=winnow("demo", home=home))


@pytest.fixture
def open_shop():
    with ExitStack() as stack:

        def start(products):
            shop = stack.enter_context(Shop(products))
            threading.Thread(target=shop.serve_forever, args=[0.02], daemon=True).start()
            stack.callback(shop.shutdown)
            return shop

        yield start
