"""Standard input and output: UTF-8, and one line for each segment."""

import json
import os
import re
import sys
from collections.abc import Iterator
from io import TextIOWrapper
from pathlib import Path

from bkb.errors import BkbError
from bkb.text.codes import printable

_LONGEST_LINE = 1 << 19  # bytes; more than the longest segment can take
_LINE_BREAKS = re.compile("\r\n|[\n\r]")
_OTHER_BREAKS = re.compile("[\x85\u2028\u2029]")  # some readers of JSON lines split at these


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def input_lines() -> Iterator[str]:
    """The lines of standard input as they arrive, split at LF or CRLF only."""
    from bkb.formats.limits import MAX_SEGMENT_CHARACTERS, TOO_LONG

    if sys.stdin.isatty():
        warn("Type one segment a line, and end with Ctrl+D (Ctrl+Z and Enter on Windows).")
    lines = iter(lambda: sys.stdin.buffer.readline(_LONGEST_LINE), b"")
    for number, line in enumerate(lines, start=1):
        try:
            text = line.decode("utf-8-sig" if number == 1 else "utf-8")
        except UnicodeDecodeError as error:
            if len(line) < _LONGEST_LINE:
                raise BkbError(f"Line {number} of the input is not UTF-8. Convert it.") from error
            text = line.decode("latin-1")
        text = text.removesuffix("\n").removesuffix("\r")
        if len(text) > MAX_SEGMENT_CHARACTERS:
            raise BkbError(f"Line {number} of the input is {TOO_LONG}. Split it.")
        yield text


def print_line(*texts: str) -> None:
    """Print texts as one line with tabs between, at once: a script may be waiting for it."""
    cells = [_LINE_BREAKS.sub(" ", text) for text in texts]
    print(*(map(printable, cells) if sys.stdout.isatty() else cells), sep="\t", flush=True)


def print_json(value: object) -> None:
    line = json.dumps(value, ensure_ascii=False)
    sys.stdout.write(_OTHER_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n")
    sys.stdout.flush()


def say(message: str) -> None:
    print(printable(message))


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def shown(path: object) -> str:
    """A path or an origin, without the working folder."""
    return str(path).removeprefix(f"{Path.cwd()}{os.sep}")
