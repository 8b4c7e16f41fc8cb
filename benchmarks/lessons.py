"""Moments of typing, with the word that really came, for the next-word ranker to learn from.

They come from dev splits, and from documents of the memories typed into banks that end before
them. Test splits are never read.
"""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from corpora import Pair, confirming, learned, read_pairs

from bkb.rules.knowledge import Knowledge
from bkb.text.tokens import tokenize
from bkb.translate.candidates import Start
from bkb.translate.translator import Translator

CHECKED = 200  # the first dev segments are never trained on, so that they can check the result
# The pairs in a bank, and the tokens then typed into it. The model must serve a new user too.
EARLY_BANKS = ((0, 1000), (400, 1500), (4000, 3000))
DEV_TOKENS = 12_000
# How often each kind of moment is kept: after the gap, and after 1, 2, 3 and more letters.
KEPT = (0.15, 0.3, 0.12, 0.06, 0.04)


class Lesson(NamedTuple):
    folder: Path
    into_english: bool
    bank_size: int | None  # None for the whole memory, with the dev split as the document
    tokens: int

    @property
    def name(self) -> str:
        return f"{self.folder.name}{'-en' * self.into_english}-{self.bank_size}"

    def document(self) -> list[Pair]:
        split = "dev" if self.bank_size is None else "train"
        pairs = read_pairs(self.folder, split, into_english=self.into_english)
        return pairs[min(CHECKED, len(pairs) // 2) if split == "dev" else self.bank_size :]


def lessons_of(folder: Path) -> Iterator[Lesson]:
    for size, tokens in ((None, DEV_TOKENS), *EARLY_BANKS):
        yield Lesson(folder, False, size, tokens)
        yield Lesson(folder, True, size, tokens // 3)


def recorded(lesson: Lesson, cache: Path) -> Path:
    """A file with the `rows` of all moments' features, their `sizes` and their `answers`."""
    path = cache / "lessons" / f"{lesson.name}.npz"
    if not path.exists():
        options = {"size": lesson.bank_size, "into_english": lesson.into_english}
        found = list(moments(learned(lesson.folder, cache, **options), lesson))
        rows = np.concatenate([features for features, _ in found]) if found else np.zeros(0)
        sizes = np.array([len(features) for features, _ in found], int)
        path.parent.mkdir(exist_ok=True)
        np.savez(path, rows=rows, sizes=sizes, answers=np.array([row for _, row in found], int))
        print(lesson.name, len(sizes), "moments", flush=True)
    return path


def moments(knowledge: Knowledge, lesson: Lesson) -> Iterator[tuple[np.ndarray, int]]:
    translator, language = Translator(knowledge), knowledge.corpus.target.language
    chance, left = random.Random(lesson.name), lesson.tokens
    for source, target in confirming(knowledge, lesson.document()):
        evidence, tokens = translator.unprepared(source), tokenize(target, language)
        if len(evidence.parts) != 1 or evidence.matches:
            continue
        predictor, end = evidence.predictor, 0
        step = predictor.after([])
        for token in [*tokens, None]:
            key = language.fold(token.text) if token else ""
            has_gap = token is not None and 0 < end < token.start
            starts = [
                Start(key[:length], has_gap)
                for length in range(not has_gap, len(key) + 1)
                if chance.random() < KEPT[min(length, len(KEPT) - 1)]
            ]
            for start in [Start(), *starts]:
                _, keys, features = predictor.candidates(step, start)
                yield features.astype(np.float16), keys.index(key) if key in keys else len(keys)
            if token:
                step = predictor.then(step, predictor.segment.number_of(token.text), token.text)
                end = token.end
        if (left := left - len(tokens)) < 0:
            return
