"""A whole `winnow harvest` of one large site on one Dask worker, and on two.

The workers are on loopback, and have harvested a small site before, so their imports do not count.
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

import psutil

from benchmarks.corpus import print_table
from benchmarks.generated_shop import write_shop
from benchmarks.harvest_speed import SMALL_SITE_PAGES, harvest
from benchmarks.local_cluster import LocalWorkers
from orchestration.runner.instance import open_instance
from orchestration.settings.file import settings_file
from warehouse.home import Home

# The other stages on a worker take next to no time.
ON_WORKERS = ("pages", "templates", "wrappers", "extractions")


def measure(cluster: LocalWorkers, archive: Path) -> tuple[dict[str, float], dict[str, float]]:
    """Seconds by the clock for each part, and CPU seconds for each process."""
    home = Home.at(tempfile.mkdtemp(dir=cluster.folder)).create()
    settings_file(home).write_text(f"scheduler = '{cluster.address}'\n")
    before = _cpu(cluster)
    cost = harvest(archive, home.root)
    cpu = {name: now - before[name] for name, now in _cpu(cluster).items()}
    with open_instance(home, []) as instance:
        steps = {
            step.step_key.rpartition("__")[2]: step.end_time - step.start_time
            for run in instance.get_runs()
            for step in instance.get_run_step_stats(run.run_id)
            if step.start_time and step.end_time
        }
    seconds = {name: steps[name] for name in ON_WORKERS}
    on_workers = sum(seconds.values())
    seconds["all of these, on the workers"] = on_workers
    seconds["the rest, on the driver"] = cost.wall - on_workers
    return seconds | {"the whole command": cost.wall}, {"driver": cost.cpu} | cpu


def _cpu(cluster: LocalWorkers) -> dict[str, float]:
    ids = cluster.process_ids()
    named = {"scheduler": ids["scheduler"][0]}
    named |= {f"worker {number}": pid for number, pid in enumerate(ids["workers"], 1)}
    return {name: sum(psutil.Process(pid).cpu_times()[:2]) for name, pid in named.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path, nargs="?", help="default: a generated one")
    parser.add_argument("--pages", type=int, default=30_000, help="to generate: %(default)s")
    given = parser.parse_args()
    runs = []
    with tempfile.TemporaryDirectory() as folder, LocalWorkers(Path(folder)) as cluster:
        archive = given.archive or write_shop(cluster.folder / "shop.warc", given.pages)
        small = write_shop(cluster.folder / "small.warc", SMALL_SITE_PAGES)
        for workers in (1, 2):
            cluster.fill(workers)
            measure(cluster, small)
            runs.append(measure(cluster, archive))
    (one, one_cpu), (two, two_cpu) = runs
    print_table(
        ["seconds", "one worker", "two", "speed-up"],
        [[n, f"{one[n]:.1f}", f"{two[n]:.1f}", f"{one[n] / two[n]:.2f}×"] for n in one],
    )
    print_table(
        ["CPU seconds", "one worker", "two"],
        [[name, f"{one_cpu.get(name, 0):.1f}", f"{two_cpu[name]:.1f}"] for name in two_cpu],
    )


if __name__ == "__main__":
    main()
