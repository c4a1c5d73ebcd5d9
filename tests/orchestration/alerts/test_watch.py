import re
import tomllib

import pytest

from orchestration.settings import load_settings
from orchestration.settings.file import settings_file
from orchestration.settings.watches import WatchSettings
from warehouse.home import Home

LAMP = "https://www.shop.example/p/caf%C3%A9-lamp/"
HOOK = "https://hooks.example/SECRET?key=SECRET"
SETTINGS = """\
# Mine.
[sites.shop]
source = "https://www.shop.example/"  # the big one

# Not harvested yet.
[sites.cars]
source = "https://cars.example/"
"""


@pytest.fixture
def home(tmp_path, store_site):
    home = Home.at(tmp_path).create()
    settings_file(home).write_text(SETTINGS)
    objects = [
        {"url": LAMP, "price": 60, "currency": "EUR"},
        {"url": "https://www.shop.example/p/mug", "price": 5, "currency": "EUR"},
    ]
    store_site(home, "shop", objects)
    return home


def watches(home, site="shop"):
    return tomllib.loads(settings_file(home).read_text())["sites"][site].get("watches")


def test_a_watch_is_added_listed_and_removed_with_comments_kept(home, winnow):
    added = winnow("watch", LAMP, "--below", "49.99", "--drop", "10%", "--notify", HOOK, home=home)
    assert watches(home) == [
        {"url": LAMP, "below": 49.99, "drop": 10, "currency": "EUR", "notify": [HOOK]}
    ]
    assert "\n\n# Not harvested yet.\n[sites.cars]" in settings_file(home).read_text()
    listed = winnow("watch", home=home)
    assert " ".join(listed.stdout.splitlines()[2].split()) == (
        f"shop {LAMP} below 49.99 EUR, or a drop of 10% 60 EUR https://…"
    )
    assert "SECRET" not in added.output + listed.output
    winnow("watch", LAMP, "--remove", "--drop", "10", home=home)
    winnow("watch", LAMP, "--remove", "--notify", HOOK, home=home)
    assert watches(home) == [{"url": LAMP, "below": 49.99, "currency": "EUR"}]
    winnow("watch", LAMP, "--remove", home=home)
    assert settings_file(home).read_text() == SETTINGS


@pytest.mark.parametrize(
    "spelling",
    ["http://shop.example/p/café-lamp", "SHOP.example/p/caf%c3%a9-lamp/?utm_source=mail#top"],
)
def test_another_spelling_is_the_same_watch(home, winnow, spelling):
    winnow("watch", spelling, "--back-in-stock", home=home)
    assert "Already" in winnow("watch", LAMP, "--back-in-stock", home=home).stderr
    assert watches(home) == [{"url": LAMP, "back_in_stock": True}]


def test_it_tells_what_is_below_already_and_what_cannot_fire(home, winnow):
    assert "raises one alert" in winnow("watch", LAMP, "--below", "70", home=home).stderr
    assert "raises no alert: 1" in winnow("watch", "Shop", "--below", "20", home=home).stderr
    assert "no stock alert" in winnow("watch", "shop", "--back-in-stock", home=home).stderr


def test_a_page_can_be_watched_before_the_first_harvest(home, winnow):
    winnow("watch", "https://cars.example/car/7", "--drop", "5", home=home)
    assert watches(home, "cars") == [{"url": "https://cars.example/car/7", "drop": 5}]


def test_a_page_that_has_gone_can_be_removed(home, winnow, store_site):
    winnow("watch", LAMP, "--drop", "5", home=home)
    store_site(home, "shop", [{"url": "https://www.shop.example/p/mug"}])
    assert "not found" in winnow("watch", "shop", home=home).stdout
    winnow("watch", LAMP, "--remove", home=home)
    assert watches(home) is None


def test_a_url_of_two_sites_needs_the_site(home, winnow, store_site):
    store_site(home, "cars", [{"url": LAMP}])
    assert "(shop, cars)" in winnow("watch", LAMP, "--drop", "5", home=home, exit_code=2).stderr
    winnow("watch", LAMP, "--drop", "5", "--site", "cars", home=home)
    assert (watches(home), watches(home, "cars")) == (None, [{"url": LAMP, "drop": 5}])


def test_notify_alone_is_for_all_alerts_of_a_site_or_the_home(home, winnow):
    assert "UNSET_HOOK" in winnow("watch", "--notify", "${UNSET_HOOK}", home=home).stderr
    winnow("watch", "shop", "--notify", HOOK, home=home)
    settings = load_settings(home)
    assert (settings.notify, settings.sites["shop"].notify) == (["${UNSET_HOOK}"], [HOOK])
    assert "SECRET" not in repr(settings)


def test_watches_written_as_tables_keep_the_comments_after_them(home, winnow):
    tables = SETTINGS.replace("\n# Not", "[[sites.shop.watches]]\ndrop = 5\n\n# Not")
    settings_file(home).write_text(tables)
    winnow("watch", LAMP, "--drop", "9", "--notify", HOOK, home=home)
    assert watches(home) == [{"drop": 5}, {"url": LAMP, "drop": 9, "notify": [HOOK]}]
    for subject in (LAMP, "shop"):
        assert "# Not harvested yet.\n[sites.cars]" in settings_file(home).read_text()
        winnow("watch", subject, "--remove", home=home)
    assert settings_file(home).read_text().split() == SETTINGS.split()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["shpo", "--below", "5"], "no site named 'shpo': there is shop"),
        (["https://shop.example/p/none", "--below", "5"], "shop has no object at"),
        (["https://other.example/p", "--below", "5"], "No site has an object at"),
        (["http://[", "--below", "5"], "No site has an object at"),
        *((["shop", "--below", bad], "above 0") for bad in ("0", "-1", "nan", "1,299", "€5", "")),
        *((["shop", "--drop", bad], "below 100") for bad in ("0", "100", "inf")),
        (["--below", "5"], "Give the site or URL"),
        (["shop", "--remove"], "no such watch"),
        ([LAMP, "--notify", HOOK], "has no watch"),
        (["shop", "--drop", "5", "--notify", "SECRET@mail.example"], "should be a URL"),
        (["shop", "--drop", "5", "--notify", "nosuch://SECRET"], "nor a URL that Apprise knows"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(home, winnow, arguments, cause):
    result = winnow("watch", *arguments, home=home, exit_code=2)
    assert cause in result.stderr
    assert "SECRET" not in result.output
    assert settings_file(home).read_text() == SETTINGS


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('notify = "SECRET"', "sites.cars.notify: should be a URL"),
        ('notify = { url = "json://SECRET" }', "sites.cars.notify: should be a URL"),
        ("notify = json://SECRET", "not valid TOML"),
        ('watches = { drop = 5, notify = "json://SECRET" }', "should be a list"),
        (
            'watches = [{ notify = "json://SECRET" }]',
            "watches.1: needs below, drop, undercut or back_in_stock",
        ),
        ("watches = [{ drop = 120 }]", "watches.1.drop: should be less than 100"),
    ],
)
def test_a_mistake_in_the_settings_shows_no_secret(home, winnow, line, cause):
    settings_file(home).write_text(f"{SETTINGS}{line}\n")
    result = winnow("watch", home=home, exit_code=2)
    assert cause in result.stderr
    assert "SECRET" not in result.output


def test_the_documented_settings_are_valid_and_every_key_is_described(home, pytestconfig):
    page = (pytestconfig.rootpath / "docs/guides/track-prices.md").read_text(encoding="utf-8")
    settings_file(home).write_text(re.search(r"```toml\n(.*?)```", page, re.S)[1])
    assert len(load_settings(home).sites["shop.example"].watches) == 2
    assert [key for key in WatchSettings.model_fields if f"`{key}`" not in page] == []
