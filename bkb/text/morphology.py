"""Split a word into a stem and affixes, and join them again.

An affix is written as in a linguist's gloss, after its stem: `koş-PROG-1PL`, `tulis-MEN`. One that
only changes letters is those letters: `datei-en`, `chanter-er>ons`. Text that comes already split,
as `gel+PAST+1SG`, is taken as given and written back in the same way.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from os.path import commonprefix
from typing import NamedTuple

from bkb.text import english, malay, turkish
from bkb.text.languages import Language

Affixes = tuple[str, ...]
MOST_READINGS = 2

_GIVEN, _FOUND = "+", "-"
_LONGEST_WORD = 40
_SHORTEST_STEM = 3
_LONGEST_CHANGE = 5
_GERMAN_ENDINGS = ("en", "em", "er", "es", "et", "e", "n", "s", "t")


class Reading(NamedTuple):
    stem: str
    affixes: Affixes = ()


class _Grammar(NamedTuple):
    guesses: Callable[[str, str], Iterable[tuple[str, Affixes]]]  # from a word and its lemma
    join: Callable[[str, Affixes], str | None]


def readings(key: str, lemma: str, language: Language) -> list[Reading]:
    """How a folded word may be split, the likeliest way first. Joining any gives the word again."""
    stem, *tags = key.split(_GIVEN)
    if tags and stem.isalpha():
        return [Reading(stem, tuple(_GIVEN + language.upper(tag) for tag in tags))]
    found: list[Reading] = []
    if key.isalpha() and len(key) <= _LONGEST_WORD:
        grammar = _GRAMMARS.get(language.code, _BY_LETTERS)
        for guess in map(Reading._make, grammar.guesses(key, lemma)):
            if len(found) == MOST_READINGS or (found and guess.stem != found[0].stem):
                break
            if guess not in found and grammar.join(*guess) == key:
                found.append(guess)
    return found or [Reading(key)]


@lru_cache(maxsize=2**15)
def join(stem: str, affixes: Affixes, language: Language) -> str | None:
    """The word, or None if the stem cannot take those affixes."""
    if all(affix.startswith(_GIVEN) for affix in affixes):
        return stem + "".join(affixes)
    if not stem.isalpha() or any(affix.startswith(_GIVEN) for affix in affixes):
        return None
    return _GRAMMARS.get(language.code, _BY_LETTERS).join(stem, affixes)


def is_affix(morpheme: str) -> bool:
    return len(morpheme) > 1 and morpheme.startswith((_GIVEN, _FOUND))


def is_agglutinative(language: Language) -> bool:
    """Whether nearly any stem takes any suffix, so that a form no example has is still a word."""
    return language.code == "tr"


def _changed_letters(word: str, lemma: str) -> Iterator[tuple[str, Affixes]]:
    kept = len(commonprefix([word, lemma]))
    cut, added = lemma[kept:], word[kept:]
    if word != lemma and kept >= _SHORTEST_STEM and max(len(cut), len(added)) <= _LONGEST_CHANGE:
        yield lemma, (f"{_FOUND}{cut}>{added}" if cut else _FOUND + added,)


def _change_letters(stem: str, affixes: Affixes) -> str | None:
    cut, _, added = affixes[0].removeprefix(_FOUND).rpartition(">")
    return stem.removesuffix(cut) + added if len(affixes) == 1 and stem.endswith(cut) else None


def _german_endings(word: str, lemma: str) -> Iterator[tuple[str, Affixes]]:
    """By the letters alone, since the dictionary lacks most compounds and undoes participles."""
    for ending in _GERMAN_ENDINGS:
        is_own = word == lemma and ending in ("er", "em", "et", "n", "t")
        if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_STEM and not is_own:
            yield word.removesuffix(ending), (_FOUND + ending,)


_BY_LETTERS = _Grammar(_changed_letters, _change_letters)
_GRAMMARS = {
    "tr": _Grammar(turkish.guesses, turkish.join),
    "en": _Grammar(english.guesses, english.join),
    "de": _Grammar(_german_endings, _change_letters),
    **dict.fromkeys(("ms", "id"), _Grammar(malay.guesses, malay.join)),
}
