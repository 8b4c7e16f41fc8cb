import pytest
from hypothesis import given
from hypothesis import strategies as st

from bkb.text.codes import Role, marker
from bkb.text.languages import parse_language
from bkb.text.sentences import split_sentences

OPEN, CLOSE = marker(0, Role.OPENING), marker(0, Role.CLOSING)


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("en", "Hello 😀 world.| See e.g. Dr. Smith.| Really?|  Yes."),
        ("en", "Water it once\na week.| Use rain water|\n\nDone"),
        ("en", "Type `a. B` there.| See [this](x.md?A.B).| `ls` lists files."),
        ("en", "**Stop it.**| Then go."),
        ("en", '<b>Stop it.</b>| <a title="Go. Now">Then</a> go.'),
        ("en", f"{OPEN}Stop it.{CLOSE}| {OPEN}Then{CLOSE} go."),
        ("en", "Use MAJOR.MINOR.PATCH here.| Press **alt-.** to go on."),
        ("en", "It failed.| %s was not found."),
        ("de", "Der 2. Schritt ist z. B. leicht.| Er endet 2024.| Gut."),
        ("tr", "2. Dünya Savaşı bitti.| Sonra M. Kemal geldi."),
        ("fr", "M. Dupont arrive.| Il part !| Non ?"),
        ("zh", "你好。|他说：“好。”|然后 a.b 走了！|好"),
        ("ja", "こんにちは。|「はい。」と言った。|次"),
    ],
)
def test_splits_at_the_marks(code, marked):
    text = marked.replace("|", "")
    spans = split_sentences(text, parse_language(code))
    assert [text[start:end] for start, end in spans] == [s.strip() for s in marked.split("|")]


@given(
    st.lists(
        st.sampled_from([*" \n\r.?。」*`😀\u2028", "Ab", "cd", "3", "<b>", "</b>", OPEN, CLOSE])
    ),
    st.sampled_from(["en", "de", "ja", "ms"]),
)
def test_only_white_space_lies_between_sentences(pieces, code):
    text = "".join(pieces)
    sentences = [text[start:end] for start, end in split_sentences(text, parse_language(code))]
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())
