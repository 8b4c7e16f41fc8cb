from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bkb.bank import RuleKind
from bkb.text.tokens import keeps_its_order, tokenize
from tests.translate.helpers import GAPPED, bank_of

NOUNS = {
    "file": "fichier",
    "table": "tableau",
    "button": "bouton",
    "text": "texte",
    "book": "livre",
}
COLOURS = {"red": "rouge", "green": "vert", "blue": "bleu", "black": "noir", "grey": "gris"}
FRENCH = [
    (f"{verb} the {colour} {noun}.", f"{french} le {NOUNS[noun]} {COLOURS[colour]}.")
    for (verb, french), colour, noun in product(
        {"Open": "Ouvrez", "Close": "Fermez"}.items(), COLOURS, NOUNS
    )
    if (colour, noun) != ("grey", "book")
]


def draft(bank, source, **options):
    return bank.translate(source, **options)[0].text


def test_parts_of_several_examples_are_combined(bank):
    assert draft(bank, "Print the small list.") == "Drucke die kleine Liste."
    assert draft(bank, "Save the empty page.") == "Speichere die leere Seite."


@pytest.mark.parametrize("kind", [RuleKind.REPAIR, RuleKind.FRAGMENT, RuleKind.SUBTREE])
def test_each_kind_of_rule_can_do_it_alone(bank, kind):
    without = frozenset(RuleKind) - {kind}
    (best,) = bank.translate("Print the small list.", without=without)
    assert {piece.kind for piece in best.pieces} <= {kind, RuleKind.COPY}
    assert best.text.startswith("Drucke die ")


def test_each_word_is_in_an_example_that_its_piece_names(bank):
    (best,) = bank.translate("Print the small list.")
    spans = sorted((span, piece) for piece in best.pieces for span in piece.target)
    assert "".join(best.text[slice(*span)] for span, _ in spans).replace(" ", "") == (
        best.text.replace(" ", "")
    )
    for span, piece in spans:
        targets = " ".join(bank.example(each).target for each in piece.examples)
        assert all(word in targets for word in best.text[slice(*span)].split())


def test_an_unknown_word_is_copied_and_said_to_be(bank):
    (best,) = bank.translate("Open the new Zorbix.")
    assert best.text == "Öffne die neue Zorbix."
    (copy,) = (piece for piece in best.pieces if piece.kind is RuleKind.COPY)
    assert (best.text[slice(*copy.target[0])], copy.examples) == ("Zorbix", ())


def test_confidence_falls_with_the_evidence(bank):
    sources = "Open the new file.", "Print the small list.", "Zap the fizzy gadget now."
    exact, combined, unknown = (bank.translate(each)[0].confidence for each in sources)
    assert 1 == exact > combined > unknown > 0


@pytest.mark.parametrize("source", ["", "  ", "\n"])
def test_blank_text_stays_as_it_is(bank, source):
    assert draft(bank, source) == source


def test_edge_spaces_and_a_lower_case_start_are_kept(tmp_path):
    with bank_of(tmp_path, FRENCH, "fr") as bank:
        assert draft(bank, "  open the grey book. ") == "  ouvrez le livre gris. "


def test_a_long_paragraph_is_drafted_sentence_by_sentence(bank):
    source = " ".join(["Print the small list.", "Save the empty page."] * 20)
    assert draft(bank, source) == " ".join(
        ["Drucke die kleine Liste.", "Speichere die leere Seite."] * 20
    )


PIECES = st.sampled_from(
    [
        "Open",
        "the",
        "new",
        "file",
        ".",
        ",",
        "Print",
        "small",
        "Zorbix",
        "%s",
        "%d",
        "%1$s",
        "{name}",
        "<b>",
        "</b>",
        "<br/>",
        "12",
        "3.5",
        "(",
        ")",
    ]
)


@given(st.lists(PIECES, min_size=1, max_size=14))
def test_placeables_are_carried_over_once_each_and_in_a_safe_order(marked_up, words):
    source = " ".join(words)
    wanted = [
        each for each in tokenize(source, marked_up.languages.source) if each.kind.is_placeable
    ]
    for suggestion in marked_up.translate(source, alternatives=3):
        tokens = tokenize(suggestion.text, marked_up.languages.target)
        found = [each for each in tokens if each.kind.is_placeable]
        assert sorted(each.text for each in found) == sorted(each.text for each in wanted)
        ordered = (
            [each.text for each in side if keeps_its_order(each)] for side in (found, wanted)
        )
        assert next(ordered) == next(ordered)


@pytest.fixture(scope="module")
def marked_up(tmp_path_factory):
    """Its examples swap, drop and add placeables."""
    careless = [
        ("Open %s, Print %d.", "Drucke %d, öffne %s."),
        ("Open the <b>new</b> file.", "Öffne die neue Datei."),
        ("Print the small file.", "Drucke 12 <br/> {name} kleine Dateien."),
        ("Print {name} 12", "12 {name} drucken"),
    ]
    with bank_of(tmp_path_factory.mktemp("marked"), GAPPED + careless) as made:
        yield made


def test_word_order_is_learned(tmp_path):
    with bank_of(tmp_path, FRENCH, "fr") as bank:
        assert draft(bank, "Close the grey book.") == "Fermez le livre gris."


def test_chinese_has_no_spaces(tmp_path):
    verbs, nouns = (
        {"Open": "打开", "Close": "关闭", "Print": "打印"},
        {"file": "文件", "window": "窗口", "page": "页面"},
    )
    pairs = [(f"{v} the {n}.", f"{verbs[v]}{nouns[n]}。") for v, n in product(verbs, nouns)]
    with bank_of(tmp_path, pairs[:-1], "zh") as bank:
        assert draft(bank, "Print the page.") == "打印页面。"


@pytest.mark.parametrize(
    ("language", "pair", "source", "expected"),
    [
        ("ar", ("Close?", "أغلق؟"), "Close Zorbix?", "أغلق Zorbix؟"),
        ("th", ("Delete", "ลบ"), "Delete %d", "ลบ %d"),
    ],
)
def test_spacing_follows_the_script_where_no_example_shows_it(
    tmp_path, language, pair, source, expected
):
    with bank_of(tmp_path, [pair], language) as bank:
        assert draft(bank, source) == expected


def test_numbers_are_written_as_the_examples_write_them(tmp_path):
    pairs = [(f"Print {n}.5 pages.", f"Drucke {n},5 Seiten.") for n in range(1, 4)]
    with bank_of(tmp_path, GAPPED + pairs) as bank:
        assert draft(bank, "Save the 7.25 pages.") == "Speichere die 7,25 Seiten."
        assert "2.1" in draft(bank, "Open Figure 2.1")
        assert "1.2.3" in draft(bank, "Open the new 1.2.3")


def test_numbers_stay_as_they_are_without_such_examples(bank):
    assert "7.25" in draft(bank, "Save the 7.25 list.")


def test_a_glossary_term_overrules_all_the_examples(tmp_path):
    with bank_of(tmp_path, GAPPED, glossary=[("list", "Aufstellung")]) as bank:
        assert draft(bank, "Print the small list.") == "Drucke die kleine Aufstellung."


def test_the_newest_choice_of_a_word_wins(tmp_path):
    with bank_of(tmp_path, GAPPED) as bank:
        for word in ("Übersicht", "Aufstellung"):
            verb = {"Übersicht": ("Open", "Öffne"), "Aufstellung": ("Close", "Schließe")}[word]
            bank.confirm(f"{verb[0]} the list.", f"{verb[1]} die {word}.")
            assert draft(bank, "Print the small list.") == f"Drucke die kleine {word}."


def test_alternatives_really_differ(tmp_path):
    rivals = [(source, target.replace("Liste", "Aufstellung")) for source, target in GAPPED]
    with bank_of(tmp_path, GAPPED + rivals) as bank:
        found = [each.text for each in bank.translate("Print the small list.", alternatives=2)]
    assert sorted(found) == ["Drucke die kleine Aufstellung.", "Drucke die kleine Liste."]
