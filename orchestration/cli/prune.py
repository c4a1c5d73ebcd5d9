"""`winnow prune`."""

import click


@click.command()
def prune() -> None:
    raise NotImplementedError
