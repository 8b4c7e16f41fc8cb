"""The worked examples of Cicekli and Güvenir (2001), through a bank's own learner."""

import pytest

from bkb.bank import Order
from bkb.text.languages import parse_pair
from tests.bank.helpers import own_bank, tmx

RUN = "they are run+PROG", "koş+PROG+3PL"
WALK = "they are walk+PROG", "yürü+PROG+3PL"
I_CAME = "i come+PAST", "gel+PAST+1SG"
YOU_CAME = "you come+PAST", "gel+PAST+2SG"
YOU_WENT = "you go+PAST", "git+PAST+2SG"


@pytest.fixture
def learn(tmp_path):
    def learned(*pairs):
        with own_bank(tmp_path, parse_pair("en", "tr")) as bank:
            bank.build(Order([tmx(tmp_path / "memory.tmx", pairs, target="tr")]))
            return {f"{each.source} ~ {each.target}": each for each in bank.templates()}

    return learned


def test_similarities_give_a_template_and_differences_its_fillers(learn):
    assert learn(RUN, WALK).keys() >= {"they are X1+PROG ~ X1+PROG+3PL", "run ~ koş", "walk ~ yürü"}


def test_plain_words_are_split_first(learn):
    found = learn(("they are running", "koşuyorlar"), ("they are walking", "yürüyorlar"))
    assert found.keys() >= {"they are X1-PROG ~ X1-PROG-3PL", "run ~ koş", "walk ~ yürü"}


def test_differences_give_templates_and_similarities_their_fillers(learn):
    wanted = {"X1 run X2 ~ koş X2 X1", "X1 walk X2 ~ yürü X2 X1", "they are ~ +3PL"}
    assert learn(RUN, WALK).keys() >= wanted


def test_two_examples_teach_exactly_six_templates(learn):
    assert learn(I_CAME, YOU_CAME).keys() == {
        "X1 come+PAST ~ gel+PAST X1",
        "i ~ +1SG",
        "you ~ +2SG",
        "i X1 ~ X1+1SG",
        "you X1 ~ X1+2SG",
        "come+PAST ~ gel+PAST",
    }


def test_a_difference_is_not_split_by_guesswork(learn):
    assert not [name for name in learn(I_CAME, YOU_WENT) if "X2" in name or name.startswith("i ~")]


@pytest.mark.parametrize("pairs", [(I_CAME, YOU_WENT, YOU_CAME), (YOU_CAME, YOU_WENT, I_CAME)])
def test_a_difference_is_split_once_a_part_is_known_in_whichever_pass(learn, pairs):
    assert learn(*pairs).keys() >= {"X1 X2+PAST ~ X2+PAST X1", "come ~ gel", "go ~ git"}


def test_a_difference_may_have_an_empty_constituent(learn):
    found = learn(
        ("i see+PAST the man", "adam+ACC gör+PAST+1SG"),
        ("i see+PAST a man", "bir adam gör+PAST+1SG"),
    )
    assert found.keys() >= {
        "the ~ +ACC",
        "a ~ bir",
        "i see+PAST X1 man ~ adam X1 gör+PAST+1SG",
        "i see+PAST X1 man ~ X1 adam gör+PAST+1SG",
    }


def test_examples_with_nothing_in_common_on_one_side_teach_nothing(learn):
    assert not learn(("good morning", "günaydın"), ("good luck", "bol şans"))


def test_confidence_counts_examples_with_the_source_but_not_the_target(learn):
    found = learn(I_CAME, YOU_CAME, YOU_WENT, ("you sit+PAST", "otur+PAST+2PL"))
    agreeing, dissenting, smoothing = 2, 1, 0.2
    expected = (agreeing + smoothing) / (agreeing + dissenting + 1)
    assert found["you ~ +2SG"].confidence == pytest.approx(expected)
    assert expected < found["come ~ gel"].confidence


def test_a_large_bank_is_sampled_but_compared_with_all_its_examples(learn, monkeypatch):
    monkeypatch.setattr("bkb.bank.templates.MOST_SAMPLED", 1)
    found = learn(I_CAME, YOU_CAME, RUN, WALK)
    assert "run ~ koş" in found
    assert "you ~ +2SG" not in found
