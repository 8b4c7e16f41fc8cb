from pathlib import Path

import pytest

from bkb.errors import BkbError
from bkb.formats import Change, State, Status, apply_edits, declared_languages, open_document
from bkb.text.codes import Role, marker, with_visible_codes
from bkb.text.languages import parse_pair
from tests.formats.helpers import at_cursor, changed, notices, pairs, read, skipped, xliff

XLF = Path("job.xlf")
OPENING, CLOSING = marker(0, Role.OPENING), marker(0, Role.CLOSING)
SOURCE = "<source>a</source>"
SPACED = '<source xml:space="preserve">a</source>'


def unit(content, attributes=""):
    return f"<trans-unit{attributes}>{content}</trans-unit>"


def translated(target_attributes="", attributes=""):
    return unit(f"{SOURCE}<target{target_attributes}>b</target>", attributes)


def mrk(mid, text=None):
    return f'<mrk mtype="seg" mid="{mid}"' + ("/>" if text is None else f">{text}</mrk>")


def segmented(target, rest=""):
    marks = f'<g id="1">{mrk(1, "a")} {mrk(2, "b")}</g>'
    return unit(f'<source><g id="1">a b</g></source><seg-source>{marks}</seg-source>{target}{rest}')


def trados(attributes):
    definitions = f'<sdl:seg-defs><sdl:seg id="1"{attributes}/></sdl:seg-defs>'
    return segmented(f"<target>{mrk(1, 'c')}{mrk(2)}</target>", definitions)


def version_2(attributes, target="<target>b</target>"):
    ignorable = "<ignorable><source>-</source></ignorable>"
    return f"<unit><segment{attributes}>{SOURCE}{target}</segment>{ignorable}</unit>"


@pytest.mark.parametrize(
    ("text", "state"),
    [
        (translated(), State.TRANSLATED),
        (translated(' state="needs-review-translation"'), State.DRAFT),
        (translated(' state="translated" state-qualifier="leveraged-mt"'), State.DRAFT),
        (translated(' state="final" state-qualifier="leveraged-mt"'), State.TRANSLATED),
        (translated("", ' translate="no"'), State.LOCKED),
        (f'<group translate="no"><group>{translated()}</group></group>', State.LOCKED),
        (f'<group translate="no"></group>{translated()}', State.TRANSLATED),
        (unit(f"{SOURCE}<target>a</target>"), State.DRAFT),
        (unit(f"{SOURCE}<target/>"), State.OPEN),
        (unit(f"{SOURCE}<alt-trans><target>b</target></alt-trans>"), State.OPEN),
        (trados(' conf="ApprovedSignOff"'), State.TRANSLATED),
        (trados(' conf="RejectedTranslation"'), State.DRAFT),
        (trados(' origin="mt"'), State.DRAFT),
        (trados(' conf="Translated" locked="true"'), State.LOCKED),
        (translated("", ' mq:status="ManuallyConfirmed"'), State.TRANSLATED),
        (translated("", ' mq:status="PreTranslated"'), State.DRAFT),
        (translated("", ' mq:status="Proofread" mq:locked="locked"'), State.LOCKED),
        (version_2(""), State.TRANSLATED),
        (version_2(' state="initial"'), State.DRAFT),
    ],
)
def test_only_finished_segments_are_learned(tmp_path, text, state):
    assert open_document(XLF, xliff(text))[0].state is state
    assert len(pairs(read(tmp_path / XLF, xliff(text)))) == (state is State.TRANSLATED)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (
            '<x id="N" equiv-text="n > 9"/> a <g id="2">b</g>',
            '<g id="2">c</g> <x id="N"/>',
            ("<1/> a <2>b</2>", "<2>c</2> <1/>"),
        ),
        ('<bx id="1" rid="r"/>a<ex id="2" rid="r"/>', " b ", ("<1>a</1>", " b ")),
        ('<sc id="1"/>a<ec startRef="1"/>', 'b<cp hex="E9"/>', ("<1>a</1>", "bé")),
        ('<mrk mtype="term">a</mrk>', 'b<mrk mtype="x-sdl-deleted">c</mrk>', ("a", "b")),
    ],
)
def test_inline_tags(tmp_path, source, target, expected):
    text = xliff(unit(f"<source>{source}</source><target>{target}</target>"))
    assert pairs(read(tmp_path / XLF, text)) == [expected]


def test_each_file_has_its_own_languages(tmp_path):
    french = f'</body></file><file source-language="en" target-language="fr"><body>{translated()}'
    reading = read(tmp_path / XLF, xliff(translated(), french), parse_pair("fr", "en"))
    assert [(item.line, item[0]) for item in reading] == [(2, 2), (3, "b")]
    assert str(declared_languages(tmp_path / XLF).target) == "de"
    document = open_document(XLF, xliff(translated(), french))
    assert [segment.state for segment in document] == [State.TRANSLATED, State.LOCKED]


def test_a_file_that_breaks_off_says_so(tmp_path):
    reading = read(tmp_path / XLF, xliff(translated(), translated())[:-40])
    [(line, message)] = notices(reading)
    assert (len(pairs(reading)), line, "breaks off" in message) == (1, 3, True)


def test_context_and_date(tmp_path):
    attributes = ' resname="k" mq:status="Proofread" mq:lastchangedtimestamp="1970-01-02T00:00:00Z"'
    [learned] = read(tmp_path / XLF, xliff(translated("", attributes)))
    assert (learned.context, learned.date) == ("k", 86400)


@pytest.mark.parametrize(
    ("before", "number", "after"),
    [
        (unit(f'{SOURCE}<target a="1" />'), 0, unit(f'{SOURCE}<target a="1">&lt;</target>')),
        (unit(f"\r\n {SOURCE}"), 0, unit(f"\r\n {SOURCE}\r\n <target>&lt;</target>")),
        (unit(SPACED), 0, unit(f'{SPACED}<target xml:space="preserve">&lt;</target>')),
        (version_2("", ""), 0, version_2("", "<target>&lt;</target>")),
        (segmented(""), 1, segmented(f'<target><g id="1">{mrk(1)} {mrk(2, "&lt;")}</g></target>')),
        (
            segmented(f"<target>{mrk(1, 'c')}</target>"),
            1,
            segmented(f"<target>{mrk(1, 'c')}{mrk(2, '&lt;')}</target>"),
        ),
        (trados(' locked="true"'), 0, trados(' locked="true"')),
    ],
)
def test_a_target_lands_in_its_place(before, number, after):
    assert changed(XLF, xliff(before), number, "<") == xliff(after)


@pytest.mark.parametrize(
    ("draft", "confirmed"),
    [
        (translated(" state='needs-review-translation'"), translated(" state='translated'")),
        (trados(' conf="Draft"'), trados(' conf="Translated"')),
        (
            translated("", ' mq:status="PartiallyEdited"'),
            translated("", ' mq:status="ManuallyConfirmed"'),
        ),
        (version_2(' state="initial"'), version_2(' state="translated"')),
    ],
)
def test_status_is_written_in_the_dialects_own_way(draft, confirmed):
    assert changed(XLF, xliff(draft), 0, status=Status.CONFIRMED) == xliff(confirmed)
    assert changed(XLF, xliff(confirmed), 0, status=Status.NEEDS_REVIEW) == xliff(draft)


def test_confirming_keeps_a_reviewers_approval():
    text = xliff(trados(' conf="ApprovedSignOff"'))
    assert changed(XLF, text, 0, status=Status.CONFIRMED) == text


def test_segments_that_share_a_missing_target_are_filled_together():
    document = open_document(XLF, xliff(segmented("")))
    edits = document.edits(Change(segment, "c", Status.NEEDS_REVIEW) for segment in document)
    content = f'<g id="1">{mrk(1, "c")} {mrk(2, "c")}</g>'
    expected = segmented(f'<target state="needs-review-translation">{content}</target>')
    assert apply_edits(document.text, edits) == xliff(expected)


@pytest.mark.parametrize(
    ("target", "expected"),
    [(f"{OPENING}b{CLOSING}", '<g id="7">b</g>'), (f"{CLOSING}b{OPENING}", "b")],
)
def test_markers_become_tags_that_nest(target, expected):
    text = xliff(unit('<source><g id="7">a</g></source><target>?</target>'))
    assert changed(XLF, text, 0, target) == text.replace("?", expected)


@pytest.mark.parametrize(
    ("target", "expected"),
    [("$0", '<g id="7">&amp;'), ("<![CDATA[$0]]>", ']]><g id="7">&amp;<![CDATA[')],
)
def test_escaping_at_the_cursor(target, expected):
    text = xliff(unit(f'<source><g id="7">a</g></source><target>{target}</target>'))
    document, segment, offset = at_cursor(XLF, text)
    assert document.escape(segment, offset, f"{OPENING}&") == expected


@pytest.mark.parametrize(
    ("typed", "before"), [("b &am", "b &am"), ("b <g", "b <g"), ('<g id="7">b', "<1>b")]
)
def test_a_half_typed_target_is_malformed_and_harms_no_other(typed, before):
    damaged = unit(f'<source><g id="7">a</g></source><target>{typed}$0</target>')
    document, segment, offset = at_cursor(XLF, xliff(damaged, translated()))
    assert with_visible_codes(segment.target.around(offset)[0]) == before
    assert [each.fault for each in document] == ["ill-formed XML", ""]


def test_groups_nested_too_deep_are_refused():
    with pytest.raises(BkbError, match="200 deep"):
        open_document(XLF, xliff("<group>" * 300))


def parts(*sources, attributes=""):
    """An XLIFF 2 unit. A source without words is ignorable."""
    names = ["ignorable" if source.startswith(" <") else "segment" for source in sources]
    body = "".join(f"<{n}><source>{s}</source></{n}>" for n, s in zip(names, sources, strict=True))
    return f"<unit{attributes}>{body}</unit>"


def test_a_character_that_xml_forbids_is_carried_over():
    source = 'a<cp hex="0003"/><cp hex="1B"/>'
    text = xliff(unit(f"<source>{source}</source><target>?</target>"))
    copy = open_document(XLF, text)[0].source.text
    assert changed(XLF, text, 0, copy) == text.replace("?", source)


def test_a_target_that_is_not_equivalent_is_done_but_not_learned(tmp_path):
    text = xliff(translated(' equiv-trans="no"'))
    assert open_document(XLF, text)[0].state is State.TRANSLATED
    assert skipped(read(tmp_path / XLF, text)) == [(2, "marked as not equivalent to its source")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (unit('<source>a <mrk mtype="protected">B&amp;C</mrk> d</source>'), [("B&C",)]),
        (unit('<source>a<mrk mtype="protected"> <![CDATA[b<]]> </mrk>d</source>'), [("b<",)]),
        (unit('<source>a <mrk mtype="protected">b\r\n<!--c-->d</mrk></source>'), [("b\nd",)]),
        (parts('a <pc id="1"><mrk id="m" translate="no">b</mrk></pc> c'), [("b",)]),
        (parts('a <sm id="m" translate="no"/>b', 'c<em startRef="m"/> d'), [("b",), ("c",)]),
        (parts('a <ph id="1" translate="no"/> b'), [()]),
    ],
)
def test_annotations_protect_phrases(text, expected):
    assert [
        tuple(segment.source.text[slice(*span)] for span in segment.protected)
        for segment in open_document(XLF, xliff(text))
    ] == expected


def test_only_the_marked_occurrence_of_a_phrase_is_protected():
    text = unit('<source>Start <x id="1"/> <mrk mtype="protected">Start</mrk> Start</source>')
    assert open_document(XLF, xliff(text))[0].protected == ((8, 13),)


def test_an_annotation_overrules_its_units_lock():
    opening, closing = ' <sm id="m" translate="yes"/>', ' <em startRef="m"/>'
    text = parts("a", opening, "b", closing, "c", attributes=' translate="no"')
    states = [segment.state for segment in open_document(XLF, xliff(text))]
    assert states == [State.LOCKED, State.OPEN, State.LOCKED]


def test_plural_variants_differ_in_context():
    variants = "".join(f'<segment pgs:case="{each}">{SOURCE}</segment>' for each in ("few", "many"))
    text = xliff(f'<unit name="n" pgs:switch="plural:count">{variants}</unit>')
    assert [segment.context for segment in open_document(XLF, text)] == ["n few", "n many"]


@pytest.mark.parametrize(("given", "written"), [("", "de"), (' trgLang="de-AT"', "de-AT")])
def test_the_first_target_brings_the_target_language(given, written):
    text = f'<xliff version="2.0" srcLang="en"{given}><file>{parts("a")}</file></xliff>'
    document = open_document(XLF, text, parse_pair("en", "de"))
    assert document.edits([]) == []
    edited = apply_edits(text, document.edits([Change(document[0], "b")]))
    assert edited.startswith(f'<xliff version="2.0" srcLang="en" trgLang="{written}"><file>')
    assert open_document(XLF, edited)[0].target.text == "b"


def test_a_file_without_a_target_language_takes_its_targets(tmp_path):
    proposal = unit(f'{SOURCE}<alt-trans><target xml:lang="de">b</target></alt-trans>')
    text = xliff(proposal, translated(' xml:lang="fr"')).replace(' target-language="de"', "")
    assert pairs(read(tmp_path / XLF, text)) == []
    assert pairs(read(tmp_path / XLF, text, parse_pair("en", "fr"))) == [("a", "b")]
    assert [segment.state for segment in open_document(XLF, text)] == [State.OPEN, State.TRANSLATED]


@pytest.mark.parametrize(
    "first",
    ['<target xml:lang="en" state="new">a</target>', '<!-- <target xml:lang="fr">b</target> -->'],
)
def test_a_copied_source_or_a_comment_names_no_target_language(tmp_path, first):
    units = unit(SOURCE + first), translated(' xml:lang="de"')
    text = xliff(*units).replace(' target-language="de"', "")
    assert pairs(read(tmp_path / XLF, text)) == [("a", "b")]
