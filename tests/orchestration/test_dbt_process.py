"""The second process of a small harvest."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from extractors.workers.parallel import submit_batch
from extractors.workers.processes import core_count
from orchestration import dbt_process
from orchestration.dbt_process import starting_dbt_process, with_dbt
from tests.extractors.upkeep.shops import COUNT, product
from tests.faults.children import PATIENCE, survivors
from tests.orchestration.stage_runs import save_shop
from warehouse.home import stand_in

HARVEST = """
import sys
import time
from orchestration.cli import main
main(["harvest", sys.argv[1], "--home", sys.argv[2]], standalone_mode=False)
print("dbt" in sys.modules)
"""
needs_two_cores = pytest.mark.skipif(core_count() < 2, reason="there is no core for it")


@pytest.fixture
def command(home, tmp_path):
    shop = save_shop(tmp_path / "shop", {f"p{n}": product(n) for n in range(COUNT)})
    return [sys.executable, "-c", HARVEST, shop, home.root]


@needs_two_cores
def test_a_small_harvest_is_published_without_loading_dbt_itself(command, home, query):
    harvest = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (harvest.stderr, harvest.stdout.split()[-1]) == ("shop: complete\n", "False")
    assert query(home, "select count(*) from sites.shop") == [(COUNT,)]


@needs_two_cores
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_it_ends_with_the_command(command, ending):
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as harvest:
        while not (started := harvest.children()):
            with suppress(psutil.TimeoutExpired):
                pytest.fail(f"It ended with {harvest.wait(0.05)}")
        harvest.send_signal(ending)
        assert "Traceback" not in harvest.stderr.read()
    assert survivors(started) == []


def test_work_that_fails_there_fails_here_and_later_work_is_done_here(home):
    with starting_dbt_process(home):
        assert with_dbt(os.getpid) != os.getpid()
        with pytest.raises(ValueError, match="many"):
            with_dbt(int, "many")
        assert with_dbt(os.getpid) == os.getpid()


def test_shared_work_is_done_by_either_process(home, monkeypatch):
    monkeypatch.setattr(dbt_process, "core_count", lambda: 2)
    with starting_dbt_process(home):
        share, processes = submit_batch.get(), set()
        give_up_at = time.monotonic() + PATIENCE
        while len(processes) < 2 and time.monotonic() < give_up_at:
            tasks = [(n, share(eval, f"{n}, __import__('os').getpid()")) for n in range(5)]
            for number, task in tasks:
                time.sleep(0.01)
                assert task.result()[0] == number
                processes.add(task.result()[1])
        assert processes == {os.getpid(), with_dbt(os.getpid)}


def test_it_removes_its_temporary_files_as_it_ends(home):
    with starting_dbt_process(home):
        temporary = with_dbt(stand_in, home.cache).parent
        assert temporary.exists()
    assert not temporary.exists()
