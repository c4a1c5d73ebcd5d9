"""`winnow demo --serve`. The tutorial's test harvests it."""

import re
import socket
from urllib.request import ProxyHandler, build_opener

import pytest

from orchestration.demo_site import demo_pages
from orchestration.demo_site.catalogue import make_catalogue, with_price_cuts
from tests.orchestration.served_demo import free_ports, served_demo


def get(url):
    with build_opener(ProxyHandler({})).open(url, timeout=30) as answer:
        return answer.read().decode()


def test_it_serves_four_sites_until_ctrl_c_and_stores_nothing(winnow_program, tmp_path):
    options = ("--serve", "--port", 0, "--sale", "--redesign", "--home", tmp_path / "home")
    with served_demo(winnow_program, "demo", *options) as server:
        shop, dutch, rival, campsites = re.findall(r"http://127\.0\.0\.1:\d+/", server.printed)
        pages = demo_pages(with_price_cuts(make_catalogue()), redesigned=True)
        assert get(f"{shop}shop/tents") == pages["/shop/tents"]
        assert "De Buitenwinkel" in get(dutch)
        assert "Basecamp Bargains" in get(rival)
        assert "campsites" in get(campsites).lower()
    assert server.process.returncode == 0
    assert list(tmp_path.iterdir()) == []


def test_a_taken_port_is_named_and_the_others_are_let_go(winnow):
    first = free_ports()
    with socket.create_server(("127.0.0.1", first + 2)):
        result = winnow("demo", "--serve", "--port", first, exit_code=1)
    assert f"Ports {first} to {first + 3} are not all free" in result.stderr
    socket.create_server(("127.0.0.1", first)).close()


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--sale", "need --serve"), ("--port 0", "need --serve"), ("--serve --port 65533", "range")],
)
def test_wrong_options_are_refused(winnow, options, cause):
    assert cause in winnow("demo", *options.split(), exit_code=2).stderr
