import re

from orchestration.cli import main
from orchestration.settings import SiteSettings, load_settings
from orchestration.settings.file import settings_file


def test_the_example_settings_are_valid_and_every_key_is_described(pytestconfig, home):
    page = (pytestconfig.rootpath / "docs" / "settings.md").read_text(encoding="utf-8")
    settings_file(home).write_text(re.search(r"```toml\n(.*?)```", page, re.S)[1])
    assert list(load_settings(home).sites) == ["shop.example", "cars"]
    assert [key for key in SiteSettings.model_fields if f"sites.NAME.{key}" not in page] == []


def test_the_example_corrections_are_valid_and_every_key_is_described(pytestconfig, home):
    page = (pytestconfig.rootpath / "docs" / "corrections.md").read_text(encoding="utf-8")
    settings_file(home).write_text(re.search(r"```toml\n(.*?)```", page, re.S)[1])
    corrections = load_settings(home).sites["shop.example"].corrections
    assert [key for key in dict(corrections) if f"| `{key}" not in page] == []


def test_every_command_and_option_is_described(pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "commands.md").read_text(encoding="utf-8")
    words = [f"## `winnow {name}" for name in main.commands]
    for command in main.commands.values():
        words += [name for option in command.params for name in option.opts if name[:2] == "--"]
    assert [word for word in words if word not in page] == []
