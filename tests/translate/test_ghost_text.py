from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bkb.bank import RuleKind
from tests.bank.helpers import own_bank
from tests.translate.helpers import GAPPED, bank_of

SOURCE = "Print the small list."
CHINESE = [
    (f"{verb} the {noun}.", f"{action}{thing}。")
    for (verb, action), (noun, thing) in product(
        {"Open": "打开", "Close": "关闭", "Print": "打印"}.items(),
        {"file": "文件", "window": "窗口", "page": "页面"}.items(),
    )
]


def ghost(bank, marked, source=SOURCE):
    found = bank.ghost_text(source, *marked.split("$0"))
    return found.text if found else ""


def accepted(bank, typed, source=SOURCE):
    """The target after pressing Tab for as long as there is ghost text."""
    while text := ghost(bank, typed + "$0", source):
        typed += text
    return typed


@pytest.mark.parametrize("typed", ["", "D", "Drucke", "Drucke ", "Drucke die kl"])
def test_it_goes_on_from_any_point(bank, typed):
    assert accepted(bank, typed) == "Drucke die kleine Liste."


def test_it_recovers_when_the_translator_leaves_the_draft(bank):
    assert accepted(bank, "Bitte nun die ") == "Bitte nun die kleine Liste."


def test_a_word_that_was_not_expected_is_completed(bank):
    assert ghost(bank, "Drucke die kleine Tab$0").startswith("elle")


def test_capitals_are_followed(bank):
    assert ghost(bank, "Drucke die kleine LIS$0").startswith("TE")


def test_a_compound_that_no_example_has_is_completed_from_its_parts(bank):
    found = bank.ghost_text("Print the small Zorbix list.", "Drucke die kleine Zorbenli")
    assert found.text.startswith("ste")
    assert found.pieces[0].kind is RuleKind.TEMPLATE


def test_half_a_placeholder_is_completed(bank):
    assert ghost(bank, "Drucke die {na$0", "Print the {name}.").startswith("me}")


def test_an_empty_bank_is_silent_until_it_learns(tmp_path):
    with own_bank(tmp_path) as bank:
        assert ghost(bank, "$0") == ghost(bank, "Dru$0") == ""
        bank.confirm("Print the list.", "Drucke die Liste.")
        assert ghost(bank, "Dru$0").startswith("cke")


def test_nothing_follows_a_finished_sentence(bank):
    assert ghost(bank, "Drucke die kleine Liste.$0") == ""


def test_in_the_middle_only_what_fits_is_offered(bank):
    assert ghost(bank, "Drucke die $0Liste.") == "kleine "
    assert ghost(bank, "Drucke die kl$0 Liste.") == "eine"
    assert ghost(bank, "Drucke die $0kleine Liste.") == ""


def test_an_exact_match_is_offered_whole(bank):
    assert ghost(bank, "$0", "Open the new file.") == "Öffne die neue Datei."


def test_an_explicit_request_gets_ways_to_the_end_that_differ(bank):
    texts = [each.text for each in bank.alternatives(SOURCE, "Drucke die ")]
    assert "kleine Liste." in texts
    assert len(set(texts)) == len(texts) > 2


def test_each_word_names_an_example_that_has_it(bank):
    found = bank.ghost_text(SOURCE, "Drucke ")
    for piece in found.pieces:
        word = found.text[slice(*piece.target[0])]
        assert any(word in bank.example(each).target for each in piece.examples)


def test_a_corrected_word_is_offered_in_the_next_segment(tmp_path):
    with bank_of(tmp_path, GAPPED) as bank:
        bank.confirm("Open the small list.", "Öffne die kleine Aufstellung.")
        assert ghost(bank, "Drucke die kleine $0").startswith("Aufstellung")


def test_a_forgotten_example_gives_no_word(tmp_path):
    with bank_of(tmp_path, [*GAPPED, ("Print the secret.", "Drucke das Geheimnis.")]) as bank:
        assert ghost(bank, "Drucke das Geh$0", "Print the secret now.").startswith("eimnis")
        bank.forget(bank.examples()[-1].id)
        assert "eimnis" not in ghost(bank, "Drucke das Geh$0", "Print the secret now.")


def test_in_chinese_it_waits_for_the_input_method_and_offers_no_english(tmp_path):
    with bank_of(tmp_path, CHINESE[:-1], "zh") as bank:
        assert accepted(bank, "打", "Print the page.") == "打印页面。"
        assert ghost(bank, "打印ye$0", "Print the page.") == ""
        assert "gadget" not in ghost(bank, "打印$0", "Print the gadget.")
        assert "gadget" in bank.translate("Print the gadget.")[0].text


@given(
    st.text(max_size=12), st.text("Drucke diLst.%{<İß字 ", max_size=20), st.text(" aL.", max_size=3)
)
def test_any_text_gets_a_sound_answer(bank, source, before, after):
    for text in (source, SOURCE):
        for found in [
            *filter(None, [bank.ghost_text(text, before, after)]),
            *bank.alternatives(text, before, after),
        ]:
            assert found.text
            assert 0 <= found.confidence <= 1
            for piece in found.pieces:
                assert all(0 <= low <= high <= len(found.text) for low, high in piece.target)
                assert all(0 <= low < high <= len(text) for low, high in piece.source)


def test_a_confirmation_between_the_steps_of_preparing_is_taken_in(tmp_path):
    with bank_of(tmp_path, GAPPED) as bank:
        steps = bank.preparing(SOURCE)
        next(steps)
        bank.confirm(SOURCE, "Die Liste drucken.")
        assert bank.prepared_draft(SOURCE) is None
        assert len(list(steps)) > 1
        assert bank.prepared_draft(SOURCE).text == ghost(bank, "$0") == "Die Liste drucken."
