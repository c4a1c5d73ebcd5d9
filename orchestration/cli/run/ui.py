"""`winnow ui`."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import click

from orchestration.cli import options
from orchestration.cli.terminal import warn
from warehouse.files import write_text
from warehouse.home import HOME_VARIABLE, Home

HOST = "127.0.0.1"
STOP_SECONDS = 20
WATCH_SECONDS = 3
WORKSPACE = """\
load_from:
  - python_module: { module_name: orchestration.definitions, location_name: %s }
"""


@click.command(short_help="Open the Dagster UI, with its daemon.")
@click.option("--port", type=click.IntRange(1, 65535), default=3000, show_default=True)
@options.home_option
@options.verbose_option
def ui(port: int, home_path: Path | None, verbose: bool) -> None:
    """Serve the Dagster UI on this machine, and run the sites' schedules until stopped."""
    from orchestration.defs.assets.comparison import record_empty_comparison
    from orchestration.defs.assets.tables.site_tables import record_site_tables
    from orchestration.runner.instance import instance_folder, open_instance, path_for_dagster
    from orchestration.runner.reloading import LOCATION, Reloader
    from orchestration.settings import load_settings

    home = Home.at(home_path).create()
    if _is_listening(port):
        raise click.BadParameter(f"port {port} is in use.", param_hint="--port")
    with open_instance(home, load_settings(home).sites) as instance:
        record_empty_comparison(instance)
        record_site_tables(instance, home)
    reloader = Reloader(home, f"http://{HOST}:{port}")
    folder = instance_folder(home)
    log = folder / "ui.log"
    homes = {"DAGSTER_HOME": str(path_for_dagster(folder)), HOME_VARIABLE: str(home.root)}
    write_text(folder / "workspace.yaml", WORKSPACE % LOCATION)
    command = [sys.executable, "-m", "dagster", "dev", "--workspace", "workspace.yaml"]
    if not verbose:
        command += ["--log-level", "warning"]  # or each tick of a month would be logged
    warn("Starting the UI...")
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    with log.open("w") as output:
        server = subprocess.Popen(
            [*command, "--host", HOST, "--port", str(port)],
            env=os.environ | homes,
            cwd=folder,
            stdout=sys.stderr if verbose else output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    try:
        while server.poll() is None and not _is_listening(port):
            time.sleep(0.2)
        if server.poll() is None:
            warn(f"The UI is at http://{HOST}:{port}/asset-groups (Ctrl-C stops it).")
        while server.poll() is None:
            time.sleep(WATCH_SECONDS)
            reloader.catch_up()
    except KeyboardInterrupt:
        return
    finally:
        _stop(server)
    warn(f"Error: the UI stopped. Its log is {'above' if verbose else log}.")
    raise SystemExit(1)


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _stop(server: subprocess.Popen[bytes]) -> None:
    """Asks first, then ends the whole group: the web server, the daemon and the code server."""
    server.send_signal(signal.SIGINT)
    with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
        server.wait(STOP_SECONDS)
    with suppress(ProcessLookupError):
        os.killpg(server.pid, signal.SIGKILL)
