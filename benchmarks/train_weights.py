"""Fit the decoder's default weights, and then its confidence, on dev splits of many sets at once.

    python benchmarks/train_weights.py SET... --cache build/training

Half of the segments are translated while each one is confirmed, as in the editor.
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

LOYALTY = 0.3


def decoded_dev(folder: Path, options, weights) -> Iterator[tuple[Decoded, str]]:
    knowledge, pairs = learned(folder, options.cache), read_pairs(folder, "dev")
    translator, half = Translator(knowledge), options.segments // 2
    translator.weights = weights
    unconfirmed = pairs[half:][:: max(len(pairs) // half - 1, 1)][:half]
    for document in (unconfirmed, confirming(knowledge, pairs[:half])):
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
        coefficients += np.linalg.solve(
            curvature, signs.T @ (quality - guess) - ridge @ coefficients
        )
    return coefficients


def save(path, names, values) -> None:
    rounded = {name: round(float(value), 3) for name, value in zip(names, values, strict=True)}
    Path(str(path)).write_text(json.dumps(rounded, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--segments", type=int, default=200, help="of each set")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    weights = anchor = features.weight_vector({})
    trials: dict[tuple[str, int], Trial] = {}
    for _ in range(options.rounds):
        signs, quality, scores = [], [], {}
        for folder in options.sets:
            counts, own = [], {}
            for index, (decoded, target) in enumerate(decoded_dev(folder, options, weights)):
                own[folder.name, index] = trial(decoded, target, trials.get((folder.name, index)))
                best = decoded.best()
                words = decoded.table.symbols["number"][best.symbols].tolist()
                reference = decoded.segment.corpus.target.language.fold(target)
                counts.append(
                    statistics(["".join(map(decoded.segment.key_of, words))], reference)[0]
                )
                signs.append(confidence.signs(decoded, best))
            # Each set counts alike, however long its sentences are.
            mean = np.mean([each.importance for each in own.values()])
            trials |= {
                key: each._replace(importance=each.importance / mean) for key, each in own.items()
            }
            quality += chrf(np.array(counts)).tolist()
            scores[folder.name] = 100 * chrf(np.sum(counts, axis=0))
        shown = " ".join(f"{name} {score:.1f}" for name, score in scores.items())
        print(f"chrF, case aside: {np.mean(list(scores.values())):.2f} ({shown})", flush=True)
        weights = fit(list(trials.values()), weights, anchor, LOYALTY)
    save(features.MODEL, features.NAMES, weights)
    save(confidence.MODEL, confidence.SIGNS, fit_confidence(np.array(signs), np.array(quality)))


if __name__ == "__main__":
    main()
