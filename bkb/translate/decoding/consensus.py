"""How far any rule agrees with a local model's translations, and what that is worth.

With a model, the decoder takes other weights: a blend of one set for segments that the bank knows
well and one for those that it does not. benchmarks/train_machine_weights.py fits them.
"""

import json
from collections import defaultdict
from collections.abc import Mapping
from enum import IntEnum
from functools import cache
from importlib.resources import files
from itertools import pairwise

import numpy as np

from bkb.kernels import Array, Floats
from bkb.rules.rule import NOWHERE, Feature, RuleKind
from bkb.rules.segment import FIRST_LITERAL, Segment
from bkb.rules.table import RuleTable, sums
from bkb.search.lexicon import partners
from bkb.text.tokens import Kind

MODEL = files(__package__) / "machine_weights.json"

_REACH = 2  # how many source tokens apart two words may be linked, and still agree
_SHORTEST_PART = 4  # letters that another form, or a compound, has of a word
_LONGEST_ENDING = 3
_MOST_USUAL = 8
_PAIR = 1 << 32  # makes one number of two


class Consensus(IntEnum):
    """Sums over a rule's words. A share is that of the model's translations that agree."""

    SHARED_WORDS = 0
    SHARED_PAIRS = 1
    WORDS_OF_THE_BEST = 2
    UNSHARED_WORDS = 3
    # The others are for the model's own rules.
    MACHINE_FORWARD = 4
    MACHINE_TARGET_WORDS = 5
    MACHINE_NEW_WORDS = 6  # that no example has
    MACHINE_DISSENT = 7  # source words that the bank has always translated in some other way
    MACHINE_LEXICAL_FORWARD = 8
    MACHINE_LEXICAL_BACKWARD = 9
    MACHINE_UNLINKED = 10


def consensus_values(segment: Segment, table: RuleTable, lexical: Floats) -> Floats:
    """A row for each rule, by Consensus. `lexical` has its forward and its backward score."""
    values = np.zeros((len(table.rules), len(Consensus)), np.float32)
    if not segment.temporary_examples:
        return values
    rules, numbers = table.rules, table.symbols["number"].astype(np.int64)
    first, last = rules["first"], rules["last"]
    shares, in_best = _word_shares(segment, numbers, table.symbols["source"])
    pairs = _pair_shares(segment, numbers)
    values[:, Consensus.SHARED_WORDS] = table.totals(shares)
    values[:, Consensus.SHARED_PAIRS] = sums(pairs, first, np.maximum(last - 1, first))
    values[:, Consensus.WORDS_OF_THE_BEST] = table.totals(in_best)
    values[:, Consensus.UNSHARED_WORDS] = table.totals((shares == 0) & (numbers >= 0))
    own = table.of_kind(RuleKind.MACHINE)
    rules, _ = models = RuleTable(rules[own], table.symbols)
    values[own, Consensus.MACHINE_FORWARD :] = np.column_stack(
        [
            rules["features"][:, Feature.FORWARD],
            rules["last"] - rules["first"],
            models.totals(numbers >= FIRST_LITERAL),
            _dissent(segment, models),
            lexical[own],
            rules["features"][:, Feature.UNLINKED],
        ]
    )
    return values


def familiarity(segment: Segment) -> float:
    """The share of the segment's pairs of neighbouring words that some example has."""
    words, side = segment.query.words, segment.corpus.source
    pairs = [words[start : start + 2] for start in range(max(len(words) - 1, 1))]
    return sum(len(side.occurrences(pair)) > 0 for pair in pairs) / len(pairs)


@cache
def machine_weights() -> dict[str, list[float]]:
    """By name: the weight at a familiarity of 0, and at 1."""
    return dict(json.loads(MODEL.read_bytes()))


def _word_shares(segment: Segment, numbers: Array, sources: Array) -> tuple[Floats, Floats]:
    """For each symbol, the share of translations that have it there, and whether the best has."""
    examples = segment.temporary_examples
    known = np.unique([word.number for example in examples for word in example.words])
    # The last row is for other words, and the last column for words that translate nothing.
    has = np.zeros((len(examples), len(known) + 1, len(segment) + 1), np.float32)
    for own, example in zip(has, examples, strict=True):
        rows = np.searchsorted(known, [word.number for word in example.words])
        for row, (_, source, _) in zip(rows.tolist(), example.words, strict=True):
            near = (
                slice(max(source - _REACH, 0), source + _REACH + 1) if source >= 0 else slice(None)
            )
            own[row, near] = own[row, -1] = 1
    shares = np.tensordot(np.array([each.share for each in examples], np.float32), has, 1)
    rows = _rows(known, numbers)
    return shares[rows, sources], has[0, rows, sources]


def _pair_shares(segment: Segment, numbers: Array) -> Array:
    """For each symbol, the share of the translations in which the next symbol follows it."""
    shares = defaultdict[int, float](float)
    for example in segment.temporary_examples:
        for pair in {one.number * _PAIR + other.number for one, other in pairwise(example.words)}:
            shares[pair] += example.share
    return _looked_up(shares, numbers * _PAIR + np.roll(numbers, -1))


def _rows(known: Array, numbers: Array) -> Array:
    """Each number's place among the sorted `known`, or the place after them."""
    rows = np.searchsorted(known, numbers)
    return np.where(np.append(known, -1)[rows] == numbers, rows, len(known))


def _dissent(segment: Segment, table: RuleTable) -> Array:
    """For each rule, how sure the bank is of the words that it translates otherwise."""
    usual = [_usual(segment, token) for token in range(len(segment))]
    sureness = np.array([max(shares.values(), default=0) ** 2 for shares in usual])
    linked = {word[:2] for example in segment.temporary_examples for word in example.words}
    credits = {}
    for number, token in linked:
        if token != NOWHERE and sureness[token]:
            key = segment.key_of(number)
            share = sum(share for other, share in usual[token].items() if _is_form_of(key, other))
            credits[number * _PAIR + token] = min(share * sureness[token] ** 0.5, sureness[token])
    pairs = table.symbols["number"].astype(np.int64) * _PAIR + table.symbols["source"]
    credit = table.totals(_looked_up(credits, pairs))
    return (sums(sureness, table.rules["start"], table.rules["end"]) - credit).clip(min=0)


def _usual(segment: Segment, token: int) -> dict[str, float]:
    """The commonest translations of a word, with their shares."""
    if segment.tokens[token].kind is not Kind.WORD:
        return {}
    found = partners(segment.corpus.view, segment.query.words[token : token + 1])
    numbers, shares = (column[:_MOST_USUAL].tolist() for column in (found.words, found.shares))
    return {
        segment.key_of(each): min(share, 1) for each, share in zip(numbers, shares, strict=True)
    }


def _is_form_of(key: str, other: str) -> bool:
    """Roughly: whether it is that word, with another ending or within a compound."""
    start = other[: max(len(other) - _LONGEST_ENDING, _SHORTEST_PART)]
    return key == other or (len(start) >= _SHORTEST_PART and start in key)


def _looked_up(values: Mapping[int, float], keys: Array) -> Array:
    """0 for a key that has no value."""
    known = sorted(values)
    return np.array([*(values[key] for key in known), 0])[_rows(np.array(known, np.int64), keys)]
