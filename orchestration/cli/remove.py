"""`winnow remove`."""

import click


@click.command()
def remove() -> None:
    raise NotImplementedError
