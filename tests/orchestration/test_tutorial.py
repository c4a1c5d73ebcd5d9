"""The tutorial, typed as a reader would type it.

In a `console` block, each `$` line is run and must print the lines below it, where `...` stands
for any lines. A `toml` block replaces those tables of the settings. `sh` blocks are not run.
"""

import re
import shlex
import shutil
from contextlib import ExitStack, chdir

import tomlkit

from orchestration.cli.run.demo import FIRST_PORT
from orchestration.settings.file import settings_file
from tests.orchestration.served_demo import PORTS, free_ports, served_demo
from warehouse.home import Home


def commands_in(block):
    return [part.partition("\n")[::2] for part in re.split(r"(?m)^\$ ", block)[1:]]


def blocks_in(page):
    return re.findall(r"(?ms)^```(console|toml)\n(.*?)^```", page.read_text(encoding="utf-8"))


def with_ports(text, first):
    for n in range(PORTS):
        text = text.replace(f"127.0.0.1:{FIRST_PORT + n}/", f"127.0.0.1:{first + n}/")
    return text


def assert_shows(shown, printed):
    shown, printed = (
        re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", "TIME", text) for text in (shown, printed)
    )
    lines = [
        r"(?:.*\n)+?" if line == "..." else re.escape(line) + " *\n" for line in shown.splitlines()
    ]
    assert re.fullmatch("".join(lines), printed), f"Shown:\n{shown}\nPrinted:\n{printed}"


def edit_settings(file, block):
    settings = tomlkit.parse(file.read_text(encoding="utf-8")).unwrap()
    for kind, tables in tomlkit.parse(block).unwrap().items():
        settings.setdefault(kind, {}).update(tables)
    file.write_text(tomlkit.dumps(settings), encoding="utf-8")


def test_the_tutorial_and_the_readme_show_real_output(
    pytestconfig, tmp_path, home, winnow, winnow_program
):
    root, port, printed = pytestconfig.rootpath, free_ports(), {}
    own_home = Home.at(tmp_path / "winnow-data").create()
    shutil.copytree(home.cache, own_home.cache)  # which spares dbt a parse
    with chdir(tmp_path), ExitStack() as first_terminal:
        for language, block in blocks_in(root / "docs/tutorial.md"):
            if language == "toml":
                edit_settings(settings_file(own_home), with_ports(block, port))
                continue
            for command, shown in commands_in(with_ports(block, port)):
                program, *words = shlex.split(command)
                assert program == "winnow"
                if "--serve" in words:
                    first_terminal.close()
                    server = served_demo(winnow_program, *words, "--port", port)
                    printed[command] = first_terminal.enter_context(server).printed
                else:
                    printed[command] = winnow(*words).output
                assert_shows(shown, printed[command])

    assert any("alert: " in output for output in printed.values())
    assert (tmp_path / "shop.xlsx").is_file()
    ((_, first_screen),) = blocks_in(root / "README.md")
    ((command, shown),) = commands_in(with_ports(first_screen, port))
    assert_shows(shown, printed[command])
