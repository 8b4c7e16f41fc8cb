"""Lines end at LF, CRLF or CR, as in an editor; str.splitlines also breaks at U+2028 and more."""

import re

BOM = "\ufeff"
LINE_END = re.compile(r"\r\n?|\n")


def count_line_ends(text: str) -> int:
    count = text.count("\n")
    return count + text.count("\r") - text.count("\r\n") if "\r" in text else count


def line_end_of(text: str) -> str:
    """The line end that new lines in this text should get."""
    found = LINE_END.search(text)
    return found[0] if found else "\n"
