"""Times extraction beside the floor (lxml parses each page and visits each element) and extruct."""

from __future__ import annotations

import argparse
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from lxml import etree

from benchmarks.corpus import print_table
from extractors.options import Options
from extractors.page import Page, PageList
from extractors.pipeline import extract_records, find_templates, learn_wrapper
from extractors.sources import read_source, resolve_source
from extractors.workers.processes import tune_process
from extractors.wrappers import Wrapper

OPTIONS = Options(workers=1)
SHOP_SYNTAXES = ["json-ld", "microdata", "opengraph"]


def floor(pages: Sequence[Page]) -> None:
    parser = etree.HTMLParser()
    for page in pages:
        root: etree._Element | None = etree.fromstring(page.body, parser)
        for _ in () if root is None else root.iter():
            pass


def run_extruct(pages: Sequence[Page], **settings: Sequence[str]) -> None:
    import extruct

    for page in pages:
        with suppress(ValueError):
            extruct.extract(page.body, page.url, errors="ignore", **settings)


def cpu_seconds(work: Callable[[], object], runs: int) -> float:
    def once() -> float:
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(once() for _ in range(runs))


def whole_process(archive: Path, workers: int, runs: int, *more: str) -> tuple[float, float]:
    """The least CPU time and wall time of `winnow extract`."""
    winnow = Path(sys.executable).with_name("winnow")
    command = [str(winnow), "extract", f"--workers={workers}", str(archive), *more]

    def once() -> tuple[float, float]:
        used, started = _children_cpu(), time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return _children_cpu() - used, time.perf_counter() - started

    cpu, wall = zip(*(once() for _ in range(runs)), strict=True)
    return min(cpu), min(wall)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def learned(pages: PageList) -> Wrapper:
    return learn_wrapper(pages, find_templates(pages, OPTIONS), OPTIONS)


def time_site(archive: Path, pages: Sequence[Page], runs: int, with_extruct: bool) -> list[str]:
    listed = PageList(pages)
    wrapper = Wrapper.from_json(learned(listed).to_json())
    least = cpu_seconds(lambda: floor(pages), runs)
    applying = cpu_seconds(lambda: sum(1 for _ in extract_records(listed, OPTIONS, wrapper)), runs)
    peers = []
    if with_extruct:
        peers.append(cpu_seconds(lambda: run_extruct(pages), runs=1))
        peers.append(cpu_seconds(lambda: run_extruct(pages, syntaxes=SHOP_SYNTAXES), runs))
    (cpu, one), (_, two) = (whole_process(archive, workers, runs) for workers in (1, 2))
    ratios = [f"{seconds:.1f} s, {seconds / least:.1f}×" for seconds in (cpu, applying, *peers)]
    return [f"{least:.1f} s", *ratios, f"{one:.1f} s, {two:.1f} s: {one / two:.2f}×"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archives", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=3, help="the quickest counts")
    parser.add_argument("--extruct", action="store_true", help="time it too, which takes minutes")
    options = parser.parse_args()
    tune_process()
    rows = []
    for archive in options.archives:
        pages = [fetch.page for fetch in read_source(resolve_source(str(archive))) if fetch.page]
        row = time_site(archive, pages, options.runs, options.extruct)
        rows.append([archive.name.partition(".")[0], len(pages), *row])
    heads = ["floor", "extract", "stored wrapper"]
    heads += ["extruct", "with three syntaxes"] * options.extruct
    heads.append("one worker, two")
    print_table(["site", "pages", *heads], rows)


if __name__ == "__main__":
    main()
