import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol.types import Position

from bkb.formats import Edit
from bkb_lsp import positions
from bkb_lsp.positions import UNITS, Text

TEXTS = st.text("ab\r\né字😀\u2028\x0c", max_size=30)


@pytest.fixture(autouse=True, scope="module")
def tiny_blocks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(positions, "BLOCK_SIZE", 2)
        yield


def check(text, plain):
    assert str(text) == plain
    offset = 0
    lines = re.findall(r"([^\r\n]*)(\r\n|\r|\n|\Z)", plain)
    for number, (line, end) in enumerate(lines):
        for column in range(len(line) + 1):
            position = Position(number, text.units.count_in(line[:column]))
            assert text.position(offset + column) == position
            assert text.offset(position) == offset + column
        assert text.offset(Position(number, 999)) == offset + len(line)
        offset += len(line + end)
        if not end:
            break
    assert text.offset(Position(999, 0)) == len(plain)


@given(TEXTS, st.sampled_from(list(UNITS.values())), st.data())
def test_positions_stay_right_through_edits(plain, units, data):
    text = Text.of(plain, units)
    check(text, plain)
    for _ in range(4):
        start = data.draw(st.integers(0, len(plain)))
        edit = Edit(start, data.draw(st.integers(start, len(plain))), data.draw(TEXTS))
        text, plain = text.after(edit), plain[:start] + edit.text + plain[edit.stop :]
        check(text, plain)


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)])
def test_columns_are_in_the_clients_units(encoding, column):
    assert Text.of("é😀!", UNITS[encoding]).position(2) == Position(0, column)
