"""Subtree replacement, on the examples of its papers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bkb.bank import Bank
from bkb.rules.paraphrases import paraphrase_frames
from bkb.rules.rule import MAX_SLOTS, NOWHERE, Feature, RuleKind, Slot
from bkb.rules.segment import Segment
from bkb.rules.subtrees import subtree_rules
from bkb.store.decisions import Structure
from bkb.structure.parser import FOLDER_VARIABLE
from bkb.text.tokens import tokenize
from tests.cli.helpers import bkb
from tests.structure.banks import FOUR_PAIRS, THEIR_WORDS, built, needs_parser

OTHERS = "fragment,repair,template"
SUBTREES_ALONE = frozenset(map(RuleKind, OTHERS.split(",")))
GOAL = "The old man picks the green lamp up."
RECOMBINED = {
    GOAL: "Lelaki tua itu kutip lampu hijau itu.",
    "He drinks tea.": "Dia minum teh.",
    "He picks the lamp up.": "Dia kutip lampu itu.",
    "The green lamp is off.": "Lampu hijau itu padam.",
    "The green signal is off.": "Isyarat hijau itu padam.",
    "The old lamp turns on.": "Lampu tua itu bertukar.",
    "The old man picks the ball up.": "Lelaki tua itu kutip bola itu.",
    "The old man picks the tea up.": "Lelaki tua itu kutip teh itu.",
}


@pytest.fixture(scope="module")
def four(tmp_path_factory):
    return built(tmp_path_factory.mktemp("four"), FOUR_PAIRS, THEIR_WORDS)


@pytest.fixture
def no_parser(monkeypatch):
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)


def translate(bank, sources, *options):
    result = bkb(["translate", "--bank", str(bank), "--json", *options], "\n".join(sources))
    return [each["suggestions"][0] for each in result.objects]


def by_subtrees(folder, source):
    with Bank.open(folder) as bank:
        return bank.translate(source, without=SUBTREES_ALONE)[0]


@pytest.mark.parametrize("options", [[], ["--without", OTHERS]])
def test_four_examples_recombine(four, no_parser, options):
    drafts = translate(four, RECOMBINED, *options)
    assert [draft["text"] for draft in drafts] == list(RECOMBINED.values())
    with Bank.open(four) as bank:
        named = [each for piece in drafts[0]["pieces"] for each in piece["examples"]]
        sources = {bank.example(each).source for each in named}
    assert all(piece["examples"] for piece in drafts[0]["pieces"])
    assert {"He picks the ball up.", "The old man drinks tea."} <= sources


@needs_parser
def test_parsed_examples_recombine_too(four):
    assert by_subtrees(four, GOAL).text == RECOMBINED[GOAL]


def test_the_frame_keeps_its_discontinuous_verb(four, no_parser):
    pieces = by_subtrees(four, GOAL).pieces
    words = {piece: [GOAL[start:end] for start, end in piece.source] for piece in pieces}
    assert [piece.kind for piece in pieces if words[piece] == ["picks", "up."]] == ["subtree"]


@pytest.mark.parametrize("options", [[], ["--without", OTHERS]])
def test_context_chooses_between_the_river_bank_and_the_money_bank(tmp_path, no_parser, options):
    pairs = {
        "The man keeps his money in the bank.": "Lelaki itu simpan wangnya di bank itu.",
        "The boat stops at the bank of the river.": "Bot itu berhenti di tebing sungai itu.",
        "The boy sits.": "Budak itu duduk.",
    }
    words = (
        "man lelaki, keep simpan, money wangnya, boat bot, stop berhenti, river sungai, "
        "boy budak, sit duduk, bank bank, bank tebing"
    )
    sources = "The boy keeps his money in the bank.", "The boy sits at the bank of the river."
    money, river = translate(built(tmp_path, pairs, words), sources, *options)
    assert money["text"] == "Budak itu simpan wangnya di bank itu."
    assert river["text"] == "Budak itu duduk di tebing sungai itu."


# Each pair's links, and then each side's heads.
TRAFFIC = {
    (
        "交差点で、突然あの車が飛び出して来たのです。",
        "The car came at me from the side at the intersection.",
    ): (
        "0-9 0-10 1-8 4-0 5-1 10-2 15-11",
        "1 10 1 10 5 10 5 10 10 10 -1 10 10 10 10 10",
        "1 2 -1 2 3 2 7 5 2 10 8 2",
    ),
    ("家に入る時脱ぐ。", "Remove them when entering a house."): (
        "0-4 0-5 2-3 3-2 4-0 4-1 5-6",
        "2 2 3 4 -1 4",
        "-1 0 0 2 5 3 0",
    ),
    ("私のサイン", "my signature"): ("0-0 1-0 2-1", "2 0 -1", "1 -1"),
    ("信号は青でした。", "The traffic light was green."): (
        "0-1 0-2 2-4 3-3 4-3 5-5",
        "3 3 3 -1 3 3",
        "2 2 3 -1 3 3",
    ),
}


def given_structure(texts, languages, links, *heads):
    source, target = sides = list(map(tokenize, texts, languages))
    cells = [tuple(map(int, link.split("-"))) for link in links.split()]
    spans = [(source[i][-2:], target[j][-2:]) for i, j in cells]
    moves = (
        [
            (token.start, tokens[int(head)].start if head != "-1" else None)
            for token, head in zip(tokens, numbers.split(), strict=True)
        ]
        for tokens, numbers in zip(sides, heads, strict=True)
    )
    return Structure(spans, *moves)


def test_the_traffic_light_from_its_given_trees(tmp_path, no_parser):
    """Kurohashi and Nakazawa's example. The trees are given as a translator's corrections."""
    folder = built(tmp_path, dict(TRAFFIC.keys()), languages=("ja", "en"))
    source = "交差点に入る時私の信号は青でした。"
    with Bank.open(folder) as bank:
        bank.translate(source)
        for texts, trees in TRAFFIC.items():
            bank.correct_structure(*texts, given_structure(texts, bank.languages, *trees))
        [draft] = bank.translate(source, without=SUBTREES_ALONE)
    assert draft.text == "My traffic light was green when entering the intersection."


def test_a_pair_that_is_no_translation_counts_for_less(tmp_path, no_parser):
    pairs = FOUR_PAIRS | {
        "He drinks the old green tea.": "Sila tutup pintu belakang sekarang juga, terima kasih."
    }
    with Bank.open(built(tmp_path, pairs, THEIR_WORDS)) as bank, bank.knowledge() as knowledge:
        rules = list(subtree_rules(Segment(knowledge, "He drinks the old tea.")))
        trust = {
            knowledge.corpus.target.text(rule.examples[0]): rule.features[Feature.BACKWARD]
            for rule in rules
            if rule.end - rule.start == 6
        }
    assert min(trust, key=trust.get).startswith("Sila")
    assert "pintu" not in by_subtrees(tmp_path / "bank", "He drinks the old tea.").text


MANUAL = {
    "Under Hyperlink Information, click the address.": "Klik alamat di bawah Maklumat Hiperpautan.",
    "Convert text to table.": "Tukar teks kepada jadual.",
    "We can print the page.": "Halaman boleh dicetak.",
    "The printer cuts the paper.": "Pencetak memotong kertas.",
}


def offers_whole(folder, source):
    """Whether some example's whole target is offered for the source."""
    with Bank.open(folder) as bank, bank.knowledge() as knowledge:
        segment = Segment(knowledge, source)
        return any(paraphrase_frames(segment, segment.neighbours.examples.tolist()))


@pytest.fixture(scope="module")
def manual(tmp_path_factory):
    return built(
        tmp_path_factory.mktemp("manual"), MANUAL, "printer pencetak, cut memotong, paper kertas"
    )


PARAPHRASES = [
    ("Click the address under Hyperlink Information.", True),
    ("Under Hyperlink Information, click an address.", True),
    ("The printers cut the papers.", True),
    ("Convert table to text.", False),
    ("The paper cuts the printer.", False),
    ("We cannot print the page.", False),
    ("You can print the page.", False),
    ("The printer cuts the paper?", False),
]


@pytest.mark.parametrize(("source", "says_the_same"), PARAPHRASES)
def test_order_inflection_and_articles_do_not_hide_an_example(
    manual, no_parser, source, says_the_same
):
    assert offers_whole(manual, source) == says_the_same


@needs_parser
@pytest.mark.parametrize(
    ("source", "says_the_same"), [*PARAPHRASES, ("The paper is cut by the printer.", True)]
)
def test_the_logical_form_finds_a_passive_too(manual, source, says_the_same):
    assert offers_whole(manual, source) == says_the_same


def test_a_moved_phrase_keeps_its_translation(manual, no_parser):
    [draft] = translate(manual, [PARAPHRASES[0][0]])
    assert draft["text"] == "Klik alamat di bawah Maklumat Hiperpautan."


@given(
    st.lists(
        st.sampled_from([*" ".join(FOUR_PAIRS).replace(".", " .").split(), "%s", "new"]),
        min_size=1,
        max_size=9,
    )
)
def test_any_rule_is_well_formed(four, words):
    with Bank.open(four) as bank, bank.knowledge() as knowledge:
        segment = Segment(knowledge, " ".join(words))
        rules = list(subtree_rules(segment))
    for rule in rules:
        slots = [symbol for symbol in rule.target if isinstance(symbol, Slot)]
        covered = [token for slot in slots for token in range(*slot)]
        own = {symbol.source for symbol in rule.target if symbol not in slots} - {NOWHERE}
        assert 0 <= rule.start < rule.end <= len(segment)
        assert len(slots) <= MAX_SLOTS
        assert len(covered) == len(set(covered) - own)
        assert own.union(covered) <= set(range(rule.start, rule.end))
