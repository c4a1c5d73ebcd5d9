"""The `winnow` command. Each subcommand imports what it needs only when it runs."""

import errno
from typing import Any

import click

from extractors.errors import InputError
from extractors.workers.processes import tune_process
from orchestration.cli.manage.audit import audit
from orchestration.cli.manage.prune import prune
from orchestration.cli.manage.remove import remove
from orchestration.cli.manage.watch import watch
from orchestration.cli.run.compare import compare
from orchestration.cli.run.demo import demo
from orchestration.cli.run.extract import extract
from orchestration.cli.run.harvest import harvest
from orchestration.cli.run.match import match
from orchestration.cli.run.ui import ui
from orchestration.cli.terminal import use_utf8, warn
from orchestration.cli.view.explain import explain
from orchestration.cli.view.export import export
from orchestration.cli.view.matches import matches
from orchestration.cli.view.report import report
from orchestration.cli.view.sql import sql
from orchestration.cli.view.status import status
from orchestration.messages.failures import SettingsError, describe_failure
from orchestration.messages.plain_text import plain
from warehouse import WarehouseError
from warehouse.full_disk import lack_of_room

EXIT_INTERRUPTED = 130


class _Commands(click.Group):
    """Turns the failures that a user can mend into one line and an exit code."""

    def invoke(self, ctx: click.Context) -> Any:
        use_utf8()
        tune_process()
        try:
            return super().invoke(ctx)
        except click.ClickException as error:
            vars(error)["message"] = plain(error.message)  # it may repeat an argument
            raise
        except (SettingsError, WarehouseError) as error:
            warn(f"Error: {describe_failure(error)}")
            ctx.exit(2)
        except (InputError, OSError) as error:
            if getattr(error, "errno", None) == errno.EPIPE:
                raise  # click ends quietly when the reader, such as `head`, has left
            warn(f"Error: {describe_failure(error)}")
            ctx.exit(1)
        except KeyboardInterrupt:
            warn("Interrupted. Published data is intact.")
            ctx.exit(EXIT_INTERRUPTED)
        except Exception as error:
            if not (no_room := lack_of_room(error)):
                raise
            warn(f"Error: {no_room}")
            ctx.exit(1)


@click.group(
    cls=_Commands,
    commands=[
        *(harvest, extract, explain, sql, export, status, compare, audit, report),
        *(match, matches, watch, prune, remove, ui, demo),
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="winnow-harvest")
def main() -> None:
    """Give it a site's address and get a table of the things on it."""
