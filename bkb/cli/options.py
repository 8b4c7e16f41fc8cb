"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

BankFolder = Annotated[
    Path | None,
    Option("--bank", metavar="DIR", help="A bank's folder, in place of the workspace's own."),
]
SourceCode = Annotated[
    str | None,
    Option("--source", metavar="CODE", help="The source language, where the files do not say."),
]
TargetCode = Annotated[
    str | None,
    Option("--target", metavar="CODE", help="The target language, where the files do not say."),
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
