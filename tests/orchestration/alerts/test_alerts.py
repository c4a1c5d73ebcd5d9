import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from decimal import Decimal
from email import message_from_bytes, policy
from itertools import pairwise
from types import SimpleNamespace

import polars as pl
import pytest
from aiosmtpd.controller import Controller
from hypothesis import given
from hypothesis import strategies as st

from extractors import frames
from orchestration.alerts.offers import Offer, Offers
from orchestration.alerts.raising import raise_alerts
from orchestration.alerts.rules import Rule
from orchestration.alerts.sending.delivery import deliver_alerts
from orchestration.messages.progress import Progress
from orchestration.runner.instance import open_instance
from orchestration.runner.runs import Runner
from orchestration.settings import load_settings
from orchestration.settings.file import settings_file
from warehouse.home import Home
from warehouse.publish import publishing
from warehouse.store import alerts as alert_store
from warehouse.store.alerts import AlertStore
from warehouse.store.pointer import Snapshot, WrapperChange
from warehouse.store.sites import SiteStore

LAMP, MUG = "https://shop.example/lamp", "https://shop.example/mug"
START = datetime(2026, 1, 1)
BELOW = Rule("price_below", LAMP, Decimal(50))
DROP = Rule("price_drop", LAMP, Decimal(10))


def offer(price, currency="EUR", availability=None, url=LAMP, object_id=None, title="Lamp"):
    price = None if price is None else Decimal(str(price))
    return Offer(url, object_id or url, title, price, currency, None, availability)


def fired(rule, *states):
    """The steps at which the rule fires. It is added at step 0."""
    first, *rest = (Offers(s if isinstance(s, list) else [offer(s)]) for s in states)
    memory = rule.start(first)
    return [step for step, offers in enumerate(rest, 1) for _ in rule.check(offers, memory)]


@pytest.mark.parametrize(
    ("rule", "prices", "steps"),
    [
        (BELOW, [60, 50, 49.99, 45, 45, 50, 40], [2, 6]),
        (BELOW, [40, 40, 40], [1]),
        (BELOW, [60, None, 0, 40, None, [], 40], [3]),
        (Rule("price_below", None, Decimal(50)), [40, 40, 60, 40], [3]),
        (Rule("price_below", None, Decimal(50)), [[], 40, 40], [1]),
        (DROP, [100, 97, 94, 91, 90, 90, 85, 81], [4, 7]),
        (DROP, [100, 80, 80, 100, 80], [1, 4]),
        (DROP, [100, 120, 108], [2]),
        (DROP, [100, 0, None, [], 100, None, 80], [6]),
        (DROP, [[offer(1000, "SEK")], 90, [offer(1000, "SEK")], 80], [3]),
        (DROP, [100, [offer(110, "USD")], 80, [offer(88, "USD")], 80], [2]),
        (DROP, [100, [offer(80, None)], 100, [offer(2500, None)], 85], [4]),
        (DROP, [[offer(100, None)], [offer(80, None)]], [1]),
        (Rule("price_below", LAMP, Decimal(50), "EUR"), [[offer(60, None)], [offer(9, None)]], [1]),
        (DROP, [100, [offer(20, object_id="new")], [offer(15, object_id="new")]], [2]),
        (DROP, [100, [offer(80, url=MUG, object_id=LAMP)]], [1]),
        (DROP, [100, [offer(100), offer(5, url=MUG)]], []),
    ],
)
def test_when_a_price_rule_fires(rule, prices, steps):
    assert fired(rule, *prices) == steps


@given(st.lists(st.none() | st.integers(1, 100)))
def test_below_fires_once_for_each_crossing(prices):
    known = [100, *filter(None, prices)]
    assert len(fired(BELOW, 100, *prices)) == sum(a >= 50 > b for a, b in pairwise(known))


@pytest.mark.parametrize("other", ["EUR", None])
def test_a_price_in_another_currency_is_told_of_once_and_not_compared(other):
    memory = BELOW.start(Offers([offer(600, "SEK")]))
    kinds = [c.kind for _ in range(3) for c in BELOW.check(Offers([offer(45, other)]), memory)]
    assert kinds == ["currency_changed"]


def test_back_in_stock_needs_to_have_been_out():
    states = [None, "InStock", "OutOfStock", None, "InStock", "InStock", "OutOfStock", "InStock"]
    offers = ([offer(5, availability=state)] for state in states)
    assert fired(Rule("back_in_stock", None), *offers) == [4, 7]


@pytest.mark.parametrize("rule", [DROP, Rule("back_in_stock", LAMP)])
def test_a_watched_url_has_the_price_and_stock_that_only_another_shows(rule):
    days = (100, "OutOfStock"), (80, "InStock")
    offers = ([offer(None), offer(price, "EUR", stock, MUG, LAMP)] for price, stock in days)
    assert fired(rule, *offers) == [1]


class Shop:
    """A site whose harvests are made up."""

    def __init__(self, home, name="shop"):
        self.home, self.name = home, name

    def configure(self, lines):
        settings_file(self.home).write_text(f'[sites.shop]\nsource = "{LAMP}"\n{lines}\n')

    def harvest(self, *offers, **more):
        objects = pl.DataFrame([o._asdict() for o in offers], frames.OBJECTS)
        with SiteStore(self.home, self.name).writing() as store:
            snapshot = Snapshot(files={"objects": [store.save_frame("objects", objects)]})
            store.finish_harvest("complete", None, snapshot, **more)

    def fail(self, message="the site is down", **more):
        with SiteStore(self.home, self.name).writing() as store:
            store.finish_harvest("failed", message, **more)

    def check(self, day=0):
        raised = raise_alerts(self.home, load_settings(self.home), START + timedelta(day))
        assert raised.problems == []
        return [alert.kind for _, alert in raised.alerts]

    def deliver(self):
        return deliver_alerts(self.home, load_settings(self.home))

    @property
    def alerts(self):
        return AlertStore(SiteStore(self.home, self.name)).log.alerts


@pytest.fixture
def shop(tmp_path):
    shop = Shop(Home.at(tmp_path).create())
    shop.configure("watches = [{ below = 50 }]")
    shop.harvest(offer(60))
    shop.check()
    return shop


def test_the_objects_of_one_page_are_watched_apart(shop):
    red, blue, green = (f"{MUG}#{colour}" for colour in ("red", "blue", "green"))
    shop.configure(f'watches = [{{ url = "{red}", drop = 10 }}, {{ url = "{blue}", drop = 10 }}]')
    shop.harvest(offer(100, url=red), offer(50, url=blue))
    shop.harvest(offer(80, url=red), offer(40, url=blue))
    shop.harvest(offer(5, url=green))
    shop.check()
    assert [(alert.url, alert.price) for alert in shop.alerts] == [(red, 80), (blue, 40)]


def test_a_watch_with_a_needless_fragment_keeps_its_object_and_its_memory(shop):
    shop.harvest(offer(40))
    for url, kinds in ((LAMP, ["price_below"]), (f"{LAMP}#reviews", [])):
        shop.configure(f'watches = [{{ url = "{url}", below = 50 }}]')
        shop.harvest(offer(40))
        assert shop.check() == kinds
    shop.harvest(offer(60))
    shop.harvest(offer(40))
    assert shop.check() == ["price_below"]


def test_an_alert_names_the_object_s_shortest_url(shop):
    shop.harvest(offer(40, url="https://shop.example/all/lamp", object_id=LAMP), offer(40))
    shop.check()
    assert [alert.url for alert in shop.alerts] == [LAMP]


def test_each_harvest_between_two_runs_counts(shop):
    for price in (40, 60, 45, 45):
        shop.harvest(offer(price))
    shop.check()
    assert [(a.harvest_id, a.url, a.message) for a in shop.alerts] == [
        (2, LAMP, "Lamp is now 40 EUR, below 50 EUR"),
        (4, LAMP, "Lamp is now 45 EUR, below 50 EUR"),
    ]
    assert shop.check() == []


def test_a_harvest_whose_files_have_gone_is_passed_over(shop):
    shop.harvest(offer(55))
    outputs = list((SiteStore(shop.home, "shop").folder / "outputs").iterdir())
    shop.harvest(offer(40))
    for path in outputs:
        path.unlink()
    assert shop.check() == ["price_below"]


def test_a_page_that_is_cheap_already_raises_one_alert_at_its_next_harvest(shop):
    shop.configure(f'watches = [{{ url = "{LAMP}", below = 70 }}, {{ drop = 5 }}]')
    assert shop.check() == []
    for kinds in (["price_below"], []):
        shop.harvest(offer(60))
        assert shop.check() == kinds


def test_a_new_drop_watch_starts_from_the_price_before_it(shop):
    shop.configure("watches = [{ drop = 10 }]")
    shop.harvest(offer(54))
    assert shop.check() == ["price_drop"]


def test_two_watches_and_two_urls_of_one_object_raise_one_alert(shop):
    shop.configure(f'watches = [{{ below = 50 }}, {{ url = "{LAMP}", below = 45 }}]')
    shop.harvest(offer(40), offer(40, url=f"{LAMP}/copy", object_id=LAMP))
    assert shop.check() == ["price_below"]


def test_a_kill_before_the_alerts_are_saved_loses_none(shop, monkeypatch):
    def die_at_the_log(path, text, write=alert_store.write_text):
        if path.name == "alerts.json":
            raise KeyboardInterrupt
        write(path, text)

    shop.harvest(offer(40))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(alert_store, "write_text", die_at_the_log)
        shop.check()
    assert shop.check() == ["price_below"]


def test_an_unchanged_harvest_reads_no_objects(shop, monkeypatch):
    shop.harvest(offer(60))
    monkeypatch.delattr(Offers, "read")
    assert shop.check() == []


def test_a_damaged_log_is_reported_and_stops_no_other_site(shop):
    shop.configure('[sites.cars]\nsource = "https://cars.example/"')
    Shop(shop.home, "cars").fail()
    (SiteStore(shop.home, "shop").folder / "alerts" / "alerts.json").write_text("{")
    (problem,) = raise_alerts(shop.home, load_settings(shop.home)).problems
    assert "alerts.json is damaged" in problem
    assert [row["site"] for row in alert_store.alert_rows(shop.home)] == ["cars"]


def days_with_alerts(shop, days):
    """`days` has each day's harvests: x fails, and o is good."""
    told = []
    for day, harvests in enumerate(days):
        for outcome in harvests:
            shop.fail() if outcome == "x" else shop.harvest(offer(60))
        told += [day] * len(shop.check(day))
    return told


def test_a_site_that_stays_down_is_told_of_once_a_week(shop):
    assert days_with_alerts(shop, ["xx"] * 16) == [0, 7, 14]
    assert shop.alerts[1].message == "15 harvests in a row failed: the site is down"


def test_a_flaky_site_quietens_until_it_stays_down(shop):
    assert days_with_alerts(shop, ["xo"] * 6 + ["xxx"] * 3) == [0, 1, 2, 7]


def test_an_interruption_raises_no_alert(shop):
    shop.fail("interrupted")
    assert shop.check() == []


def change(harvest_id, is_redesign=True, is_held_back=False):
    return WrapperChange(
        **dict.fromkeys(("old_wrapper", "new_wrapper", "field_changes"), ""),
        change_id=1,
        harvest_id=harvest_id,
        detected_at=START,
        is_redesign=is_redesign,
        is_held_back=is_held_back,
        summary="3 rules changed",
    )


def test_a_redesign_and_a_held_back_result_raise_one_alert_each(shop):
    shop.harvest(offer(60), changes=[change(2)])
    shop.harvest(offer(60))
    shop.harvest(offer(60), changes=[change(2), change(4, is_redesign=False)])
    assert shop.check() == ["redesign"]
    for number in (5, 6):
        shop.fail("held back", changes=[change(number, is_held_back=True)], is_held_back=True)
        shop.check()
    assert [alert.kind for alert in shop.alerts] == ["redesign", "held_back"]


@pytest.fixture
def mailbox():
    received = []

    class Handler:
        async def handle_DATA(self, _server, _session, envelope):
            received.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Controller(Handler(), hostname="127.0.0.1", port=port)
    server.start()
    url = f"mailto://127.0.0.1:{port}?from=winnow@example.com&to=me@example.com"
    yield SimpleNamespace(url=url, received=received)
    server.stop()


def test_one_message_has_all_alerts_and_page_text_stays_text(shop, hook, mailbox, monkeypatch):
    monkeypatch.setenv("TOKEN", "a%2Fb")
    webhook = f"{hook.url}/in?key=${{TOKEN}}"
    shop.configure(f'watches = [{{ below = 50 }}]\nnotify = ["{webhook}", "{mailbox.url}"]')
    title = "<img src=x> é\r\nBcc: \x1b@everyone"
    shop.harvest(offer(40, title=title), offer(4.5, url=MUG, title="Mug"))
    shop.check()
    assert (shop.deliver().delivered, shop.deliver().delivered) == (2, 0)
    ((post,), (mail,)) = hook.received, mailbox.received
    assert post.path == "/in?key=a%2Fb"
    assert post.title == mail["Subject"] == "Winnow: 2 alerts on shop"
    assert [part.get_content_type() for part in mail.walk()] == ["text/plain"]
    for text in (post.message, mail.get_content().replace("\r\n", "\n")):
        assert f"Mug is now 4.50 EUR, below 50 EUR\n{MUG}" in text
        assert "\n<img src=x> é Bcc: \N{FULLWIDTH COMMERCIAL AT}everyone is now 40 EUR" in text


@pytest.mark.parametrize("status", [500, 302])
def test_only_the_target_that_failed_is_tried_again(shop, hook, status, caplog):
    shop.configure(f'notify = ["{hook.url}/SECRET", "{hook.url}/good"]')
    hook.statuses["/SECRET"] = status
    shop.fail()
    shop.check()
    for _ in range(2):
        assert shop.deliver().problems == [
            "Could not send 1 alert to sites.shop.notify.1 (http://…): "
            f"it answered with status {status}. The next run tries again."
        ]
    assert shop.alerts[0].delivered_at is None
    hook.statuses.clear()
    assert shop.deliver().delivered == 1
    assert [post.path for post in hook.received] == ["/good", "/SECRET"]
    assert shop.alerts[0].delivered_at
    assert "127.0.0.1" not in caplog.text


def test_a_mended_url_gets_what_the_wrong_one_missed(shop, hook):
    shop.fail()
    shop.check()
    for url, cause in (("${UNSET_HOOK}", "UNSET_HOOK, which is not set"), ("no://x", "Apprise")):
        shop.configure(f'notify = "{url}"')
        assert cause in shop.deliver().problems[0]
    shop.configure(f'notify = "{hook.url}"')
    assert shop.deliver().delivered == len(hook.received) == 1


def test_a_watchs_target_hears_of_that_watch_and_of_the_sites_troubles(shop, hook):
    shop.configure(
        f'watches = [{{ url = "{LAMP}", below = 50, notify = "{hook.url}" }}, '
        f'{{ url = "{MUG}", below = 50 }}]'
    )
    shop.harvest(offer(40), offer(4, url=MUG))
    shop.fail()
    shop.check()
    shop.deliver()
    (post,) = hook.received
    assert (LAMP in post.message, MUG in post.message) == (True, False)
    assert "the site is down" in post.message


def test_a_sale_is_one_short_message_that_hides_no_failure(shop, hook):
    shop.configure(f'watches = [{{ below = 50 }}]\nnotify = "{hook.url}"')
    shop.harvest(*(offer(5, url=f"{LAMP}/{number}") for number in range(300)))
    shop.check()
    shop.fail()
    shop.check()
    assert shop.deliver().delivered == 301
    (post,) = hook.received
    assert "the site is down" in post.message
    assert "And 201 more: winnow sql" in post.message


def test_runs_at_once_raise_and_deliver_once(shop, hook):
    shop.configure(f'watches = [{{ below = 50 }}]\nnotify = "{hook.url}"')
    shop.harvest(offer(40))
    with ThreadPoolExecutor(4) as pool:
        raised = list(pool.map(lambda _: (shop.check(), shop.deliver())[0], range(4)))
    assert sorted(raised) == [[], [], [], ["price_below"]]
    assert len(shop.alerts) == len(hook.received) == 1


def test_apprise_is_imported_only_to_send():
    code = "import sys, orchestration.alerts.sending.delivery; sys.exit('apprise' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_publish_with_nothing_new_still_sends_the_alerts_that_wait(
    home, winnow, store_site, hook
):
    settings_file(home).write_text('[sites.shop]\nsource = "shop.warc"\n')
    store_site(home, "shop", [{"url": LAMP, "price": 60}])
    winnow("watch", LAMP, "--below", "50", "--notify", hook.url, home=home)
    store_site(home, "shop", [{"url": LAMP, "price": 40}], day=2)
    assert raise_alerts(home, load_settings(home)).alerts
    publishing.publish_or_raise(home)
    with open_instance(home, []) as instance:
        assert not Runner(home, instance, Progress()).publish().failed
    assert len(hook.received) == 1


def test_harvests_publish_alerts_and_deliveries_even_when_every_site_fails(
    home, winnow, store_site, query, hook, monkeypatch
):
    builds, run_dbt = [], publishing.run_dbt
    monkeypatch.setattr(publishing, "run_dbt", lambda *a, **k: builds.append(1) or run_dbt(*a, **k))
    settings_file(home).write_text('[sites.shop]\nsource = "missing.warc"\n')
    store_site(home, "shop", [{"url": LAMP, "price": 60}])
    winnow("watch", LAMP, "--below", "50", "--notify", f"{hook.url}/SECRET", home=home)
    store_site(home, "shop", [{"url": LAMP, "price": 40}], day=2)
    rows = "select kind, url, price, delivered_at >= raised_at from alerts order by kind"

    hook.statuses["/SECRET"] = 503
    first = winnow("harvest", "--verbose", home=home, exit_code=1)
    assert "Could not send 2 alerts" in first.stderr
    assert query(home, rows) == [
        ("harvest_failed", None, None, None),
        ("price_below", LAMP, 40, None),
    ]
    assert len(builds) == 1

    hook.statuses.clear()
    (home.releases / "current.json").unlink()  # so that the warehouse is built anew
    winnow("harvest", home=home, exit_code=1)
    assert query(home, rows) == [
        ("harvest_failed", None, None, True),
        ("price_below", LAMP, 40, True),
    ]
    assert len(hook.received) == 1
    files = [path for path in home.root.rglob("*") if path.is_file()]
    assert [path.name for path in files if b"SECRET" in path.read_bytes()] == ["winnow.toml"]
    assert "SECRET" not in first.output
