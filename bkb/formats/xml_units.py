"""Streaming an XML file that is a long list of units, as TMX and TBX are."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bkb.formats import markup
from bkb.formats.files import encoding_of, open_text
from bkb.formats.fitness import MERGE_CONFLICT
from bkb.formats.limits import TOO_DEEP
from bkb.formats.streaming import BREAKS_OFF, HEAD_CHARACTERS, stream_entries
from bkb.formats.units import Notice, Reading, Skipped


def read_xml_units(
    path: Path, borders: re.Pattern[str], read_unit: Callable[[str, int], Reading]
) -> Reading:
    """Hand the text and the line of each unit to `read_unit`."""
    with open_text(path, encoding_of(path, markup.ENCODING_DECLARATION)) as file:
        entries = stream_entries(file, partial(markup.split_before, borders))
        markup.refuse_entities(next(entries, ("",))[0])
        text, line = "", 1
        for text, line, is_conflicted in entries:
            try:
                if is_conflicted:
                    yield Skipped(line, MERGE_CONFLICT)
                else:
                    yield from read_unit(text, line)
            except markup.TooDeepError:
                yield Skipped(line, TOO_DEEP)
    if text and "</body" not in markup.without_comments(text):
        yield Notice(line, BREAKS_OFF)


def read_xml_head(path: Path) -> str:
    with open_text(path, encoding_of(path, markup.ENCODING_DECLARATION)) as file:
        return file.read(HEAD_CHARACTERS)
