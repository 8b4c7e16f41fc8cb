"""Fit the weights that the decoder takes when a local model has translated the segment.

    python benchmarks/train_machine_weights.py legal-fr help-de help-fr --cache build/training

Run it after train_weights.py, whose result it starts from.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from answers import documents, remembered
from corpora import confirming, learned

from bkb.learn.tuning import Trial, fit, trial
from bkb.translate.decoding import consensus
from bkb.translate.decoding.decoder import Decoded
from bkb.translate.decoding.features import NAMES, weight_vector
from bkb.translate.translator import Translator

# Where the search starts, for a segment that the bank knows nothing of and for one that it knows.
FIRST_GUESS = {
    "nearby_fluency": (0.2, 0),
    "lexical_backward": (-0.4, 0.2),
    "shared_words": (1.0, 0.4),
    "shared_pairs": (1.1, 0.4),
    "words_of_the_best": (0.6, -0.1),
    "unshared_words": (-0.8, -0.2),
    "machine_new_words": (1.5, 1.5),
    "machine_forward": (0.5, 0.5),
    "machine_lexical_backward": (-0.2, 0.2),
    "machine_rules": (0, -1),
    "machine_dissent": (-7, -7),
    "recency": (1, 1),
}
LOYALTY = 1.0


def decoded_dev(folder: Path, cache: Path) -> Iterator[tuple[tuple, Decoded, str]]:
    """The first document is confirmed as it goes, as in the editor. Small banks get a part."""
    first, second = documents(folder)
    for size, unconfirmed, confirmed in (
        (None, second, first),
        (300, first[::4], []),
        (10, second[::6], []),
    ):
        knowledge = learned(folder, cache, size=size)
        translator = Translator(knowledge, consult=remembered(knowledge.corpus.languages, cache))
        for document in (unconfirmed, confirming(knowledge, confirmed)):
            for source, target in document:
                evidence = translator.evidence(source)
                if len(evidence.parts) == 1 and not evidence.matches:
                    yield (folder.name, size, source), evidence.decoded, target


def save(weights: np.ndarray) -> None:
    ends = np.round(weights.astype(float), 3).reshape(2, -1).T.tolist()
    lines = (f' "{name}": {json.dumps(pair)}' for name, pair in zip(NAMES, ends, strict=True))
    Path(str(consensus.MODEL)).write_text("{\n" + ",\n".join(lines) + "\n}\n")
    consensus.machine_weights.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=4)
    options = parser.parse_args()
    guess = np.array([FIRST_GUESS.get(name, (0, 0)) for name in NAMES], np.float32)
    weights = anchor = (weight_vector({}) + guess.T).ravel()
    trials: dict[tuple, Trial] = {}
    tried = []
    for _ in range(options.rounds):
        save(weights)
        blended, scores = [], {}
        for folder in options.sets:
            own = []
            for key, decoded, target in decoded_dev(folder, options.cache):
                found = trial(decoded, target)
                scores.setdefault(key[:2], []).append((found.quality[0], found.importance))
                known = consensus.familiarity(decoded.segment)
                found = found._replace(values=np.kron([1 - known, known], found.values))
                if earlier := trials.get(key):
                    found = Trial(
                        *map(np.concatenate, zip(earlier[:2], found[:2], strict=True)),
                        found.importance,
                    )
                trials[key] = found
                own.append(found)
            # Each set counts alike, however long its sentences are.
            mean = np.mean([each.importance for each in own])
            blended += [each._replace(importance=each.importance / mean) for each in own]
        means = {
            f"{name}/{size or 'all'}": np.average(quality, weights=importance)
            for (name, size), found in scores.items()
            for quality, importance in [np.transpose(found)]
        }
        print(*(f"{name} {100 * mean:.1f}" for name, mean in means.items()), flush=True)
        # The next weights may favour translations so bad that no round has drawn them yet.
        tried.append((np.mean(list(means.values())), weights))
        weights = fit(blended, weights, anchor, LOYALTY)
    save(max(tried, key=lambda each: each[0])[1])


if __name__ == "__main__":
    main()
