"""Which ghost text saves the most keys, on average.

A letter, the next word of the ghost text, and all of it cost one key each. So a stem that three
likely words share may be worth more than any of them, and a sure phrase more than a whole draft.
"""

from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from bkb.translate.predicting.options import Option, Options

WRONG_LETTER = 0.03  # the cost of showing one, in keys
_NEW_LETTER = 0.8  # keys for each letter of a new word, the rest being completed
_MOST_COMPARED = 4


class Opening(NamedTuple):
    """The first word of ghost text, or the start of one."""

    option: Option
    length: int  # how much of its spelling
    chance: float
    is_word: bool


class Stop(NamedTuple):
    """A place where ghost text could end."""

    chance: float  # that it is right up to here, if its first word is
    length: int
    ends_word: bool  # or else it follows the gap after one


def best_opening(options: Options) -> Opening | None:
    known = [option for option in options.known if option.spelling]
    costs = [_costs(option, known) for option in known]
    best, most = None, 0.0
    for option, length, is_word in _openings(options, known):
        start = option.spelling[:length]
        chance = saved = 0.0
        for other, cost in zip(known, costs, strict=True):
            if other.spelling.startswith(start):
                chance += other.chance
                saved += other.chance * (cost[1] - cost[length + (is_word and other is option)])
        unlisted = (
            new.chance * found.chances[length - 1]
            for new, found in options.new
            if new.spelling.startswith(start)
        )
        new_chance = max(unlisted, default=0)
        chance, saved = chance + new_chance, saved + new_chance * _NEW_LETTER * (length - 1)
        if (gain := saved - WRONG_LETTER * (1 - chance) * length) > most:
            best, most = Opening(option, length, min(chance, 1), is_word), gain
    return best


def best_stop(stops: list[Stop], first_chance: float) -> int:
    """The index of the stop that costs the fewest keys, counting those for what comes after it.

    Ghost text that goes wrong is taken word by word, and is renewed after each.
    """
    stops = [Stop(1, 0, True), *stops]
    last = len(stops) - 1
    # The chance that the translator's text leaves the way just after each stop.
    leaves = [here.chance - later.chance for here, later in pairwise(stops)]
    leaves.append(stops[-1].chance)
    keys = [[0.0] * len(stops) for _ in stops]  # from each stop, up to the one where it leaves
    expected, chosen = [0.0] * len(stops), last
    for start in reversed(range(last)):
        next_word = min(start + 1 + (not stops[start + 1].ends_word), last)
        by_word = [
            left > start and 1 + keys[min(next_word, left)][left] for left in range(last + 1)
        ]
        least, short, wrong = float("inf"), 0.0, 0.0
        missed = 1 / first_chance - 1 if start == 0 else 0.0
        for end in range(start + 1, last + 1):
            short, missed = short + leaves[end - 1] * by_word[end - 1], missed + leaves[end - 1]
            wrong += WRONG_LETTER * missed * (stops[end].length - stops[end - 1].length)
            cost = short + wrong + stops[end].chance + expected[end]
            if cost < least and end >= next_word:
                least, chosen = cost, end
        for left in range(start, last + 1):
            unwanted = WRONG_LETTER * (stops[chosen].length - stops[left].length)
            keys[start][left] = (
                by_word[left] + unwanted if left < chosen else 1 + keys[chosen][left]
            )
        expected[start] = least
    return chosen - 1


def _openings(options: Options, known: list[Option]) -> list[tuple[Option, int, bool]]:
    """Whole words, the stems that they share, and each start of a new word."""
    found = []
    for option in known[:_MOST_COMPARED]:
        rivals = [*known, *(new for new, _ in options.new)]
        shared = {Prefix.similarity(option.spelling, other.spelling) for other in rivals}
        shared |= {len(option.spelling) - cut for cut in (1, 2, 3) if options.new}
        found.append((option, len(option.spelling), True))
        found += [(option, length, False) for length in shared if 1 < length < len(option.spelling)]
    for new, _ in options.new:
        if new.letters:
            found += [(new, length, False) for length in range(2, len(new.spelling) + 1)]
    return found


def _costs(option: Option, known: list[Option]) -> list[float]:
    """Keys to finish a word and its gap from each of its letters, if the likeliest is offered."""
    ahead = (other for other in known if other.chance > option.chance)
    hidden = max((Prefix.similarity(option.spelling, each.spelling) for each in ahead), default=-1)
    length = len(option.spelling) + 1
    return [min(length - done, max(hidden + 1 - done, 0) + 1) for done in range(length + 1)]
