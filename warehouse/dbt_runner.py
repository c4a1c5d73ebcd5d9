"""Running the dbt project inside this process, which saves seconds over a subprocess."""

from __future__ import annotations

import hashlib
import os
import shutil
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from warehouse.errors import WarehouseError
from warehouse.home import DATABASE_NAME, Home

PROJECT_FOLDER = Path(__file__).resolve().parent.parent / "dbt_project"
DATABASE_VARIABLE = "WINNOW_BUILD_DATABASE"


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
    digest = hashlib.sha256(f"{version('dbt-core')} {version('dbt-duckdb')}".encode())
    files = [PROJECT_FOLDER / "dbt_project.yml", PROJECT_FOLDER / "profiles.yml"]
    for folder in ("macros", "models"):
        files += sorted(path for path in (PROJECT_FOLDER / folder).rglob("*") if path.is_file())
    for path in files:
        digest.update(path.relative_to(PROJECT_FOLDER).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def build_folder(home: Home) -> Path:
    """Where the next release is built. It belongs to the holder of the publish lock."""
    return home.cache / "build"


def manifest_file(home: Home) -> Path:
    """The parsed project. Parsing is done once for each state of the project."""
    parsed = home.cache / "dbt" / project_fingerprint()
    with home.lock("parse"):
        if not parsed.exists():
            shutil.rmtree(parsed.parent, ignore_errors=True)
            partial = parsed.with_name("partial")
            _invoke(home, partial, ["parse"])
            partial.rename(parsed)
    return parsed / "manifest.json"


def run_dbt(home: Home, *command: str) -> list[NodeResult]:
    """Runs a command such as `build` on the database in `build_folder`."""
    from dbt.contracts.graph.manifest import Manifest
    from dbt.parser.manifest import extended_mashumuro_decoder

    packed = manifest_file(home).with_name("partial_parse.msgpack").read_bytes()
    manifest = Manifest.from_msgpack(packed, decoder=extended_mashumuro_decoder)
    manifest.build_flat_graph()
    target = build_folder(home) / "target"
    return [
        NodeResult(
            result.node.unique_id,
            str(result.status),
            result.message,
            result.execution_time,
            result.failures,
        )
        for result in _invoke(home, target, [*command, "--no-write-json"], manifest)
    ]


def _invoke(home: Home, target: Path, arguments: list[str], manifest: Any = None) -> Any:
    from dbt.cli.main import dbtRunner  # takes seconds to import

    os.environ[DATABASE_VARIABLE] = str(build_folder(home) / DATABASE_NAME)
    project = str(PROJECT_FOLDER)
    outcome = dbtRunner(manifest).invoke(
        [
            *arguments,
            *("--project-dir", project, "--profiles-dir", project),
            *("--profile", "winnow", "--target", "build"),
            *("--target-path", str(target), "--log-path", str(target)),
            *("--log-level", "none", "--log-level-file", "none"),
            "--no-send-anonymous-usage-stats",
        ]
    )
    if isinstance(outcome.exception, Exception):
        cause = " ".join(str(outcome.exception).split())
        raise WarehouseError(f"dbt could not run: {cause}") from outcome.exception
    if outcome.exception:
        raise outcome.exception
    return outcome.result
