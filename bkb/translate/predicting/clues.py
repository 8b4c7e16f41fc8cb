"""All that is known of a sentence before a key is pressed, laid out for the next-word ranker.

Every target word that anything speaks for gets an index into `Clues.numbers`. The last index
stands for all other words.
"""

from enum import IntEnum
from itertools import chain
from typing import NamedTuple

import numpy as np

from bkb.kernels import Floats, Ints, bundle, inner, kernel
from bkb.rules.rule import Feature, RuleKind
from bkb.rules.segment import FIRST_LITERAL, Segment
from bkb.rules.table import RuleTable
from bkb.search.lexicon import backward, forward, linked_words
from bkb.search.neighbours import latest_confirmed
from bkb.store.corpus import View, linked_count
from bkb.store.vocabulary import ABSENT, BOUNDARY, FIRST_WORD, UNKNOWN
from bkb.translate.decoding.chart import BUILT_IN
from bkb.translate.decoding.decoder import Decoded
from bkb.translate.decoding.features import in_slot, own_span
from bkb.translate.decoding.language_model import LanguageModel, ngrams_of
from bkb.translate.predicting.paths import paths_of

_LATEST = 200
_WORTH_INFLECTING = 0.1
_LEAST_NEED = 0.15
_FOR_AGREEMENT = 0.7
_SMOOTHING = 0.05
LONG_RULE = 4  # source tokens; more than these make a rule no surer


class Channel(IntEnum):
    """Rules whose chances mean the same, and so may be added up."""

    SINGLE = 0
    PHRASE = 1
    STRUCTURE = 2
    BUILT = 3
    COPY = 4
    TERM = 5


class Affinity(IntEnum):
    """Ways to tell that a target word translates a token."""

    IN_CONTEXT = 0
    FORWARD = 1
    BY_STEM = 2
    BACKWARD = 3
    LAST_TIME = 4
    CORRECTED = 5  # or prescribed by the glossary


@bundle
class Paths(NamedTuple):
    words: Ints  # by position
    sources: Ints
    starts: Ints  # by path
    groups: Ints
    weights: Floats


@bundle
class Rules(NamedTuple):
    table: RuleTable
    words: Ints  # by symbol; negative for a slot
    chances: Floats  # by rule
    entering: Floats  # by rule and Orientation
    channels: Ints


@bundle
class Clues(NamedTuple):
    numbers: Ints
    stems: Ints
    paths: Paths
    rules: Rules
    affinities: Floats  # by Affinity, token and word
    any_affinity: Floats  # their sum, by token and word
    unlinked: Floats  # by word: how often it translates nothing
    need: Floats  # by token: how likely it is to be translated at all
    order: Floats  # by the token before (from the start) and the token after: its chance
    model: LanguageModel
    recent: Ints  # the n-grams of the latest confirmations


def gather_clues(decoded: Decoded) -> Clues:
    segment, symbols = decoded.segment, decoded.table.symbols
    view, paths = segment.corpus.view, paths_of(decoded)
    steps = np.vstack([path.symbols for path in paths])
    linked, likely = linked_words(view, segment.query.words, _WORTH_INFLECTING)
    stem_of = view.target.stem_of
    inflections = np.flatnonzero(np.isin(stem_of, stem_of[likely], kind="table"))
    spoken_for = np.concatenate(
        [symbols["number"], steps[:, 0], linked, inflections, segment.choices.words]
    )
    known = np.unique(spoken_for[(spoken_for >= FIRST_WORD) | (spoken_for == BOUNDARY)])
    numbers = np.append(known, UNKNOWN).astype(np.int32)
    rules = _rules(decoded, _indexes_of(numbers, symbols["number"].copy()))
    stems = _stems(segment, numbers)
    affinities = np.zeros((len(Affinity), len(segment), len(numbers)), np.float32)
    unlinked, need = np.zeros(len(numbers), np.float32), np.zeros(len(segment), np.float32)
    clues = Clues(
        numbers,
        stems,
        Paths(
            _indexes_of(numbers, steps[:, 0].copy()),
            steps[:, 1].copy(),
            np.cumsum([0, *(len(path.symbols) for path in paths)], dtype=np.int32),
            np.array([path.group for path in paths], np.int32),
            np.array([path.weight for path in paths], np.float32),
        ),
        rules,
        affinities,
        np.empty_like(affinities[0]),
        unlinked,
        need,
        _order(decoded.grammar.order),
        decoded.grammar.model,
        ngrams_of(segment.corpus, latest_confirmed(segment.corpus, _LATEST)),
    )
    _read_links(view, segment.query.words, clues)
    _read_rules(rules, affinities[Affinity.IN_CONTEXT], np.zeros(len(segment), np.float32))
    _share_by_stem(affinities, stems, np.zeros(len(numbers), np.float32))
    _read_choices(segment, clues)
    _read_protection(segment, clues)
    affinities.sum(axis=0, out=clues.any_affinity)
    return clues


@inner
def index_of(numbers: Ints, number: int) -> int:
    index = first_not_below(numbers[:-1], number)
    return index if numbers[index] == number else len(numbers) - 1


@inner
def first_not_below(numbers: Ints, number: int) -> int:
    """As np.searchsorted, which takes numba far longer to compile."""
    low, high = 0, len(numbers)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if numbers[middle] < number else (low, middle)
    return low


@kernel
def _indexes_of(numbers: Ints, words: Ints) -> Ints:
    """A slot stays negative."""
    found = np.empty(len(words), np.int32)
    for position, word in enumerate(words):
        found[position] = index_of(numbers, word) if word >= 0 else word
    return found


def _rules(decoded: Decoded, words: Ints) -> Rules:
    rules, _ = table = RuleTable(decoded.table.rules[BUILT_IN:], decoded.table.symbols)
    tests = {
        Channel.TERM: table.of_kind(RuleKind.TERM),
        Channel.COPY: table.of_kind(RuleKind.COPY),
        Channel.BUILT: rules["features"][:, Feature.BUILT] > 0,
        Channel.STRUCTURE: ~table.of_kind(RuleKind.FRAGMENT, RuleKind.WORD),
        Channel.SINGLE: (rules["end"] - rules["start"] == 1) & (rules["slot_count"] == 0),
    }
    channels = np.select(list(tests.values()), list(tests), Channel.PHRASE).astype(np.int32)
    features = rules["features"]
    scores = features[:, Feature.FORWARD] + _FOR_AGREEMENT * features[:, Feature.AGREEMENT]
    chances = np.exp(np.minimum(scores, 0))
    return Rules(table, words, chances, np.exp(rules["entering"]), channels)


def _read_choices(segment: Segment, clues: Clues) -> None:
    choices, rules = segment.choices, clues.rules
    words = _indexes_of(clues.numbers, choices.words)
    tokens = np.flatnonzero(words >= 0)
    clues.affinities[Affinity.LAST_TIME, tokens, words[tokens]] = choices.recency[tokens]
    wanted = [(token, words[token]) for token in np.flatnonzero(choices.corrections != ABSENT)]
    for rule in rules.table.rules[rules.channels == Channel.TERM]:
        symbols = slice(rule["first"], rule["last"])
        wanted += zip(rules.table.symbols["source"][symbols], rules.words[symbols], strict=True)
    for token, word in wanted:
        clues.affinities[Affinity.CORRECTED, token, clues.stems == clues.stems[word]] = 1


def _read_protection(segment: Segment, clues: Clues) -> None:
    """Whatever its translations, a protected token stands for its copy alone."""
    for token in chain(*segment.protected):
        clues.affinities[:, token] = 0
        clues.affinities[:, token, clues.numbers == segment.copies[token]] = 1
        clues.need[token] = 1


def _order(scores: Floats) -> Floats:
    chances = np.exp(scores[:-1, 1:])
    np.fill_diagonal(chances[1:], 0)
    return chances


def _stems(segment: Segment, numbers: Ints) -> Ints:
    """A small number for each word's stem. A literal is a stem of its own."""
    stems = numbers.copy()
    in_vocabulary = numbers < FIRST_LITERAL
    stems[in_vocabulary] = segment.corpus.target.view.stem_of[numbers[in_vocabulary]]
    return np.unique(stems, return_inverse=True)[1].astype(np.int32)


@inner
def _read_links(corpus: View, words: Ints, clues: Clues) -> None:
    for token, word in enumerate(words):
        clues.need[token] = max(1 - forward(corpus, word, BOUNDARY), _LEAST_NEED)
    for index, number in enumerate(clues.numbers):
        if FIRST_WORD <= number < FIRST_LITERAL:
            clues.unlinked[index] = backward(corpus, BOUNDARY, number)
            for token, word in enumerate(words):
                if linked_count(corpus, word, number):
                    chance = forward(corpus, word, number)
                    clues.affinities[Affinity.FORWARD.value, token, index] = chance
                    chance = backward(corpus, word, number)
                    clues.affinities[Affinity.BACKWARD.value, token, index] = chance


@inner
def _read_rules(rules: Rules, affinities: Floats, totals: Floats) -> None:
    """What each token becomes in the rules that cover it, longer rules counting for more."""
    for index in range(len(rules.chances)):
        rule = rules.table.rules[index]
        start, end = own_span(rule)
        weight = rules.chances[index] * min(end - start, LONG_RULE)
        for token in range(start, end):
            totals[token] += weight * (not in_slot(rule, token))
        for symbol in range(rule["first"], rule["last"]):
            token = rules.table.symbols[symbol]["source"]
            if token >= 0:
                affinities[token, rules.words[symbol]] += weight
    for token in range(len(totals)):
        for word in range(affinities.shape[1]):
            affinities[token, word] /= totals[token] + _SMOOTHING


@inner
def _share_by_stem(affinities: Floats, stems: Ints, totals: Floats) -> None:
    for token in range(affinities.shape[1]):
        totals[:] = 0
        for word, stem in enumerate(stems):
            totals[stem] += affinities[Affinity.IN_CONTEXT.value, token, word] / 2
            totals[stem] += affinities[Affinity.FORWARD.value, token, word] / 2
        for word, stem in enumerate(stems):
            affinities[Affinity.BY_STEM.value, token, word] = totals[stem]
