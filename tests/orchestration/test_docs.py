import re

from orchestration.cli import main
from orchestration.settings import SiteSettings, load_settings
from orchestration.settings.file import settings_file


def test_the_example_settings_are_valid_and_every_key_is_described(pytestconfig, home):
    page = (pytestconfig.rootpath / "docs/reference/settings.md").read_text(encoding="utf-8")
    settings_file(home).write_text(re.search(r"```toml\n(.*?)```", page, re.S)[1])
    assert list(load_settings(home).sites) == ["shop.example", "cars"]
    assert [key for key in SiteSettings.model_fields if f"sites.NAME.{key}" not in page] == []


def test_the_example_corrections_are_valid_and_every_key_is_described(pytestconfig, home):
    page = (pytestconfig.rootpath / "docs/guides/check-and-correct.md").read_text(encoding="utf-8")
    settings_file(home).write_text(re.search(r"```toml\n(.*?)```", page, re.S)[1])
    corrections = load_settings(home).sites["shop.example"].corrections
    assert [key for key in dict(corrections) if f"| `{key}" not in page] == []


def test_every_command_and_option_is_described(pytestconfig):
    page = (pytestconfig.rootpath / "docs/reference/commands.md").read_text(encoding="utf-8")
    words = [f"## `winnow {name}" for name in main.commands]
    for command in main.commands.values():
        words += [name for option in command.params for name in option.opts if name[:2] == "--"]
    assert [word for word in words if word not in page] == []


def test_every_table_is_described(pytestconfig):
    page = (pytestconfig.rootpath / "docs/reference/tables.md").read_text(encoding="utf-8")
    marts = [
        file.stem for file in (pytestconfig.rootpath / "dbt_project/models/marts").rglob("*.sql")
    ]
    assert "objects" in marts
    assert [name for name in marts if f"`{name}`" not in page and name[:4] != "int_"] == []


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def links_of(page):
    """The file and the anchor of each relative link."""
    for target in re.findall(r"\]\(((?!https?:)[^)]+)\)", prose_of(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading(pytestconfig):
    root = pytestconfig.rootpath.resolve()
    broken = [
        f"{page.name}: {file.name}#{anchor}"
        for page in [root / "README.md", *(root / "docs").rglob("*.md")]
        for file, anchor in links_of(page)
        if not file.is_file() or (anchor and anchor not in anchors_of(file))
    ]
    assert broken == []


def test_the_readme_lists_every_page(pytestconfig):
    root = pytestconfig.rootpath.resolve()
    contents = prose_of(root / "README.md").partition("## Documentation")[2]
    listed = {root / path for path in re.findall(r"\]\((docs/[^)]+\.md)\)", contents)}
    assert listed == set((root / "docs").rglob("*.md"))
