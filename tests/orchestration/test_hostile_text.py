"""Text that means something to SQL, Jinja, a shell, a terminal, a browser or a spreadsheet.

It goes in as paths, a site's name, URLs, titles, labels and values, and has to come out as text.
"""

import csv
import json
import shlex
from html import escape
from types import SimpleNamespace

import lxml.html
import openpyxl
import polars as pl
import pytest
from openpyxl.utils.escape import unescape

from orchestration.alerts.sending.messages import compose
from orchestration.audit import gold_pages, read_verdicts
from orchestration.runner.instance import open_instance
from orchestration.settings import remember_source
from tests.extractors.sites import NAMES, facts, html, table
from tests.extractors.sources.archives import http, record
from warehouse.quoting import identifier
from warehouse.store.alerts import AlertStore
from warehouse.store.sites import SiteStore

pytestmark = pytest.mark.xdist_group("hostile text")

SITE = "../x\"; drop table objects; --' {{ 1/0 }} {% raw %} <script>$(id)"
FOLDER = 'data [2026] what? *#1 100%20 it\'s "{{ x }}" $HOME é日本'
TEXTS = [
    '"; drop table pairs; --',
    "it's {{ 1/0 }}",
    "a {% raw %} {# x",
    "=cmd()",
    "<script>alert(1)</script>",
    "../x %s {} $1 \\",
    "[/bold] $^$ \x9b2J",
]
# Clear the screen, set the window's title, ring, and reverse what follows.
STEERING = "\x1b[2J\x1b]0;x\x07\x9b2J\u202e"
COUNT = 14


def url(n):
    return f"https://shop.example/product/{n}?q={TEXTS[n % 7]}{STEERING}"


def title(n):
    return f"{TEXTS[n % 7]} {NAMES[n % 12]}"


def pairs(n):
    hostile = [(text, f"{TEXTS[(at + n) % 7]} v{n}") for at, text in enumerate(TEXTS)]
    return [*facts(n), *hostile, ("SIZE" if n % 2 else "size", f"s{n}"), ("URL", f"u{n}")]


def page(n):
    rows = table((escape(label), escape(value)) for label, value in pairs(n))
    return html(n, rows, name=escape(title(n))).encode()


@pytest.fixture(scope="module")
def world(new_home, winnow):
    """The site, watched and then harvested with gold."""
    home = new_home(FOLDER)
    source, gold = home.root.with_name(f"{FOLDER}.warc"), home.root.with_name(f"{FOLDER}.gold.csv")
    broken = record(f"{url(0)}/x", http(b"x", f"Content-Encoding: {STEERING}\r\n"))
    source.write_bytes(b"".join([*(record(url(n), http(page(n))) for n in range(COUNT)), broken]))
    with gold.open("w", encoding="utf-8", newline="") as file:
        rows = [(url(n), *pair) for n in range(COUNT) for pair in pairs(n)]
        csv.writer(file).writerows([("url", "label", "value"), *rows])
    remember_source(home, str(source), SITE, None)
    results = [
        winnow("watch", SITE, "--below", 1000, home=home),
        winnow("harvest", SITE, home=home),
        winnow("watch", url(3), "--drop", 10, home=home),
    ]
    return SimpleNamespace(home=home, source=source, gold=gold, results=results)


def is_inert(printed):
    return all(character.isprintable() for character in printed.replace("\n", ""))


def test_tables_hold_the_text_as_it_was_shown(world, query):
    printed = "select url, label, value from pairs where label_source = 'page'"
    assert sorted(query(world.home, printed)) == sorted(
        (url(n), *pair) for n in range(COUNT) for pair in pairs(n)
    )
    assert query(world.home, "select site, pair_f1 from site_scores") == [(SITE, 1)]
    wide = f"select site, url, title, size, url_text from sites.{identifier(SITE)}"
    assert set(query(world.home, wide)) == {
        (SITE, url(n), title(n), f"s{n}", f"u{n}") for n in range(COUNT)
    }


def test_nothing_is_written_outside_the_home(world):
    assert set(world.home.root.parent.iterdir()) == {world.home.root, world.source, world.gold}
    assert {path.parent.parent.name for path in world.home.root.rglob("site.json")} == {"sites"}


def test_dagster_reads_the_homes_own_settings_and_runs(world):
    with open_instance(world.home, []) as instance:
        assert not instance.telemetry_enabled
        assert instance.get_runs_count() == 2
    assert (world.home.root / "dagster" / "history" / "runs.db").exists()


def test_a_harvest_prints_inert_text_and_a_command_that_works(world, winnow):
    for result in world.results:
        assert is_inert(result.output), result.output
    program, *words = shlex.split(world.results[1].stdout.rpartition("Next:")[2])
    assert program == "winnow" and title(1) in winnow(*words).stdout


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (["status"], SITE),
        (["explain", SITE], TEXTS[0]),
        (["explain", SITE, url(1)], title(1)),
        (["watch"], r"\x1b[2J"),
        (["sql", "from pairs"], r"\x1b[2J"),
        (["sql", "from fetches", "--format", "json"], r"\u001b[2J"),
        (["prune", "--dry-run"], "Would free"),
    ],
    ids=lambda words: words[0] if isinstance(words, list) else "",
)
def test_a_command_prints_inert_text(world, winnow, words, shown):
    printed = winnow(*words, home=world.home).output
    assert is_inert(printed) and shown in printed


@pytest.mark.parametrize(
    ("words", "exit_code"),
    [
        (["harvest", STEERING], 1),
        (["harvest", "x", "--site", STEERING], 2),
        (["extract", f"ftp://{STEERING}"], 1),
        (["extract", "x", "--extractor", STEERING], 2),
        (["explain", STEERING], 2),
        (["explain", SITE, STEERING], 2),
        (["export", STEERING, "a.csv"], 2),
        (["report", STEERING], 2),
        (["compare", STEERING], 2),
        (["prune", STEERING], 2),
        (["remove", STEERING], 2),
        (["watch", STEERING, "--drop", 5], 2),
        (["audit", "load", STEERING], 1),
        (["sql", "select url::int from objects"], 2),
        (["status", STEERING], 2),
    ],
    ids=lambda words: words[0] if isinstance(words, list) else "",
)
def test_an_error_repeats_the_text_inert(world, winnow, words, exit_code):
    printed = winnow(*words, home=world.home, exit_code=exit_code).stderr
    assert is_inert(printed) and "Error" in printed


def test_extract_prints_inert_json_that_reads_back_exactly(world, winnow):
    result = winnow("extract", world.source, "--site", SITE, home=world.home)
    found = {row["url"]: row["title"] for row in map(json.loads, result.stdout.splitlines())}
    assert is_inert(result.output) and found == {url(n): title(n) for n in range(COUNT)}


def test_an_alert_is_plain_text(world):
    alerts = [(SITE, alert) for alert in AlertStore(SiteStore(world.home, SITE)).log.alerts]
    heading, body = compose(world.home, alerts)
    assert heading == f"Winnow: {COUNT} alerts on {SITE}"
    assert is_inert(body) and title(3) in body


def test_the_report_shows_the_text_and_runs_none_of_it(world, winnow, tmp_path):
    winnow("report", "-o", target := tmp_path / "report.html", home=world.home)
    report = lxml.html.fromstring(target.read_text(encoding="utf-8"))
    (sample,) = map(lxml.html.fromstring, report.xpath("//iframe/@srcdoc"))
    for tree in (report, sample):
        assert not tree.xpath("//script")
        assert [text for text in TEXTS[:-1] if text not in tree.text_content()] == []
    assert SITE in report.text_content()


def cells_of(path):
    """The rows of an export, as a spreadsheet or a program would read them."""
    if path.suffix == ".xlsx":
        rows = list(openpyxl.load_workbook(path).active.rows)
        assert "f" not in {cell.data_type for row in rows for cell in row}
        header, *rest = ([unescape(str(cell.value)) for cell in row] for row in rows)
        return [dict(zip(header, row, strict=True)) for row in rest]
    read = {".csv": pl.read_csv, ".jsonl": pl.read_ndjson, ".parquet": pl.read_parquet}
    return read[path.suffix](path).to_dicts()


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".parquet"])
def test_an_export_holds_the_text_and_no_formula(world, winnow, tmp_path, suffix):
    winnow("export", SITE, target := tmp_path / f"it's {{{{ x }}}}{suffix}", home=world.home)
    mark = "'" if suffix == ".csv" else ""
    assert {(row["site"], row["url"], row["title"]) for row in cells_of(target)} == {
        (SITE, url(n), title(n).replace("=cmd", f"{mark}=cmd")) for n in range(COUNT)
    }


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_the_audit_sheet_leads_back_to_its_pages(world, winnow, tmp_path, suffix):
    winnow("audit", "sample", sheet := tmp_path / f"audit{suffix}", home=world.home)
    if suffix == ".csv":
        sheet.write_bytes(sheet.read_bytes().replace(b',"",', b',"right",'))
    else:
        book = openpyxl.load_workbook(sheet)
        for cell in book.active["D"][1:]:
            cell.value = "right"
        book.save(sheet)
    verdicts = read_verdicts(sheet, gold_pages(world.home)).verdicts
    assert {(v.site, v.url) for v in verdicts} == {(SITE, url(n)) for n in range(COUNT)}
