"""What each kind of rule adds, how confidence follows quality, and what an empty bank saves.

    python benchmarks/quality.py SET... --banks FOLDER

FOLDER has a built bank with each set's name.
"""

import argparse
from pathlib import Path

import numpy as np
import sacrebleu
from corpora import Pair, confirming, read_pairs

from bkb.bank import Bank, RuleKind
from bkb.learn.evaluation import keys_to_type, learned
from bkb.text.languages import LanguagePair
from bkb.translate.translator import Translator

KINDS = RuleKind.FRAGMENT, RuleKind.REPAIR, RuleKind.SUBTREE, RuleKind.TEMPLATE, RuleKind.WORD
BANDS = 0.4, 0.5, 0.6, 0.7, 0.8


def chrf(bank: Bank, pairs: list[Pair], *without: RuleKind) -> float:
    drafts = [bank.translate(source, without=frozenset(without))[0].text for source, _ in pairs]
    return sacrebleu.corpus_chrf(drafts, [[target for _, target in pairs]]).score


def confidences(bank: Bank, pairs: list[Pair]) -> list[tuple[float, float]]:
    """Each draft's confidence, and its chrF."""
    drafts = ((bank.translate(source)[0], target) for source, target in pairs)
    return [
        (draft.confidence, sacrebleu.sentence_chrf(draft.text, [target]).score)
        for draft, target in drafts
    ]


def keys_from_nothing(languages: LanguagePair, pairs: list[Pair]) -> list[float]:
    """For each hundred characters: over all the pairs, the first fifth and the last."""
    translator = Translator(learned([], languages))
    counts = np.array(
        [
            (keys_to_type(target, translator.evidence(source)), len(target))
            for source, target in confirming(translator.knowledge, pairs)
        ]
    )
    fifths = np.array_split(counts, 5)
    return [100 * np.divide(*each.sum(axis=0)) for each in (counts, fifths[0], fifths[-1])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--banks", type=Path, required=True)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--segments", type=int, default=250, help="an even sample of each set")
    parser.add_argument(
        "--empty", type=int, default=0, metavar="N", help="also type N from nothing"
    )
    parser.add_argument("--patterns", action="store_true", help="mine them; needs the parser")
    options = parser.parse_args()
    kinds, judged = (RuleKind.SUBTREE, RuleKind.PATTERN) if options.patterns else KINDS, []
    for folder in options.sets:
        pairs = read_pairs(folder, options.split)
        sample = pairs[:: len(pairs) // options.segments or 1]
        with Bank.open(options.banks / folder.name) as bank:
            if options.patterns:
                bank.mine_patterns()
            whole = chrf(bank, sample)
            gains = (f"{kind} {whole - chrf(bank, sample, kind):+.1f}" for kind in kinds)
            print(folder.name, f"{len(sample)} segments, chrF {whole:.1f}:", *gains, flush=True)
            judged += confidences(bank, sample)
            if options.empty:
                keys = keys_from_nothing(bank.languages, pairs[: options.empty])
                print("  keys from an empty bank: {:.1f} (from {:.1f} to {:.1f})".format(*keys))
    confidence, quality = np.array(judged).T
    for band in range(len(BANDS) + 1):
        if (own := np.digitize(confidence, BANDS) == band).any():
            mean = f"confidence {confidence[own].mean():.2f}, chrF {quality[own].mean():.1f}"
            print(f"{own.sum()} drafts: {mean}")


if __name__ == "__main__":
    main()
