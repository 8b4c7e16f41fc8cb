from xml.etree import ElementTree

import pytest

from bkb.structure.parser import FOLDER_VARIABLE
from tests.cli.helpers import bkb
from tests.structure.banks import FOUR_PAIRS, THEIR_WORDS, built, needs_parser

PAIR = "--pair", "The green lamp is off.", "Lampu hijau itu padam."


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    bank = built(tmp_path_factory.mktemp("show"), FOUR_PAIRS, THEIR_WORDS + ", pick...up kutip")
    return lambda *arguments: bkb(["show", "--bank", str(bank), *arguments])


@pytest.fixture
def no_parser(monkeypatch):
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)


def test_a_pair_has_two_trees_and_two_indexes(show, no_parser):
    result = show(*PAIR)
    titles = [line for line in result.lines if line[:1].isalpha()]
    assert titles == ["Source", "Target", "Index Stree", "Index Snode"]
    assert "  (0-3, 0-3)  The green lamp ↔ Lampu hijau itu" in result.lines
    assert not result.errors


def test_an_example_is_shown_by_its_id(show, no_parser):
    shown = (show(str(number)).text for number in range(1, 19))
    assert any("picks … up ↔ kutip" in text for text in shown)


def test_json_and_svg(show, no_parser):
    [found] = show(*PAIR, "--json").objects
    assert found["source"]["tokens"][1] == {"text": "green", "start": 4, "end": 9}
    assert {"source": [[2, 3]], "target": [[0, 1]]} in found["snode_index"]
    assert {"green", "hijau"} < set(ElementTree.fromstring(show(*PAIR, "--svg").text).itertext())


@needs_parser
def test_the_english_parse_labels_both_trees(show):
    text = show("--pair", "The old man drinks tea.", "Lelaki tua itu minum teh.").text
    assert "man[NOUN] (2-3/0-3)" in text
    assert "Lelaki[NOUN] (0-1/0-3)" in text


def test_a_pair_that_is_no_translation_is_flagged(show, no_parser):
    result = show("--pair", "The old man drinks tea.", "Bola hijau bertukar padam sekarang juga")
    assert "no close translation" in result.errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give either an example's id or --pair"),
        (["999"], "no example 999"),
        ([str(10**30)], "no example"),
        ([*PAIR, "--json", "--svg"], "either --json or --svg"),
        (["--pair", "lamp " * 201, "lampu"], "too long"),
    ],
)
def test_mistakes_are_explained(show, arguments, message):
    result = show(*arguments)
    assert result.code
    assert message in result.errors


def test_a_pair_that_is_not_utf8_is_shown_all_the_same(show, no_parser):
    assert "\\udce9" in show("--pair", "caf\udce9", "kopi").text
