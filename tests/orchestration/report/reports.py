"""Making a report on tables that a test has changed, and measuring it."""

import shutil

import duckdb

from warehouse.home import Home
from warehouse.releases import Release

PHONE = {"width": 390, "height": 800}
# Every request is blocked, and `.invalid` never resolves.
OUT = "http://outside.invalid/x"
ATTACK = f"\"'></td></iframe></svg><img src={OUT} onerror=alert(1)><script>alert(1)</script>"


def report_after(sql, home, winnow, folder):
    """The report on a copy of the home, whose published tables `sql` has changed."""
    home = Home.at(shutil.copytree(home.root, folder / "home"))
    with duckdb.connect(Release.current(home).database(home)) as db:
        db.execute("set variable attack = ?", [ATTACK])
        db.execute(sql)
    winnow("report", home=home)
    return home.root / "report.html"


def cut_off(tab):
    """The elements that are wider than their room, once all that is folded is open."""
    return tab.evaluate(
        """() => {
            document.querySelectorAll("details").forEach(details => details.open = true);
            return [...document.querySelectorAll("html, body *:not(svg *)")]
                .filter(each => each.clientWidth && each.scrollWidth > each.clientWidth + 1)
                .map(each => each.outerHTML.slice(0, 80));
        }"""
    )
