"""Winnow installed outside the checkout."""

import shutil
import subprocess
import sys
import zipfile

import pytest

pytestmark = pytest.mark.installs

PACKAGES = ["extractors", "warehouse", "orchestration", "dbt_project"]


@pytest.fixture
def project(pytestconfig, tmp_path):
    """A copy of the work tree, so that changes not yet committed are tested too."""
    copy = tmp_path / "project"
    for name in PACKAGES:
        junk = shutil.ignore_patterns("__pycache__")
        shutil.copytree(pytestconfig.rootpath / name, copy / name, ignore=junk)
    for name in ("pyproject.toml", "uv.lock", "README.md", ".gitignore"):
        shutil.copy(pytestconfig.rootpath / name, copy)
    return copy


def from_wheel(project, uv):
    uv("build", "--wheel", project)
    (wheel,) = (project / "dist").glob("*.whl")
    assert "dbt_project/profiles.yml" in zipfile.ZipFile(wheel).namelist()
    return wheel


def from_git(project, _):
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=0"]
    for command in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Test"]):
        subprocess.run(["git", *command], cwd=project, check=True)
    return f"git+{project.as_uri()}"


@pytest.mark.parametrize("package", [from_wheel, from_git])
def test_the_demo_runs(package, project, uv, tmp_path):
    locked, environment = tmp_path / "locked.txt", tmp_path / "environment"
    uv("export", "--project", project, "--frozen", "--no-emit-project", "--no-hashes", "-o", locked)
    uv("venv", "--python", sys.executable, environment)
    uv("pip", "install", "--python", environment, "--constraints", locked, package(project, uv))
    shutil.rmtree(project)

    done = subprocess.run(
        [environment / "bin" / "winnow", "demo"],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.splitlines()[1:] == ["demo: complete"]
    assert (tmp_path / "winnow-data" / "warehouse.duckdb").exists()
