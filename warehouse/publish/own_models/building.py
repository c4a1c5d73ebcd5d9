"""Building the user's models into the next release."""

from collections.abc import Set
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from warehouse.home import Home
from warehouse.publish.dbt_runner import DbtError, NodeResult, load_manifest, run_dbt
from warehouse.publish.own_models.datasets import SCHEMA
from warehouse.publish.own_models.planning import (
    NOT_BUILT,
    ModelsPlan,
    forget_other_plans,
    plan_own_models,
)
from warehouse.quoting import identifier
from warehouse.releases import Datasets

CAUSE_CHARACTERS = 400
_CATALOG = """
select 'view', schema_name, view_name from duckdb_views() where not internal and not temporary
union all
select 'table', schema_name, table_name from duckdb_tables() where not temporary
union all
select 'schema', schema_name, '' from duckdb_schemas() where not internal
"""


@dataclass
class OwnBuild:
    """`built` and `problems` name files. `relations` are the kind, schema and name of each made."""

    built: list[str] = field(default_factory=list)
    problems: dict[str, list[str]] = field(default_factory=dict)
    relations: list[list[str]] = field(default_factory=list)

    def report(self, file: str, cause: str) -> None:
        self.problems.setdefault(file, []).append(" ".join(cause.split())[:CAUSE_CHARACTERS])


def drop_relations(db: DuckDBPyConnection, relations: list[list[str]]) -> None:
    for kind, *name in relations:
        db.execute(f"drop {kind} if exists {'.'.join(map(identifier, filter(None, name)))} cascade")


def build_own_models(db: DuckDBPyConnection, home: Home, datasets: Datasets) -> OwnBuild:
    """`db` holds Winnow's finished tables, and none of the user's."""
    plan = plan_own_models(home, datasets)
    return _build(db, home, plan, set(plan.files), OwnBuild())


def rebuild_own_models(
    db: DuckDBPyConnection, home: Home, datasets: Datasets, files: Set[str], earlier: OwnBuild
) -> OwnBuild:
    """Builds only `files`. `db` holds what the `earlier` build made."""
    plan = plan_own_models(home, datasets)
    problems = {file: causes for file, causes in earlier.problems.items() if file not in files}
    return _build(
        db, home, plan, plan.files.keys() & files, OwnBuild([], problems, earlier.relations)
    )


def are_only_datasets(home: Home, datasets: Datasets, relations: list[list[str]]) -> bool:
    """Whether the user has no models, and had none when `relations` were made."""
    made = {(schema, name) for kind, schema, name in relations if kind != "schema"}
    files = plan_own_models(home, datasets).files.values()
    return all(own.dataset for own in files) and made == {(SCHEMA, name) for name in datasets}


def stale_datasets(home: Home, datasets: Datasets, ran: Set[str], sites: Set[str]) -> set[str]:
    """The files of those that read any of the models that `ran`, for any of `sites`."""
    return {
        file
        for file, own in plan_own_models(home, datasets).files.items()
        if own.dataset and ran & set(own.inputs) and sites & set(datasets[own.dataset]["sites"])
    }


def _build(
    db: DuckDBPyConnection, home: Home, plan: ModelsPlan, files: set[str], build: OwnBuild
) -> OwnBuild:
    forget_other_plans(home, plan)
    for file, own in plan.files.items():
        if own.problem and file in files:
            build.report(file, own.problem)
    if files:
        before = set(db.execute(_CATALOG).fetchall()) - set(map(tuple, build.relations))
        try:
            _run(home, plan, files, build)
        except DbtError as error:
            for file in files - build.problems.keys():
                build.report(file, error.cause)
        made = set(db.execute(_CATALOG).fetchall()) - before
        build.relations = sorted(map(list, made), reverse=True)  # schemas are dropped last
    return build


def _run(home: Home, plan: ModelsPlan, files: set[str], build: OwnBuild) -> None:
    # Not `dbt build`, in which a failing test holds back the models below it.
    project = plan.project(home)
    nodes = load_manifest(home, project).nodes
    names = {file: name for name, file in plan.models.items() if file in files}
    chosen = []
    if files != plan.files.keys():
        if not names:
            return
        chosen = ["--select", *(f"file:{name}.sql" for name in names.values())]
    set_aside = [name for file, name in names.items() if file in build.problems]
    excluded = [f"tag:{NOT_BUILT}", *(f"own.{name}+" for name in set_aside)]
    ran = run_dbt(home, "run", "--full-refresh", *chosen, "--exclude", *excluded, project=project)
    errors = {nodes[result.unique_id].name: _cause(result) for result in ran if result.failed}

    missing: set[str] = set()
    for file, own in plan.files.items():
        if file not in names:
            continue
        if names[file] in errors:
            build.report(file, errors[names[file]])
        elif needed := missing.intersection(own.inputs):
            build.report(file, f"it needs {', '.join(sorted(needed))}, which could not be built")
        if file in build.problems:
            missing.add(names[file])
        else:
            build.built.append(file)

    if not any(node.resource_type == "test" for node in nodes.values()):
        return
    command = ["test", *chosen, "--exclude-resource-type", "unit_test"]
    for result in run_dbt(home, *command, project=project):
        test = nodes[result.unique_id]
        inputs = {nodes[i].name for i in test.depends_on.nodes if i in nodes}
        if result.status != "pass" and not inputs & missing:
            tested = nodes.get(getattr(test, "attached_node", None))
            file = plan.models.get(tested.name if tested else "", test.original_file_path)
            if file in files or not chosen:
                build.report(file, f"its test {test.name} failed: {_cause(result)}")


def _cause(result: NodeResult) -> str:
    if result.failures:
        return f"{result.failures:,} offending row{'s' * (result.failures != 1)}"
    # dbt's first line only names the node again.
    heading, _, cause = str(result.message).strip().partition("\n")
    return cause or heading
