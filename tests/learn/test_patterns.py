"""Verb patterns, from mining to drafts."""

from itertools import product

import pytest

from bkb.bank import Bank, RuleKind
from bkb.structure import parser
from tests.cli.helpers import bkb
from tests.structure.banks import FOUR_PAIRS, built, needs_parser

THINGS = {"style": "样式", "color": "颜色", "template": "模板", "font": "字体"}
PLACES = {"page": "页面", "table": "表格", "document": "文档", "paragraph": "段落"}
PAIRS = {
    f"You apply the {thing} to the {place}.": f"您将{THINGS[thing]}应用到{PLACES[place]}。"
    for thing, place in product(THINGS, PLACES)
    if (thing, place) != ("font", "page")
} | {f"You want to print the {place}.": f"您想打印{PLACES[place]}。" for place in PLACES}
WORDS = ", ".join(map(" ".join, (THINGS | PLACES).items()))
WORDS += ", you 您, apply 应用, to 到, want 想, print 打印"
UNSEEN = "You apply the font to the page.", "您将字体应用到页面。"


def patterns(folder, *arguments):
    return bkb(["patterns", "--bank", str(folder), *arguments])


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    folder = built(tmp_path_factory.mktemp("patterns"), PAIRS, WORDS, ("en", "zh"))
    assert not patterns(folder).code
    return folder


@needs_parser
def test_the_table_counts_each_counterpart(mined):
    table = {each["pattern"]: each for each in patterns(mined, "--json").objects}
    assert list(table) == ["apply N to N", "print N", "want to V"]
    [counterpart] = table["apply N to N"]["counterparts"]
    assert (counterpart["text"], counterpart["count"]) == ("将 N1 应用到 N2", 15)
    assert table["want to V"]["counterparts"][0]["text"] == "想 V"


@needs_parser
def test_a_verb_is_found_in_any_form_and_shows_its_examples(mined):
    lines = patterns(mined, "Applied").lines
    assert lines[:2] == ["apply N to N: 15 times", "  将 N1 应用到 N2: 15 times"]
    assert "apply the font to the paragraph → 将字体应用到段落" in lines[2]
    assert "no such pattern" in patterns(mined, "fly").errors


@needs_parser
def test_any_pair_gives_its_phrases(mined):
    assert patterns(mined, "--pair", *UNSEEN, "--json").objects == [
        {
            "pattern": "apply N to N",
            "counterpart": "将 N1 应用到 N2",
            "source": "apply the font to the page",
            "target": "将字体应用到页面",
            "count": 15,
        }
    ]


@needs_parser
def test_a_pattern_is_a_rule(mined):
    others = {RuleKind.FRAGMENT, RuleKind.REPAIR, RuleKind.SUBTREE, RuleKind.TEMPLATE}
    with Bank.open(mined) as bank:
        [draft] = bank.translate(UNSEEN[0], without=frozenset(others))
    assert draft.text.startswith(UNSEEN[1][:-1])
    assert any(piece.examples for piece in draft.pieces if piece.kind is RuleKind.PATTERN)


@needs_parser
def test_only_a_verb_has_patterns(mined):
    with Bank.open(mined) as bank:
        assert [each.text for each in bank.patterns_at("We print it.", 3)] == ["print N"]
        assert not bank.patterns_at("The print is small.", 4)
        assert not bank.reversed().patterns_at(UNSEEN[1], 4)


@needs_parser
def test_the_table_follows_what_is_confirmed_and_forgotten(tmp_path):
    folder = built(tmp_path, PAIRS, WORDS, ("en", "zh"))
    with Bank.open(folder) as bank:
        example = bank.confirm(*UNSEEN)
        bank.mine_patterns()
        assert bank.patterns("apply")[0].count == 16
        bank.forget(example)
        assert bank.patterns("apply")[0].count == 15


@needs_parser
def test_english_may_be_the_target_and_the_other_language_any(tmp_path):
    pairs = {"Kami bekalkan pelanggan dengan teh.": "We provide the customers with tea."}
    words = "kami we, bekalkan provide, pelanggan customer, dengan with, teh tea"
    folder = built(tmp_path, pairs, words, ("ms", "en"))
    expected = "provide N with N", "bekalkan N1 dengan N2"
    [listed] = patterns(folder, "--json").objects
    [found] = patterns(folder, "--json", "--pair", *pairs.popitem()).objects
    assert (listed["pattern"], listed["counterparts"][0]["text"]) == expected
    assert (found["pattern"], found["counterpart"]) == expected


def test_without_the_parser_it_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setattr(parser, "_find_model", lambda: None)
    result = patterns(built(tmp_path, FOUR_PAIRS))
    assert result.code
    assert "bkb fetch-parser" in result.errors


def test_a_bank_without_english_has_no_patterns(tmp_path):
    result = patterns(built(tmp_path, {"Hallo": "Salut"}, languages=("de", "fr")))
    assert result.code
    assert "English" in result.errors
