"""A shop on loopback whose listing never ends, with pages of about 20 kB that all differ."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CARDS_PER_LISTING = 50
WORDS_PER_PRODUCT = 3000
_WORDS = "light strong canvas pole zip summer winter storm dry roomy pitch peg seam porch".split()


def _listing(page: int) -> str:
    cards = "".join(
        f"<li class=card><a href='/product/{n}'>Tent {n}</a> <b>${n % 900 + 5}.00</b></li>"
        for n in range(page * CARDS_PER_LISTING, (page + 1) * CARDS_PER_LISTING)
    )
    return f"<h1>Tents</h1><a rel=next href='/page/{page + 1}'>Next</a><ul>{cards}</ul>"


def _product(n: int) -> str:
    text = " ".join(random.Random(n).choices(_WORDS, k=WORDS_PER_PRODUCT))
    facts = f"<tr><th>Model<td>T{n}<tr><th>Weight<td>{n % 9 + 1} kg"
    return f"<h1>Tent {n}</h1><p class=price>${n % 900 + 5}.00<table>{facts}</table><p>{text}"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        kind, _, number = ("/page/0" if self.path == "/" else self.path).rpartition("/")
        make = {"/page": _listing, "/product": _product}.get(kind) if number.isdigit() else None
        body = f"<html><body>{make(int(number))}".encode() if make else b""
        self.send_response(200 if make else 404)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def serve_endless_shop() -> Iterator[str]:
    with _Server(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
