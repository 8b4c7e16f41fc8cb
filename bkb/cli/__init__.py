"""The command line. Commands import the engine only when they run, so that --help is instant."""

import sys

import typer

from bkb.errors import BkbError

app = typer.Typer(
    help="Translate from your own examples.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for command in ():
    app.command()(command)


def main() -> None:
    try:
        app()
    except BkbError as error:
        sys.exit(f"bkb: {error}")
