from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bkb.assist.prose import open_prose
from bkb.formats import Change, Edit, State, apply_edits
from bkb.text.codes import with_visible_codes
from bkb.text.languages import parse_pair

SOURCE = """\
# Watering

Water the Ficus once
a week in summer. In winter, 2 times a month is enough. Never use ice.

```sh
water --weekly
```

- Use **rain** water.
- Read [the table](table.md).

## Light

Keep it 50 cm from a window.
"""
FIRST = "Water the Ficus once a week in summer."
SECOND = "In winter, 2 times a month is enough."
THIRD = "Never use ice."
ERSTER = "Gießen Sie den Ficus im Sommer einmal pro Woche."
ZWEITER = "Im Winter genügt 2 Mal im Monat."
DRITTER = "Nehmen Sie nie Eis."
START = f"# Gießen\n\n{ERSTER}"


def opened(marked, source=SOURCE, target_code="de", name="a.md"):
    text = marked.replace("$0", "")
    pair = open_prose(Path(name), source, text, parse_pair("en", target_code))
    return pair, marked.find("$0")


def typed(pair, offset, keys):
    for key in keys:
        pair, offset = pair.after(Edit(offset, offset, key)), offset + 1
    return pair, offset


def source_at(pair, offset):
    segment = pair.segment_at(offset)
    return segment and with_visible_codes(segment.source.text)


def translations(pair):
    return {segment.source.text: segment.target.text for segment in pair if segment.target.text}


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("$0", "Watering"),
        ("# $0", "Watering"),
        ("# Gie$0", "Watering"),
        ("# Gießen\n\n$0", FIRST),
        ("# Gießen\n\nGießen Sie $0", FIRST),
        ("# Gießen\n\nGießen Sie\n$0", FIRST),
        (f"{START}$0", FIRST),
        (f"{START} $0", SECOND),
        (f"{START} Im$0\n", SECOND),
        (f"{START} {ZWEITER} {DRITTER}\n\n- $0", "Use <1>rain</1> water."),
        (f"{START}\n\n## $0", "Light"),
        (f"{START} $0 {DRITTER}\n\n## Licht\n\nStellen Sie ihn 50 cm vom Fenster auf.", SECOND),
        (f"{START}\n\n```sh\nwater $0\n```\n", None),
    ],
)
def test_finds_the_source_of_the_cursor(marked, expected):
    assert source_at(*opened(marked)) == expected


def test_the_source_holds_still_while_each_sentence_is_typed():
    pair, offset = typed(*opened("$0"), "# Gießen\n\n")
    for source, target in (FIRST, ERSTER), (SECOND, ZWEITER), (THIRD, DRITTER):
        for length, key in enumerate(target):
            segment = pair.segment_at(offset)
            assert (segment.source.text, segment.target.text) == (source, target[:length])
            pair, offset = typed(pair, offset, key)
        pair, offset = typed(pair, offset, " ")


def test_a_sentence_typed_in_the_middle_does_not_swallow_the_next():
    pair, offset = opened(f"{START} $0{ZWEITER} {DRITTER}")
    pair, _ = typed(pair.after(Edit(offset, offset + len(ZWEITER), "")), offset, "Im Win")
    assert translations(pair)[SECOND] == "Im Win"
    assert translations(pair)[THIRD] == DRITTER


def test_two_sentences_translated_as_one_are_noticed():
    both = "Gießen Sie den Ficus im Sommer einmal pro Woche, im Winter genügt 2 Mal im Monat. "
    assert source_at(*typed(*opened("# Gießen\n\n$0"), both)) == THIRD


def test_a_copy_of_the_source_is_a_draft_to_type_over():
    pair, _ = opened(SOURCE)
    segment = pair[2]
    assert (segment.source.text, segment.state) == (SECOND, State.DRAFT)
    pair = pair.after(Edit(segment.target.start, segment.target.stop, "I"))
    pair, offset = typed(pair, segment.target.start + 1, "m Winter")
    assert pair.segment_at(offset).target.text == "Im Winter"
    assert source_at(pair, offset) == SECOND


def test_follows_changes_in_the_source():
    pair, offset = opened(f"{START} Im Winter genügt 2$0 Mal im Monat.")
    pair = pair.after_source(Edit(0, 0, "A note for all readers of this page.\n\n"))
    assert source_at(pair, offset) == SECOND
    digit = pair.source_text.index("2 times")
    pair = pair.after_source(Edit(digit, digit + 1, "3"))
    assert source_at(pair, offset) == SECOND.replace("2", "3")
    assert pair.segment_at_source(digit).target.text == ZWEITER


def test_a_widened_segment_stays_wide_until_it_is_narrowed():
    pair, offset = opened("# Gießen\n\n$0")
    pair, offset = typed(pair.widened(offset), offset, "Oft gießen.")
    assert source_at(pair, offset) == f"{FIRST} {SECOND}"
    assert source_at(pair.narrowed(offset), offset) == FIRST


def test_widening_moves_the_next_translation_on():
    pair, offset = opened(f"{START}$0 Nie")
    assert translations(pair.widened(offset))[THIRD] == "Nie"


def test_a_segment_moves_ahead_or_joins_the_one_before():
    pair, offset = opened(f"{START} $0")
    assert source_at(*typed(pair.moved(offset, 1), offset, "Nie.")) == THIRD
    pair, offset = typed(pair, offset, "Oft")
    assert translations(pair.moved(offset, -1))[FIRST] == f"{ERSTER} Oft"


def test_half_typed_markup_has_the_code_of_its_source():
    pair, offset = opened(f"{START} {ZWEITER} {DRITTER}\n\n- Nehmen Sie **Reg$0")
    segment = pair.segment_at(offset)
    assert with_visible_codes(segment.target.text) == "Nehmen Sie <1>Reg"
    assert pair.escape(segment, offset, segment.source.text[-8:]) == "** water."


@pytest.mark.parametrize(
    ("text", "spelt"),
    [
        ("# 1 *a* `b` [c](d)", r"\# 1 \*a\* \`b\` [c]\(d)"),
        ("1. a_b 2 * 3 <img src=x>", r"1\. a_b 2 * 3 \<img src=x>"),
        ("a\n\nb", "a  b"),
    ],
)
def test_text_from_a_memory_does_not_become_markup(text, spelt):
    pair, offset = opened("# Gießen\n\n$0")
    assert pair.escape(pair.segment_at(offset), offset, text) == spelt


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_writes_open_segments_in_blocks_like_the_source(line_end):
    source = "Title\n=====\n\nOne. Two.\n\n- `a` is **b**.\n- Next\n\n> Quoted.\n"
    pair, _ = opened("", source.replace("\n", line_end))
    edits = pair.edits(Change(segment, segment.source.text) for segment in pair)
    expected = "# Title\n\nOne. Two.\n\n- `a` is **b**.\n- Next\n\n> Quoted."
    assert apply_edits("", edits) == expected.replace("\n", line_end)


def test_writing_nothing_makes_a_place_to_type():
    pair, _ = opened("")
    for number in range(len(pair)):
        pair = pair.after(*pair.edits([Change(pair[number], "")]))
        place = pair[number].target
        assert place.exists
        assert pair.segment_at(place.start).number == number
        pair = pair.after(*pair.edits([Change(pair[number], pair[number].source.text)]))
    assert all(segment.source.text == segment.target.text for segment in pair)


def test_a_change_touches_only_its_sentence():
    pair, _ = opened(f"{START} {ZWEITER}\n")
    edits = pair.edits([Change(pair[1], "Neu.")])
    assert apply_edits(pair.text, edits) == f"# Gießen\n\nNeu. {ZWEITER}\n"


PIECES = st.sampled_from([ERSTER, ZWEITER, " ", "\n\n", "\n", "- ", "# ", "Eis", ".", "```", ""])
STEPS = st.tuples(st.sampled_from("tttswnfb"), st.floats(0, 1), st.integers(0, 30), PIECES)


@given(st.lists(STEPS, max_size=12))
def test_segments_stay_in_order_and_cover_the_source_whatever_is_done(steps):
    pair, _ = opened(f"{START} {ZWEITER} {DRITTER}\n\n## Licht\n")
    for action, where, length, piece in steps:
        size = len(pair.source_text if action == "s" else pair.text)
        offset = round(where * size)
        edit = Edit(offset, min(offset + length, size), piece)
        method, *arguments = {
            "t": (pair.after, edit),
            "s": (pair.after_source, edit),
            "w": (pair.widened, offset),
            "n": (pair.narrowed, offset),
            "f": (pair.moved, offset, 2),
            "b": (pair.moved, offset, -1),
        }[action]
        pair = method(*arguments)
        assert [segment.number for segment in pair] == list(range(len(pair)))
        sources = [segment.source for segment in pair]
        for side in sources, [segment.target for segment in pair if segment.target.text]:
            edges = [edge for passage in side for edge in (passage.start, passage.stop)]
            assert edges == sorted(edges)


TABLE = """\
| Name | Size | |
|---|--:|---|
| Open the file. Then close it. | `x` | 1 |
| | Very big | 2 |
"""
BARE_TABLE = "Name | Size\n--- | ---\nSmall pot | Very big\n"
WITH_TABLES = [
    f"Read this.\n\n{TABLE}\nThat is all.",
    f"{TABLE}\n{TABLE}".strip(),
    f"# Title\n\n{TABLE}".replace("\n", "\r\n").strip(),
]


def shouted(text):
    return text.upper().replace("`X`", "`x`")


def filled(pair, numbers):
    edits = pair.edits(Change(pair[n], pair[n].source.text.upper()) for n in numbers)
    for edit in reversed(edits):
        pair = pair.after(edit)
    return pair


def typed_in_turn(source):
    pair, _ = opened("", source)
    for number in range(len(pair)):
        if not pair[number].target.exists:
            (edit,) = pair.edits([Change(pair[number], "")])
            pair = pair.after(edit)
        segment = pair[number]
        assert source_at(pair, segment.target.stop) == segment.source.text
        pair, _ = typed(pair, segment.target.stop, segment.source.text.upper())
    return pair.text


@pytest.mark.parametrize("source", WITH_TABLES)
def test_a_table_is_typed_cell_by_cell(source):
    assert typed_in_turn(source).split() == shouted(source).split()


def test_a_finished_sentence_does_not_take_in_the_next_of_its_cell():
    source = (
        "| It is small | Size |\n|-|-|\n| Open the file. | Open it. Then close it. |\n"
        "| Size | Very big. So big. |\n\nThe end."
    )
    assert typed_in_turn(source).split() == shouted(source).split()


def test_a_table_without_outer_bars_gets_them():
    assert typed_in_turn(BARE_TABLE) == "| NAME | SIZE |\n| --- | --- |\n| SMALL POT | VERY BIG |"


@pytest.mark.parametrize("source", WITH_TABLES)
def test_drafts_keep_all_of_a_table(source):
    pair, _ = opened("", source)
    assert filled(pair, range(len(pair))).text == shouted(source)


def test_drafts_for_some_cells_leave_the_others_empty_for_later():
    pair = filled(opened("", WITH_TABLES[0])[0], [0, 1])
    assert "THIS.\n\n| NAME |  | |\n|---|--:|---|\n|   | `x` | 1 |\n| |  | 2 |" in pair.text
    assert filled(pair, range(2, len(pair))).text.split() == shouted(WITH_TABLES[0]).split()


@pytest.mark.parametrize(
    "source",
    ["- [ ] Do this\n- [X] Do that", "> A quotation.", "Line one  \nLine two\\\nLine three"],
)
def test_task_boxes_quotation_marks_and_hard_breaks_are_carried_over(source):
    pair, _ = opened("", source)
    assert typed_in_turn(source) == filled(pair, range(len(pair))).text == source.upper()
