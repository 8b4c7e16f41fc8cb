"""Fit the decoder's default weights, and then its confidence, on dev splits of many sets at once.

    python benchmarks/train_weights.py SET... --cache build/training

A third of the segments are translated while each one is confirmed, as in the editor.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from corpora import confirming, learned, read_pairs

from bkb.learn.tuning import Trial, fit, trial
from bkb.translate import confidence, features
from bkb.translate.chrf import chrf, statistics
from bkb.translate.decoder import Decoded
from bkb.translate.translator import Translator

LOYALTY = 0.5
# Published text shows too few changes of mind to teach that the newest choice wins.
LEAST = {"recency": 0.6}


def decoded_dev(folder: Path, cache: Path, segments: int, weights) -> Iterator[tuple[Decoded, str]]:
    knowledge, pairs = learned(folder, cache), read_pairs(folder, "dev")
    translator, typed = Translator(knowledge), segments // 3
    translator.weights = weights
    others = pairs[typed:]
    drafted = others[:: max(len(others) // (segments - typed), 1)][: segments - typed]
    for document in (drafted, confirming(knowledge, pairs[:typed])):
        for source, target in document:
            evidence = translator.unprepared(source)
            if len(evidence.parts) == 1 and not evidence.matches:
                yield evidence.decoded, target


def fit_confidence(signs: np.ndarray, quality: np.ndarray) -> np.ndarray:
    """Logistic regression by Newton's method, with the quality as a soft label."""
    coefficients, ridge = np.zeros(signs.shape[1]), 0.1 * np.eye(signs.shape[1])
    for _ in range(20):
        guess = 1 / (1 + np.exp(-signs @ coefficients))
        curvature = signs.T * (guess * (1 - guess)) @ signs + ridge
        slope = signs.T @ (quality - guess) - ridge @ coefficients
        coefficients += np.linalg.solve(curvature, slope)
    return coefficients


def save(path, names, values) -> None:
    rounded = {name: round(float(value), 3) for name, value in zip(names, values, strict=True)}
    Path(str(path)).write_text(json.dumps(rounded, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--segments", type=int, default=210, help="of each set")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    weights = anchor = features.weight_vector({})
    least = np.array([LEAST.get(name, -np.inf) for name in features.NAMES], np.float32)
    trials: dict[tuple[str, int], Trial] = {}
    for _ in range(options.rounds):
        signs, quality, scores = [], [], {}
        for folder in options.sets:
            counts, own = [], {}
            found = decoded_dev(folder, options.cache, options.segments, weights)
            for index, (decoded, target) in enumerate(found):
                own[folder.name, index] = trial(decoded, target, trials.get((folder.name, index)))
                reference, draft = (
                    decoded.segment.corpus.target.language.fold(target),
                    decoded.safest(),
                )
                counts.append(statistics([decoded.spelling(draft)], {reference: 1})[0])
                signs.append(confidence.signs(decoded, draft))
            # Each set counts alike, however long its sentences are.
            mean = np.mean([each.importance for each in own.values()])
            for key, each in own.items():
                trials[key] = each._replace(importance=each.importance / mean)
            quality += chrf(np.array(counts)).tolist()
            scores[folder.name] = 100 * chrf(np.sum(counts, axis=0))
        shown = " ".join(f"{name} {score:.1f}" for name, score in scores.items())
        print(f"chrF, case aside: {np.mean(list(scores.values())):.2f} ({shown})", flush=True)
        weights = np.maximum(fit(list(trials.values()), weights, anchor, LOYALTY), least)
    save(features.MODEL, features.NAMES, weights)
    save(confidence.MODEL, confidence.SIGNS, fit_confidence(np.array(signs), np.array(quality)))


if __name__ == "__main__":
    main()
