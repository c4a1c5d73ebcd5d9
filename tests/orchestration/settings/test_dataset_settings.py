import re

import pytest

from orchestration.messages.failures import SettingsError
from orchestration.settings import load_settings
from orchestration.settings.editing.datasets import remember_dataset
from orchestration.settings.editing.forgetting import forget_site
from orchestration.settings.file import settings_file
from warehouse.home import Home

SITES = '[sites.north]\nsource = "north"\n\n[sites.south]\nsource = "south"\n\n'
BIKES = '[datasets.bikes]\nsites = ["north", "south"]  # both\nfields = ["price:number"]\n'


@pytest.fixture
def home(tmp_path):
    home = Home.at(tmp_path / "home").create()
    settings_file(home).write_text(SITES + BIKES)
    return home


def datasets(home):
    return {name: (its.sites, its.fields) for name, its in load_settings(home).datasets.items()}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"south"]', '"suoth"]', "datasets.bikes.sites: unknown site 'suoth'; .* north, south"),
        (":number", ":money", "datasets.bikes.fields: .*'money'"),
        ("price:number", "weight_kgg:number", "datasets.bikes.fields: .*kgg"),
        ('"price:number"', '"URL"', "every dataset has the column 'URL' already"),
        ('"price:number"', '"brand", "Brand"', "(?i)datasets.bikes.fields: .*brand"),
        ('"price:number"', "", "at least one field"),
        ('["price:number"]', '"price"', "datasets.bikes.fields: should be a list"),
        ("fields", "required.prize = 1\nfields", "required names 'prize', but .* are price"),
        ("fields", "required.price = 90\nfields", "required.price: should be less than .* 1"),
        ("fields", "columns", "unknown key 'columns'; expected sites, fields, required"),
        ("bikes]", '" "]', "a dataset's name should be"),
        ("bikes]", "bikes.nl]", r"needs quotes, as in \[datasets"),
        ("[datasets", BIKES.replace("bikes", "Bikes") + "[datasets", "more than case"),
    ],
)
def test_a_mistake_is_named(home, old, new, message):
    settings_file(home).write_text(SITES + BIKES.replace(old, new))
    with pytest.raises(SettingsError, match=message):
        load_settings(home)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--fields", "price:money"], "money"),
        (["--fields", " , "], "at least one field"),
        (["--dataset", "cars"], "no dataset named 'cars'"),
        (["--dataset", "", "--fields", "title"], "a dataset's name"),
    ],
)
def test_wrong_options_change_nothing(home, winnow, tmp_path, arguments, message):
    assert message in winnow("harvest", tmp_path, *arguments, home=home, exit_code=2).stderr
    assert settings_file(home).read_text() == SITES + BIKES
    assert not home.sites.exists()


def test_asking_again_replaces_only_the_dataset_of_those_sites(home):
    remember_dataset(home, ["north", "south"], ["title"], None)
    remember_dataset(home, ["south", "north"], ["brand"], None)
    remember_dataset(home, ["south"], ["title"], "north")
    remember_dataset(home, ["north"], ["colour"], None)
    remember_dataset(home, ["north"], [], "NORTH")
    assert datasets(home) == {
        "bikes": (["north", "south"], ["price:number"]),
        "combined": (["north", "south"], ["brand"]),
        "north": (["south", "north"], ["title"]),
        "north_2": (["north"], ["colour"]),
    }


def test_a_forgotten_site_leaves_its_datasets(home):
    forget_site(home, "north")
    assert datasets(home) == {"bikes": (["south"], ["price:number"])}
    forget_site(home, "south")
    assert datasets(home) == {"bikes": ([], ["price:number"])}
    assert "# both" in settings_file(home).read_text()


def test_the_documented_settings_are_valid(pytestconfig, home):
    page = (pytestconfig.rootpath / "docs/guides/choose-columns.md").read_text(encoding="utf-8")
    settings_file(home).write_text("\n".join(re.findall(r"```toml\n(.*?)```", page, re.S)))
    assert [key for key in dict(load_settings(home).datasets["bikes"]) if f"| `{key}`" in page] == [
        "sites",
        "fields",
        "required",
    ]
