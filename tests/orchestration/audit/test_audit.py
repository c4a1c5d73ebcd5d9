import csv
import re
import shlex
import shutil
from collections import Counter

import openpyxl
import pytest

from extractors.errors import InputError
from orchestration.audit import draw_sample, read_verdicts, sample_size, write_sheet
from orchestration.audit.sampling import GoldPage
from warehouse.home import Home
from warehouse.publish.publishing import publish
from warehouse.store.audits import Verdict, save_verdicts, verdict_rows

pytestmark = pytest.mark.xdist_group("demo")

GOLD = [
    GoldPage("007", "object", "http://a.test/1", ["=1+1: é", "Size: 1;2"]),
    GoldPage("007", "no object", "http://a.test/2", []),
    GoldPage("007", "object", "index.html", []),
    GoldPage("b", "object", "index.html", []),
]
HEADER = "site,kind,url,verdict\n"


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "filled.csv").write_bytes(text.encode(encoding))
    return read_verdicts(tmp_path / "filled.csv", GOLD)


def test_the_sample_size_is_that_of_the_thesis():
    assert [sample_size(0.95, 0.15), sample_size(0.95, 0.1), sample_size(0.99, 0.15)] == [
        171,
        385,
        295,
    ]


def test_the_sample_is_seeded_and_balanced_as_far_as_the_sites_allow():
    sizes = {"huge": 2000, "large": 100, "tiny": 5}
    pages = [
        GoldPage(site, kind, f"{kind}/{number}", [])
        for site, size in sizes.items()
        for kind in ("object", "no object")
        for number in range(size)
    ]
    sample = draw_sample(pages, 171, seed=1)
    assert Counter((page.kind, page.site) for page in sample) == {
        (kind, site): count
        for kind in ("object", "no object")
        for site, count in {"huge": 83, "large": 83, "tiny": 5}.items()
    }
    assert sample == draw_sample(pages[::-1], 171, seed=1) != draw_sample(pages, 171, seed=2)


def test_a_workbook_holds_no_formula_and_comes_back_filled(tmp_path):
    path = tmp_path / "audit.xlsx"
    write_sheet(GOLD, path)
    book = openpyxl.load_workbook(path)
    sheet = book.active
    assert (sheet["E2"].value, sheet["E2"].data_type) == ("=1+1: é\nSize: 1;2", "s")
    sheet["A2"], sheet["D2"], sheet["D5"] = 7, "Wrong", "right"
    book.create_sheet("notes", 0)
    book.save(path)
    verdicts, blank_rows = read_verdicts(path, GOLD)
    assert [(v.site, v.is_wrong) for v in verdicts] == [("007", True), ("b", False)]
    assert blank_rows == 2
    sheet["D4"] = "maybe"
    book.save(path)
    with pytest.raises(InputError, match=r"row 4 .*'maybe'"):
        read_verdicts(path, GOLD)


def test_a_csv_holds_no_formula(tmp_path):
    write_sheet(GOLD, tmp_path / "audit.csv")
    assert '"\'=1+1: é • Size: 1;2"' in (tmp_path / "audit.csv").read_text(encoding="utf-8-sig")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_sheet_is_read_as_a_spreadsheet_saves_it(tmp_path, encoding):
    text = (
        "Audit, café\r\n\r\nVerdict;URL;Kind;Site;Note\r\n"
        ' WRONG. ;http://a.test/1;Object;7;"two\nlines"\r\n;;;;\r\n'
        "ok;http://a.test/2;no object;7\r\n"
    )
    verdicts = read(tmp_path, text, encoding).verdicts
    assert [(v.kind, v.is_wrong) for v in verdicts] == [("object", True), ("no object", False)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "007,object,http://a.test/1,yes", "row 2 .*the verdict is 'yes'"),
        (HEADER + "007,thing,http://a.test/1,right", "row 2 .*the kind is 'thing'"),
        (HEADER + "007,object,http://a.test/9,right", "row 2 .*no site's gold lists"),
        (HEADER + "c,object,index.html,right", "row 2 .*write 007 or b"),
        (HEADER + "b,object,index.html,right\nb,object,index.html,wrong", "row 3 .*row 2 says"),
        (HEADER + "b,object,index.html,", "no row has a verdict"),
        ("site,kind,url\n", "missing: verdict"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_later_verdicts_add_to_earlier_ones_unless_they_replace_them(tmp_path):
    def save(*verdicts, **choices):
        given = [Verdict(site="a", url=u, kind="object", is_wrong=w) for u, w in verdicts]
        save_verdicts(home, given, 0.95, **choices)
        return [(row["url"], row["is_wrong"]) for row in verdict_rows(home)]

    home = Home.at(tmp_path)
    save(("1", True), ("2", True))
    assert save(("2", False), ("3", True)) == [("1", True), ("2", False), ("3", True)]
    assert save(("4", False), replace=True) == [("4", False)]


def test_verdicts_become_error_rates_that_outlast_a_publish(demo, winnow, query, tmp_path):
    home, sheet = Home.at(shutil.copytree(demo.home.root, tmp_path / "home")), tmp_path / "a.csv"
    drawn = winnow("audit", "sample", sheet, "--width", 0.4, home=home)
    assert "object: 25 of 25 pages" in drawn.stderr and "all that the gold has" in drawn.stderr
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert all(re.search("(Weight|Gewicht|Pitches|Shade): ", row[4]) for row in rows[1:26])
    assert rows[-1][4] == ""
    for number, row in enumerate(rows[1:26]):
        row[3] = "wrong" if number < 5 else "right"
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    assert "may hold verdicts" in winnow("audit", "sample", sheet, home=home, exit_code=2).stderr
    offered = shlex.split(drawn.stderr.partition("Then: winnow ")[2])
    assert "0.043 to 0.357" in winnow(*offered).stdout
    assert not publish(home).failures
    rates = query(home, "select kind, checked_pages, error_rate from gold_error_rates")
    assert rates == [("object", 25, 0.2)]
    winnow("report", home=home)
    assert "8.9% to 39.1%, at 95%" in (home.root / "report.html").read_text(encoding="utf-8")


def test_a_home_without_gold_cannot_be_audited(winnow, tmp_path):
    result = winnow("audit", "sample", tmp_path / "a.csv", home=Home.at(tmp_path), exit_code=2)
    assert "--gold" in result.stderr
