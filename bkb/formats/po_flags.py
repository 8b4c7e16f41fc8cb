"""The flags of a gettext entry, such as fuzzy and c-format."""

import re

from bkb.formats.lines import BOM, line_end_of

LINE_START = rf"(?<![^\r\n{BOM}])"  # ^ does not know a lone CR
LINE = r"(?:[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++)"
FUZZY = "fuzzy"

# Besides "#,", gettext reads the old "#!", and since 2025 "#=".
_FLAGS = re.compile(rf"{LINE_START}[ \t]*+#[,=!]([^\r\n]*)(?:\r\n?|\n)")
_FLAG = re.compile(r"[^\s,]+")
_FUZZY = re.compile(rf"(?<![^\s,]){FUZZY}(?![^\s,])[\s,]*")
_PREVIOUS = re.compile(rf"{LINE_START}[ \t]*+#\|{LINE}")
_FLAGS_PLACE = re.compile(rf"{LINE_START}[ \t]*+(?:#\||msg)")


def read_flags(entry: str) -> set[str]:
    is_flagged = FUZZY in entry or "-format" in entry  # no others matter, and most have neither
    return set(_FLAG.findall(",".join(_FLAGS.findall(entry)))) if is_flagged else set()


def denies_format(flags: set[str]) -> bool:
    """Whether they say, as no-c-format does, that the message is no format string of any kind."""
    formats = [flag for flag in flags if flag.endswith("-format")]
    return bool(formats) and all(flag.startswith("no-") for flag in formats)


def with_fuzzy(entry: str) -> str:
    if FUZZY in read_flags(entry):
        return entry
    # Older versions of gettext heed only the last line of flags, and take "#=" for a comment.
    if places := [line.start(1) for line in _FLAGS.finditer(entry) if "#=" not in line[0]]:
        return f"{entry[: places[-1]]} {FUZZY},{entry[places[-1] :]}"
    line = f"#, {FUZZY}{line_end_of(entry)}"
    return _FLAGS_PLACE.sub(lambda found: line + found[0], entry, count=1)


def without_fuzzy(entry: str) -> str:
    """An entry without its fuzzy flag, and without the earlier source that goes with the flag."""

    def other_flags(line: re.Match[str]) -> str:
        others, count = _FUZZY.subn("", line[1])
        if not count:
            return line[0]
        others = others.rstrip(", \t")
        return entry[line.start() : line.start(1)] + others + line_end_of(line[0]) if others else ""

    cleared = _FLAGS.sub(other_flags, entry)
    return entry if cleared == entry else _PREVIOUS.sub("", cleared)
