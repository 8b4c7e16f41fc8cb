"""Dense numbers for one language's forms (as written), words (folded), stems and gaps."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import cache, cached_property
from itertools import chain, count

import numpy as np

from bkb.kernels import Array, Ints, inner
from bkb.store.columns import Arrays, Columns, json_from_array, json_to_array
from bkb.text.languages import Language
from bkb.text.stems import stem
from bkb.text.tokens import MASKS, Kind, Token, identify

# The first words of every vocabulary. Each mask follows, with its Kind as its number.
BOUNDARY = 0
UNKNOWN = 1
FIRST_MASK = int(min(MASKS))
FIRST_WORD = int(max(MASKS)) + 1

NO_GAP = 0
ABSENT = -1

_BLOCK = 4096
_RESERVED = ["<BOUNDARY>", "<UNKNOWN>", *MASKS.values()]
_COLUMNS = {"word_of": np.int32, "shape_of": np.uint8, "stem_of": np.int32, "kind_of": np.uint8}


class Shape(IntEnum):
    LOWER = 0  # or without case
    CAPITALIZED = 1
    UPPER = 2


def shape_of(form: str) -> Shape:
    if form.isupper() and len(form) > 1:
        return Shape.UPPER
    return Shape.CAPITALIZED if form[:1].isupper() else Shape.LOWER


@inner
def is_mask(word: int) -> bool:
    return FIRST_MASK <= word < FIRST_WORD


class Strings:
    """A list of distinct strings that is decoded, and indexed, only when first needed."""

    def __init__(self, saved: Array) -> None:
        self._saved = saved

    @cached_property
    def items(self) -> list[str]:
        return list(json_from_array(self._saved))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self.items, chain.from_iterable(map(_block, count())), strict=False))

    def __getitem__(self, number: int) -> str:
        return self.items[number]

    def find(self, text: str, default: int = ABSENT) -> int:
        return self._numbers.get(text, default)

    def add(self, text: str) -> int:
        number = self._numbers.setdefault(text, len(self.items))
        if number == len(self.items):
            self.items.append(text)
        return number


@cache
def _block(index: int) -> tuple[int, ...]:
    """Each number is an object half the size of a word, so all the lists share theirs."""
    return tuple(range(index * _BLOCK, (index + 1) * _BLOCK))


class Vocabulary:
    """Only examples add to it; a query never does."""

    def __init__(self, language: Language, saved: Arrays) -> None:
        def strings(name: str, first: list[str]) -> Strings:
            return Strings(saved[name] if saved else json_to_array(first))

        self.language = language
        self._stem: Callable[[str, Language], str] = stem
        self.forms = strings("forms", [""])
        self.keys = strings("keys", _RESERVED)
        self.stems = strings("stems", _RESERVED)
        self.gaps = strings("gaps", ["", " "])
        # word_of and shape_of go by form; stem_of and kind_of go by word.
        self.columns = Columns(_COLUMNS, saved)
        if not saved:
            self.columns.extend("word_of", [BOUNDARY])
            self.columns.extend("shape_of", [Shape.LOWER])
            self.columns.extend("stem_of", range(FIRST_WORD))
            self.columns.extend("kind_of", [Kind.BREAK, Kind.WORD, *MASKS])

    def words(self, tokens: Iterable[Token]) -> Ints:
        return np.array([self.keys.find(token.key, UNKNOWN) for token in tokens], np.int32)

    def stem_number(self, key: str) -> int:
        """The number of a key's stem, which may be known although the key is not."""
        word = self.keys.find(key)
        if word != ABSENT:
            return int(self.columns["stem_of"][word])
        return self.stems.find(stem(key, self.language))

    def words_with_stem(self, stem_number: int) -> Ints:
        return np.flatnonzero(self.columns["stem_of"] == stem_number).astype(np.int32)

    def add_forms(self, forms: Iterable[str]) -> Ints:
        """The forms' numbers, new ones being added with their words and stems."""
        numbers = np.array([self.forms.add(form) for form in forms], np.int32)
        new_forms = self.forms.items[len(self.columns["word_of"]) :]
        identities = [identify(form, self.language) for form in new_forms]
        self.columns.extend("word_of", [self.keys.add(key) for key, _ in identities])
        self.columns.extend("shape_of", [shape_of(form) for form in new_forms])
        kinds = dict(identities)
        new_keys = self.keys.items[len(self.columns["stem_of"]) :]
        stems = [self.stems.add(self._stem(key, self.language)) for key in new_keys]
        self.columns.extend("stem_of", stems)
        self.columns.extend("kind_of", [kinds[key] for key in new_keys])
        return numbers

    def put_off_stems(self) -> None:
        """Until `find_stems`, each new word is its own stem. That is much quicker."""
        self._stem = lambda key, _: key

    def find_stems(self) -> None:
        self._stem, self.stems = stem, Strings(json_to_array(_RESERVED))
        stems = [self.stems.add(stem(key, self.language)) for key in self.keys.items[FIRST_WORD:]]
        self.columns["stem_of"][FIRST_WORD:] = stems

    def arrays(self) -> dict[str, Array]:
        strings = {"forms": self.forms, "keys": self.keys, "stems": self.stems, "gaps": self.gaps}
        encoded = {name: json_to_array(each.items) for name, each in strings.items()}
        return {**encoded, **self.columns.arrays()}
