from concurrent.futures import ThreadPoolExecutor

import pytest

import bkb
from bkb.bank import Bank, Context, Order, RuleKind, Size
from bkb.errors import BkbError
from tests.bank.helpers import PAIRS, best, built, own_bank, write


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    root = tmp_path_factory.mktemp("workspace")
    with built(root, PAIRS[1:]) as bank:
        bank.build(Order(glossaries=[write(root / "words.csv", "en,de\ntable,Tabelle\n")]))
        yield bank


def marked(text, spans):
    return [text[start:end] for start, end in spans]


def test_the_package_offers_the_bank():
    assert bkb.Bank is Bank
    assert not hasattr(bkb, "Banks")


def test_a_match_names_its_file_and_line(bank):
    (match,) = bank.match("Open the new list.", limit=1)
    example = match.example
    assert (match.score, example.target) == (100, "Öffne die neue Liste.")
    assert (example.path.name, example.line) == ("memory.tmx", 2)
    assert bank.example(example.id) == example
    assert bank.size == Size(len(PAIRS) - 1, 1)


def test_a_new_sentence_is_assembled_from_examples(bank):
    (draft,) = bank.translate("Open the new file.")
    assert draft.text == "Öffne die neue Datei."
    assert all(bank.example(each) for piece in draft.pieces for each in piece.examples)


def test_kinds_of_rule_can_be_left_out(bank):
    (draft,) = bank.translate("Open the new list.", without=frozenset({RuleKind.MATCH}))
    assert RuleKind.MATCH not in {piece.kind for piece in draft.pieces}


def test_ghost_text_continues_what_is_typed(bank):
    bank.prepare("Open the new list.")
    assert bank.ghost_text("Open the new list.", "Öffne die n").text.startswith("eue")
    assert bank.alternatives("Open the new list.", "Öffne ")[0].text.startswith("die")


def test_search_marks_the_phrase_and_its_counterpart(bank):
    first, *_ = bank.search("small page", examples=2)
    assert (first.text, first.count, len(first.hits)) == ("kleine Seite", 4, 2)
    example, source, target = first.hits[0]
    assert marked(example.source, source) == ["small page"]
    assert marked(example.target, target) == ["kleine Seite"]


def test_the_reversed_bank_answers_for_the_other_side(bank):
    backward = bank.reversed()
    assert backward.languages == bank.languages.reversed()
    assert best(backward, "Öffne die neue Liste.") == "Open the new list."
    assert backward.search("kleine Seite")[0].text == "small page"
    assert backward.translate("Öffne die neue Datei.")[0].text == "Open the new file."


@pytest.mark.parametrize("pair", [PAIRS[5], ("the old table", "die alte Tabelle")])
def test_any_pair_has_links_in_both_directions(bank, pair):
    source, target = pair
    links = {(link.source, link.target) for link in bank.links(source, target)}
    assert ("old", "alte") in {(source[slice(*a)], target[slice(*b)]) for a, b in links}
    assert {(link.target, link.source) for link in bank.reversed().links(target, source)} == links


def test_terms_are_found_in_other_inflections(bank):
    ((span, terms),) = bank.terms_in("Two tables")
    assert (span, [term.target for term in terms]) == ((4, 10), ["Tabelle"])


def test_the_same_context_ranks_first(tmp_path):
    entries = 'msgctxt "{}"\nmsgid "Open"\nmsgstr "{}"\n\n'
    write(tmp_path / "de.po", entries.format("verb", "Öffnen") + entries.format("state", "Offen"))
    with own_bank(tmp_path) as bank:
        bank.build()
        assert bank.translate("Open", context=Context("verb"))[0].text == "Öffnen"


def test_an_empty_bank_answers_everything(tmp_path):
    with own_bank(tmp_path) as bank:
        assert bank.build().sources == []
        assert bank.match("Open") == bank.search("Open") == bank.terms_in("Open") == []
        assert bank.translate("Open it.")[0].text == "Open it."
        assert (bank.size, bank.example(1), bank.example(10**30)) == (Size(0, 0), None, None)


def test_a_segment_past_the_limit_is_refused(bank):
    with pytest.raises(BkbError, match="100,000"):
        bank.translate("a " * 50_001)


def test_threads_may_ask_and_teach_at_once(tmp_path):
    def work(number):
        bank.confirm(f"Step {'x' * number} done", f"Schritt {number} fertig")
        return best(bank, f"Step {'x' * number} done"), best(bank, PAIRS[number][0])

    with built(tmp_path) as bank, ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(work, range(20)))
    assert answers == [(f"Schritt {number} fertig", PAIRS[number][1]) for number in range(20)]


@pytest.mark.parametrize(
    ("method", "text", "option"),
    [
        ("translate", "Open the new list.", "alternatives"),
        ("match", "Open the new list.", "limit"),
        ("search", "list", "examples"),
        ("templates", "list", "limit"),
        ("patterns", "open", "limit"),
        ("patterns", "open", "counterparts"),
    ],
)
def test_a_negative_count_is_refused_and_a_huge_one_means_all(bank, method, text, option):
    ask = getattr(bank, method)
    with pytest.raises(BkbError, match=f"`{option}` must be at least"):
        ask(text, **{option: -1})
    assert ask(text, **{option: 10**30}) == ask(text, **{option: 10_000})
