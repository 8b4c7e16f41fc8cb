import shutil
import struct
import subprocess
from pathlib import Path

import polib
import pytest

from bkb.errors import BkbError
from bkb.formats import Status, catalog_from_template, declared_languages, open_document
from bkb.text.languages import parse_language, parse_pair
from tests.formats.helpers import at_cursor, catalog, changed, notices, pairs, read, skipped

PO = Path("app.po")
GOOD = 'msgid "Open"\nmsgstr "Öffnen"\n'
PLURAL = 'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] "A"\nmsgstr[1] "B"\n'
TEMPLATE = catalog(
    f'#: a.c:1\nmsgid "Open"\nmsgstr ""\n\n{PLURAL}', "", "nplurals=INTEGER; plural=EXPRESSION;"
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "app.po"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_wrapped_strings_escapes_and_context(path, line_end):
    body = 'msgctxt ""\n"me"\n"nu"\nmsgid "a\\t\\"b\\""\n  " c\\\\n"\n\nmsgstr "\\303\\244\\n" "x"'
    [unit] = read(path, "\ufeff" + catalog(body).replace("\n", line_end))
    assert unit[:4] == ('a\t"b" c\\n', "ä\nx", 10, "menu")


@pytest.mark.parametrize(("charset", "encoding"), [("ISO-8859-1", "latin-1"), ("CHARSET", "utf-8")])
def test_charsets(path, charset, encoding):
    content = catalog(GOOD, charset=charset).encode(encoding)
    assert pairs(read(path, content)) == [("Open", "Öffnen")]


def test_escaped_bytes_are_in_the_catalogs_charset(path):
    text = catalog('msgid "Open"\nmsgstr "\\326ffnen"', charset="ISO-8859-1")
    assert pairs(read(path, text)) == [("Open", "Öffnen")]


def test_the_number_of_a_form_may_be_spaced(path):
    text = catalog(PLURAL.replace("[0]", " [0]").replace("[1]", "[ 1 ]"))
    assert pairs(read(path, text)) == [("%d file", "A"), ("%d files", "B")]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [("no-wrap", True), ("no-c-format", False), ("no-c-format, python-format", True)],
)
def test_flags_say_whether_there_are_placeholders(flags, expected):
    assert open_document(PO, f"#, {flags}\n{GOOD}")[0].has_placeholders is expected


def test_an_unknown_charset_is_named(path):
    with pytest.raises(BkbError, match="klingon"):
        read(path, catalog(GOOD, charset="klingon"))


def test_the_form_for_one_translates_the_singular(path):
    rule = "nplurals=3; plural=(n==0 ? 0 : n==1 ? 1 : 2);"
    text = catalog(PLURAL + 'msgstr[2] "C"\n', plural_forms=rule)
    assert pairs(read(path, text)) == [("%d files", "A"), ("%d file", "B"), ("%d files", "C")]
    assert [tuple(segment.plural) for segment in open_document(PO, text)] == [
        (0, "%d files", True),
        (1, "%d files", True),
        (2, "%d files", False),
    ]


@pytest.mark.parametrize(
    "unfit",
    [
        '#, c-format, fuzzy\nmsgid "a"\nmsgstr "b"\n',
        '#, fuzzy\n#~| msgid "z"\n#~ msgid "a"\n#~ msgstr "b"\n',
        '  #, fuzzy\n  msgid "a"\n  msgstr "b"\n',
        '#= fuzzy\n#, c-format\nmsgid "a"\nmsgstr "b"\n',
        '#! fuzzy\nmsgid "a"\nmsgstr "b"\n',
        'msgid "a"\nmsgstr ""\n',
        'msgid "a"\nmsgstr "b\n',
        'msgid "a"\nmsgstr "say "b""\n',
        'msgid "a"\nmsgs\n',
        'msgd "a"\nmsgstr "b"\n',
        '#: a.c\nmsgstr "b"\n',
        'msgid "a"\nmsgstr "b"\nmsgstr "c"\n',
        'msgid "a"\nmsgstr[0] "b"\nmsgstr[1] "c"\n',
        'msgid "a"\nmsgid_plural "b"\nmsgstr[1] "c"\n',
        'msgid "a"\nmsgstr "#-#-#-#-#  de.po  #-#-#-#-#\\nb"\n',
        'msgid "a"\n<<<<<<< HEAD\nmsgstr "b"\n=======\nmsgstr "c"\n>>>>>>> x\n',
        '<<<<<<< HEAD\nmsgid "a"\nmsgstr "b"\n\nmsgid "c"\nmsgstr "d"\n\n=======\n>>>>>>> x\n',
        'msgid "Close the lid."\nmsgstr "Close the lid."\n',
    ],
)
def test_an_unfit_entry_costs_only_itself(path, unfit):
    assert pairs(read(path, catalog(f"{GOOD}\n{unfit}\n{GOOD}"))) == [("Open", "Öffnen")] * 2


def test_an_entry_that_lost_its_source_is_reported(path):
    assert [line for line, _ in skipped(read(path, catalog('msgd "a"\nmsgstr "b"\n')))] == [8]


def test_a_regional_variant_may_keep_a_sentence(path):
    text = catalog('msgid "Close the lid."\nmsgstr "Close the lid."\n', "en_GB")
    assert len(pairs(read(path, text, parse_pair("en-US", "en-GB")))) == 1


def test_direction_follows_the_wanted_pair(path):
    assert pairs(read(path, catalog(GOOD), parse_pair("de", "en"))) == [("Öffnen", "Open")]
    assert pairs(read(path, catalog(GOOD), parse_pair("fr", "de"))) == [("Open", "Öffnen")]
    reading = read(path, catalog(GOOD), parse_pair("en", "fr"))
    assert skipped(reading) == [(7, "in other languages (en to de)")]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("de/LC_MESSAGES/it.po", "de"),
        ("po/pt_BR.po", "pt-BR"),
        ("app-sr@latin.po", "sr-Latn"),
        ("locales/fr/app.po", "fr"),
        ("po/app.po", "None"),
    ],
)
def test_the_path_tells_the_language(tmp_path, name, expected):
    read(tmp_path / name, catalog(GOOD, language=""))
    assert str(declared_languages(tmp_path / name).target) == expected


def test_compiled_catalog(tmp_path):
    text = catalog(f'msgctxt "menu"\n{GOOD}\n{PLURAL}', charset="ISO-8859-1")
    data = polib.pofile(text).to_binary()
    reading = read(tmp_path / "app.mo", data)
    assert pairs(reading) == [("%d file", "A"), ("%d files", "B"), ("Open", "Öffnen")]
    assert reading[-1].context == "menu"
    with pytest.raises(BkbError, match="damaged"):
        read(tmp_path / "app.mo", data[:-5])
    with pytest.raises(BkbError, match="later MO format"):
        read(tmp_path / "app.mo", data[:4] + struct.pack("I", 2 << 16) + data[8:])


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
def test_system_dependent_messages_are_not_lost_in_silence(tmp_path):
    text = catalog(f'{GOOD}\n#, c-format\nmsgid "%<PRIu64> B"\nmsgstr "%<PRIu64> Bytes"\n')
    data = subprocess.check_output(["msgfmt", "-o", "-", "-"], input=text.encode())
    reading = read(tmp_path / "app.mo", data)
    assert pairs(reading) == [("Open", "Öffnen")]
    assert "PRIu64" in notices(reading)[0][1]


@pytest.mark.parametrize(
    ("marked", "before", "after", "can_insert"),
    [
        ('msgstr "$0"', "", "", True),
        ('msgstr "a\\"$0b"', 'a"', "b", True),
        ('msgstr "a\\$0"b"', "a", '"b', False),
        ('msgstr ""\n"a "\n"$0b"', "a ", "b", True),
        ('msgstr "a"$0\n"b"', "a", "b", False),
        ('msgstr "half $0\n', "half ", "", True),
        ('msgstr "a"$0\n', "a", "", False),
    ],
)
def test_the_cursor_in_a_target(marked, before, after, can_insert):
    _, segment, offset = at_cursor(PO, f'msgid "x"\n{marked}')
    assert segment.target.around(offset) == (before, after)
    assert segment.target.can_insert_at(offset) == can_insert


def test_a_word_is_found_across_a_wrapped_line():
    text = 'msgid ""\n"one "\n"two\\n"\n"three"\nmsgstr ""'
    source = open_document(PO, text)[0].source
    spans = [source.document_span(*span) for span in [(0, 3), (4, 7), (4, 8), (8, 13)]]
    assert [text[start:stop] for start, stop in spans] == ["one", "two", "two\\n", "three"]


@pytest.mark.parametrize(
    ("before", "target", "status", "after"),
    [
        ('msgid "a"\nmsgstr ""', '"b"', None, 'msgid "a"\nmsgstr "\\"b\\""'),
        ('msgid "a"\r\nmsgstr "x', "b\nc", None, 'msgid "a"\r\nmsgstr ""\r\n"b\\n"\r\n"c"'),
        ('msgid "a"\n', "b", None, 'msgid "a"\nmsgstr "b"\n'),
        ('msgid "a"\nmsgstr ""\n"b"', "b", Status.CONFIRMED, 'msgid "a"\nmsgstr ""\n"b"'),
        (f"#: a.c\n{GOOD}", None, Status.NEEDS_REVIEW, f"#: a.c\n#, fuzzy\n{GOOD}"),
        (f"#, c-format\n{GOOD}", None, Status.NEEDS_REVIEW, f"#, fuzzy, c-format\n{GOOD}"),
        (f"#, fuzzy, c-format\n{GOOD}", None, Status.CONFIRMED, f"#, c-format\n{GOOD}"),
        (f"#, c-format, fuzzy\n{GOOD}", None, Status.CONFIRMED, f"#, c-format\n{GOOD}"),
        (f"#, fuzzy c-format\n{GOOD}", None, Status.CONFIRMED, f"#, c-format\n{GOOD}"),
        (f"#= fuzzy\n#, no-wrap\n{GOOD}", None, Status.CONFIRMED, f"#, no-wrap\n{GOOD}"),
        (f"#= c-format\n{GOOD}", None, Status.NEEDS_REVIEW, f"#= c-format\n#, fuzzy\n{GOOD}"),
        (f'#, fuzzy\n#| msgid "Old"\n{GOOD}', None, Status.CONFIRMED, GOOD),
    ],
)
def test_edits(before, target, status, after):
    assert changed(PO, before, 0, target, status) == after


def test_a_plural_stays_fuzzy_until_its_last_form_is_confirmed():
    text = f"#, fuzzy\n{PLURAL}"
    assert changed(PO, text, 0, status=Status.CONFIRMED) == text
    assert changed(PO, text, 1, status=Status.CONFIRMED) == PLURAL


@pytest.mark.parametrize(("code", "forms"), [("ms", 1), ("tlh", 2), ("pt-BR", 2), ("ar", 6)])
@pytest.mark.parametrize("template", [f"#, fuzzy\n{TEMPLATE}", TEMPLATE.partition("\n\n")[2]])
def test_a_new_catalog_has_its_languages_forms(template, code, forms):
    text = catalog_from_template(template, parse_language(code))
    document = open_document(PO, text)
    assert str(document.languages.target) == code
    assert [segment.target.text for segment in document] == [""] * (1 + forms)
    assert "fuzzy" not in text


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
@pytest.mark.parametrize("code", ["ms", "fr", "is", "ru", "pl", "lv", "ro", "sl", "ga", "ar", "cy"])
def test_gettext_accepts_a_new_catalog(tmp_path, code):
    text = catalog_from_template(TEMPLATE, parse_language(code))
    for number in range(len(open_document(PO, text))):
        text = changed(PO, text, number, 'a "b"\n\\c')
    command = ["msgfmt", "-c", "-o", tmp_path / "app.mo", "-"]
    assert subprocess.run(command, input=text.encode(), check=False).returncode == 0


def test_a_new_catalog_names_a_script_as_gettext_does():
    text = catalog_from_template(TEMPLATE, parse_language("sr-Latn-RS"))
    assert "Language: sr_RS@latin" in text
    assert str(open_document(PO, text).languages.target) == "sr-Latn-RS"
    assert "Language: sr\\n" in catalog_from_template(TEMPLATE, parse_language("sr-Cyrl"))


def test_an_empty_context_is_not_taken_for_the_header():
    entry = 'msgctxt ""\nmsgid "Open"\nmsgstr ""\n'
    assert catalog_from_template(entry, parse_language("de")).endswith(f"\n\n{entry}")
