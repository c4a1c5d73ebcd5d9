"""A crawl keeps to one currency and language, and to the session that the site needs."""

import re
from http.cookies import SimpleCookie
from itertools import count
from urllib.parse import parse_qs, urlsplit

import pytest

from extractors.sources import CrawlOptions, read_source, resolve_source
from extractors.sources.crawl.switches.watch import SWITCH
from tests.extractors.sources.test_crawl_reach import Remembered
from tests.extractors.sources.test_rendering import in_browser

PRODUCTS = 16
# For each choice: its language, its sign and its rate.
CHOICES = {"0": ("en", "€", 1), "1": ("en", "$", 2), "2": ("de", "€", 1), "3": ("en", "€", 3)}
DOLLARS, WITHOUT_TAX = "1", "3"
GATE = "<nav>Free delivery over €50</nav><h1>Are you 18?</h1><p><a>Yes</a> <a>No</a>"


class Shop:
    """Routes for a shop whose every page links to `switch`, where `{}` is the page's path.

    `?o=N` and `/go/N` make a choice, and so does the folder `/us`. With `needs`, its products open
    only to a session from the front page, or to a cookie from its gate.
    """

    def __init__(
        self, switch, on_server=False, needs=None, has_front_prices=True, products=PRODUCTS
    ):
        self.switch, self.on_server, self.needs = switch, on_server, needs
        self.has_front_prices, self.products = has_front_prices, products
        self.sessions, self.tokens = {}, count()

    def get(self, path, default):
        return default if path in ("/robots.txt", "/sitemap.xml") else self.answer

    def answer(self, handler):
        sent = {name: c.value for name, c in SimpleCookie(handler.headers["Cookie"]).items()}
        url, cookies = urlsplit(handler.path), {"token": next(self.tokens)}
        path, query = url.path.removeprefix("/us"), parse_qs(url.query)
        if (session := sent.get("s")) is None and (path == "/" or not self.needs):
            session = cookies["s"] = f"s{next(self.tokens)}"
        chosen = query.get("o", re.findall(r"^/go/(\d)", path) or [DOLLARS] * (path != url.path))
        if chosen and self.on_server:
            self.sessions[session] = chosen[0]
        elif chosen:
            cookies["k"] = chosen[0]
        choice = chosen[0] if chosen else self.sessions.get(session, sent.get("k", "0"))
        status, headers, body = 200, {}, self.page(path, *CHOICES[choice])
        if path.startswith("/go/"):
            status, headers = 302, {"Location": query.get("to", ["/"])[0]}
        elif path == "/gate":
            cookies["adult"] = "yes"
        elif path != "/" and self.needs and not sent.get(self.needs):
            status, body = (403, "") if self.needs == "s" else (200, GATE)
        handler.send_response(status)
        for name, value in cookies.items():
            handler.send_header("Set-Cookie", f"{name}={value}; Path=/")
        for name, value in (headers | {"Content-Type": "text/html; charset=utf-8"}).items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(body.encode())

    def page(self, path, language, sign, rate):
        def price(n):
            return f"<p class=price>{sign}{(n + 10) * rate}.00</p>"

        if path.startswith("/p/"):
            main = f"<h1>Tent {path[3:]}</h1>{price(int(path[3:]))}<button>Add to cart</button>"
        elif self.needs == "adult" and path == "/":
            main = "<a href=/gate>Enter</a>"
        else:
            main = "".join(
                f"<li><a href=/p/{n}>Tent {n}</a>{price(n) * self.has_front_prices}"
                for n in range(self.products)
            )
        return f"<html lang={language}><nav><a href='{self.switch.format(path)}'>*</a></nav>{main}"


def products_as_shown(fetches):
    """The language and price on each product's page."""
    return {
        urlsplit(url)._replace(scheme="", netloc="").geturl(): re.search(
            r'lang="?(\w+).*?price"?[^>]*>([^<]+)', fetch.page.body.decode()
        ).groups()
        for url, fetch in fetches.items()
        if fetch.page and "/p/" in url
    }


def expected(sign="€", rate=1, products=PRODUCTS):
    return {f"/p/{n}": ("en", f"{sign}{(n + 10) * rate}.00") for n in range(products)}


@pytest.mark.parametrize("on_server", [False, True], ids=["cookie", "server"])
@pytest.mark.parametrize("needs", [None, "s"])
@pytest.mark.parametrize(
    "switch", ["/go/1", "/go/2", "/go/1?to={}", "/go/1?to=/p/99", "{}?o=1", "/us{}"]
)
def test_no_switch_changes_the_prices(serve, read, switch, needs, on_server):
    fetches, reading = read(serve(Shop(switch, on_server, needs)).url + "/")
    found = products_as_shown(fetches)
    assert found.pop("/p/99", ("en", "€109.00")) == ("en", "€109.00")
    assert found == expected() and reading.cut_short is None
    assert {fetch.error for fetch in fetches.values()} <= {None, SWITCH}


@pytest.mark.parametrize(
    "shop",
    [
        Shop(f"/go/{WITHOUT_TAX}"),
        Shop("/go/1", has_front_prices=False),
        Shop("{}?o=1", has_front_prices=False, on_server=True),
        Shop("/go/1", needs="adult"),
    ],
    ids=["same sign", "before any price", "on the server before any price", "behind a gate"],
)
def test_a_switch_is_undone_where_it_is_hard_to_see(serve, read, shop):
    assert products_as_shown(read(serve(shop).url + "/")[0]) == expected()


@pytest.mark.parametrize(("start", "cookies"), [("/go/1", {}), ("/", {"k": DOLLARS})])
def test_the_users_own_choice_stands(serve, read, start, cookies):
    fetches, _ = read(serve(Shop("/go/0")).url + start, cookies=cookies)
    assert products_as_shown(fetches) == expected("$", 2)


def test_a_resumed_crawl_and_a_refresh_keep_the_start_urls_choice(serve, read):
    site = serve(Shop("/", needs="s"))
    first, _ = read(start := f"{site.url}/?o={DOLLARS}", max_pages=3)
    rest, _ = read(start, memory=Remembered(first, is_interrupted=True))
    assert products_as_shown(first | rest) == expected("$", 2)
    refresh = read_source(resolve_source(start), CrawlOptions(delay=0), only=[f"{site.url}/p/0"])
    assert products_as_shown({fetch.url: fetch for fetch in refresh}) == expected("$", 2, 1)


def test_a_listed_url_keeps_its_currency_to_itself(serve, read, tmp_path):
    site = serve(Shop("/"))
    (listed := tmp_path / "urls.txt").write_text(
        "\n".join(site.url + path for path in ["/p/99?o=1", *expected()])
    )
    assert products_as_shown(read(listed)[0]) == expected() | {"/p/99?o=1": ("en", "$218.00")}


def test_a_token_that_always_changes_costs_a_few_requests(serve, read):
    site = serve(Shop("/", needs="s"))
    assert products_as_shown(read(site.url + "/")[0]) == expected()
    assert len(site.requests) <= PRODUCTS + 3 + 2 * 3


def test_a_page_that_a_switch_leads_to_is_not_switched_by_its_check(serve, read):
    site = serve(Shop("/go/1?to=/p/0", products=0, on_server=True))
    assert products_as_shown(read(site.url + "/")[0]) == expected(products=1)


class RedirectingShop(Shop):
    """Once switched, it sends each product to its twin under `/us`."""

    def answer(self, handler):
        if handler.path.startswith("/p/") and f"k={DOLLARS}" in (handler.headers["Cookie"] or ""):
            handler.answer(302, {"Location": f"/us{handler.path}"})
        else:
            super().answer(handler)


def test_a_switch_that_makes_the_site_redirect_is_undone(serve, read):
    assert products_as_shown(read(serve(RedirectingShop("/go/1")).url + "/")[0]) == expected()


class ShopWithOneSign(Shop):
    """Only its markup tells its two dollars apart."""

    def page(self, path, language, sign, rate):
        code = f'<meta itemprop="priceCurrency" content="{"CAD" if rate > 1 else "USD"}">'
        return super().page(path, language, "$", rate) + code


def test_a_switch_between_currencies_of_one_sign_is_undone(serve, read):
    fetches, _ = read(serve(ShopWithOneSign("/go/1", on_server=True)).url + "/")
    assert products_as_shown(fetches) == expected("$")


class ScriptedShop(Shop):
    """Scripts fetch each product's price, and those of the first one switch the currency."""

    def page(self, path, language, sign, rate):
        if path.startswith("/price/"):
            return super().page(path.replace("/price/", "/p/"), language, sign, rate)
        if not path.startswith("/p/"):
            return super().page(path, language, sign, rate)
        return f"""<html lang=en><div id=root></div><script>fetch('/pri' + 'ce/{path[3:]}')
            .then(answer => answer.text()).then(html => {{
                root.innerHTML = html; {"fetch('/go/1')" * (path == "/p/0")} }})</script>"""


@in_browser
def test_a_script_that_switches_changes_no_later_page(serve, read):
    fetches, _ = read(serve(ScriptedShop("/", products=4)).url + "/")
    assert products_as_shown(fetches) == expected(products=4)
