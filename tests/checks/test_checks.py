import pytest
from hypothesis import given
from hypothesis import strategies as st

from bkb.checks import Severity, Side, check_consistency, check_segment
from bkb.formats import Passage, Plural, Segment, State
from bkb.text.codes import Role, marker
from bkb.text.languages import parse_pair

OPEN, CLOSE = marker(0, Role.OPENING), marker(0, Role.CLOSING)


def segment(source, target, state=State.TRANSLATED, **fields):
    return Segment(*(Passage(text, 0, len(text)) for text in (source, target)), state, **fields)


def check(source, target, code="de", **fields):
    return check_segment(segment(source, target, **fields), parse_pair("en", code))


@pytest.mark.parametrize(
    ("code", "source", "target"),
    [
        ("de", "%s has %d files.", "%2$d Dateien hat %1$s."),
        ("de", "{} of {} and { $n }", "{1} von {0} und {$n}"),
        ("de", "100% safe", "100%ig sicher"),
        ("tr", "Add 5% or 50%.", "%5 veya %50 ekleyin."),
        ("de", '<a href="x" title="Go">Go</a><br>', "<a title='Los' href='x'>Los</a><br/>"),
        ("de", "Usage: cat <file>", "Aufruf: cat <Datei>"),
        ("de", "<b>A</b> <i>B</i>", "<i>B</i> <b>A</b>"),
        ("fr", "Pay 1,234.50 by 2024-03-01?", "Payer 1\u202f234,50 avant le 1.3.2024\u00a0?"),
        ("de", "Wait 2 days, until 5 p.m.", "Zwei Tage warten, bis 17:00 Uhr."),
        ("zh", "3 cats got 1.5 million on May 4.", "三只猫在5月4日得到150万。"),
        ("ru", "Not over 2 pages", "Не более двух страниц"),
        ("fi", "The 3rd of 20 days", "Kolmas 20 päivästä"),
        ("de", "In 1957–58 and 2010-11", "1957 bis 1958 und 2010/11"),
        ("de", "From -5 to −10 or -$3", "Von –5 bis - 10 oder -3 $"),
        ("de", "Pages 5-10, 12 -14 and 20−30", "Seiten 5 bis 10, 12 bis 14 und 20 bis 30"),
        ("de", "Open 9 am -11 am", "Von 9 bis 11 Uhr offen"),
        ("de", "-5 eggs\n-2 cups", "• 5 Eier\n• 2 Tassen"),
        ("de", "COVID-19, page -4-", "Covid 19, Seite 4"),
        ("de", "It is -5 now", "Es hat 5 Grad unter null"),
        ("fr", "It is -5 now", "Il fait moins 5"),
        ("de", "Net: (5)", "Netto: -5"),
        ("ko", "Mar", "3월"),
        ("ja", "Pick a file", "ファイルを 1 つ選択"),
        ("de", "{n, plural, =1 {file} other {files}}", "{n, plural, one {Datei} other {Dateien}}"),
        (
            "pl",
            "{n, plural, one {<b>A</b> by {who}} other {{n} by {who}}}",
            "{n, plural, one {<b>A</b> od {who}} few {{n} od {who}} many {{n} od {who}}}",
        ),
        ("ar", "Is it 25?", "هل هو ٢٥؟"),
        ("ja", "Name: ", "名前："),
        ("ja", "Open...", "開く(&O)…"),
        ("ja", "Is it hot?", "熱いですか。"),
        ("el", "Save?", "Αποθήκευση;"),
        ("th", "It is hot.", "มันร้อน"),
        ("de", 'Press "Go."', "Drücken Sie „Los“."),
    ],
)
def test_a_right_translation_passes(code, source, target):
    assert check(source, target, code) == []


@pytest.mark.parametrize(
    ("source", "target", "expected", "marked", "fixed"),
    [
        ("%s has %d", "Es hat %d", "error placeholder-missing", "%s", "%s Es hat %d"),
        ("Add %s now", "Jetzt dazu", "error placeholder-missing", "%s", None),
        ("Open %s.", "Öffne.", "error placeholder-missing", "%s", "Öffne %s."),
        ("Hi {name}", "Hallo {Name}", "error placeholder-changed", "{Name}", "Hallo {name}"),
        ("Hi %s", "Hallo %s %s", "error placeholder-added", "%s", "Hallo %s"),
        ("%s has %d", "%d hat %s", "error placeholder-order", "%d", "%2$d hat %1$s"),
        ("%s, %s, %d", "%d, %s, %s", "error placeholder-order", "%d", None),
        ("%1$s has %2$d", "%2$s hat %2$d", "error placeholder-changed", "%2$s", "%1$s hat %2$d"),
        (
            "{n, select, a {By {who}}}",
            "{n, select, a {Von}}",
            "error placeholder-missing",
            "{who}",
            None,
        ),
        ("<b>Go</b>", "<b>Los", "error tag-missing", "</b>", "<b>Los</b>"),
        ("Go<br>on", "Los", "error tag-missing", "<br>", None),
        (f"{OPEN}Go{CLOSE}", f"{CLOSE}Los{OPEN}", "error tag-order", CLOSE, None),
        ("<b><i>A</i></b>", "<b><i>A</b></i>", "error tag-order", "</b>", None),
        ("Wait 15 days", "50 Tage warten", "warning number-changed", "50", "15 Tage warten"),
        ("At −5 degrees", "Bei 5 Grad", "warning number-changed", "5", "Bei −5 Grad"),
        ("From -5 to 5", "Von 5 bis 5", "warning number-changed", "5", "Von -5 bis 5"),
        ("At 5 degrees", "Bei -5 Grad", "warning number-changed", "-5", "Bei 5 Grad"),
        ("-1.5 °C", "1,5 °C", "warning number-changed", "1,5", None),
        ("Add 1.5 g", "15 g dazu", "warning number-changed", "15", None),
        ("Add 1,000 g", "100 g dazu", "warning number-changed", "100", None),
        ("Two of 2", "Zwei davon", "warning number-missing", "2", "Zwei davon 2"),
        ("See table 1, left", "Siehe eine Tabelle links", "warning number-missing", "1", None),
        ("See www.a.org", "Siehe dort", "hint link-missing", "www.a.org", "Siehe dort www.a.org"),
        ("Name: ", "Name:", "warning space-end", ":", "Name: "),
        ("Go", " Los", "warning space-start", " ", "Los"),
        ("Go\n", "Los", "error space-end", "s", "Los\n"),
        ("Save?", "Speichern.", "warning punctuation", ".", "Speichern?"),
        ("Done.", "Fertig", "hint punctuation", "g", "Fertig."),
    ],
)
def test_a_fault_is_marked(source, target, expected, marked, fixed):
    (finding,) = check(source, target)
    assert f"{finding.severity} {finding.code}" == expected
    text = source if finding.side is Side.SOURCE else target
    assert text[finding.start : finding.stop] == marked
    assert (finding.fix and finding.fix.target) == fixed


@pytest.mark.parametrize(
    ("code", "target", "fixed"), [("fr", "Quitter", "Quitter\u00a0?"), ("zh", "退出", "退出？")]
)
def test_a_fix_ends_in_the_language_s_own_way(code, target, fixed):
    assert check("Quit?", target, code)[0].fix.target == fixed


def test_only_a_form_for_one_number_may_leave_it_out():
    assert not check("%d books", "كتابان", "ar", plural=Plural(2, "%d books", True))
    assert not check("%s million", "מיליון", "he", plural=Plural(0, "%s million", True))
    assert check("%d books", "كتب", "ar", plural=Plural(3, "%d books", False))
    assert check("%d books by %s", "كتابان", "ar", plural=Plural(2, "%d books by %s", True))


def test_a_singular_that_also_serves_21_needs_the_number():
    assert not check("1 book", "%d книга", "ru", plural=Plural(0, "%d books", False))
    assert not check("A book", "Ein Buch", plural=Plural(0, "%d books", True))
    (finding,) = check("A book", "Одна книга", "ru", plural=Plural(0, "%d books", False))
    assert "“%d”" in finding.message


def test_open_and_locked_segments_are_not_checked_but_malformed_ones_are_reported():
    assert not check("%s", "", state=State.OPEN)
    assert not check("%s", "x", state=State.LOCKED)
    assert [finding.code for finding in check("a", "b", fault="an open quote")] == ["malformed"]
    assert [finding.code for finding in check("a", "b " * 60_000)] == ["malformed"]


def test_the_rarer_translation_of_a_source_is_inconsistent():
    targets = ["Abspeichern", "Speichern", "Speichern"]
    segments = [segment("Save", target, number=n, line=n + 1) for n, target in enumerate(targets)]
    ((departing, finding),) = check_consistency(segments)
    assert (departing.number, finding.fix.target) == (0, "Speichern")
    assert "Line 2" in finding.message


def test_contexts_plural_forms_and_drafts_may_differ():
    assert not check_consistency(
        [
            segment("Book", "Buchen", context="button"),
            segment("Book", "Buch"),
            segment("Book", "Heft", State.DRAFT),
            segment("%d books", "%d книги", plural=Plural(1, "%d books", False)),
            segment("%d books", "%d книг", plural=Plural(2, "%d books", False)),
        ]
    )


TEXTS = st.lists(
    st.sampled_from([*" .?,\n1５万", "Go", "%s", "%1$d", "{}", "<b>", "</b>", OPEN, CLOSE]),
    min_size=1,
).map("".join)
CODES = st.sampled_from(["de", "fr", "ja", "tr", "ru"])


@given(TEXTS)
def test_a_copy_has_no_error(text):
    assert not [finding for finding in check(text, text) if finding.severity is Severity.ERROR]


@given(TEXTS, TEXTS, CODES)
def test_a_fix_changes_the_target(source, target, code):
    assert target not in [each.fix.target for each in check(source, target, code) if each.fix]


def test_a_flood_of_faults_is_cut_short():
    assert len(check("%s 1 " * 5000, "x ")) == 40


@given(TEXTS, TEXTS, CODES)
def test_spans_lie_in_their_text(source, target, code):
    for finding in check(source, target, code):
        text = source if finding.side is Side.SOURCE else target
        assert 0 <= finding.start <= finding.stop <= len(text)


def test_a_message_that_is_no_format_string_gets_only_a_hint():
    (finding,) = check("%m/%d/%Y", "%d.%m.%Y", has_placeholders=False)
    assert (finding.severity, finding.fix) == (Severity.HINT, None)


def test_a_translation_may_ask_for_its_own_digits():
    assert check("%s has %d files", "%2$Id پرونده در %1$s", "fa") == []
    assert [finding.code for finding in check("%s", "%Id", "fa")] == ["placeholder-changed"]


@pytest.mark.parametrize(
    ("source", "spans", "target", "is_kept"),
    [
        ("Start", [(0, 5)], "Starten", False),
        ("Start", [(0, 5)], "Start-Menü", True),
        ("Start", [(0, 5)], "按Start键", True),
        ("Starts", [(0, 5)], "Starten", True),
        ("a a", [(0, 1), (2, 3)], "a b", False),
    ],
)
def test_a_protected_phrase_is_sought_whole_and_counted(source, spans, target, is_kept):
    codes = [finding.code for finding in check(source, target, protected=tuple(spans))]
    assert ("protected" not in codes) == is_kept


def test_a_protected_phrase_has_to_stay():
    assert check("Press Start", "Start drücken", protected=((6, 11),)) == []
    (finding,) = check("Press Start", "Anfang drücken", protected=((6, 11),))
    assert (finding.code, finding.start, finding.stop) == ("protected", 6, 11)
