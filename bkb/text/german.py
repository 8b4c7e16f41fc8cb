"""German endings and compounds."""

from collections.abc import Iterator

from bkb.text.affixes import IsWord, Reading

_ENDINGS = ("en", "em", "er", "es", "et", "e", "n", "s", "t")
_OFTEN_OF_THE_STEM = ("er", "em", "et", "n", "t")
_SHORTEST_STEM = 3

_TAKE_S = ("ung", "heit", "keit", "schaft", "ion", "tät", "ling", "tum")
# How a noun changes when it opens a compound: what it loses, and what it gains.
_LINKS = (
    ("", ""),
    ("", "s"),
    ("", "n"),
    ("", "en"),
    ("", "es"),
    ("e", ""),
    ("en", "e"),
    ("en", ""),
)
SHORTEST_PART = 4
_LONGEST_COMPOUND = 60


def guesses(word: str, lemma: str, _: IsWord) -> Iterator[Reading]:
    """By the letters alone, since the dictionary lacks most compounds and undoes participles."""
    for ending in _ENDINGS:
        is_own = word == lemma and ending in _OFTEN_OF_THE_STEM
        if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_STEM and not is_own:
            yield Reading(word.removesuffix(ending), (f"-{ending}",))


def splits(word: str, is_word: IsWord) -> Iterator[tuple[str, str]]:
    """The ways to make a word of two that the bank has: `zellbereich` of `zelle` and `bereich`."""
    if len(word) > _LONGEST_COMPOUND:
        return
    for cut in range(SHORTEST_PART - 1, len(word) - SHORTEST_PART + 1):
        opening, head = word[:cut], word[cut:]
        if is_word(head):
            for lost, gained in _LINKS:
                modifier = opening.removesuffix(gained) + lost
                if opening.endswith(gained) and is_word(modifier):
                    yield modifier, head


def openings(noun: str) -> list[str]:
    """How a noun may open a compound, the usual way first."""
    usual = noun + ("s" if noun.endswith(_TAKE_S) else "n" if noun.endswith("e") else "")
    others = (noun.removesuffix(lost) + gained for lost, gained in _LINKS if noun.endswith(lost))
    return list(dict.fromkeys([usual, *others]))
