"""Serves the demo's sites on loopback."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from orchestration.demo_site.catalogue import Product, make_catalogue
from orchestration.demo_site.paths import BASKET, STYLESHEET
from orchestration.demo_site.second_design import rename_in_stylesheet
from orchestration.demo_site.site import article, demo_pages, write_gold
from orchestration.demo_site.small_sites.campsites import campsite_pages
from orchestration.demo_site.small_sites.dutch_shop import dutch_pages
from orchestration.demo_site.small_sites.rival_shop import rival_pages

_HTML = "text/html"
_NOT_FOUND = (_HTML, article("Page not found", ["This path leads nowhere. Try the menu."]))


class PageServer(ThreadingHTTPServer):
    """`url` is the home page's address. `content` gives each path's type and text."""

    # With the default of 5, a crawl at full speed waits a second for dropped connections.
    request_queue_size = 64

    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.content: dict[str, tuple[str, str]] = {}


class DemoServer(PageServer):
    def __init__(self, port: int, catalogue: Sequence[Product]) -> None:
        super().__init__(port)
        self.show(catalogue)

    def show(self, catalogue: Sequence[Product], redesigned: bool = False) -> None:
        """Changes the shop while it is being served, all pages at once."""
        self.catalogue, self.redesigned = catalogue, redesigned
        stylesheet = files(__package__).joinpath("style.css").read_text("utf-8")
        pages = demo_pages(catalogue, redesigned)
        self.content = {path: (_HTML, page) for path, page in pages.items()} | {
            "/robots.txt": ("text/plain", f"User-agent: *\nDisallow: {BASKET}\n"),
            BASKET: (_HTML, article("Your basket", ["It is empty, since nothing here is real."])),
            STYLESHEET: (
                "text/css",
                rename_in_stylesheet(stylesheet) if redesigned else stylesheet,
            ),
        }

    def write_gold(self, path: Path) -> None:
        """A gold CSV of every page that a crawl reaches."""
        write_gold(path, self.url, self.catalogue, self.redesigned)


class _Handler(BaseHTTPRequestHandler):
    server: PageServer

    def do_GET(self) -> None:
        content_type, text = self.server.content.get(self.path, _NOT_FOUND)
        body = text.encode()
        self.send_response(200 if self.path in self.server.content else 404)
        self.send_header("Content-Type", f"{content_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """A line per request would bury the harvest's own progress."""


_Server = TypeVar("_Server", bound=PageServer)


def serve_demo(
    port: int = 0, catalogue: Sequence[Product] | None = None
) -> AbstractContextManager[DemoServer]:
    """Serves the shop until the block ends. Port 0 takes any free one."""
    return _serving(DemoServer(port, make_catalogue() if catalogue is None else catalogue))


def serve_campsites(port: int = 0) -> AbstractContextManager[PageServer]:
    return _serve_pages(campsite_pages(), port)


def serve_dutch_shop(port: int = 0) -> AbstractContextManager[PageServer]:
    return _serve_pages(dutch_pages(), port)


def serve_rival(port: int = 0) -> AbstractContextManager[PageServer]:
    return _serve_pages(rival_pages(), port)


def _serve_pages(pages: dict[str, str], port: int) -> AbstractContextManager[PageServer]:
    server = PageServer(port)
    server.content = {path: (_HTML, page) for path, page in pages.items()}
    return _serving(server)


@contextmanager
def _serving(server: _Server) -> Iterator[_Server]:
    with server:
        thread = threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True)
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
