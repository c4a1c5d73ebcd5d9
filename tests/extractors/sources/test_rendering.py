import json
import shutil
import socket
from collections import Counter
from contextlib import contextmanager
from decimal import Decimal
from ipaddress import ip_address

import pytest

from extractors.document import parse
from extractors.document.boxes import box_of
from extractors.document.links import links
from extractors.errors import InputError
from extractors.options import Options
from extractors.page import Page, PageList
from extractors.pipeline import extract_records
from extractors.sources import CrawlOptions, options, read_source, resolve_source
from extractors.sources.crawl.network import guard
from extractors.sources.crawl.network.client import Client
from extractors.sources.crawl.rendering import Rendering, choosing
from extractors.sources.crawl.rendering.content import Content, has_scripts, is_shell

SHELL = '<!doctype html><title>Shop</title><div id="root"></div><script src="/app.js"></script>'
TEXT = "<p>" + "A tent for two that stands up to the wind. " * 20
FILL = f"root.innerHTML = '{TEXT}';"
APP = """
const show = html => document.getElementById('root').innerHTML =
    `<header><a href="/">Fell Shop</a></header><main>${html}</main>`;
const page = location.pathname == '/' ? '/tents' : location.pathname;
fetch('/api' + page).then(answer => answer.json()).then(data => {
    if (Array.isArray(data)) return show('<h1>Tents</h1><ul>' + data.map(tent =>
        `<li><a href="/tents/${tent.id}">${tent.name}</a></li>`).join('') + '</ul>');
    document.title = data.name;
    show(`<h1>${data.name}</h1><img src="/photo.jpg"><p class="price">€${data.price}</p>
        <button>Add to cart</button><table><tr><th>Weight</th><td>${data.weight} kg</td></tr>
        <tr><th>Sleeps</th><td>${data.id + 1}</td></tr>
        <tr><th>SKU</th><td>T-10${data.id}</td></tr></table>`);
});
"""


def in_browser(test):
    has_chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    return pytest.mark.browser(pytest.mark.skipif(not has_chromium, reason="no Chromium")(test))


def script(source):
    return 200, {"Content-Type": "text/javascript"}, source.encode()


def data(value):
    return 200, {"Content-Type": "application/json"}, json.dumps(value).encode()


@contextmanager
def rendering(site, **settings):
    """Gives the rendering, and a function that fetches a path and improves it."""
    crawl_options = CrawlOptions(delay=0, **settings)
    with Client(crawl_options) as client, Rendering(client, crawl_options) as renderer:

        def visit(path, pattern=None, waiting=0):
            fetch = client.get(site.url + path, 0).result().as_fetch()
            return renderer.render_if_needed(
                fetch, pattern or path, waiting, lambda url: "no" not in url
            )

        yield renderer, visit


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (SHELL, True),
        (f"<noscript>{TEXT}</noscript>{SHELL}", True),
        ('<a href="/a">Tents and tarps</a>' * 9 + SHELL, True),
        (TEXT + SHELL, False),
        ("<h1>Tent</h1>€12<script>track()</script>", False),
        ('<script type="application/ld+json">{}</script>', False),
    ],
)
def test_what_looks_like_a_shell(html, expected):
    page = Page("http://shop.test/", html.encode())
    assert (has_scripts(page) and is_shell(page)) == expected


@pytest.mark.parametrize(
    ("settings", "lacks", "advice"),
    [
        ({"render": "never"}, None, "--render auto"),
        ({"browser": "no-such-browser"}, None, "no-such-browser, is not a program"),
        ({}, "extra", "pip install 'winnow-harvest[render]'"),
        ({}, "chromium", "apt install chromium"),
    ],
)
def test_shells_that_cannot_be_rendered_get_advice(serve, monkeypatch, settings, lacks, advice):
    if lacks == "extra":
        monkeypatch.setattr(choosing, "find_spec", lambda name: None)
    elif lacks == "chromium":
        monkeypatch.setenv("PATH", "")
    with rendering(serve({"/": SHELL, "/full": TEXT + SHELL}), **settings) as (renderer, visit):
        visit("/full")
        assert renderer.advice is None
        assert visit("/").page.body == SHELL.encode()
    assert renderer.shells == 1 and advice in renderer.advice


def test_a_shell_whose_state_holds_the_product_needs_no_browser(serve):
    state = '<script>window.state = {product: {name: "Tarp", slug: "tarp", price: 49}}</script>'
    site = serve({"/tarp": SHELL + state, "/tent": SHELL + state})
    with rendering(site, browser="no-such-browser") as (renderer, visit):
        visit("/tarp")
        assert renderer.advice is None
        visit("/tent")
    assert renderer.shells == 1


def test_always_fails_at_once_with_a_program_that_is_no_browser(serve):
    with (
        pytest.raises(InputError, match="did not start as Chromium"),
        rendering(serve({}), render="always", browser="false"),
    ):
        pass


@in_browser
def test_a_client_rendered_shop_is_harvested(serve):
    tents = [
        {"id": n, "name": f"{name} Tent", "price": f"{120 + 17 * n}.50", "weight": 2 + n}
        for n, name in enumerate(["Cairn", "Tarn", "Fjäll", "Scree", "Ghyll"])
    ]
    routes = {"/": SHELL, "/app.js": script(APP), "/api/tents": data(tents)}
    for tent in tents:
        routes[f"/tents/{tent['id']}"] = (200, {"ETag": '"shell"'}, SHELL.encode())
        routes[f"/api/tents/{tent['id']}"] = data(tent)
    site = serve(routes)
    fetches = [f for f in read_source(resolve_source(site.url), CrawlOptions(delay=0)) if f.page]
    records = extract_records(PageList(f.page for f in fetches), Options(workers=1))
    assert {record["title"]: record["price"] for record in records} == {
        tent["name"]: Decimal(tent["price"]) for tent in tents
    }
    assert not any(fetch.etag for fetch in fetches)
    assert site.requests.count("/app.js") == 1 and "/photo.jpg" not in site.requests
    assert len(site.agents) == 1


@in_browser
def test_auto_renders_only_the_patterns_where_it_matters(serve):
    def page(name, addition):
        return f"{TEXT}<script>fetch('/ran/{name}'); document.write('{addition}')</script>"

    routes = {f"/{name}": page(name, "We use cookies.") for name in "abcd"}
    site = serve(routes | {"/tent": page("tent", "€129"), "/plain": TEXT})
    with rendering(site) as (_, visit):
        visit("/plain")
        for path in ["/a", "/a", "/b", "/c", "/d"]:
            assert visit(path).page.body == routes[path].encode()
        assert "</script>€129" in visit("/tent", waiting=50).page.body.decode()
    ran = [path.removeprefix("/ran/") for path in site.requests if path.startswith("/ran/")]
    assert ran == ["a", "b", "c", "tent"]


@in_browser
def test_boxes_and_awkward_pages(serve, monkeypatch):
    style = "position: absolute; left: 30px; width: 200px; height: 40px"
    site = serve(
        {
            "/boxes": f'<div id=root></div><h1 style="{style}">Tent</h1><script>{FILL}</script>',
            "/late": f"<p id=root><script>setTimeout(() => {{ {FILL} }}, 900)</script>",
            "/moved": "<script>location = '/en/'</script>",
            "/forbidden": '<script src="/no.js"></script>',
            "/spin": "<script>while (true);</script>",
        }
    )
    with rendering(site) as (renderer, visit):
        root = parse(visit("/boxes").page).root
        assert [element.tag for element in root.iter() if box_of(element)] == ["p", "h1"]
        assert box_of(root.find(".//h1")) == (30, 200, 40)
        assert not is_shell(visit("/late").page)
        assert links(parse(visit("/moved").page)) == [f"{site.url}/en/"]
        assert "robots.txt forbids" in visit("/forbidden").error
        monkeypatch.setattr(options, "RENDER_SECONDS", 1)
        stuck = visit("/spin")
    assert stuck.error == "not rendered: not finished within 1 s"
    assert stuck.page.body == site.routes["/spin"].encode() and renderer.shells == 2
    assert "/no.js" not in site.requests


@in_browser
def test_scripts_run_as_they_do_in_a_browser(serve, monkeypatch):
    monkeypatch.setattr(guard, "is_global", lambda address: address == ip_address("127.0.0.1"))
    shared = {"Content-Type": "text/javascript", "Access-Control-Allow-Origin": "*"}
    scripts = {
        "/v2/app.js": (200, shared, b"import show from './show.js'; show()"),
        "/v2/show.js": (200, shared, b"export default () => done('module')"),
        "/v2/classic.js": (200, shared, b"document.currentScript && done('classic')"),
    }
    scripts |= {f"/{n}.js": (302, {"Location": f"/v2/{n}.js"}) for n in ("app", "classic")}
    errors = {f"/api/{status}": (status, *data("error")[1:]) for status in (401, 404, 500)}
    cdn, digest = serve(scripts), f"sha256-{'A' * 43}="
    page = f"""{TEXT}<a href="/find?q=é">é</a><ol id=list></ol>
        <script>done = name => list.innerHTML += '<li>' + name</script>
        <link rel=stylesheet href=/a.css integrity="{digest}" onload="done('style')"
            onerror="done('no style')">
        <script type=module src=/app.js></script><script type=module src={cdn.url}/app.js></script>
        <script crossorigin src={cdn.url}/classic.js></script><script>
        for (const url of {list(errors)}) fetch(url).then(answer => answer.json()).then(done);
        const link = document.createElement('link');
        link.onload = () => done('added style');
        link.onerror = () => done('no style');
        Object.assign(link, {{rel: 'stylesheet', href: '/b.css', integrity: '{digest}'}});
        document.head.append(link)</script>"""
    latin = 200, {"Content-Type": "text/html; charset=latin1"}, page.encode("latin1")
    site = serve({"/": latin} | scripts | errors)
    with rendering(site, render="always") as (_, visit):
        for _ in ("fetched", "cached"):
            document = parse(visit("/").page)
            done = Counter(item.text for item in document.root.iter("li"))
            assert set(done) == {"error", "module", "style", "added style", "classic"}
            assert (done["error"], done["module"]) == (3, 2)
    assert links(document) == [f"{site.url}/find?q=%E9"]


@in_browser
@pytest.mark.parametrize("is_public", [True, False])
def test_the_browser_reaches_only_what_the_client_may(serve, monkeypatch, is_public):
    public = ip_address("127.0.0.1")
    monkeypatch.setattr(guard, "is_global", lambda address: is_public and address == public)
    cdn = serve({"/lib.js": script(FILL)})
    with (
        socket.create_server(("127.0.0.2", 0)) as private,
        socket.socket(type=socket.SOCK_DGRAM) as private_udp,
    ):
        private_udp.bind(private.getsockname())
        inside = f"127.0.0.2:{private.getsockname()[1]}"
        page = f"""{TEXT}<p id=root></p><link rel=preconnect href="http://{inside}">
            <link rel=prefetch href="http://{inside}/"><iframe src="http://{inside}/"></iframe>
            <script src="{cdn.url}/lib.js"></script><script src="/bounce"></script><script>
            fetch('http://{inside}/'); new WebSocket('ws://{inside}/');
            navigator.sendBeacon('http://{inside}/'); window.open('http://{inside}/');
            new Worker(URL.createObjectURL(new Blob(["new WebSocket('ws://{inside}/')"])));
            const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:{inside}'}}]}});
            peer.createDataChannel(''); peer.setLocalDescription();
            </script>"""
        site = serve({"/": page, "/bounce": (302, {"Location": f"http://{inside}/"})})
        with rendering(site, render="always") as (_, visit):
            fetch = visit("/")
        assert fetch.error is None and "/bounce" in site.requests
        assert cdn.requests == (["/lib.js"] if is_public else [])
        assert fetch.page.body.count(b"A tent for two") == (40 if is_public else 20)
        private.setblocking(False)
        with pytest.raises(BlockingIOError):
            private.accept()
        with pytest.raises(BlockingIOError):
            private_udp.recv(1, socket.MSG_DONTWAIT)


def test_a_calculator_beside_a_printed_price_is_no_reason_to_render():
    def content(price, more=""):
        body = f'<body><h1>Cottage</h1><p class="price">{price}</p><p>{"Roomy. " * 20}</p>{more}'
        return Content.of(Page("http://127.0.0.1/", body.encode()))

    assert not content("$450,000", "<p>Estimated payment: $2,100</p>").adds_to(content("$450,000"))
    assert content("$450,000").adds_to(content(""))
