"""What whole `winnow harvest` processes cost, Dagster and dbt included.

CPU time and peak memory are those of the whole process tree. Memory is the sum of the resident
sizes, so shared libraries count once for each process.
"""

from __future__ import annotations

import argparse
import os
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from benchmarks.corpus import print_table
from benchmarks.generated_shop import write_shop
from orchestration.harvest.stages import SiteHarvest
from orchestration.harvest.turns import Turns
from orchestration.messages.progress import Progress
from orchestration.settings import load_settings, remember_source
from warehouse import connect
from warehouse.cleanup.disk_use import total_size
from warehouse.home import Home
from warehouse.publish.parse_cache import CACHE_VARIABLE
from warehouse.store.sites import SiteStore

FLOOR = "import dagster, dagster_dbt, dbt.cli.main, polars, duckdb"
SMALL_SITE_PAGES = 200
SAMPLE_SECONDS = 0.1
COST_HEADS = ("wall (s)", "CPU (s)", "peak (MB)")


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak_bytes: int

    @classmethod
    def median(cls, costs: list[Cost]) -> Cost:
        wall, cpu, peak_bytes = map(median, zip(*costs, strict=True))
        return cls(wall, cpu, int(peak_bytes))

    def cells(self) -> list[object]:
        return [f"{self.wall:.1f}", f"{self.cpu:.1f}", self.peak_bytes // 10**6]

    def against(self, other: Cost) -> list[str]:
        return [f"{ours / theirs:.2f}×" for ours, theirs in zip(self, other, strict=True)]


def harvest(source: Path, home: Path, **environment: str) -> Cost:
    program = Path(sys.executable).with_name("winnow")
    return cost_of(
        [str(part) for part in (program, "harvest", source, "--home", home)], environment
    )


def cost_of(command: list[str], environment: dict[str, str]) -> Cost:
    start, cpu_before, peak = time.perf_counter(), _children_cpu(), 0
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | environment) as run,
    ):
        root = psutil.Process(run.pid)
        while run.poll() is None:
            peak = max(peak, _tree_memory(root))
            with suppress(subprocess.TimeoutExpired):
                run.wait(SAMPLE_SECONDS)
        if run.returncode:
            log.seek(0)
            raise SystemExit(f"{shlex.join(command)} failed:\n{log.read()}")
    return Cost(time.perf_counter() - start, _children_cpu() - cpu_before, peak)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _tree_memory(root: psutil.Process) -> int:
    total = 0
    with suppress(psutil.Error):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_info().rss
    return total


def small(given: argparse.Namespace, work: Path) -> None:
    """A small archive in a new home and again, beside the floor of importing the libraries."""
    archive = given.archive or write_shop(work / "shop.warc", SMALL_SITE_PAGES)
    cache = {CACHE_VARIABLE: str(work / "cache")}
    costs = defaultdict(list, {"the first ever": [harvest(archive, work / "first", **cache)]})
    added: dict[str, int] = {}
    for number in range(given.repeats):
        home = work / f"home-{number}"
        costs["the floor"].append(cost_of([sys.executable, "-c", FLOOR], {}))
        for name in ("in a new home", "unchanged"):
            before = total_size(home)
            costs[name].append(harvest(archive, home, **cache))
            added[name] = (total_size(home) - before) // 1000
    typical = {name: Cost.median(its) for name, its in costs.items()}
    rows = [
        [name, *cost.cells(), *cost.against(typical["the floor"])[:2], added.get(name)]
        for name, cost in typical.items()
    ]
    print_table(["median", *COST_HEADS, "wall / floor", "CPU / floor", "disk added (kB)"], rows)


def large(given: argparse.Namespace, work: Path) -> None:
    """One generated site at several sizes. The last is then harvested again."""
    costs, rows, sizes = [], [], []
    for pages in given.sizes:
        archive, home = write_shop(work / "shop.warc", pages), Home.at(work / f"home-{pages}")
        costs.append(harvest(archive, home.root))
        rows.append([f"{pages:,}", *costs[-1].cells()])
        objects = _count(home, "objects")
        parts = (archive, home.sites, home.database)
        per_page = [total_size(part) // pages for part in parts]
        sizes.append([f"{pages:,}", objects, *per_page, total_size(home.root) // objects])
    rows.append(["last against first", *costs[-1].against(costs[0])])
    rows.append([f"{pages:,} again, unchanged", *harvest(archive, home.root).cells()])
    print_table(["pages", *COST_HEADS], rows)
    heads = ["archive", "stored files", "database"]
    print_table(["pages", "objects", *(f"{h} (B/page)" for h in heads), "home (B/object)"], sizes)


def crowded(given: argparse.Namespace, work: Path) -> None:
    """A small site in an empty home, and in one that holds many."""
    filled = Home.at(given.keep or work / "filled").create()
    shop = write_shop(filled.root / "shop.warc", SMALL_SITE_PAGES)
    if not SiteStore(filled, "shop").pointer.current.files:
        _fill(filled, shop, given.sites)
    # Publishes them all, and lets dbt parse its project, so that neither is measured.
    harvest(shop, filled.root)
    full = Home.at(shutil.copytree(filled.root, work / "full"))
    archive = write_shop(work / "newcomer.warc", SMALL_SITE_PAGES)
    alone, among = harvest(archive, work / "empty"), harvest(archive, full.root)
    rows: list[list[object]] = [
        ["empty", *alone.cells()],
        [f"{_count(full, 'wide_tables') - 1} sites", *among.cells()],
        ["full against empty", *among.against(alone)],
    ]
    print_table(["home", *COST_HEADS], rows)


def _fill(home: Home, archive: Path, sites: int) -> None:
    """With no Dagster or dbt. One site is extracted, and the others get copies of its results."""
    model = None
    for number in range(sites):
        name = remember_source(home, str(archive), f"shop-{number}" if number else "shop")
        site = load_settings(home).sites[name]
        with SiteStore(home, name).writing() as store:
            run = SiteHarvest(store, site, site.extraction_options(1), Progress(), Turns())
            with run.stage(is_first=True):
                run.read_pages()
                if model:
                    _copy_outputs(model, store)
                else:
                    run.make_gold()
                    run.find_templates()
                    run.learn_wrapper()
                    run.extract_objects()
                    run.find_doubts()
                run.make_current()
        model = model or store


def _copy_outputs(model: SiteStore, store: SiteStore) -> None:
    latest = store.pointer.latest
    copies = {
        name: [
            store.save_json(name, model.read_json(name))
            if files[0].endswith(".json")
            else store.save_frame(name, model.scan(name).collect())
        ]
        for name, files in model.pointer.latest.files.items()
        if name not in latest.files
    }
    store.set_latest(latest.model_copy(update={"files": latest.files | copies}))


def _count(home: Home, table: str) -> int:
    with connect(home.root) as db:
        return int(db.table(table).count("*").fetchall()[0][0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    parsers = {}
    for measure in (small, large, crowded):
        parsers[measure] = commands.add_parser(measure.__name__, help=measure.__doc__)
        parsers[measure].set_defaults(measure=measure)
    parsers[small].add_argument("archive", type=Path, nargs="?", help="default: a generated one")
    parsers[small].add_argument("--repeats", type=int, default=3, help="at least 1")
    parsers[large].add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parsers[crowded].add_argument("--sites", type=int, default=100)
    parsers[crowded].add_argument("--keep", type=Path, help="a home to fill once and use again")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="winnow-speed-") as work:
        given.measure(given, Path(work))


if __name__ == "__main__":
    main()
