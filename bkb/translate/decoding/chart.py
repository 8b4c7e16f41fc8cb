"""The chart decoder's search, by cube pruning (Chiang 2007).

A cell holds the best translations of a span. They come from rules, whose slots take translations
from smaller cells, and from joining two neighbours straight or inverted. A second row of cells
strings those together from the start of the sentence to its end.
"""

from typing import NamedTuple

import numpy as np

from bkb.kernels import Array, Floats, Ints, bundle, inner
from bkb.rules.rule import MAX_SLOTS, NOWHERE
from bkb.rules.table import FIRST_SLOT, Orientation, RuleTable
from bkb.translate.decoding.applications import Limits, may_swap
from bkb.translate.decoding.features import Joint
from bkb.translate.decoding.language_model import (
    FLUENCIES,
    HISTORY,
    NO_WORD,
    LanguageModel,
    log_probabilities,
    shift,
)

LONGEST_JOIN = 18
POPS = 8  # hypotheses taken in each cell
POPS_FROM_START = 32
_BEAM = 6.0  # how far below its cell's best a hypothesis may score
_FARTHEST = 8  # a jump counts as at most this many tokens

# The decoder's own rules and their applications come first, in this order.
STRAIGHT, INVERTED, OPENING, CLOSING = range(4)
BUILT_IN = 4

HYPOTHESIS = np.dtype(
    [
        ("score", np.float32),
        ("application", np.int32),
        ("children", np.int32, MAX_SLOTS),  # positions in `Chart.ranked`
        ("advanced", np.int32),  # the last child that was moved down its cell's ranking
        ("rival", np.int32),  # the next hypothesis that no later step can tell from this one
        ("length", np.int32),
        ("left", np.int32, HISTORY),
        ("right", np.int32, HISTORY),
        ("first", np.int32),  # the applications whose words start and end its target
        ("last", np.int32),
        ("first_token", np.int32),  # the rows of `Grammar.order` that start and end its target
        ("last_token", np.int32),
        ("guess", np.float32, FLUENCIES),  # the fluency of `left`, until its history is known
        ("values", np.float32, len(Joint)),  # of this step alone
    ]
)


@bundle
class Grammar(NamedTuple):
    table: RuleTable  # with log probabilities as each rule's `entering` and `leaving`
    scores: Floats  # by rule
    applications: Array
    by_span: Ints  # where the applications of each cell start
    limits: Limits
    weights: Floats
    model: LanguageModel
    order: Floats  # see `order_scores`


@bundle
class Chart(NamedTuple):
    hypotheses: Array
    ranked: Ints  # each cell's hypotheses, the best first, and then NOWHERE
    cells: Ints  # where each cell starts in `ranked`, by start and end
    from_start: Ints  # the same for the cells that run from the start, by end
    queue: Array  # candidates for the cell being filled
    queue_scores: Floats
    sizes: Ints


_HYPOTHESES, _RANKED, _QUEUED = range(3)


def search(grammar: Grammar) -> tuple[Chart, int]:
    """The filled chart, and the position in `ranked` of the best whole translation."""
    length = len(grammar.limits.copies)
    spans = length * min(length, LONGEST_JOIN) + len(grammar.applications)
    room = min(spans, length * length) * (POPS + 1) + (length + 3) * (POPS_FROM_START + 1)
    crowd = int(np.diff(grammar.by_span).max()) + 2 * length + MAX_SLOTS * POPS_FROM_START + 2
    chart = Chart(
        np.empty(room, HYPOTHESIS),
        np.full(room + 1, NOWHERE, np.int32),
        np.zeros((length + 1, length + 1), np.int32),
        np.zeros(length + 1, np.int32),
        np.empty(crowd, HYPOTHESIS),
        np.empty(crowd, np.float32),
        np.array([0, 1, 0], np.int32),  # position 0 of `ranked` is the empty cell
    )
    return chart, _search(grammar, chart)


@inner
def _search(grammar: Grammar, chart: Chart) -> int:
    length = len(grammar.limits.copies)
    for width in range(1, length + 1):
        for start in range(length - width + 1):
            _offer_span(grammar, chart, start, start + width)
            chart.cells[start, start + width] = _fill_cell(grammar, chart, POPS)
    _offer(grammar, chart, OPENING, 0, 0)
    chart.from_start[0] = _fill_cell(grammar, chart, POPS)
    for end in range(1, length + 1):
        for middle in range(end):
            _offer(grammar, chart, STRAIGHT, chart.from_start[middle], chart.cells[middle, end])
        chart.from_start[end] = _fill_cell(grammar, chart, POPS_FROM_START)
    _offer(grammar, chart, CLOSING, 0, 0)
    closing = _fill_cell(grammar, chart, POPS)
    _offer(grammar, chart, STRAIGHT, chart.from_start[length], closing)
    return _fill_cell(grammar, chart, POPS_FROM_START)


@inner
def _offer_span(grammar: Grammar, chart: Chart, start: int, end: int) -> None:
    cell = start * len(chart.cells) + end
    for application in range(grammar.by_span[cell], grammar.by_span[cell + 1]):
        _offer(grammar, chart, application, 0, 0)
    if end - start <= LONGEST_JOIN:
        for middle in range(start + 1, end):
            left, right = chart.cells[start, middle], chart.cells[middle, end]
            _offer(grammar, chart, STRAIGHT, left, right)
            if may_swap(grammar.limits, start, middle, end):
                _offer(grammar, chart, INVERTED, left, right)


@inner
def _offer(grammar: Grammar, chart: Chart, application: int, left: int, right: int) -> None:
    """Queue an application with the best of each of its slots' cells. A join names its cells."""
    candidate, applied = chart.queue[chart.sizes[_QUEUED]], grammar.applications[application]
    candidate["application"], candidate["advanced"] = application, 0
    for slot in range(grammar.table.rules[applied["rule"]]["slot_count"]):
        if application < BUILT_IN:
            candidate["children"][slot] = right if slot else left
        else:
            span = applied["slots"][slot]
            candidate["children"][slot] = chart.cells[span[0], span[1]]
        if chart.ranked[candidate["children"][slot]] == NOWHERE:
            return
    _enqueue(grammar, chart)


@inner
def _fill_cell(grammar: Grammar, chart: Chart, pops: int) -> int:
    """Take the best from the queue, and empty it. Returns where the new cell starts."""
    sizes, best = chart.sizes, -np.inf
    if not sizes[_QUEUED]:
        return 0
    cell = sizes[_RANKED]
    for _ in range(pops):
        top = 0
        for index in range(sizes[_QUEUED]):
            top = index if chart.queue_scores[index] > chart.queue_scores[top] else top
        if not sizes[_QUEUED] or chart.queue_scores[top] < best - _BEAM:
            break
        best = max(best, chart.queue_scores[top])
        taken = sizes[_HYPOTHESES]
        sizes[_HYPOTHESES] += 1
        sizes[_QUEUED] -= 1
        chart.hypotheses[taken] = chart.queue[top]
        chart.queue[top] = chart.queue[sizes[_QUEUED]]
        chart.queue_scores[top] = chart.queue_scores[sizes[_QUEUED]]
        _rank(chart, cell, taken)
        _offer_next_best(grammar, chart, taken)
    sizes[_QUEUED] = 0
    sizes[_RANKED] += 1
    return int(cell)


@inner
def _offer_next_best(grammar: Grammar, chart: Chart, taken: int) -> None:
    """Never going back to an earlier slot, so that no combination is reached twice."""
    hypothesis = chart.hypotheses[taken]
    rule = grammar.table.rules[grammar.applications[hypothesis["application"]]["rule"]]
    for slot in range(hypothesis["advanced"], rule["slot_count"]):
        if chart.ranked[hypothesis["children"][slot] + 1] != NOWHERE:
            chart.queue[chart.sizes[_QUEUED]] = hypothesis
            candidate = chart.queue[chart.sizes[_QUEUED]]
            candidate["children"][slot] += 1
            candidate["advanced"] = slot
            _enqueue(grammar, chart)


@inner
def _rank(chart: Chart, cell: int, new: int) -> None:
    """Put a hypothesis in its cell's ranking, or among the rivals of one that is just like it."""
    hypotheses, ranked = chart.hypotheses, chart.ranked
    position = cell
    while position < chart.sizes[_RANKED] and not _alike(
        hypotheses[ranked[position]], hypotheses[new]
    ):
        position += 1
    held = ranked[position]
    if held != NOWHERE and hypotheses[held]["score"] >= hypotheses[new]["score"]:
        hypotheses[new]["rival"], hypotheses[held]["rival"] = hypotheses[held]["rival"], new
        return
    hypotheses[new]["rival"] = held
    chart.sizes[_RANKED] += held == NOWHERE
    while position > cell and hypotheses[ranked[position - 1]]["score"] < hypotheses[new]["score"]:
        ranked[position] = ranked[position - 1]
        position -= 1
    ranked[position] = new


@inner
def _alike(one: np.void, other: np.void) -> bool:
    same = True
    for index in range(HISTORY):
        same &= (one["left"][index] == other["left"][index]) & (
            one["right"][index] == other["right"][index]
        )
    return same


@inner
def _enqueue(grammar: Grammar, chart: Chart) -> None:
    """Score the candidate at the end of the queue, and count it in."""
    new = chart.queue[chart.sizes[_QUEUED]]
    index = grammar.applications[new["application"]]["rule"]
    rule, score = grammar.table.rules[index], grammar.scores[index]
    new["length"] = 0
    new["first"] = new["last"] = new["first_token"] = new["last_token"] = NOWHERE
    kind_of_move = Joint.ORDER_WITHIN.value
    new["left"][:], new["right"][:] = NO_WORD, NO_WORD
    new["guess"][:], new["values"][:] = 0, 0
    for position in range(rule["first"], rule["last"]):
        number = grammar.table.symbols[position]["number"]
        if number >= 0:
            _append_word(grammar.model, new, number)
            new["first"] = new["application"] if new["first"] == NOWHERE else new["first"]
            new["last"] = new["application"]
            token = _token(grammar, new["application"], grammar.table.symbols[position]["source"])
            _move(grammar.order, new, kind_of_move, token, token)
            kind_of_move = kind_of_move if token == NOWHERE else Joint.ORDER_WITHIN.value
        else:
            child = chart.hypotheses[chart.ranked[new["children"][FIRST_SLOT - number]]]
            score += child["score"]
            _append_child(grammar, new, child)
            kind_of_move = Joint.ORDER_BETWEEN.value
            _move(grammar.order, new, kind_of_move, child["first_token"], child["last_token"])
    new["values"][Joint.INVERSIONS.value] = new["application"] == INVERTED
    for joint in range(len(new["values"])):
        score += grammar.weights[joint] * new["values"][joint]
    new["score"] = chart.queue_scores[chart.sizes[_QUEUED]] = score
    chart.sizes[_QUEUED] += 1


@inner
def _token(grammar: Grammar, application: int, source: int) -> int:
    if application < BUILT_IN:
        return 0 if application == OPENING else len(grammar.order) - 1
    return NOWHERE if source < 0 else source + 1


@inner
def _move(order: Floats, new: np.void, joint: int, first: int, last: int) -> None:
    """Go on to words that translate the source from one token to another."""
    if first == NOWHERE:
        return
    if new["last_token"] == NOWHERE:
        new["first_token"] = first
    elif new["last_token"] != first:
        new["values"][joint] += order[new["last_token"], first]
        new["values"][Joint.MOVES.value] += 1
    new["last_token"] = last


@inner
def _append_word(model: LanguageModel, new: np.void, word: int) -> None:
    entry = log_probabilities(model, new["right"], word)
    for fluency in range(FLUENCIES):
        new["values"][fluency] += model.memo[entry, fluency]
        new["guess"][fluency] += model.memo[entry, fluency] * (new["length"] < HISTORY)
    if new["length"] < HISTORY:
        new["left"][new["length"]] = word
    shift(new["right"], word)
    new["length"] += 1


@inner
def _append_child(grammar: Grammar, new: np.void, child: np.void) -> None:
    if not child["length"]:
        return
    if new["length"]:
        for fluency in range(FLUENCIES):
            new["values"][fluency] -= child["guess"][fluency]
        for index in range(min(child["length"], HISTORY)):
            _append_word(grammar.model, new, child["left"][index])
        new["length"] += max(child["length"] - HISTORY, 0)
        if new["application"] < BUILT_IN:
            _orient(grammar, new, child["first"])
    else:
        new["length"], new["first"] = child["length"], child["first"]
        for fluency in range(FLUENCIES):
            new["guess"][fluency] = child["guess"][fluency]
        for index in range(HISTORY):
            new["left"][index] = child["left"][index]
    if child["length"] > HISTORY or new["length"] == child["length"]:
        for index in range(HISTORY):
            new["right"][index] = child["right"][index]
    new["last"] = child["last"]


@inner
def _orient(grammar: Grammar, new: np.void, following: int) -> None:
    """Judge a join by how often the two rules that meet in it were seen to stand that way."""
    before, after = grammar.applications[new["last"]], grammar.applications[following]
    if new["application"] == STRAIGHT:
        jump = after["start"] - before["end"]
        orientation = Orientation.LATER.value if jump else Orientation.NEXT.value
    else:
        jump = before["end"] - after["start"]
        adjacent = after["end"] == before["start"]
        orientation = Orientation.PREVIOUS.value if adjacent else Orientation.EARLIER.value
    rules = grammar.table.rules
    new["values"][Joint.LEAVING.value] = rules[before["rule"]]["leaving"][orientation]
    new["values"][Joint.ENTERING.value] = rules[after["rule"]]["entering"][orientation]
    new["values"][Joint.DISTANCE.value] = min(jump, _FARTHEST)
