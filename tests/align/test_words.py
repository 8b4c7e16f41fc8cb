"""Word links, on a made-up language whose right links are known."""

import random
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

from bkb.align.grids import MAX_TOKENS
from bkb.align.numbering import numbered
from bkb.align.words import THRESHOLD, LinkModel, link_corpus
from bkb.formats import Unit, read_units
from bkb.text.languages import parse_pair
from bkb.text.tokens import tokenize

MALAY = parse_pair("en", "ms")


def made_up(size, seed=0):
    """Pairs of "the ADJECTIVE NOUN VERB the ADJECTIVE NOUN", with each phrase turned round."""
    chance = random.Random(0)
    spell = {
        (role, rank): ["".join(chance.choices(letters, k=7)) for letters in ("bcdfgae", "klmnpou")]
        for role in "ANV"
        for rank in range(60)
    }
    chance.seed(seed)
    for _ in range(size):
        words = [spell[role, int(60 * chance.random() ** 2)] for role in "ANVAN"]
        source, target = zip(*words, strict=True)
        yield (
            "the {} {} {} the {} {}".format(*source),
            "{1} {0} itu {2} {4} {3} itu".format(*target),
        )


RIGHT = {(0, 2), (1, 1), (2, 0), (3, 3), (4, 6), (5, 5), (6, 4)}
MEMORY = list(made_up(300))


def train(pairs, languages=MALAY, **options):
    sides = (
        numbered([[token.text for token in tokenize(text, language)] for text in side], language)
        for side, language in zip(zip(*pairs, strict=True), languages, strict=True)
    )
    links, model = link_corpus(*sides, languages, **options)
    return [links.of_pair(number) for number in range(len(pairs))], model


def tokens(source, target, languages=MALAY):
    return tuple(map(tokenize, (source, target), languages))


def cells(links):
    return {link[:2] for link in links}


def linked_words(model, source, target, languages=MALAY):
    ours, theirs = tokens(source, target, languages)
    return {(ours[i].text, theirs[j].text) for i, j, _ in model.link(ours, theirs)}


@pytest.fixture
def model():
    return train(MEMORY)[1]


@pytest.fixture(scope="module")
def manual():
    """The shipped sample."""
    units = read_units(Path(str(files("bkb") / "sample" / "memory.tmx")), MALAY)
    return [(unit.source, unit.target) for unit in units if isinstance(unit, Unit)]


def test_three_hundred_pairs_are_enough():
    found, _ = train(MEMORY)
    assert sum(cells(links) == RIGHT for links in found) >= 0.97 * len(MEMORY)
    assert all(THRESHOLD <= link.confidence <= 1 for links in found for link in links)


def test_new_pairs_are_linked_as_well(model):
    found = [cells(model.link(*tokens(*pair))) for pair in made_up(50, seed=1)]
    assert found.count(RIGHT) >= 48


def test_the_same_input_gives_the_same_links_and_model():
    (links, model), (again, other) = train(MEMORY), train(MEMORY)
    assert links == again
    assert all(
        np.array_equal(array, other.arrays()[name]) for name, array in model.arrays().items()
    )


def test_a_term_seen_once_is_learned(manual):
    _, model = train(manual)

    def is_known():
        targets = "pengocok limau", "limau pengocok"
        return all(("whisk", "pengocok") in linked_words(model, "zest whisk", t) for t in targets)

    assert not is_known()
    pair = tokens("Do not use the whisk.", "Jangan gunakan pengocok.")
    assert model.link(*pair) == model.learn(*pair)
    assert is_known()


def test_a_saved_model_links_alike_and_goes_on_learning(model):
    saved = {name: array.copy() for name, array in model.arrays().items()}
    for array in saved.values():
        array.flags.writeable = False
    opened = LinkModel.from_arrays(saved, MALAY)
    for pair in (tokens(*texts) for texts in made_up(5, seed=2)):
        assert opened.link(*pair) == model.link(*pair)
        for each in model, opened:
            each.learn(*pair, each.link(*pair))


def test_a_glossary_outweighs_the_order_of_words():
    pair = "red car", "kereta merah"
    assert cells(LinkModel(MALAY).link(*tokens(*pair))) == {(0, 0), (1, 1)}
    glossary = [("red", "merah"), ("car", "kereta")]
    assert cells(train([pair], glossary=glossary)[0][0]) == {(0, 1), (1, 0)}


def test_a_glossary_decides_among_words_that_always_occur_together():
    pairs = [(f"{one} drink tea", f"{other} minum teh") for one, other in MEMORY[:30]]
    found, _ = train(pairs, glossary=[("drink", "minum"), ("tea", "teh")])
    assert all(cells(links) > {(7, 7), (8, 8)} for links in found)


def test_a_fixed_phrase_turns_round_where_nouns_come_first(manual):
    found = linked_words(train(manual)[1], "Clean the inner pot.", "Bersihkan periuk dalam.")
    assert found > {("inner", "dalam"), ("pot", "periuk")}


def test_single_words_do_not_teach_that_order_is_kept():
    glossary = [("the", "itu"), ("lamp", "lampu"), ("off", "padam")]
    glossary += [(source.split()[1], target.split()[1]) for source, target in MEMORY[:20]]
    found, _ = train([*glossary, ("The lamp is off.", "Lampu itu padam.")], glossary=glossary)
    assert cells(found[-1]) - {(2, 2)} == {(0, 1), (1, 0), (3, 2), (4, 3)}


def test_a_model_that_knows_nothing_links_cognates_and_identical_words():
    found = linked_words(LinkModel(MALAY), "Linux computer system", "sistem komputer Linux")
    assert found == {("Linux", "Linux"), ("computer", "komputer"), ("system", "sistem")}


def test_an_unseen_form_is_known_by_its_stem():
    german = parse_pair("en", "de")
    _, model = train([("go", "gehen"), ("be", "sein")] * 3, german)
    assert linked_words(model, "went was", "war ging", german) == {("went", "ging"), ("was", "war")}


def test_identical_placeables_link_one_to_one_and_in_order(model):
    found = model.link(*tokens("%s of 12 in %s {name}", "{name} %s 12 dari %s"))
    assert {(0, 1), (2, 2), (4, 4), (5, 0)} == {(i, j) for i, j, _ in found if i in (0, 2, 4, 5)}


def test_the_context_window_chooses_between_the_two_contoh():
    """The example of Al-Adhaileh and Tang, with a dictionary."""
    source, target = tokens(
        "The basic idea of example - based parsing is very simple : It is to find the "
        "corresponding representation for an input sentence based on the representations of "
        "similar sentences in the example - base .",
        "Idea asas bagi penghuraian berasaskan - contoh adalah mudah : Iaitu untuk mencari "
        "perwakilan yang sepadan bagi suatu ayat input berdasarkan perwakilan ayat yang serupa "
        "dalam pengkalan - contoh .",
    )
    entries = (
        "basic asas,of bagi,example contoh,based berasaskan,parsing penghuraian,is adalah,"
        "simple mudah,find mencari,representation perwakilan,sentence ayat,in dalam,base pengkalan"
    )
    _, model = train([("", "")], glossary=[entry.split() for entry in entries.split(",")])
    assert {(i, j) for i, j, _ in model.link(source, target) if j in (6, 28)} == {(4, 6), (32, 28)}


def test_pairs_that_are_no_translations_get_few_sure_links(manual):
    _, model = train(manual[::2])
    sources, targets = zip(*manual[1::2], strict=True)

    def sure_links(targets):
        pairs = map(tokens, sources, targets)
        return sum(link.confidence > 0.8 for pair in pairs for link in model.link(*pair))

    assert sure_links(targets[::-1]) < sure_links(targets) / 2


def test_empty_and_endless_pairs_get_no_links_and_harm_no_others():
    odd = [("", "itu"), ("the", ""), ("the " * (MAX_TOKENS + 1), "itu"), ("", "")]
    found, model = train([*odd, *MEMORY, *odd])
    assert found[: len(odd)] == found[-len(odd) :] == [[]] * len(odd)
    assert cells(found[len(odd)]) == RIGHT
    assert not any(model.link(*tokens(*pair)) for pair in odd)


def test_the_longest_pair_has_sound_scores(model):
    scores = model.scores(*tokens("the 7 " * (MAX_TOKENS // 2), "7 itu " * (MAX_TOKENS // 2)))
    assert 0 <= scores.min() <= scores.max() <= 1
    assert scores[1::2, ::2].diagonal().min() > 0.9


def test_progress_rises_to_the_end():
    reports = []
    train(MEMORY, progress=reports.append)
    assert reports == sorted(reports)
    assert reports[-1] == 1
