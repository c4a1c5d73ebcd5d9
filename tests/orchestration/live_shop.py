"""A small shop on loopback that records its requests."""

import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Shop(ThreadingHTTPServer):
    """`on_product` is told each product asked for, and may give a status to answer with."""

    request_queue_size = 64

    def __init__(self, products):
        super().__init__(("127.0.0.1", 0), ShopHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.products = products
        self.asked = []
        self.headers_seen = []
        self.times = []
        self.robots = None
        self.on_product = lambda number: None


class ShopHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        shop, status, body = self.server, 404, ""
        shop.headers_seen.append(self.headers)
        shop.times.append(time.monotonic())
        if self.path == "/":
            cards = (f"<li><a href='/p/{n}'>Tent {n}</a> ${n + 5}.00" for n in range(shop.products))
            status, body = 200, f"<h1>Tents</h1><ul>{''.join(cards)}</ul>"
        elif self.path == "/robots.txt" and shop.robots:
            status, body = 200, f"\n{shop.robots}"
        elif self.path.startswith("/p/"):
            n = int(self.path[3:])
            shop.asked.append(n)
            status = shop.on_product(n) or (304 if self.headers["If-None-Match"] == '"1"' else 200)
            body = f"""<h1>Tent {n}</h1><p class=price>${n + 5}.00</p><table>
                <tr><th>Weight<td>{n + 1} kg<tr><th>Model<td>T{n}<tr><th>Poles<td>{n % 7}</table>"""
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "text/html")
            self.send_header("ETag", '"1"')
            self.end_headers()
            self.wfile.write(f"<html><body>{body}".encode() * (status == 200))

    def log_message(self, *_):
        pass
