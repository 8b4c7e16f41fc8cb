import subprocess

import pytest

from bkb.errors import BkbError
from bkb.structure import parser
from bkb.structure.sstc import ROOT
from bkb.structure.verbs import verb_phrases
from bkb.text.languages import parse_language
from bkb.text.tokens import tokenize
from tests.cli.helpers import bkb
from tests.structure.banks import needs_parser

ENGLISH = parse_language("en")


def parsed(text):
    return parser.parse(tokenize(text, ENGLISH))


@needs_parser
@pytest.mark.parametrize(
    "text", ["Open it. Then close <b>%s</b> now.", "<br/>", "。", "\x00 \ud7ff"]
)
def test_any_text_gets_one_tree_over_our_own_tokens(text):
    tree = parsed(text).tree
    assert len(tree.children[ROOT]) == 1
    assert sorted(tree.top_down) == list(range(len(tree.tokens)))


@needs_parser
@pytest.mark.parametrize(
    ("text", "patterns"),
    [
        ("They provide us with food.", ["provide N with N"]),
        ("She wanted to close the door.", ["want to V", "close N"]),
        ("The style is applied to the page.", ["be applied to N"]),
        ("It allows you to sleep.", ["allow N to V"]),
        ("Opens a folder selection dialog.", ["open N"]),
        ("Turn off the lamp.", ["turn off N"]),
        ("He says that it works.", ["say that CLAUSE"]),
        ("The following lamp shines.", []),
    ],
)
def test_verbs_have_patterns(text, patterns):
    assert [phrase.pattern for phrase in verb_phrases(parsed(text))] == patterns


def test_a_wrong_folder_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv(parser.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(BkbError, match=r"BKB_PARSER names .* which has no config\.cfg"):
        parser.can_parse(ENGLISH)


@pytest.mark.parametrize(
    ("code", "message"), [(0, "is installed"), (1, "(no route). Check the connection")]
)
def test_the_model_is_fetched_by_spacy(monkeypatch, code, message):
    def run(command, **_):
        assert command[-3:] == ["spacy", "download", parser.MODEL]
        return subprocess.CompletedProcess(command, code, "", "Traceback\nno route\n")

    monkeypatch.setattr(parser, "find_spec", bool)
    monkeypatch.setattr(subprocess, "run", run)
    result = bkb("fetch-parser")
    assert result.code == code
    assert message in result.errors
