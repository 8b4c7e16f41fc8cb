"""Phrases that are marked as not to be translated."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bkb.bank import Context
from tests.translate.helpers import GAPPED, bank_of


def unmarked(marked):
    """A source, and the context that protects what it had in square brackets."""
    spans = [
        (found.start() - 2 * count, found.end() - 2 * count - 2)
        for count, found in enumerate(re.finditer(r"\[.*?\]", marked))
    ]
    return re.sub(r"[\[\]]", "", marked), Context(protected=tuple(spans))


def draft(bank, marked):
    source, context = unmarked(marked)
    return bank.translate(source, context=context)[0].text


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Print the small [list].", "Drucke die kleine list."),
        ("Print the [small  list].", "Drucke die small  list."),
        ("[print] the small list.", "print die kleine Liste."),
    ],
)
def test_a_draft_copies_the_phrase_and_translates_the_rest(bank, marked, expected):
    assert draft(bank, marked) == expected


def test_an_exact_match_that_translates_the_phrase_is_not_used(bank):
    source, target = GAPPED[0]
    first, rest = source.split(" ", 1)
    assert draft(bank, source) == target
    assert draft(bank, f"[{first}] {rest}").startswith(f"{first} ")


def test_a_phrase_is_kept_in_a_later_part_of_a_long_segment(bank):
    text = draft(bank, "Print the small list. " * 20 + "Print the small [list].")
    assert text == "Drucke die kleine Liste. " * 20 + "Drucke die kleine list."


def test_protection_overrules_a_term_that_it_cuts_into(tmp_path):
    with bank_of(tmp_path, GAPPED, glossary=[("small list", "Zettel")]) as bank:
        assert "Zettel" in draft(bank, "Print the small list.")
        assert draft(bank, "Print the small [list].") == "Drucke die kleine list."


def test_a_phrase_across_parts_keeps_its_spaces_in_chinese(tmp_path):
    phrase = " ".join(["Print the list."] * 20)
    with bank_of(tmp_path, [("Print the list.", "打印列表。")], target="zh") as bank:
        assert draft(bank, f"[{phrase}]") == phrase


def test_ghost_text_offers_the_copy(bank):
    source, context = unmarked("Print the small [list].")
    assert bank.ghost_text(source, "Drucke die kleine ", context=context).text.startswith("list")


BITS = st.lists(st.sampled_from(["the", "list", "Print", "1.5", "%s", "-", '"', ".", " ", " "]))


@given(BITS, BITS, BITS)
def test_any_phrase_stays_as_it_is(bank, before, phrase, after):
    before, phrase, after = map("".join, (before, phrase, after))
    assert phrase.strip() in draft(bank, f"{before}[{phrase.strip()}]{after}")
