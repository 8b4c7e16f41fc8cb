"""From a segment's rules to its derivations: the best one, and others drawn from the chart."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from bkb.kernels import Array, Floats, Ints, inner, kernel
from bkb.rules.rule import NOWHERE, Rule, RuleKind, Slot, Word
from bkb.rules.segment import Segment
from bkb.rules.table import FIRST_SLOT, Orientation, RuleTable, concatenate, pack
from bkb.store.vocabulary import BOUNDARY
from bkb.translate.decoding.applications import APPLICATION, applications, limits_of
from bkb.translate.decoding.chart import BUILT_IN, CLOSING, OPENING, Chart, Grammar, search
from bkb.translate.decoding.chrf import chrf, statistics
from bkb.translate.decoding.features import NAMES, Joint, rule_values, youth
from bkb.translate.decoding.language_model import language_model
from bkb.translate.decoding.word_order import order_scores

_ORIENTATION_PRIOR = np.array([0.7, 0.1, 0.1, 0.1], np.float32)
_ORIENTATION_SMOOTHING = 2.0
_SEED = 1
_VOTERS = 32

_JOIN = Rule(RuleKind.COPY, 0, 0, (Slot(0, 1), Slot(1, 2)))
_EDGE = Rule(RuleKind.COPY, 0, 0, (Word(BOUNDARY),))
_BUILT_IN_RULES = pack([_JOIN, _JOIN, _EDGE, _EDGE])
_BUILT_IN_RULES.symbols["number"][2:4] = FIRST_SLOT - 1, FIRST_SLOT  # the second join inverts


class Derivation(NamedTuple):
    symbols: Ints  # its words, as positions among the table's symbols
    applications: Ints  # the one that wrote each word
    values: Floats  # in the order of NAMES


class Decoded:
    """A searched chart."""

    def __init__(self, segment: Segment, rules: RuleTable, weights: Floats) -> None:
        self.segment = segment
        self.table = concatenate([_BUILT_IN_RULES, rules])
        self.values = rule_values(segment, self.table)
        self.values[:BUILT_IN] = 0
        self.grammar = _grammar(segment, self.table, self.values @ weights[len(Joint) :], weights)
        self._chart, self._top = search(self.grammar)
        # Kernels check no bounds, and would take the empty cell for a translation.
        assert self._top, "some token has no rule"

    def best(self) -> Derivation:
        return self.sample(1, temperature=0)[0]

    def safest(self) -> Derivation:
        """The one that is most like all that the chart finds likely (minimum Bayes risk)."""
        temperature = max(1 - 2 * youth(self.segment), 0)  # a few examples give no odds to go by
        drawn = [self.best(), *self.sample(_VOTERS, temperature)]
        spellings = [self.spelling(each) for each in drawn]
        shares = {text: count / len(drawn) for text, count in Counter(spellings).items()}
        # chrF's own liking for recall would favour drafts with words too many.
        safest = list(shares)[chrf(statistics(list(shares), shares), recall_weight=1).argmax()]
        return drawn[spellings.index(safest)]

    def spelling(self, derivation: Derivation) -> str:
        """Its words, folded and without gaps."""
        numbers = self.table.symbols["number"][derivation.symbols].tolist()
        return "".join(map(self.segment.key_of, numbers))

    def sample(self, count: int, temperature: float) -> list[Derivation]:
        """Derivations drawn by their scores, always the same ones. Some may be equal."""
        values = np.zeros((count, len(NAMES)), np.float32)
        words, ends = _draw(
            self.grammar, self._chart, self._top, float(temperature), self.values, values
        )
        starts = [0, *ends[:-1].tolist()]
        return [
            Derivation(words[start:end, 0], words[start:end, 1], row)
            for start, end, row in zip(starts, ends.tolist(), values, strict=True)
        ]


def _grammar(segment: Segment, table: RuleTable, scores: Floats, weights: Floats) -> Grammar:
    for side in ("entering", "leaving"):
        table.rules[side] = _log_shares(table.rules[side])
        table.rules[side][:BUILT_IN] = 0
    limits, length = limits_of(segment), len(segment)
    own = np.zeros(BUILT_IN, APPLICATION)
    own["rule"] = range(BUILT_IN)
    own["start"][[OPENING, CLOSING]], own["end"][[OPENING, CLOSING]] = (-1, length), (0, length + 1)
    found = applications(RuleTable(table.rules[BUILT_IN:], table.symbols), limits)
    found["rule"] += BUILT_IN
    cells = found["start"] * (length + 1) + found["end"]
    by_span = BUILT_IN + np.searchsorted(cells, np.arange((length + 1) ** 2 + 1)).astype(np.int32)
    applied = np.concatenate([own, found])
    model = language_model(segment, table.symbols["number"])
    return Grammar(table, scores, applied, by_span, limits, weights, model, order_scores(segment))


def _log_shares(counts: Floats) -> Floats:
    """Each rule's orientations, smoothed towards those of all the segment's rules."""
    totals = counts.sum(axis=1, keepdims=True)
    pooled = (counts / (totals + 1)).sum(axis=0) + len(Orientation) * _ORIENTATION_PRIOR
    smoothed = counts + _ORIENTATION_SMOOTHING * pooled / pooled.sum()
    return np.log(smoothed / (totals + _ORIENTATION_SMOOTHING))  # type: ignore[no-any-return]


@kernel
def _draw(
    grammar: Grammar, chart: Chart, top: int, temperature: float, by_rule: Floats, values: Floats
) -> tuple[Ints, Ints]:
    """Walk down the chart once for each row of `values`. Returns all words, and each walk's end."""
    np.random.seed(_SEED)  # numba's own generator, one for each thread
    longest = 8 * len(chart.cells) + len(grammar.table.symbols)
    words, ends = np.empty((len(values) * longest, 2), np.int32), np.empty(len(values), np.int32)
    stack, written = np.empty((longest, 2), np.int32), 0
    for walk in range(len(values)):
        stack[0, 0], stack[0, 1] = _choose_whole(chart, top, temperature), NOWHERE
        depth = 0
        while depth >= 0:
            hypothesis = chart.hypotheses[stack[depth, 0]]
            index = grammar.applications[hypothesis["application"]]["rule"]
            rule = grammar.table.rules[index]
            if stack[depth, 1] == NOWHERE:
                stack[depth, 1] = rule["first"]
                _add_values(values[walk], hypothesis["values"], by_rule[index])
            symbol = stack[depth, 1]
            stack[depth, 1] += 1
            if symbol == rule["last"]:
                depth -= 1
                continue
            number = grammar.table.symbols[symbol]["number"]
            if number < 0:
                child = chart.ranked[hypothesis["children"][FIRST_SLOT - number]]
                depth += 1
                stack[depth, 0], _ = _choose(chart.hypotheses, child, temperature)
                stack[depth, 1] = NOWHERE
            elif index >= BUILT_IN:
                words[written, 0], words[written, 1] = symbol, hypothesis["application"]
                written += 1
        ends[walk] = written
    return words, ends


@inner
def _add_values(total: Floats, joints: Floats, own: Floats) -> None:
    for index in range(len(total)):
        total[index] += joints[index] if index < len(joints) else own[index - len(joints)]


@inner
def _choose_whole(chart: Chart, position: int, temperature: float) -> int:
    chosen, best = NOWHERE, -np.inf
    while chart.ranked[position] != NOWHERE:
        hypothesis, score = _choose(chart.hypotheses, chart.ranked[position], temperature)
        if score > best:
            chosen, best = hypothesis, score
        position += 1
    return chosen


@inner
def _choose(hypotheses: Array, rival: int, temperature: float) -> tuple[int, float]:
    """One of a hypothesis and its rivals. Adding Gumbel noise draws each by its softmax."""
    chosen, best = rival, -np.inf
    while rival != NOWHERE:
        score = hypotheses[rival]["score"] - temperature * np.log(-np.log(np.random.random()))
        if score > best:
            chosen, best = rival, score
        rival = hypotheses[rival]["rival"]
    return chosen, best
