import pytest

from bkb.errors import BkbError
from bkb.text.languages import parse_language


@pytest.mark.parametrize(
    ("code", "tag"),
    [("EN-us", "en-US"), ("pt_BR", "pt-BR"), ("deu", "de"), ("sr@latin", "sr-Latn")],
)
def test_spellings_of_a_code(code, tag):
    assert parse_language(code).tag == tag


@pytest.mark.parametrize(
    ("wanted", "offered", "expected"),
    [
        ("pt", ["pt_BR", "pt"], "pt"),
        ("pt-BR", ["pt", "pt_BR"], "pt-BR"),
        ("pt-BR", ["pt-PT", "pt"], "pt"),
        ("en", ["de", "EN-US"], "en-US"),
        ("zh-Hans", ["zh-TW", "zh-CN"], "zh-CN"),
        ("zh-Hans", ["zh-Hant"], "None"),
    ],
)
def test_the_closest_language(wanted, offered, expected):
    assert str(parse_language(wanted).closest(map(parse_language, offered))) == expected


@pytest.mark.parametrize("code", ["", "messages", "not a code", "xq"])
def test_a_wrong_code_is_named(code):
    with pytest.raises(BkbError, match="not a language code"):
        parse_language(code)
