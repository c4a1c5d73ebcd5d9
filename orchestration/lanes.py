"""Harvesting several sites at once, but never two on one host."""

import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from extractors.errors import InputError
from extractors.sources import resolve_source
from extractors.sources.addresses import site_of
from extractors.sources.url_list import read_url_list
from orchestration.turns import Turns

MAX_SITES_AT_ONCE = 8
# After Ctrl-C, how long harvests get to record it. One that is cut off still resumes.
STOPPING_SECONDS = 10


def hosts_of(source_text: str) -> set[str]:
    """The hosts that reading this source asks. None if it cannot be read, which says why itself."""
    try:
        source = resolve_source(source_text)
        if source.kind == "url_list":
            return set(map(site_of, read_url_list(Path(source.location))))
    except InputError:
        return set()
    return {site_of(source.location)} if source.kind == "url" else set()


def plan_lanes(hosts: Mapping[str, set[str]]) -> list[list[str]]:
    """Groups the sites that share a host. Those with none, which never wait, are one group."""
    lanes: list[tuple[set[str], set[str]]] = []
    for site, own in hosts.items():
        sites, asked = {site}, set(own) or {""}
        for lane in [lane for lane in lanes if lane[1] & asked]:
            lanes.remove(lane)
            sites |= lane[0]
            asked |= lane[1]
        lanes.append((sites, asked))
    return [[site for site in hosts if site in sites] for sites, _ in lanes]


def run_lanes(lanes: Sequence[Sequence[str]], work: Callable[[str], None], turns: Turns) -> None:
    """Lanes run side by side, and each lane's sites in order. An exception stops them all."""
    waiting = deque(lanes)
    errors: list[BaseException] = []

    def drive() -> None:
        while True:
            with turns.taken():
                if not waiting:
                    return
                lane = waiting.popleft()
            for site in lane:
                with turns.taken():
                    work(site)

    def drive_in_thread(done: threading.Event) -> None:
        try:
            drive()
        except BaseException as error:
            errors.append(error)
            turns.stop()
        finally:
            done.set()

    if len(lanes) == 1:
        drive()
        return
    # Events, because a `Thread.join` that Ctrl-C interrupts takes the thread for ended.
    endings = [threading.Event() for _ in lanes[:MAX_SITES_AT_ONCE]]
    try:
        for done in endings:
            threading.Thread(target=drive_in_thread, args=[done], daemon=True).start()
        for done in endings:
            while not done.wait(0.2):
                pass
    except KeyboardInterrupt:
        turns.stop()
        deadline = time.monotonic() + STOPPING_SECONDS
        for done in endings:
            done.wait(deadline - time.monotonic())
        raise
    if errors:
        raise errors[0]
