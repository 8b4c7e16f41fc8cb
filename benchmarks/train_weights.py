"""Fit the decoder's default weights, and then its confidence, on dev splits of many sets at once.

    python benchmarks/train_weights.py SET... --cache build/training

It starts from the present weights, and keeps those of its best round.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from corpora import learned, read_pairs

from bkb.learn.tuning import Trial, fit, trial
from bkb.rules.segment import Segment
from bkb.rules.sources import rules_for
from bkb.rules.table import RuleTable
from bkb.translate.decoding import confidence, features
from bkb.translate.decoding.chrf import chrf, statistics
from bkb.translate.decoding.decoder import Decoded

LOYALTY = 0.5
LONGEST = 60  # tokens
# These concern confirmed segments, and make the translator's newest choice win.
FIXED = {"recency": 0.3, "as_last_time": 0.8, "overruled": -16.0}


def problems(folder: Path, cache: Path, count: int) -> list[tuple[Segment, RuleTable, str]]:
    """Dev segments from all over, with their rules and their references."""
    knowledge, pairs = learned(folder, cache), read_pairs(folder, "dev")
    found = ((Segment(knowledge, one), other) for one, other in pairs[:: len(pairs) // count or 1])
    return [
        (segment, rules_for(segment, frozenset()), reference)
        for segment, reference in found
        if len(segment) <= LONGEST
    ]


def translated(name: str, sets: dict, weights, trials: dict) -> tuple[list, np.ndarray]:
    """Add to a set's trials. Returns each draft's signs of confidence, and its chrF counts."""
    signs, counts = [], []
    usual = np.mean([len(reference) for _, _, reference in sets[name]])
    for index, (segment, rules, reference) in enumerate(sets[name]):
        decoded, folded = (
            Decoded(segment, rules, weights),
            segment.corpus.target.language.fold(reference),
        )
        found, draft = trial(decoded, reference, trials.get((name, index))), decoded.safest()
        # Each set counts alike, however long its sentences are.
        trials[name, index] = found._replace(importance=found.importance / usual)
        signs.append(confidence.signs(decoded, draft))
        counts.append(statistics([decoded.spelling(draft)], {folded: 1})[0])
    return signs, np.array(counts)


def fit_confidence(signs: np.ndarray, quality: np.ndarray) -> np.ndarray:
    """Logistic regression by Newton's method, with the quality as a soft label."""
    coefficients, ridge = np.zeros(signs.shape[1]), 0.1 * np.eye(signs.shape[1])
    for _ in range(20):
        guess = 1 / (1 + np.exp(-signs @ coefficients))
        curvature = signs.T * (guess * (1 - guess)) @ signs + ridge
        slope = signs.T @ (quality - guess) - ridge @ coefficients
        coefficients += np.linalg.solve(curvature, slope)
    return coefficients


def named(names, values) -> dict[str, float]:
    return {name: round(float(value), 3) for name, value in zip(names, values, strict=True)}


def save(path, model: dict[str, float]) -> None:
    Path(str(path)).write_text(json.dumps(model, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--segments", type=int, default=200, help="of each set")
    parser.add_argument("--rounds", type=int, default=6)
    options = parser.parse_args()
    sets = {each.name: problems(each, options.cache, options.segments) for each in options.sets}
    weights = anchor = features.weight_vector({})
    trials: dict[tuple[str, int], Trial] = {}
    best = 0.0
    for _ in range(options.rounds):
        results = {name: translated(name, sets, weights, trials) for name in sets}
        scores = {name: 100 * chrf(counts.sum(axis=0)) for name, (_, counts) in results.items()}
        shown = " ".join(f"{name} {score:.1f}" for name, score in scores.items())
        print(
            f"chrF, case aside: {(mean := np.mean([*scores.values()])):.2f} ({shown})", flush=True
        )
        if mean > best:
            best, (signs, counts) = mean, map(np.concatenate, zip(*results.values(), strict=True))
            save(features.MODEL, named(features.NAMES, weights) | FIXED)
            save(confidence.MODEL, named(confidence.SIGNS, fit_confidence(signs, chrf(counts))))
        weights = fit(list(trials.values()), weights, anchor, LOYALTY)


if __name__ == "__main__":
    main()
