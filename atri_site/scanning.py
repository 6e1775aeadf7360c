"""`atri scan`."""

import click


@click.command()
def scan() -> None:
    pass
