"""A shop on loopback whose pages are all one empty shell, which a script fills from JSON."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CARDS_PER_LISTING = 20

_SHELL = '<!doctype html><title>Shop</title><div id="root"></div><script src="/app.js"></script>'
# As heavy as a small framework. Like one, it leaves things in the browser's storage.
_LIBRARY = "".join(f"function part{n}(a, b) {{ return [a, b, {n}].join() }}\n" for n in range(3000))
_APP = """
localStorage.visits = Number(localStorage.visits || 0) + 1;
document.cookie = 'seen=' + location.pathname;
const card = tent => `<li class=card><a href="/tents/${tent.id}">${tent.name}</a>
    <b>$${tent.price}</b></li>`;
const listing = data => `<h1>Tents</h1><ul>${data.tents.map(card).join('')}</ul>`
    + (data.next ? `<a rel=next href="/page/${data.next}">Next</a>` : '');
const product = tent => `<h1>${tent.name}</h1><p class=price>$${tent.price}</p>
    <button>Add to cart</button><p>${'A tent that stands up to the wind. '.repeat(30)}</p>
    <table><tr><th>Model<td>T${tent.id}<tr><th>Weight<td>${tent.id % 9 + 1} kg</table>`;
fetch('/api' + (location.pathname == '/' ? '/page/0' : location.pathname))
    .then(answer => answer.json())
    .then(data => root.innerHTML = `<header><a href="/">Fell Shop</a></header>
        <main>${(data.tents ? listing : product)(data)}</main>
        <footer>Visit ${localStorage.visits}</footer>`);
"""


def _tent(number: int) -> dict[str, object]:
    return {"id": number, "name": f"Tent {number}", "price": f"{number % 900 + 5}.00"}


def _answer(path: str, products: int) -> tuple[str, str] | None:
    kind, _, number = path.rpartition("/")
    if path == "/app.js":
        return "text/javascript", _LIBRARY + _APP
    if path == "/" or kind in ("/page", "/tents"):
        return "text/html", _SHELL
    if kind == "/api/tents":
        return "application/json", json.dumps(_tent(int(number)))
    if kind == "/api/page":
        end = (int(number) + 1) * CARDS_PER_LISTING
        tents = list(map(_tent, range(end - CARDS_PER_LISTING, min(end, products))))
        listing = {"tents": tents, "next": int(number) + 1 if end < products else None}
        return "application/json", json.dumps(listing)
    return None


@contextmanager
def serve_scripted_shop(products: int) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            content_type, body = _answer(self.path, products) or ("text/plain", "")
            with suppress(ConnectionError):
                self.send_response(200 if body else 404)
                self.send_header("Content-Type", content_type)
                self.end_headers()
                self.wfile.write(body.encode())

        def log_message(self, *_: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
