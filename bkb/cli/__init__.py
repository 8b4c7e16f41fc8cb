"""The command line. Commands import the engine only when they run, so that --help is instant."""

import atexit
import gc
import sys
from typing import Annotated

import typer

from bkb.cli.align import align
from bkb.cli.build import build
from bkb.cli.check import analyze, check
from bkb.cli.demo import demo
from bkb.cli.evaluate import evaluate
from bkb.cli.lookups import export, match, search
from bkb.cli.pair import pair
from bkb.cli.show import fetch_parser, patterns, show
from bkb.cli.streams import use_utf8
from bkb.cli.templates import templates
from bkb.cli.translate import translate
from bkb.errors import BkbError
from bkb.text.codes import printable
from bkb.threads import use_no_thread_pools

app = typer.Typer(
    help="Translate from your own examples.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for command in (
    build,
    translate,
    match,
    search,
    export,
    align,
    show,
    templates,
    patterns,
    fetch_parser,
    pair,
    check,
    analyze,
    evaluate,
    demo,
):
    app.command(short_help=(command.__doc__ or "").partition("\n")[0])(command)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print("bkb", version("bkb"))
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Searching numba's many objects for garbage at the exit takes a fifth of a short command.
    atexit.register(gc.freeze)
    use_no_thread_pools()
    use_utf8()
    try:
        app()
    except (BkbError, OSError) as error:  # the latter from a full disk behind the output, say
        sys.exit(printable(f"bkb: {error}"))
