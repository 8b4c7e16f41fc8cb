"""Plain lists of tokens as a side of a corpus, for linking text that is in no bank."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np

from bkb.align.links import Sentences
from bkb.text.languages import Language
from bkb.text.stems import stem
from bkb.text.tokens import identify


def numbered(sentences: Iterable[Sequence[str]], language: Language) -> Sentences:
    """Each sentence is the texts of its tokens."""
    forms: dict[str, int] = defaultdict(count().__next__)
    tokens, starts = array("i"), [0]
    for sentence in sentences:
        tokens.extend(map(forms.__getitem__, sentence))
        starts.append(len(tokens))
    words: dict[tuple[str, str], int] = defaultdict(count().__next__)
    word_of = np.array([words[_key_and_stem(form, language)] for form in forms], np.int32)
    return Sentences(
        word_of[np.array(tokens, np.int32)],
        np.array(starts, np.int32),
        [word[0] for word in words],
        [word[1] for word in words],
    )


def _key_and_stem(form: str, language: Language) -> tuple[str, str]:
    key, kind = identify(form, language)
    return (form, form) if kind.is_placeable else (key, stem(key, language))
