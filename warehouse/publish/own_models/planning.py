"""Parsing the user's models, and setting aside each file that dbt could not build."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from warehouse.home import Home
from warehouse.publish.dbt_runner import (
    DbtError,
    manifest_file,
    parse_project,
    project_fingerprint,
)
from warehouse.publish.lineage import Lineage
from warehouse.publish.own_models.datasets import (
    FOLDER,
    SCHEMA,
    model_text,
    name_models,
    with_refs,
)
from warehouse.publish.own_models.sources import Sources, model_name, read_sources
from warehouse.releases import Datasets
from warehouse.tables.project import PROJECT_FOLDER, read_yaml

# The tag of placeholders: for Winnow's tables, and for models that were set aside.
NOT_BUILT = "winnow_placeholder"
RESERVED_SCHEMAS = ("sites", "raw", "staging")
_PLACEHOLDER = f"{{{{ config(tags=['{NOT_BUILT}']) }}}} select 1"
_MACROS = ("generate_schema_name", "datasets", "distinct_objects", "quoting")
_PROJECT = """\
name: own
profile: winnow
model-paths: [models, datasets, placeholders]
flags: { send_anonymous_usage_stats: false, use_colors: false }
models: { +materialized: table }
"""


class OwnFile(BaseModel):
    """`inputs` names models, Winnow's or the user's. `problem` is known before any build.

    `dataset` is set if the file is not the user's, but was written for that dataset.
    `relation` is the schema and the name of what it makes.
    """

    description: str = ""
    inputs: list[str] = []
    problem: str | None = None
    dataset: str | None = None
    relation: tuple[str, str] = ("", "")


class ModelsPlan(BaseModel):
    """`files` has each model after its inputs. `models` gives the file that a name stands for."""

    key: str = ""
    files: dict[str, OwnFile] = {}
    models: dict[str, str] = {}

    def project(self, home: Home) -> Path:
        return _projects(home) / self.key


def plan_own_models(home: Home, datasets: Datasets) -> ModelsPlan:
    """Parsing is done once for each state of the files, and never if there are none."""
    sources = read_sources(home)
    if not sources.texts and not sources.unusable and not datasets:
        return ModelsPlan()
    ours = manifest_file(home)
    columns = {name: dataset["fields"] for name, dataset in datasets.items()}
    project = _projects(home) / _fingerprint(sources, columns)
    with home.lock("parse"):
        if (saved := project / "plan.json").exists():
            return ModelsPlan.model_validate_json(saved.read_bytes())
        partial = project.with_name("partial")
        shutil.rmtree(partial, ignore_errors=True)
        plan = _Planner(partial, sources, columns, _published_models(ours)).plan(project.name)
        (partial / saved.name).write_bytes(plan.model_dump_json().encode())
        shutil.rmtree(project, ignore_errors=True)
        partial.rename(project)
        return plan


def forget_other_plans(home: Home, plan: ModelsPlan) -> None:
    """For the holder of the publish lock, who alone builds from them."""
    if _projects(home).exists():
        with home.lock("parse"):
            for project in _projects(home).iterdir():
                if project.name != plan.key:
                    shutil.rmtree(project, ignore_errors=True)


def _projects(home: Home) -> Path:
    return home.cache / "own-models"


def _fingerprint(sources: Sources, columns: dict[str, dict[str, str]]) -> str:
    names = re.findall(r"env_var\(\s*['\"](\w+)", "".join(sources.texts.values()))
    state = [project_fingerprint(), vars(sources), columns, list(map(os.environ.get, names))]
    return hashlib.sha256(json.dumps(state).encode()).hexdigest()[:16]


def _published_models(manifest: Path) -> set[str]:
    return {node.name for node in Lineage.read(manifest).nodes.values() if node.is_published}


class _Planner:
    def __init__(
        self, project: Path, sources: Sources, columns: dict[str, dict[str, str]], ours: set[str]
    ) -> None:
        """`columns` are each dataset's, with their types."""
        self._project, self._ours = project, ours
        theirs = filter(None, map(model_name, [*sources.texts, *sources.unusable]))
        names = name_models(columns, [*ours, *theirs])
        self._datasets = {f"{FOLDER}/{model}.sql": dataset for dataset, model in names.items()}
        self._texts = {
            **{file: model_text(name, columns[name]) for file, name in self._datasets.items()},
            **{f: with_refs(t, names) if model_name(f) else t for f, t in sources.texts.items()},
        }
        self._files = sorted([*self._texts, *sources.unusable])
        self._problems = dict(sources.unusable)
        self._models: dict[str, str] = {}

    def plan(self, key: str) -> ModelsPlan:
        self._name_models()
        while True:
            try:
                manifest = self._parse(self._usable())
            except DbtError as error:
                found = self._blame(error)
            else:
                if not (found := self._clashes(manifest) or self._cycle(manifest)):
                    return ModelsPlan(key=key, files=self._describe(manifest), models=self._models)
            self._problems |= found

    def _usable(self) -> list[str]:
        return [file for file in self._texts if file not in self._problems]

    def _name_models(self) -> None:
        taken = dict.fromkeys(self._ours, "one of Winnow's tables")
        for file in self._files:
            if (name := model_name(file)) is None:
                continue
            if not re.fullmatch(r"[\w-]+", name):
                self._problems[file] = "a model's name may hold only letters, digits, _ and -"
            elif owner := taken.get(name.lower()):
                self._problems[file] = f"the name {name} is taken by {owner}: rename the file"
            else:
                taken[name.lower()] = self._models[name] = file

    def _parse(self, files: list[str]) -> Any:
        """A model that is not among `files` can still be referred to."""
        left_out = [name for name, file in self._models.items() if file not in files]
        macros = [f"macros/{name}.sql" for name in _MACROS]
        variables = read_yaml(PROJECT_FOLDER / "dbt_project.yml")["vars"]
        contents = {
            "dbt_project.yml": f"{_PROJECT}vars: {json.dumps(variables)}",
            **{macro: (PROJECT_FOLDER / macro).read_text(encoding="utf-8") for macro in macros},
            **{f"placeholders/{name}.sql": _PLACEHOLDER for name in (*self._ours, *left_out)},
            **{file: self._texts[file] for file in files},
        }
        shutil.rmtree(self._project, ignore_errors=True)
        for file, text in contents.items():
            (self._project / file).parent.mkdir(parents=True, exist_ok=True)
            (self._project / file).write_bytes(text.encode())
        return parse_project(self._project, self._project / "target")

    def _blame(self, error: DbtError) -> dict[str, str]:
        """dbt stops at the first mistake, and usually names its file."""
        usable = [file for file in self._usable() if file not in self._datasets]
        if not usable:
            raise error
        named = [file for file in usable if _is_named(file, error.cause)]
        if len(named) == 1:
            return {named[0]: error.cause}
        sound = list(self._datasets)
        for file in usable[:-1]:
            try:
                self._parse([*sound, file])
            except DbtError as own_error:
                return {file: own_error.cause}
            sound.append(file)
        return {usable[-1]: error.cause}

    def _nodes(self, manifest: Any) -> dict[str, Any]:
        models = {n.name: n for n in manifest.nodes.values() if n.resource_type == "model"}
        return {file: models[name] for name, file in self._models.items() if name in models}

    def _clashes(self, manifest: Any) -> dict[str, str]:
        found, taken = (
            {},
            {"main": self._ours, SCHEMA: set(map(str.lower, self._datasets.values()))},
        )
        for file, node in self._nodes(manifest).items():
            schema, table = node.schema.lower(), node.alias.lower()
            is_taken = schema in RESERVED_SCHEMAS or table in taken.get(schema, ())
            if is_taken and file not in self._datasets:
                found[file] = f"{node.schema}.{node.alias} is a name that Winnow keeps for itself"
        return {file: cause for file, cause in found.items() if file not in self._problems}

    def _inputs(self, manifest: Any) -> dict[str, list[str]]:
        return {
            file: [manifest.nodes[i].name for i in node.depends_on.nodes if i in manifest.nodes]
            for file, node in self._nodes(manifest).items()
        }

    def _sorter(self, manifest: Any) -> TopologicalSorter[str]:
        sorter = TopologicalSorter[str](dict.fromkeys(self._files, ()))
        for file, names in self._inputs(manifest).items():
            sorter.add(file, *(self._models[name] for name in names if name in self._models))
        return sorter

    def _cycle(self, manifest: Any) -> dict[str, str]:
        try:
            self._sorter(manifest).prepare()
        except CycleError as error:
            circle = " -> ".join(str(model_name(file)) for file in error.args[1])
            return dict.fromkeys(error.args[1], f"its refs go round in a cycle: {circle}")
        return {}

    def _describe(self, manifest: Any) -> dict[str, OwnFile]:
        nodes, inputs = self._nodes(manifest), self._inputs(manifest)
        for file, name in _unknown_models(manifest):
            self._problems.setdefault(file, f"it describes {name}, but no model has that name")
        described = {}
        for file in self._sorter(manifest).static_order():
            if file in nodes:
                # Wide tables are no dbt models, so they are selected by their plain names.
                is_wide = re.search(r'(?i)\bsites"?\s*\.', nodes[file].raw_code)
                described[file] = OwnFile(
                    description=nodes[file].description,
                    inputs=sorted({*inputs[file], *(["wide_tables"] if is_wide else [])}),
                    problem=self._problems.get(file),
                    dataset=self._datasets.get(file),
                    relation=(nodes[file].schema, nodes[file].alias),
                )
            elif file in self._problems:
                described[file] = OwnFile(problem=self._problems[file])
        return described


def _is_named(file: str, message: str) -> bool:
    path = re.escape(file.removeprefix("models/"))
    return bool(re.search(rf"(?<![\w/.-])(models/)?{path}\b", message))


def _unknown_models(manifest: Any) -> list[tuple[str, str]]:
    """dbt only warns of these, and leaves their tests out."""
    nodes = [*manifest.nodes.values(), *(n for same in manifest.disabled.values() for n in same)]
    known = {node.name for node in nodes}
    return [
        (file.path.original_file_path, entry["name"])
        for file in manifest.files.values()
        for entry in getattr(file, "dict_from_yaml", {}).get("models") or []
        if entry["name"] not in known
    ]
