"""The command line, run in this process."""

import json
import shlex
import sys
from io import BytesIO, TextIOWrapper
from typing import NamedTuple
from unittest.mock import patch

from bkb.cli import main


class Result(NamedTuple):
    code: int
    data: bytes
    errors: str

    @property
    def text(self):
        return self.data.decode()

    @property
    def lines(self):
        return self.text.split("\n")[:-1]

    @property
    def objects(self):
        return [json.loads(line) for line in self.lines]


def bkb(arguments, stdin=""):
    """Run `bkb` on a list of arguments, or on a string of them as a shell would split it."""
    words = shlex.split(arguments) if isinstance(arguments, str) else arguments
    given = stdin.encode() if isinstance(stdin, str) else stdin
    streams = {
        name: TextIOWrapper(BytesIO(data), write_through=True)
        for name, data in (("stdin", given), ("stdout", b""), ("stderr", b""))
    }
    with patch.multiple(sys, argv=["bkb", *words], **streams):
        try:
            main()
        except SystemExit as ended:
            code = ended.code
    errors = streams["stderr"].buffer.getvalue().decode()
    if isinstance(code, str):  # which the interpreter would print
        code, errors = 1, f"{errors}{code}\n"
    return Result(code or 0, streams["stdout"].buffer.getvalue(), errors)
