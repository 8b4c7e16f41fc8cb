import random

import numpy as np

from bkb.bank import Order
from bkb.learn.tuning import Trial, fit
from tests.bank.helpers import PAIRS, built, own_bank, pairs_of, po
from tests.cli.helpers import bkb


def test_suggestions_beat_the_best_match_on_the_last_pairs(tmp_path):
    with built(tmp_path, random.Random(0).sample(PAIRS, len(PAIRS))) as bank:
        before = pairs_of(bank)
        (found,) = bkb(["evaluate", "--bank", str(bank.folder), "--json"]).objects
        assert pairs_of(bank) == before
    ours, match = found["suggestions"], found["best_match"]
    assert found["segments"] == len(PAIRS) // 4
    assert ours["keys"] < match["keys"] < found["characters"]
    assert 100 >= ours["chrf"] > match["chrf"]


def test_a_held_out_file_is_really_unknown(tmp_path):
    strange = [(f"Zap {word}", f"Qwx {word[::-1]}") for word in ("alpha", "bravo", "delta")]
    with built(tmp_path) as bank:
        bank.build(Order([po(tmp_path / "new.po", strange)]))
        found = bank.evaluate(segments=1)
    assert (found.segments, found.characters) == (1, len("Qwx ahpla"))
    assert found.suggestions.keys > len("ahpla")


def test_a_tiny_bank_is_told_why_it_cannot_be_evaluated(tmp_path):
    with own_bank(tmp_path) as bank:
        result = bkb(["evaluate", "--bank", str(bank.folder)])
    assert result.code == 1
    assert "too few" in result.errors


def test_fitted_weights_choose_better_translations_of_other_segments():
    chance = np.random.default_rng(0)
    start, truth = chance.normal(size=(2, 8)).astype(np.float32) / 2
    values = chance.normal(size=(200, 10, 8)).astype(np.float32)
    quality = 1 / (1 + np.exp(-values @ truth))
    trials = [Trial(*each, 1) for each in zip(values[:100], quality, strict=False)]

    def chosen(weights):
        return quality[range(100, 200), (values[100:] @ weights).argmax(axis=1)].mean()

    assert chosen(fit(trials, start, start)) > chosen(start) + 0.05
