import pytest
from hypothesis import given
from hypothesis import strategies as st

from bkb.text.codes import Role, marker
from bkb.text.languages import parse_language
from bkb.text.stems import stem
from bkb.text.tokens import Kind, keeps_its_order, tokenize


def tokens(text, code="en"):
    return tokenize(text, parse_language(code))


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("en", "The user's file isn't open...", "The|user|'s|file|isn't|open|..."),
        ("fr", "L'homme qu’il voit aujourd'hui", "L'|homme|qu’|il|voit|aujourd'hui"),
        ("ms", "Kanak-kanak berlari-lari ke e-mel", "Kanak-kanak|berlari-lari|ke|e|-|mel"),
        ("tr", "İstanbul'daki ev", "İstanbul|'daki|ev"),
        ("zh", "他昨天在北京。", "他|昨天|在|北京|。"),
        ("ja", "OKを3回クリック", "OK|を|3|回|クリック"),
        ("th", "เขาหยิบลูกบอล", "เขา|หยิบ|ลูกบอล"),
        ("en", "Hi 👩🏽\u200d💻🇲🇾🇩🇪!", "Hi|👩🏽\u200d💻|🇲🇾|🇩🇪|!"),
        ("hi", "फ़ाइल खोलें", "फ़ाइल|खोलें"),
    ],
)
def test_words(code, text, expected):
    assert "|".join(token.text for token in tokens(text, code)) == expected


@pytest.mark.parametrize(
    ("kind", "forms"),
    [
        (Kind.PLACEHOLDER, ["%s", "%1$S", "%(name)s", "%.2f", "%lu", "%1", "{0}", "{ $name }"]),
        (Kind.PLACEHOLDER, ["{{ user }}", "${HOME}", "$(ARG1)", "%PRODUCTNAME", "&brand;"]),
        (Kind.OPENING_TAG, ["<b>", '<a href="x y">', marker(0, Role.OPENING)]),
        (Kind.CLOSING_TAG, ["</b>", marker(0, Role.CLOSING)]),
        (Kind.LONE_TAG, ["<br>", "<x/>", marker(7, Role.STANDALONE)]),
        (Kind.NUMBER, ["7", "1,234.50"]),
        (Kind.URL, ["https://example.org/a?b=1", "help@example.org"]),
    ],
)
def test_a_placeable_is_one_token(kind, forms):
    for form in forms:
        assert [(token.text, token.kind) for token in tokens(f"a {form}.")][1:-1] == [(form, kind)]


def test_only_unnumbered_placeholders_and_tags_keep_their_order():
    found = tokens("%s %1$s {} {name} <b> 5 %PRODUCTNAME")
    assert [token.text for token in found if keeps_its_order(token)] == ["%s", "{}", "<b>"]


def test_turkish_keys_keep_the_two_letters_i_apart():
    assert [token.key for token in tokens("IŞIK İzin", "tr")] == ["ışık", "izin"]


@pytest.mark.parametrize(
    ("code", "key", "expected"),
    [("en", "picks", "pick"), ("tr", "kitabı", "kitap"), ("ms", "mengambil", "ambil")],
)
def test_stems(code, key, expected):
    assert stem(key, parse_language(code)) == expected


ALPHABET = st.sampled_from(
    list("al'’-%s{}<>/1.,\n\t \u00a0\u2028文件をอเ😀\u0301")
) | st.characters(codec="utf-8")


@given(st.text(ALPHABET), st.sampled_from(["en", "fr", "ms", "tr", "zh", "th"]))
def test_tokens_cover_all_but_the_spaces_with_exact_offsets(text, code):
    end = 0
    for token in tokens(text, code):
        assert token.text == text[token.start : token.end] != ""
        assert token.start >= end
        assert not text[end : token.start].strip()
        end = token.end
    assert not text[end:].strip()
