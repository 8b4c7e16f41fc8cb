"""Malay and Indonesian prefixes and clitics. Suffixes such as -kan make new stems, so they stay."""

from collections.abc import Iterator

from bkb.text.affixes import Affixes, IsWord, Reading

# N is a nasal that takes after the stem's first sound.
_PREFIXES = {"-MEN": "meN", "-PEN": "peN", "-DI": "di", "-TER": "ter", "-BER": "ber"}
_CLITICS = {"-NYA": "nya", "-LAH": "lah", "-KAH": "kah", "-KU": "ku", "-MU": "mu"}
_NASALS = {"bfpv": "m", "cdjtz": "n", "s": "ny", "aeioughk": "ng"}
_SWALLOWED = "ptsk"  # by the nasal, before a vowel
_VOWELS = "aeiou"
_LONGEST_PREFIX = len("menge")
_SHORTEST_GUESSED_STEM = 4


def join(stem: str, affixes: Affixes) -> str | None:
    word = stem
    for position, affix in enumerate(affixes):
        if affix in _PREFIXES and position == 0:
            word = _prefixed(stem, _PREFIXES[affix])
        elif affix in _CLITICS and position == len(affixes) - 1:
            word += _CLITICS[affix]
        else:
            return None
    return word


def guesses(word: str, lemma: str, is_word: IsWord) -> Iterator[Reading]:
    """A stem starts with the lemma. Where that keeps the prefix, it is a word of the bank's."""
    for stem, affixes in _strippings(word):
        is_listed = word != lemma and stem.startswith((lemma, f"per{lemma}"))
        if is_listed or (
            word.startswith(lemma) and len(stem) >= _SHORTEST_GUESSED_STEM and is_word(stem)
        ):
            yield Reading(stem, affixes)


def _strippings(word: str) -> Iterator[tuple[str, Affixes]]:
    clitics = [(word.removesuffix(end), (name,)) for name, end in _CLITICS.items()]
    for host, clitic in [*(each for each in clitics if each[0] != word), (word, ())]:
        for name in (name for name, prefix in _PREFIXES.items() if host.startswith(prefix[:2])):
            for cut in range(min(_LONGEST_PREFIX, len(host) - 2), 1, -1):
                yield from ((first + host[cut:], (name, *clitic)) for first in ("", *_SWALLOWED))
        if clitic:
            yield host, clitic


def _prefixed(stem: str, prefix: str) -> str:
    if not prefix.endswith("N"):
        return (prefix.removesuffix("r") if stem.startswith("r") else prefix) + stem
    if sum(letter in _VOWELS for letter in stem) == 1:
        return f"{prefix[:-1]}nge{stem}"
    nasal = next((nasal for firsts, nasal in _NASALS.items() if stem[0] in firsts), "")
    is_swallowed = stem[0] in _SWALLOWED and stem[1:2] in _VOWELS
    if stem[0] == "s" and not is_swallowed:
        nasal = "n"
    return prefix[:-1] + nasal + stem[is_swallowed:]
