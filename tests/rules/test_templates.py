"""Templates at work: in drafts, ghost text, hovers and `bkb templates`."""

from itertools import product

import pytest

from bkb.bank import Order, RuleKind
from bkb.rules.knowledge import Knowledge
from bkb.rules.templates.endings import endings_of
from bkb.text.languages import parse_pair
from bkb.translate.translator import Translator
from tests.bank.helpers import own_bank, tmx, write
from tests.cli.helpers import bkb

PLAIN = [
    ("they are running", "koşuyorlar"),
    ("they are walking", "yürüyorlar"),
    ("we are running", "koşuyoruz"),
]
GLOSSED = [
    ("i come+PAST", "gel+PAST+1SG"),
    ("you come+PAST", "gel+PAST+2SG"),
    ("you go+PAST", "git+PAST+2SG"),
]
NO_TEMPLATES = frozenset({RuleKind.TEMPLATE})

# Each noun is seen in three cases, but "school" only by itself.
NOUNS = {
    "house": ("ev", "evde", "eve", "evden"),
    "garden": ("bahçe", "bahçede", "bahçeye", "bahçeden"),
    "room": ("oda", "odada", "odaya", "odadan"),
    "street": ("sokak", "sokakta", "sokağa", "sokaktan"),
    "village": ("köy", "köyde", "köye", "köyden"),
    "forest": ("orman", "ormanda", "ormana", "ormandan"),
}
FRAMES = ["the {} is big", "wait in the {}", "run to the {}", "escape from the {}"]
VERBS = ["{} büyük", "{} bekle", "{} koş", "{} kaç"]
CASES = [
    (f"{opening}{frame.format(noun)}", f"{start}{verb.format(form)}")
    for opening, start in [("", ""), ("now ", "şimdi "), ("today ", "bugün ")]
    for noun, forms in NOUNS.items()
    for frame, verb, form in zip(FRAMES, VERBS, forms, strict=True)
]

THINGS = {"file": "Datei", "table": "Tabelle", "image": "Bild", "text": "Text"}
ASPECTS = {"name": "Name", "size": "Größe", "list": "Liste"}
COMPOUNDS = [
    (f"{verb} {english}", f"{german_verb} {german}")
    for (verb, german_verb), (english, german) in product(
        {"show": "zeige", "change": "ändere", "copy": "kopiere"}.items(),
        {
            **THINGS,
            **ASPECTS,
            "table name": "Tabellenname",
            "table list": "Tabellenliste",
            "file size": "Dateigröße",
        }.items(),
    )
]


def bank_of(folder, pairs, target="tr", glossary=()):
    bank = own_bank(folder, parse_pair("en", target))
    rows = "".join(f"{one}\t{other}\n" for one, other in [("en", target), *glossary])
    glossaries = [write(folder / "terms.tsv", rows)] if glossary else []
    bank.build(Order([tmx(folder / "memory.tmx", pairs, target=target)], glossaries))
    return bank


def draft(bank, source, **options):
    return bank.translate(source, **options)[0]


@pytest.mark.parametrize(
    ("pairs", "source", "target"),
    [(PLAIN, "we are walking", "yürüyoruz"), (GLOSSED, "i go+PAST", "git+PAST+1SG")],
)
def test_three_examples_give_a_form_that_none_has_and_back(tmp_path, pairs, source, target):
    with bank_of(tmp_path, pairs) as bank:
        command = ["translate", "--bank", str(bank.folder)]
    assert bkb(command, source).lines == [target]
    assert bkb([*command, "--reverse"], target).lines == [source]
    assert bkb([*command, "--without", "template"], source).lines != [target]


def test_a_small_bank_combines_what_different_pairs_of_examples_teach(tmp_path):
    more = [
        ("we are swimming", "yüzüyoruz"),
        ("they are coming", "geliyorlar"),
        ("i am coming", "geliyorum"),
        ("they came", "geldiler"),
        ("we came", "geldik"),
        ("they ran", "koştular"),
    ]
    wanted = {"they are swimming": "yüzüyorlar", "i am running": "koşuyorum", "we ran": "koştuk"}
    with bank_of(tmp_path, PLAIN + more) as bank:
        assert {source: draft(bank, source).text for source in wanted} == wanted


def test_a_piece_names_its_examples_and_its_nested_templates(tmp_path):
    with bank_of(tmp_path, PLAIN) as bank:
        best = draft(bank, "We are walking.")
        piece = best.pieces[0]
        behind = bank.templates_behind("We are walking.", best.text, piece)
        sources = {bank.example(each).source for each in piece.examples}
    assert (best.text, piece.kind) == ("Yürüyoruz.", RuleKind.TEMPLATE)
    assert sources >= {"they are walking", "we are running"}
    assert [each.source for each in behind] == ["X1 are X2-PROG", "we", "walk"]


def test_a_confirmed_pair_teaches_at_once_and_a_forgotten_one_no_more(tmp_path):
    with bank_of(tmp_path, PLAIN[:2]) as bank:
        assert draft(bank, "we are walking").text != "yürüyoruz"
        bank.confirm(*PLAIN[2])
        assert draft(bank, "we are walking").text == "yürüyoruz"
        assert "yürüyoruz" in [each.text for each in bank.alternatives("we are walking", "")]
        bank.forget(bank.match(PLAIN[2][0])[0].example.id)
        assert draft(bank, "we are walking").text != "yürüyoruz"


def test_a_template_carries_the_segments_own_number(tmp_path):
    pairs = [(f"{source} 5 km", f"5 km {target}") for source, target in PLAIN]
    with bank_of(tmp_path, pairs) as bank:
        assert draft(bank, "we are walking 12 km").text == "12 km yürüyoruz"


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    pairs = [*CASES, ("the school is big", "okul büyük"), ("school", "okul")]
    with bank_of(tmp_path_factory.mktemp("cases"), pairs, glossary=[("bed", "yatak")]) as bank:
        yield bank


@pytest.mark.parametrize(
    ("source", "word"),
    [
        ("wait in the school", "okulda"),
        ("run to the school", "okula"),
        ("run to the bed", "yatağa"),
    ],
)
def test_a_stem_or_a_term_takes_the_ending_that_its_context_calls_for(cases, source, word):
    assert word in draft(cases, source).text.split()
    assert word not in draft(cases, source, without=NO_TEMPLATES).text


def test_an_ending_is_explained_by_the_words_that_call_for_it(cases):
    source = "today escape from the school"
    best = draft(cases, source)
    piece = next(each for each in best.pieces if each.kind is RuleKind.TEMPLATE)
    assert "X1-ABL" in cases.templates_behind(source, best.text, piece)[0].target


def test_german_compounds_are_joined_and_split(tmp_path):
    with bank_of(tmp_path, COMPOUNDS, target="de") as bank:
        assert draft(bank, "show table size").text == "zeige Tabellengröße"
        assert draft(bank.reversed(), "zeige Bildliste").text.lower() == "show image list"


def test_the_command_lists_templates_with_a_phrase_of_either_language(tmp_path):
    with bank_of(tmp_path, PLAIN) as bank:
        command = ["templates", "--bank", str(bank.folder)]
        walking = bank.match("they are walking")[0].example.id
    for phrase in "walked", "yürüdük":
        first, *others = bkb([*command, phrase, "--json"]).objects
        assert first.keys() == {"source", "target", "slots", "confidence", "examples"}
        assert (first["source"], first["slots"]) == ("X1 walk X2", 2)
        assert walking in first["examples"]
        assert [each["target"] for each in others] == ["yürü"]
    assert "they are walking → yürüyorlar" in bkb([*command, "walk"]).text
    assert len(bkb([*command, "--json", "--limit", "2"]).objects) == 2
    nothing = bkb([*command, "swim"])
    assert (nothing.code, nothing.text) == (0, "")
    assert "no such template" in nothing.errors


def test_saved_weights_serve_another_process_without_being_fitted_again(cases):
    with cases.knowledge() as knowledge:
        wanted = Translator(knowledge).translate("wait in the school")
        saved = dict(knowledge.models)
        opened = Knowledge(knowledge.corpus, knowledge.link_model, models=dict(saved))
        endings_of(opened).target.stems.number("numbered in another order")
        assert Translator(opened).translate("wait in the school") == wanted
    assert opened.models["agreement.by_cue"] is saved["agreement.by_cue"]


def test_a_final_full_stop_is_no_part_of_a_template(tmp_path):
    with bank_of(tmp_path, [(f"{source}.", f"{target}.") for source, target in PLAIN]) as bank:
        for end in ".", "", "!":
            assert draft(bank, f"we are walking{end}").text == f"yürüyoruz{end}"
            assert draft(bank.reversed(), f"yürüyoruz{end}").text == f"we are walking{end}"


@pytest.mark.parametrize("end", ["", "."])
def test_three_examples_give_a_new_form_in_a_language_without_a_grammar(tmp_path, end):
    pairs = [("they sing", "cantan"), ("they speak", "hablan"), ("we sing", "cantamos")]
    with bank_of(tmp_path, [(one + end, other + end) for one, other in pairs], "es") as bank:
        assert draft(bank, f"we speak{end}").text == f"hablamos{end}"
        assert draft(bank.reversed(), f"hablamos{end}").text == f"we speak{end}"


def test_ghost_text_leads_to_a_form_that_no_example_has(tmp_path):
    with bank_of(tmp_path, PLAIN) as bank:
        typed = bank.ghost_text("we are walking", "").text
        if typed != "yürüyoruz":
            typed += bank.ghost_text("we are walking", typed).text
    assert typed == "yürüyoruz"


def test_a_full_stop_is_not_taken_for_the_counterpart_of_an_ending(tmp_path):
    pairs = [
        ("Open the file.", "Откройте файл."),
        ("Close the window.", "Закройте окно."),
        ("Open the window.", "Откройте окно."),
        ("Save the document.", "Сохраните документ."),
    ]
    with bank_of(tmp_path, pairs, "ru") as bank:
        assert draft(bank, "Close the file.").text == "Закройте файл."
