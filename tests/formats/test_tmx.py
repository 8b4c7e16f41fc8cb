import gzip

import pytest

from bkb.errors import BkbError
from bkb.formats import declared_languages, read_units
from bkb.text.languages import parse_pair
from tests.formats.helpers import EN_DE, notices, pairs, read, skipped, tmx, tu

GOOD = tu("Open", "Öffnen")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.tmx"


def multilingual(**texts):
    variants = (f"<tuv lang='{code}'><seg>{text}</seg></tuv>" for code, text in texts.items())
    return f"<tu>{''.join(variants)}</tu>"


@pytest.mark.parametrize(
    ("prolog", "encoding"),
    [
        ("\ufeff", "utf-8"),
        ('\ufeff<!DOCTYPE tmx SYSTEM "absent.dtd">', "utf-16-le"),
        ("\ufeff", "utf-16-be"),
        ('<?xml version="1.0" encoding="UTF-16LE"?>', "utf-16-le"),
        ('<?xml version="1.0" encoding="windows-1252"?>', "cp1252"),
        ('<?xml version="1.0" encoding="UTF-16"?>', "utf-8"),
    ],
)
def test_the_stated_encoding_is_used(path, prolog, encoding):
    assert pairs(read(path, tmx(GOOD, prolog=prolog).encode(encoding))) == [("Open", "Öffnen")]


def test_compressed_memory(tmp_path):
    path, data = tmp_path / "Memory.TMX.gz", gzip.compress(tmx(GOOD).encode())
    assert pairs(read(path, data)) == [("Open", "Öffnen")]
    with pytest.raises(BkbError, match="damaged"):
        read(path, data[:-12])


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (
            '<bpt i="0" x="7">&lt;b></bpt>A<ept i="0">&lt;/b></ept> <ph x="8">{1}</ph>',
            '<ph x="8">{1}</ph> <bpt i="5" x="7">&lt;b></bpt>B<ept i="5">&lt;/b></ept>',
            ("<1>A</1> <2/>", "<2/> <1>B</1>"),
        ),
        ("<ph>1</ph>a<ph>2</ph>", "<ph>2</ph>b<ph>1</ph>", ("<1/>a<2/>", "<2/>b<1/>")),
        ('<it pos="end"/>a <hi>b</hi>', "<hi>c</hi>", ("</1>a <2>b</2>", "<2>c</2>")),
        ("a<ph>alt=<sub>b</sub></ph>", "c", ("a<1/>", "c")),
        (" a &amp;lt; &#xE9;", "<![CDATA[<b> & <!--]]>\r\n", (" a &lt; é", "<b> & <!--\n")),
    ],
)
def test_inline_content(path, source, target, expected):
    assert pairs(read(path, tmx(tu(source, target), GOOD))) == [expected, ("Open", "Öffnen")]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (tu("R&D", "FuE"), "ill-formed XML"),
        (tu("a <b>c", "d"), "ill-formed XML"),
        (tu("a", "b").replace("</seg>", "", 1), "ill-formed XML"),
        (tu("a", "b")[:-12], "ill-formed XML"),
        ("<tu/>", "not translated"),
        (tu("a", " <ph/>"), "not translated"),
        (multilingual(en="a", fr="b"), "not in both languages"),
        (tu("Close the lid.", "Close the lid."), "an untranslated copy of the source"),
        (tu("a", "b", ' creationid="MT!"'), "fuzzy, rejected or not reviewed"),
        (
            tu("a", "b", "", '<prop type="x-ConfirmationLevel">Draft</prop>'),
            "fuzzy, rejected or not reviewed",
        ),
        pytest.param(tu("a" * 100_001, "b"), "longer than 100,000 characters", id="long"),
        pytest.param(tu("<hi>" * 201, "b"), "XML nested over 200 deep", id="deep"),
    ],
)
def test_a_bad_unit_costs_only_itself(path, bad, reason):
    reading = read(path, tmx(GOOD, bad, GOOD))
    assert (len(pairs(reading)), skipped(reading)) == (2, [(3, reason)])


def test_undecodable_bytes_cost_only_their_unit(path):
    reading = read(path, tmx(GOOD, tu("a", "b")).encode("cp1252"))
    assert pairs(reading) == [("a", "b")]
    assert "UTF-8" in skipped(reading)[0][1]


def test_comments_and_merge_conflicts_are_not_learned(path):
    conflict = ["<<<<<<< HEAD", tu("a", "b"), "=======", tu("a", "c"), ">>>>>>> theirs"]
    reading = read(path, tmx(GOOD, *conflict, GOOD, f"<!-- {tu('x', 'y')} -->"))
    assert pairs(reading) == [("Open", "Öffnen")] * 2
    assert skipped(reading) == [(4, "merge conflict"), (6, "merge conflict")]


def test_names_and_labels_may_stay_as_they_are(path):
    same = ["OK", "Microsoft Office Word", "%s of {count} <x>".replace("<", "&lt;")]
    assert len(pairs(read(path, tmx(*(tu(text, text) for text in same))))) == 3


@pytest.mark.parametrize(
    ("text", "word"),
    [
        (tmx(tu("a&#xB;", "b\x02"), tu("a\x03", "b")), "Control"),
        (tmx(tu("a", "b").replace("<seg>", "").replace("</seg>", "")), "not valid TMX"),
        (tmx(tu("a", "b")).removesuffix("</body></tmx>"), "breaks off"),
    ],
)
def test_a_flawed_file_is_read_with_one_warning(path, text, word):
    reading = read(path, text)
    [(line, message)] = notices(reading)
    assert (pairs(reading)[0], line) == (("a", "b"), 2)
    assert word in message


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("en", "pt", ("us", "br")),
        ("pt", "en-GB", ("br", "gb")),
        ("en", "en-US", ("gb", "us")),
        ("en", "fi", ("us", "fi")),
        ("en", "zh-Hant", ("us", "tw")),
    ],
)
def test_languages_match_sensibly(path, source, target, expected):
    unit = multilingual(
        EN_US="us", en_gb="gb", fil="fil", fi="fi", pt_BR="br", zh_CN="cn", zh_TW="tw"
    )
    assert pairs(read(path, tmx(unit), parse_pair(source, target))) == [expected]


def test_the_change_date_wins(path):
    dated = tu("a", "b", ' creationdate="19700102T000000Z" changedate="19700103T000000Z"')
    reading = read(path, tmx(dated, tu("c", "d", ' creationdate="yesterday"')))
    assert [unit.date for unit in reading] == [2 * 86400, None]


def test_a_file_without_pairs_says_why(path):
    reading = read(path, tmx(GOOD), parse_pair("en", "fr"))
    assert notices(reading) == [(1, "No pairs from en to fr: 1 not in both languages.")]


def test_entities_are_refused(path):
    with pytest.raises(BkbError, match=r"memory\.tmx: line 2 declares an entity"):
        read(path, tmx(tu("&a;", "b"), prolog='<!DOCTYPE tmx [\n<!ENTITY a "aaa">]>'))


def test_a_missing_file_is_named(path):
    with pytest.raises(BkbError, match=r"memory\.tmx"):
        list(read_units(path, EN_DE))
    assert declared_languages(path).source is None


def test_units_win_over_a_header_that_names_another_region(path):
    path.write_text(tmx(multilingual(de_DE="a", en_US="b")).replace('"en"', '"en-GB"'))
    declared = declared_languages(path)
    assert (str(declared.source), str(declared.target)) == ("en-US", "de-DE")


def test_units_and_lines_run_on_across_chunks(path):
    reading = read(path, tmx(*(tu(f"{n} {'ä' * 999}", "b") for n in range(2500))))
    assert [(unit.line, unit.source.split()[0]) for unit in reading] == [
        (n + 2, str(n)) for n in range(2500)
    ]
