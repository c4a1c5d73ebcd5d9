"""Pages share a browser and its tabs, and none may notice another."""

import threading

import psutil

from extractors.document import parse
from extractors.sources import CrawlOptions, options
from extractors.sources.crawl.network.client import Client
from extractors.sources.crawl.rendering import Rendering
from tests.extractors.sources.test_rendering import TEXT, in_browser, rendering, script

SNOOP = """<p id=found></p><script>(async () => {
    const folder = await navigator.storage.getDirectory();
    const seen = [document.cookie, name, document.referrer, history.length, history.state, scrollY,
        localStorage.length, sessionStorage.length, await indexedDB.databases(),
        await caches.keys(), await Array.fromAsync(folder.keys()), await navigator.locks.query()];
    const store = () => localStorage.a = sessionStorage.a = name = document.cookie = 'a=1';
    store();
    onpagehide = store;
    history.pushState('state', '', '#further');
    indexedDB.open('a');
    navigator.locks.request('a', () => new Promise(() => {}));
    await Promise.all([caches.open('a'), folder.getFileHandle('a', {create: true}), fetch('/set')]);
    found.textContent = JSON.stringify(seen);
})()</script>"""
POP_UP = "<script>window.open('').eval('setInterval(() => localStorage.b = 1, 5)')</script>"
FILLED = '<p id=root></p><script src="/app.js"></script>'
APP = "fetch('/data' + location.pathname).then(a => a.text()).then(t => root.textContent = t)"


def own_browsers():
    return [p for p in psutil.Process().children(recursive=True) if "chrom" in p.name()]


@in_browser
def test_a_page_finds_nothing_of_those_before_it(serve):
    cookie = 200, {"Set-Cookie": "b=2; Path=/"}, b"set"
    site = serve({"/": SNOOP + TEXT, "/set": cookie, "/pop-up": TEXT + POP_UP})
    with rendering(site, render="always") as (_, visit):
        first, second, _, third = (visit(path).page for path in ("/", "/", "/pop-up", "/"))
    assert parse(first).root.findtext(".//p").startswith('["","",""')
    assert first == second == third


@in_browser
def test_pages_run_at_once_and_outlive_their_browser(serve, read, tmp_path):
    """Two pages' data is held until both have asked, and then their browser is killed."""
    others = set(own_browsers())

    def kill():
        ours = set(own_browsers()) - others
        next(process for process in ours if process.parent() not in ours).kill()

    both = threading.Barrier(2, kill, timeout=60)

    def data(handler):
        if site.requests.count(handler.path) == 1:
            both.wait()
        handler.answer(200, {}, f"Tent {handler.path[-1]} for €12".encode())

    site = serve({"/app.js": script(APP), "/1": FILLED, "/2": FILLED})
    site.routes |= {"/data/1": data, "/data/2": data}
    (urls := tmp_path / "urls.txt").write_text(f"{site.url}/1\n{site.url}/2\n")
    fetches, _ = read(urls, render="always")
    for n in (1, 2):
        assert f"Tent {n} for" in fetches[f"{site.url}/{n}"].page.body.decode()
    assert not both.broken and site.requests.count("/app.js") == 1
    assert set(own_browsers()) <= others


@in_browser
def test_waiting_for_the_pace_is_not_counted_against_a_page(serve, monkeypatch):
    site = serve({"/": FILLED, "/app.js": script(APP), "/data/": "A tent for €12"})
    paced = CrawlOptions(delay=0, render="always")
    with Client(paced) as client, Rendering(client, paced) as renderer:
        page = client.get(site.url + "/", 0).result().as_fetch().page
        renderer.render(page, lambda _: True)
        monkeypatch.setattr(options, "RENDER_SECONDS", 3)
        # The crawl's own requests fill the line for longer than that.
        for _ in range(16):
            client.get(site.url + "/", 0.25)
        shown = renderer.render(page, lambda _: True)
    assert b"A tent for" in shown.body
    assert site.requests[-17:] == ["/"] * 16 + ["/data/"]
