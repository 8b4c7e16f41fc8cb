"""What stands between two target tokens: by the bank's habit, or else by the language's rules."""

from collections import Counter, defaultdict

import numpy as np

from bkb.store.side import Side
from bkb.store.vocabulary import BOUNDARY
from bkb.text.languages import Language, LanguagePair
from bkb.text.tokens import MASKS, Kind, is_unspaced

_SAMPLE = 30_000
_LEAST_SEEN = 2

_WORD, _UNSPACED, _ELIDED, _SUFFIX = "word", "unspaced", "elided", "suffix"
_FULL_WIDTH = set("。、，：；！？「」『』（）《》・")
_NOTHING_BEFORE = {*".,:;!?)]}%…”’»/-؟،؛۔।॥", "...", "%%", _SUFFIX, *_FULL_WIDTH}
_NOTHING_AFTER = {*"([{¿¡„“‘«/-$#@", _ELIDED, *_FULL_WIDTH}
_NOTHING_BEFORE |= {MASKS[Kind.CLOSING_TAG], MASKS[Kind.BREAK]}
_NOTHING_AFTER |= {MASKS[Kind.OPENING_TAG], MASKS[Kind.BREAK]}
_FRENCH_SPACED = set(":;!?»%")


def spacing_class(key: str, kind: Kind) -> str:
    """Tokens of one class are spaced alike. Each sign and each mask is a class of its own."""
    if kind is not Kind.WORD:
        return key
    if key.endswith("'") or key.startswith("'"):
        return _SUFFIX if key.startswith("'") else _ELIDED
    return _UNSPACED if is_unspaced(key) else _WORD


class Spacing:
    """The commonest gap between each two classes, in a sample of a side."""

    def __init__(self, side: Side) -> None:
        view, keys = side.view, side.vocabulary.keys
        places = np.arange(1, len(view.words), len(view.words) // _SAMPLE + 1)
        places = places[(view.words[places] != BOUNDARY) & (view.words[places - 1] != BOUNDARY)]
        lefts, rights = view.words[places - 1].tolist(), view.words[places].tolist()
        classes = {
            word: spacing_class(keys[word], Kind(view.kind_of[word])) for word in {*lefts, *rights}
        }
        columns = map(classes.get, lefts), map(classes.get, rights), view.gaps[places].tolist()
        counts: dict[tuple[str | None, ...], Counter[str]] = defaultdict(Counter)
        for (left, right, gap), count in Counter(zip(*columns, strict=True)).items():
            counts[left, right][side.vocabulary.gaps[gap]] = count
        self._language = side.language
        self._habits = {
            pair: gaps.most_common(1)[0][0]
            for pair, gaps in counts.items()
            if gaps.total() >= _LEAST_SEEN
        }

    def between(self, left: str, right: str) -> str:
        habit = self._habits.get((left, right))
        return gap_by_rule(left, right, self._language) if habit is None else habit


def gap_between_sentences(in_source: str, languages: LanguagePair) -> str:
    if languages.target.is_composed:
        return ""
    return in_source or " " * (languages.source.is_composed)


def gap_by_rule(left: str, right: str, language: Language) -> str:
    if language.code == "fr" and (right in _FRENCH_SPACED or left == "«"):
        return "\u00a0"
    # Thai sets other scripts and numbers off with spaces; Chinese and Japanese need not.
    is_unbroken = _UNSPACED in (left, right) and (language.is_composed or left == right)
    return "" if is_unbroken or left in _NOTHING_AFTER or right in _NOTHING_BEFORE else " "
