"""Split a word into a stem and affixes, and join them again.

An affix is written as in a linguist's gloss, after its stem: `koş-PROG-1PL`, `tulis-MEN`. One that
only changes letters is those letters: `datei-en`, `chanter-er>ons`. Text that comes already split,
as `gel+PAST+1SG`, is taken as given and written back in the same way.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from bkb.text import english, german, malay, turkish
from bkb.text.affixes import Affixes, IsWord, Reading
from bkb.text.languages import Language
from bkb.text.stems import has_dictionary
from bkb.text.tokens import is_unspaced

MOST_READINGS = 2

_GIVEN, _FOUND = "+", "-"
_LONGEST_WORD = 40
_SHORTEST_STEM = 3
_LONGEST_CHANGE = 5


class _Grammar(NamedTuple):
    guesses: Callable[[str, str, IsWord], Iterable[Reading]]  # from a word and its lemma
    join: Callable[[str, Affixes], str | None]


def readings(key: str, lemma: str, language: Language, is_word: IsWord) -> list[Reading]:
    """How a folded word may be split, the likeliest way first. Joining any gives the word again."""
    stem, *tags = key.split(_GIVEN)
    if tags and stem.isalpha() and language.fold(language.upper(key)) == key:
        return [Reading(stem, tuple(_GIVEN + language.upper(tag) for tag in tags))]
    found: list[Reading] = []
    if key.isalpha() and len(key) <= _LONGEST_WORD and not language.is_composed:
        grammar = _grammar(language)
        for guess in grammar.guesses(key, lemma, is_word):
            if len(found) == MOST_READINGS or (found and guess.stem != found[0].stem):
                break
            if guess not in found and grammar.join(*guess) == key:
                found.append(guess)
    return found or [Reading(key)]


@lru_cache(maxsize=2**15)
def join(stem: str, affixes: Affixes, language: Language) -> str | None:
    """The word, or None if the stem cannot take those affixes."""
    if all(map(_is_given, affixes)):
        return stem + "".join(affixes)
    if not stem.isalpha() or any(map(_is_given, affixes)):
        return None
    return _grammar(language).join(stem, affixes)


def written(morphemes: Iterable[str]) -> str:
    """Stems and affixes for people to read: `koş-PROG-1PL`, but `dateien` for `datei-en`."""
    words: list[str] = []
    for morpheme in morphemes:
        if not words or not is_affix(morpheme):
            words.append(morpheme)
        elif morpheme.isupper() or not words[-1].islower():
            words[-1] += morpheme
        else:
            words[-1] = _change_letters(words[-1], (morpheme,)) or words[-1] + morpheme
    return " ".join(words)


def is_affix(morpheme: str) -> bool:
    return len(morpheme) > 1 and morpheme.startswith((_GIVEN, _FOUND))


def is_verb(stem: str, language: Language, is_word: IsWord) -> bool:
    """Whether the bank shows a stem to be a verb's. Only Turkish forms tell."""
    return language.code == "tr" and stem.isalpha() and turkish.is_verb(stem, is_word)


def is_agglutinative(language: Language) -> bool:
    """Whether nearly any stem takes any suffix, so that a memory lacks most forms."""
    return language.code == "tr"


def is_sure(affixes: Affixes, language: Language) -> bool:
    """Whether any stem that can be joined with them gives a word, even one that no example has."""
    return is_agglutinative(language) or all(map(_is_given, affixes))


def _is_given(affix: str) -> bool:
    return affix.startswith(_GIVEN)


def _grammar(language: Language) -> _Grammar:
    return _GRAMMARS.get(language.code) or (_BY_LEMMA if has_dictionary(language) else _BY_BANK)


def _from_lemma(word: str, lemma: str, _: IsWord) -> Iterable[Reading]:
    kept = Prefix.similarity(word, lemma)
    cut, added = lemma[kept:], word[kept:]
    if word != lemma and kept >= _SHORTEST_STEM and max(len(cut), len(added)) <= _LONGEST_CHANGE:
        yield Reading(lemma, (f"{_FOUND}{cut}>{added}" if cut else _FOUND + added,))


def _from_shorter_word(word: str, _: str, is_word: IsWord) -> Iterable[Reading]:
    """Without a dictionary, a stem is a shorter word of the bank's that this one starts with."""
    for cut in range(max(_SHORTEST_STEM, len(word) - _LONGEST_CHANGE), len(word)):
        if is_word(word[:cut]) and not is_unspaced(word):
            yield Reading(word[:cut], (_FOUND + word[cut:],))


def _change_letters(stem: str, affixes: Affixes) -> str | None:
    cut, _, added = affixes[0].removeprefix(_FOUND).rpartition(">")
    return stem.removesuffix(cut) + added if len(affixes) == 1 and stem.endswith(cut) else None


_BY_LEMMA = _Grammar(_from_lemma, _change_letters)
_BY_BANK = _Grammar(_from_shorter_word, _change_letters)
_GRAMMARS = {
    "tr": _Grammar(turkish.guesses, turkish.join),
    "en": _Grammar(english.guesses, english.join),
    "de": _Grammar(german.guesses, _change_letters),
    **dict.fromkeys(("ms", "id"), _Grammar(malay.guesses, malay.join)),
}
