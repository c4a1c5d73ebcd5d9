"""Scores `winnow match` on sets of offers with gold, or times it on generated offers."""

from __future__ import annotations

import argparse
import csv
import io
import random
import string
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.corpus import print_table, script
from benchmarks.harvest_speed import COST_HEADS, cost_of

WINNOW = str(Path(sys.executable).with_name("winnow"))
SHOPS, BRANDS, KINDS, FEATURES = 20, 300, 200, 3000


def quality(given: argparse.Namespace) -> None:
    """Each NAME.csv.gz of the folder against its NAME.gold.csv.gz, by the folder's score.py."""
    rows = []
    for gold in sorted(given.folder.glob("*.gold.csv.gz")):
        if (name := gold.name.partition(".")[0]) in (given.only or [name]):
            command = [WINNOW, "match", str(gold.with_name(f"{name}.csv.gz"))]
            matched = csv.DictReader(io.StringIO(subprocess.check_output(command, text=True)))
            found = {row["id"]: row["product_id"] for row in matched}
            rows.append([name, *script(given.folder, "score").score(gold, found).values()])
    means = [sum(row[at] for row in rows) / len(rows) for at in (1, 2, 3)]
    print_table(["set", "precision", "recall", "F1"], [*rows, ["mean", *means]])


def speed(given: argparse.Namespace) -> None:
    """The whole command, on generated offers of 20 shops."""
    with tempfile.TemporaryDirectory() as folder:
        files = (_write_offers(Path(folder, "offers.csv"), size) for size in given.sizes)
        costs = [cost_of([WINNOW, "match", str(file)], {}) for file in files]
    rows = [[f"{size:,}", *cost.cells()] for size, cost in zip(given.sizes, costs, strict=True)]
    print_table(
        ["offers", *COST_HEADS], [*rows, ["last against first", *costs[-1].against(costs[0])]]
    )


def _write_offers(path: Path, count: int) -> Path:
    """Each product is in one to seven shops, which word it and space its code in their own ways."""
    chance = random.Random(1)

    def words(count: int, length: int) -> list[str]:
        return ["".join(chance.choices(string.ascii_lowercase, k=length)) for _ in range(count)]

    brands, kinds, features = words(BRANDS, 6), words(KINDS, 8), words(FEATURES, 7)
    rows: list[tuple[str, str]] = []
    while len(rows) < count:
        code = [*words(1, 3), str(chance.randrange(10, 9999)), *words(1, 2)]
        brand, kind, size = chance.choice(brands), chance.choice(kinds), 2 ** chance.randrange(9)
        own = [features[int(FEATURES ** chance.random()) - 1] for _ in range(8)]
        for shop in chance.sample(range(SHOPS), chance.randint(1, 7)):
            parts = [brand, chance.choice(("", " ", "-")).join(code), kind, f"{size} GB"]
            rows.append((f"shop-{shop}", " ".join(parts + chance.sample(own, chance.randrange(8)))))
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("site", "title"), *rows[:count]])
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    scoring, timing = (commands.add_parser(f.__name__, help=f.__doc__) for f in (quality, speed))
    scoring.set_defaults(measure=quality)
    scoring.add_argument("folder", type=Path)
    scoring.add_argument("only", nargs="*", help="sets (default: all)")
    timing.set_defaults(measure=speed)
    timing.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    given = parser.parse_args()
    given.measure(given)


if __name__ == "__main__":
    main()
