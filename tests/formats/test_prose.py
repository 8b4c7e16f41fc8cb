import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bkb.formats import Edit
from bkb.formats.prose import Prose
from bkb.text.codes import with_visible_codes
from bkb.text.languages import parse_language


def parse(text, is_markdown=True):
    return Prose.parse(text, parse_language("en"), is_markdown=is_markdown)


def sentences(text, is_markdown=True):
    prose = parse(text, is_markdown)
    spans = zip(prose.starts.tolist(), prose.stops.tolist(), strict=True)
    return [with_visible_codes(prose.inline(*span).passage.text) for span in spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Title #\n\nTitle\n---\nOne\n  two. Three.", ["Title", "Title", "One two.", "Three."]),
        ("\ufeff---\ntitle: A\n---\nText.", ["Text."]),
        ("```\ncode\n```\n\n    more\n\n<!-- note -->\n\n[a]: b\n\n`only code`", []),
        ("> 1. Quoted\n>    item.\n> 2. [x] Done", ["Quoted item.", "Done"]),
        ("| A | A b |\n|---|---|\n| x \\| y | 3 |", ["A", "A b", "x | y"]),
        ("Street  \nTown\\\nLand", ["Street", "Town", "Land"]),
        ("<p>Hello there.</p>", ["<p>Hello there.</p>"]),
        ("你好，\n世界。再\n见。", ["你好，世界。", "再见。"]),
        ("A **b** [c *d*](e_f) `g*`.", ["A <1>b</1> <2>c <3>d</3></2> <4/>."]),
        (r"A snake_case [b] 2*3 * 4 \*c.", ["A snake_case [b] 2*3 * 4 *c."]),
        ("*One. Two.*", ["<1/>One.", "Two.<1/>"]),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_markdown(text, expected, line_end):
    assert sentences(text.replace("\n", line_end)) == expected


def test_plain_text_joins_wrapped_lines_only():
    text = (
        "Title\nWater the *plant* once a week in\nJuly. Stop.\n- An item\n  goes on\n\n    Indented"
    )
    expected = ["Title", "Water the *plant* once a week in July.", "Stop.", "An item goes on"]
    assert sentences(text, is_markdown=False) == [*expected, "Indented"]


def test_a_translation_shares_its_codes_with_the_source_in_any_order():
    source, target = parse("Run `a` or `b` on [it](en/x)."), parse("[Es](de/x): `b`, *nie* `a`.")
    original = source.inline(0, len(source.text))
    translation = target.inline(0, len(target.text), original)
    assert with_visible_codes(translation.passage.text) == "<3>Es</3>: <2/>, <4>nie</4> <1/>."


def test_positions_and_lines_are_exact():
    prose = parse("😀 One.\r\n\r\n- Two\r\n  words.")
    passage = prose.inline(*prose.span(range(1, 2))).passage
    assert prose.text[slice(*passage.document_span(4, 9))] == "words"
    assert prose.line_at(passage.start) == 3


TEXTS = st.lists(
    st.sampled_from(
        ["\n", "\n\n", "Ab cd. ", "Ab\n\n", "- Ab\n", "  ", "```\n", "---\n", "> ", "# "]
    )
).map("".join)


@settings(max_examples=200)
@given(st.lists(TEXTS, min_size=6, max_size=6), st.booleans())
def test_an_edit_gives_what_reading_afresh_would(parts, is_markdown):
    head, old, new, tail = parts[0] + parts[1], parts[2], parts[3], parts[4] + parts[5]
    edit = Edit(len(head), len(head + old), new)
    edited = parse(head + old + tail, is_markdown).after(edit)
    assert edited.table.tolist() == parse(head + new + tail, is_markdown).table.tolist()
