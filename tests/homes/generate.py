"""Writes the sample home of the current format: `python -m tests.homes.generate`.

Once a format is released, its home is never written again, since it stands for the users' homes.
"""

import gzip
import json
import shutil
import tempfile
from pathlib import Path

import polars as pl

from orchestration.cli import main
from orchestration.demo_site import demo_pages
from orchestration.demo_site.catalogue import make_catalogue, with_price_cuts
from orchestration.demo_site.site import write_gold
from orchestration.demo_site.small_sites.campsites import campsite_pages
from orchestration.demo_site.small_sites.rival_shop import rival_pages
from orchestration.settings.editing.datasets import remember_dataset
from tests.extractors.sources.archives import http, record
from tests.homes.tables import SITE, expectations_file, read_tables
from tests.orchestration.report.shops import sized_tent
from warehouse.home import DATABASE_NAME, FORMAT_VERSION, Home

# All this is made again from the rest.
LEFT_OUT = ("cache", "dagster", "locks", "releases", DATABASE_NAME)


def winnow(home, *arguments):
    main([*map(str, arguments), "--home", str(home.root)], standalone_mode=False)


def save_archive(home, site, pages, is_later):
    address = f"https://{site}.example"
    archive = b"".join(record(address + path, http(page.encode())) for path, page in pages.items())
    if is_later:
        archive = archive.replace(b"WARC-Date: 2024", b"WARC-Date: 2025")
    (source := home.root / f"{site}.warc.gz").write_bytes(gzip.compress(archive, mtime=0))
    return source


def harvest(home, catalogue, is_later):
    """A shop that is redesigned, its rival, a list, and a shop with variants and images."""
    picture = '<meta property="og:image" content="/{}.jpg"><h1>'.format
    sites = {
        SITE: demo_pages(catalogue, is_later),
        "rival": rival_pages(),
        "list": campsite_pages(),
        "yurts": {
            f"/{n}": sized_tent(n, 300 * (is_later and n == 0)).replace("<h1>", picture(n))
            for n in range(6)
        },
    }
    write_gold(home.root / f"{SITE}.gold.csv", f"https://{SITE}.example", catalogue, is_later)
    winnow(home, "harvest", *(save_archive(home, *site, is_later) for site in sites.items()))


def check_that_no_path_leaks(folder, *paths):
    for file in filter(Path.is_file, folder.rglob("*")):
        text = file.read_bytes().decode(errors="replace")
        if file.suffix == ".parquet":
            text += str(pl.read_parquet(file).rows())
        if leaked := [path for path in paths if str(path) in text]:
            raise SystemExit(f"{file} holds the path {leaked[0]}")


def generate(target):
    catalogue = make_catalogue()[2::6]
    with tempfile.TemporaryDirectory() as scratch:
        home = Home.at(scratch).create()
        harvest(home, catalogue, is_later=False)
        winnow(home, "watch", SITE, "--drop", 10)
        winnow(home, "watch", "rival", "--undercut", 5)
        remember_dataset(
            home, [SITE, "rival"], ["title", "price:number", "weight_kg:number"], "kit"
        )
        harvest(home, with_price_cuts(catalogue), is_later=True)
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(home.root, target, ignore=shutil.ignore_patterns(*LEFT_OUT))
        tables = (f"{json.dumps(name)}: {_lines(t)}" for name, t in read_tables(home).items())
        expectations_file(target).write_text("{\n" + ",\n".join(tables) + "\n}\n")
    check_that_no_path_leaks(target, home.root, Path(__file__).resolve().parents[2])


def _lines(rows):
    return "[\n" + ",\n".join(map(json.dumps, rows)) + "\n]"


if __name__ == "__main__":
    generate(Path(__file__).parent / f"format-{FORMAT_VERSION}")
