"""Rendered pages a second on a generated site, beside those of an earlier commit.

Each crawl has a new process, and is timed from after its imports until the browser has closed.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpus import print_table
from benchmarks.scripted_shop import serve_scripted_shop

PROJECT = Path(__file__).parents[1]
# A program, since it must also run in a commit that lacks this benchmark.
_CRAWL = """
import hashlib, json, sys, time
import extractors.sources.crawl.crawler, playwright.async_api
from extractors.sources import CrawlOptions, read_source, resolve_source
start = time.perf_counter()
reading = read_source(resolve_source(sys.argv[1]), CrawlOptions(delay=float(sys.argv[2])))
pages = [f.page.body for f in reading if f.page and b"Visit 1<" in f.page.body]
digest = hashlib.sha256(b"".join(sorted(pages))).hexdigest()
print(json.dumps([len(pages), time.perf_counter() - start, digest]))
"""


class Crawl(NamedTuple):
    pages: int
    seconds: float
    digest: str

    @classmethod
    def run(cls, code: Path, url: str, delay: float) -> Crawl:
        command = [sys.executable, "-c", _CRAWL, url, str(delay)]
        return cls(*json.loads(subprocess.check_output(command, cwd=code)))

    @property
    def rate(self) -> float:
        return self.pages / self.seconds

    def cells(self) -> list[object]:
        return [self.pages, f"{self.seconds:.1f}", f"{self.rate:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", help="also crawl with this commit's code")
    parser.add_argument("--products", type=int, default=100, help="default: %(default)s")
    parser.add_argument("--delay", type=float, default=0, help="default: %(default)s")
    given = parser.parse_args()
    with serve_scripted_shop(given.products) as url, tempfile.TemporaryDirectory() as folder:
        crawls = {"this code": (ours := Crawl.run(PROJECT, url, given.delay))}
        if given.against:
            code = subprocess.check_output(["git", "archive", given.against], cwd=PROJECT)
            subprocess.run(["tar", "-x", "-C", folder], input=code, check=True)
            crawls[given.against] = Crawl.run(Path(folder), url, given.delay)
    heads = ["", "rendered pages", "seconds", "pages/s"]
    print_table(heads, [[name, *crawl.cells()] for name, crawl in crawls.items()])
    if theirs := crawls.get(given.against):
        likeness = "the same" if ours.digest == theirs.digest else "NOT the same"
        print(f"{ours.rate / theirs.rate:.1f}× the pages a second. The pages are {likeness}.")


if __name__ == "__main__":
    main()
