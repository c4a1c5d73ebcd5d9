"""Winnow installed outside the checkout."""

import shutil
import subprocess
import sys
import zipfile

import pytest

pytestmark = pytest.mark.installs

PACKAGES = ["winnow", "extractors", "warehouse", "orchestration", "dbt_project"]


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


def install(package, project, uv, folder, *options):
    locked, environment = folder / "locked.txt", folder / "environment"
    uv("export", "--project", project, "--frozen", "--no-emit-project", "--no-hashes", "-o", locked)
    uv("venv", "--python", sys.executable, environment)
    uv("pip", "install", "--python", environment, "-c", locked, *options, package(project, uv))
    return environment


def test_an_install_from_git_has_every_file(project, uv, tmp_path):
    (packages,) = install(from_git, project, uv, tmp_path, "--no-deps").glob("lib/*/site-packages")
    files = [path for name in PACKAGES for path in (project / name).rglob("*") if path.is_file()]
    assert len(files) > 100
    assert [path for path in files if not (packages / path.relative_to(project)).exists()] == []


def test_the_demo_runs_from_a_wheel(project, uv, tmp_path):
    environment = install(from_wheel, project, uv, tmp_path)
    shutil.rmtree(project)

    done = subprocess.run(
        [environment / "bin" / "winnow", "demo"],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert sorted(done.stderr.splitlines()[1:]) == [
        f"{site}: complete" for site in ("demo", "demo_list", "demo_nl", "demo_rival")
    ]
    assert (tmp_path / "winnow-data" / "warehouse.duckdb").exists()
