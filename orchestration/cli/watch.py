"""`winnow watch`."""

import click


@click.command()
def watch() -> None:
    raise NotImplementedError
