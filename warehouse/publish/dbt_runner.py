"""Running the dbt project inside this process, which saves seconds over a subprocess."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from warehouse.errors import WarehouseError
from warehouse.full_disk import lack_of_room
from warehouse.home import DATABASE_NAME, Home, stand_in
from warehouse.publish.parse_cache import PARTIAL_PARSE_FILE, has_parse, keep_parse, restore_parse
from warehouse.tables.project import PROJECT_FOLDER

DATABASE_VARIABLE = "WINNOW_BUILD_DATABASE"
_PARSE = "import sys, warehouse.publish.dbt_runner as d; d.manifest_file(d.Home.at(sys.argv[1]))"
# dbt and DuckDB read a database's path as a URL, and resolve any link to it.
_ENDS_URL_PATH = re.compile(r"[?#]")
_DBT_PACKAGES = ("dbt-core", "dbt-adapters", "dbt-duckdb")
# By project. A manifest serves one run, which changes it.
_preloaded: dict[Path | None, Any] = {}


class DbtError(WarehouseError):
    """dbt stopped before it ran any model."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"dbt could not run: {cause}")
        self.cause = cause


@dataclass(frozen=True)
class NodeResult:
    """What became of one model or test. `failures` counts a test's offending rows."""

    unique_id: str
    status: str
    message: str | None
    seconds: float
    failures: int | None

    @property
    def failed(self) -> bool:
        return self.status in ("error", "fail", "runtime error")


@cache
def project_fingerprint() -> str:
    """Changes with the project's files and with dbt."""
    digest = hashlib.sha256(" ".join(map(version, _DBT_PACKAGES)).encode())
    files = [PROJECT_FOLDER / "dbt_project.yml", PROJECT_FOLDER / "profiles.yml"]
    for folder in ("macros", "models"):
        files += sorted(path for path in (PROJECT_FOLDER / folder).rglob("*") if path.is_file())
    for path in files:
        digest.update(path.relative_to(PROJECT_FOLDER).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def build_folder(home: Home) -> Path:
    """Where the next release is built. It belongs to the holder of the publish lock."""
    folder = home.cache / "build"
    return stand_in(folder) if _ENDS_URL_PATH.search(str(folder)) else folder


def manifest_file(home: Home) -> Path:
    """The parsed project. Parsing is done once for each state of the project."""
    parsed = home.cache / "dbt" / project_fingerprint()
    with home.lock("parse"):
        if not parsed.exists():
            shutil.rmtree(parsed.parent, ignore_errors=True)
            partial = parsed.with_name("partial")
            if not restore_parse(parsed.name, partial):
                parse_project(PROJECT_FOLDER, partial)
                keep_parse(parsed.name, partial)
            partial.rename(parsed)
    return parsed / "manifest.json"


@contextmanager
def parsing_in_background(home: Home) -> Iterator[None]:
    """If the project was never parsed, another process does that while the block runs."""
    if (home.cache / "dbt" / project_fingerprint()).exists() or has_parse(project_fingerprint()):
        yield
        return
    # Whatever goes wrong there happens again in `manifest_file`, which reports it.
    command = [sys.executable, "-P", "-c", _PARSE, str(home.root)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as parser:
        try:
            yield
        finally:
            parser.kill()


def parse_project(project: Path, target: Path, *options: str) -> Any:
    """Returns dbt's manifest. dbt starts from the parse in `target`, and leaves this one there."""
    # Parsing opens no database. dbt would parse all again if the path differed from home to home.
    return _invoke(project, target, Path(DATABASE_NAME), ["parse", *options])


def load_manifest(home: Home, project: Path | None = None) -> Any:
    """Quick, since it starts from the stored parse. For the holder of the publish lock.

    A `project` other than Winnow's own must have been parsed into its folder `target`.
    """
    parsed = project / "target" if project else manifest_file(home).parent
    target = build_folder(home) / "target"
    target.mkdir(exist_ok=True)
    shutil.copyfile(parsed / PARTIAL_PARSE_FILE, target / PARTIAL_PARSE_FILE)
    return parse_project(project or PROJECT_FOLDER, target, "--no-write-json")


def preload_manifest(home: Home) -> None:
    """Does the loading for this process's next run of Winnow's project. It needs no lock."""
    with tempfile.TemporaryDirectory(prefix="winnow-") as target:
        shutil.copy(manifest_file(home).with_name(PARTIAL_PARSE_FILE), target)
        _preloaded[None] = parse_project(PROJECT_FOLDER, Path(target), "--no-write-json")


def run_dbt(home: Home, *command: str, project: Path | None = None) -> list[NodeResult]:
    """Runs a command such as `build` on the database in `build_folder`."""
    manifest = _preloaded.pop(project, None) or load_manifest(home, project)
    target, database = build_folder(home) / "target", build_folder(home) / DATABASE_NAME
    arguments = [*command, "--no-write-json"]
    results = [
        NodeResult(
            result.node.unique_id,
            str(result.status),
            result.message,
            result.execution_time,
            result.failures,
        )
        for result in _invoke(project or PROJECT_FOLDER, target, database, arguments, manifest)
    ]
    for result in results:
        if result.failed and (no_room := lack_of_room(result.message)):
            raise no_room  # no model is to blame
    return results


def _invoke(
    project: Path, target: Path, database: Path, arguments: list[str], manifest: Any = None
) -> Any:
    from dbt.cli.main import dbtRunner  # takes seconds to import

    os.environ[DATABASE_VARIABLE] = str(database)
    outcome = dbtRunner(manifest).invoke(
        [
            *arguments,
            *("--project-dir", str(project), "--profiles-dir", str(PROJECT_FOLDER)),
            *("--profile", "winnow", "--target", "build"),
            *("--target-path", str(target), "--log-path", str(target)),
            *("--log-level", "none", "--log-level-file", "none"),
            "--no-send-anonymous-usage-stats",
        ]
    )
    if no_room := lack_of_room(outcome.exception):
        raise no_room from outcome.exception
    if isinstance(outcome.exception, Exception):
        raise DbtError(" ".join(str(outcome.exception).split())) from outcome.exception
    if outcome.exception:
        raise outcome.exception
    return outcome.result
