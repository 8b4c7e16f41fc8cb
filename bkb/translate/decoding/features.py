"""The named values that a derivation is judged by, and their weights."""

import json
from collections.abc import Mapping
from enum import IntEnum
from functools import cache
from importlib.resources import files

import numpy as np

from bkb.kernels import Array, Floats, Ints, inner
from bkb.rules.choices import Choices, is_overruled
from bkb.rules.rule import NOWHERE, OPEN, Feature, RuleKind
from bkb.rules.segment import FIRST_LITERAL, Segment
from bkb.rules.table import KINDS, RuleTable, as_in_examples
from bkb.search.lexicon import backward, forward
from bkb.store.corpus import View
from bkb.store.vocabulary import BOUNDARY, FIRST_WORD
from bkb.translate.decoding.consensus import (
    Consensus,
    consensus_values,
    familiarity,
    machine_weights,
)


class Joint(IntEnum):
    """Values that arise where rules meet, and so only in the decoder."""

    FLUENCY = 0
    NEARBY_FLUENCY = 1
    CLASS_FLUENCY = 2
    ENTERING = 3
    LEAVING = 4
    DISTANCE = 5
    INVERSIONS = 6
    ORDER_BETWEEN = 7
    ORDER_WITHIN = 8
    MOVES = 9  # from one source token to another, which the last two are sums over


class Measured(IntEnum):
    """Values that are worked out alike for rules from any source."""

    LEXICAL_FORWARD = 0
    LEXICAL_BACKWARD = 1
    SOURCE_WORDS = 2  # outside slots
    WORDS = 3
    SLOTS = 4
    OPEN_SLOTS = 5
    EMPTY = 6
    AS_LAST_TIME = 7  # words that the translator last chose, each counted by its recency
    OVERRULED = 8  # words that the translator has since corrected


NAMES = (
    *(name.lower() for name in Joint.__members__),
    *(name.lower() for name in Feature.__members__),
    *(name.lower() for name in Measured.__members__),
    *(f"{kind}_rules" for kind in KINDS),
    *(f"{kind}_words" for kind in KINDS),
    *(name.lower() for name in Consensus.__members__),
)
MODEL = files(__package__) / "weights.json"
_LEAST_LEXICAL = 1e-4

# A few examples give no statistics worth having, so what keeps their structure counts for more.
_YOUNG = 50  # pairs, at which a bank is half way from these weights to its own
_OF_A_YOUNG_BANK = {
    **dict.fromkeys(("order_within", "moves", "distance", "slots"), 0.0),
    **dict.fromkeys(("subtree_words", "template_words"), 0.7),
    "order_between": 0.2,
    "inversions": -0.3,
    "built": 3.2,
}


def weight_vector(offsets: Mapping[str, float]) -> Floats:
    """The default weights in the order of NAMES, with some offsets added."""
    defaults = default_weights()
    return np.array([defaults.get(name, 0) + offsets.get(name, 0) for name in NAMES], np.float32)


def weights_for(segment: Segment, weights: Floats) -> Floats:
    """The bank's weights, changed for a very small bank or where a model has had its say."""
    if not segment.temporary_examples:
        young = [
            _OF_A_YOUNG_BANK.get(name, each) for name, each in zip(NAMES, weights, strict=True)
        ]
        return weights + youth(segment) * (np.array(young, np.float32) - weights)
    known, fitted, defaults = familiarity(segment), machine_weights(), weight_vector({})
    ends = np.array(
        [fitted.get(name, [each] * 2) for name, each in zip(NAMES, defaults, strict=True)]
    )
    return (ends @ [1 - known, known] + known * (weights - defaults)).astype(np.float32)  # type: ignore[no-any-return]


def youth(segment: Segment) -> float:
    """1 for an empty bank, and nearly 0 for one of a few thousand pairs."""
    return _YOUNG / (_YOUNG + len(segment.corpus))


@cache
def default_weights() -> dict[str, float]:
    return dict(json.loads(MODEL.read_bytes()))


def rule_values(segment: Segment, table: RuleTable) -> Floats:
    """A row for each rule, with the values that follow the joints' in NAMES."""
    measured = np.zeros((len(table.rules), len(Measured)), np.float32)
    view = segment.corpus.view
    attested = as_in_examples(table, view.target.words)
    _measure(view, segment.query.words, segment.choices, attested, measured)
    # A template made of stems has no whole words that were linked, so its own chances stand in.
    rules, placed = table.rules, table.totals(table.symbols["place"] != NOWHERE)
    of_stems = table.of_kind(RuleKind.TEMPLATE) & (placed == 0)
    measured[of_stems, : Measured.SOURCE_WORDS] = rules["features"][of_stems, : Feature.RARITY]
    kinds = np.eye(len(KINDS), dtype=np.float32)[rules["kind"]]
    words = kinds * measured[:, Measured.SOURCE_WORDS, None]
    consensus = consensus_values(segment, table, measured[:, : Measured.SOURCE_WORDS])
    return np.hstack([rules["features"], measured, kinds, words, consensus])


@inner
def own_span(rule: np.void) -> tuple[int, int]:
    """A rule's span without its open slot."""
    start, end = rule["start"], rule["end"]
    for slot in range(rule["slot_count"]):
        if rule["slots"][slot, 0] == OPEN:
            start = rule["slots"][slot, 1]
        if rule["slots"][slot, 1] == OPEN:
            end = rule["slots"][slot, 0]
    return start, end


@inner
def in_slot(rule: np.void, token: int) -> bool:
    """Whether a token of the rule's own span is left to a slot."""
    found = False
    for slot in range(rule["slot_count"]):
        found |= 0 <= rule["slots"][slot, 0] <= token < rule["slots"][slot, 1]
    return found


@inner
def _measure(
    corpus: View, words: Ints, choices: Choices, table: RuleTable, measured: Floats
) -> None:
    for index in range(len(table.rules)):
        rule, values = table.rules[index], measured[index]
        symbols = table.symbols[rule["first"] : rule["last"]]
        start, end = own_span(rule)
        for token in range(start, end):
            if not in_slot(rule, token):
                values[Measured.SOURCE_WORDS.value] += 1
                values[Measured.LEXICAL_BACKWARD.value] += _explained(corpus, words[token], symbols)
        for symbol in symbols:
            if FIRST_WORD <= symbol["number"] < FIRST_LITERAL:
                source = words[symbol["source"]] if symbol["source"] >= 0 else BOUNDARY
                if source == BOUNDARY or source >= FIRST_WORD:
                    chance = forward(corpus, source, symbol["number"])
                    values[Measured.LEXICAL_FORWARD.value] += np.log(chance + _LEAST_LEXICAL)
                if source >= FIRST_WORD:
                    _compare(corpus, source, choices, symbol, values)
        values[Measured.WORDS.value] = len(symbols) - rule["slot_count"]
        values[Measured.SLOTS.value] = rule["slot_count"]
        values[Measured.OPEN_SLOTS.value] = rule["start"] == OPEN or rule["end"] == OPEN
        values[Measured.EMPTY.value] = len(symbols) == 0


@inner
def _compare(corpus: View, source: int, choices: Choices, symbol: np.void, values: Floats) -> None:
    token, word = symbol["source"], symbol["number"]
    values[Measured.AS_LAST_TIME.value] += choices.recency[token] * (choices.words[token] == word)
    values[Measured.OVERRULED.value] += is_overruled(
        corpus, source, word, choices.corrections[token]
    )


@inner
def _explained(corpus: View, word: int, symbols: Array) -> float:
    """log P(source word | the target word that explains it best, or none)."""
    if word < FIRST_WORD:
        return 0.0
    best = backward(corpus, word, BOUNDARY)
    for symbol in symbols:
        if FIRST_WORD <= symbol["number"] < FIRST_LITERAL:
            best = max(best, backward(corpus, word, symbol["number"]))
    return float(np.log(best + _LEAST_LEXICAL))
