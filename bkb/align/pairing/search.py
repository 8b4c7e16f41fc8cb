"""The best path of beads through a band. A bead joins a few sentences of each side.

Scores are log odds that a bead's two sides translate each other and did not meet by chance.
"""

import math
from typing import NamedTuple

import numpy as np

from bkb.align.pairing.band import Band
from bkb.formats.prose_blocks import Opening
from bkb.kernels import Array, bundle, inner

MOST_CLUES = 63  # of a sentence: each is a bit of an integer

# Leaving out a run of sentences costs most at its start: whole sections go missing.
GAP_START = -3.5
GAP_STEP = -0.5

_CLUE_WEIGHT = 0.5  # each pair of words is counted from both sides
_LENGTH_SLACK = 10.0
_CHANCE_SPREAD = 0.9
_LEAST_VARIANCE = 0.01
_VARIANCE_BY_LENGTH = 1.5
_TAIL = 6.0  # degrees of freedom of Student's t: translators add and drop whole clauses

_SAME_OPENING = 1.5
_OTHER_OPENING = -1.5
_ONE_BLOCK_ENDS = -1.5
_HEADING_WITH_TEXT = -6.0
_NO_OPENING, _HEADING = int(Opening.NONE), int(Opening.HEADING)


@bundle
class Side(NamedTuple):
    """A text's sentences. Columns that are `summed` hold the total of all sentences before."""

    openings: Array
    summed_lengths: Array
    summed_misses: Array  # the score of a sentence if none of its clues is found
    word_starts: Array
    words: Array  # ascending within a sentence
    clue_starts: Array
    clues: Array  # words to look for on the other side, ascending within a sentence
    gains: Array  # what finding each adds to the score, if the other side were a single word


class Shapes(NamedTuple):
    """The numbers of source and target sentences that a bead may have, and the score of each."""

    sources: Array
    targets: Array
    scores: Array


@bundle
class _Grid(NamedTuple):
    band: Band
    source_hits: Array  # by cell: the clues of its source sentence that its target sentence has
    target_hits: Array
    scores: Array  # by cell and way of reaching it: the best path's score, and its last move
    moves: Array


def best_path(source: Side, target: Side, band: Band, shapes: Shapes) -> list[tuple[int, ...]]:
    """Each bead's source start and stop and target start and stop, in order."""
    cells = band.starts[-1]
    hits = np.zeros(cells, np.int64), np.zeros(cells, np.int64)
    grid = _Grid(band, *hits, np.full((cells, 2), -np.inf), np.zeros((cells, 2), np.int8))
    _fill(source, target, grid, shapes)
    return _trace(grid, shapes, len(target.openings))


# A path reaches a cell by a bead or by a gap. A move is the number of a shape, or one of these.
_BY_BEAD, _BY_GAP = 0, 1
_SKIP_SOURCE, _SKIP_TARGET = 0, 1


def _trace(grid: _Grid, shapes: Shapes, column: int) -> list[tuple[int, ...]]:
    band, scores, moves = grid.band, grid.scores, grid.moves
    beads: list[tuple[int, ...]] = []
    row = len(band.first) - 1
    # An unfinished translation lacks its end, so that gap is not charged for starting.
    gap_bonus = -GAP_START
    while row and column:
        cell = band.starts[row] + column - band.first[row]
        if scores[cell, _BY_GAP] + gap_bonus > scores[cell, _BY_BEAD]:
            skips_source = bool(moves[cell, _BY_GAP] == _SKIP_SOURCE)
            row, column, gap_bonus = row - skips_source, column - (not skips_source), -GAP_START
        else:
            shape = moves[cell, _BY_BEAD]
            top, left = row - int(shapes.sources[shape]), column - int(shapes.targets[shape])
            beads.append((top, row, left, column))
            row, column, gap_bonus = top, left, 0
    return beads[::-1]


@inner
def _fill(source: Side, target: Side, grid: _Grid, shapes: Shapes) -> None:
    band, scores, moves = grid.band, grid.scores, grid.moves
    scores[0, _BY_BEAD] = 0
    for row in range(len(band.first)):
        for cell in range(band.starts[row], band.starts[row + 1]):
            column = band.first[row] + cell - band.starts[row]
            if row and column:
                grid.source_hits[cell] = _hits(source, row - 1, target, column - 1)
                grid.target_hits[cell] = _hits(target, column - 1, source, row - 1)
            for move, before in enumerate(
                (_cell(band, row - 1, column), _cell(band, row, column - 1))
            ):
                if before >= 0:
                    score = max(scores[before, _BY_BEAD] + GAP_START, scores[before, _BY_GAP])
                    if score + GAP_STEP > scores[cell, _BY_GAP]:
                        scores[cell, _BY_GAP], moves[cell, _BY_GAP] = score + GAP_STEP, move
            for shape in range(len(shapes.scores)):
                top, left = row - shapes.sources[shape], column - shapes.targets[shape]
                before = _cell(band, top, left)
                if before >= 0:
                    score = max(scores[before, _BY_BEAD], scores[before, _BY_GAP])
                    score += shapes.scores[shape]
                    score += _bead_score(source, target, grid, (top, row, left, column))
                    if score > scores[cell, _BY_BEAD]:
                        scores[cell, _BY_BEAD], moves[cell, _BY_BEAD] = score, shape


@inner
def _bead_score(source: Side, target: Side, grid: _Grid, bead: tuple[int, int, int, int]) -> float:
    top, bottom, left, right = bead
    if _spans_blocks(source, top, bottom) or _spans_blocks(target, left, right):
        return -math.inf
    clues = source.summed_misses[bottom] - source.summed_misses[top]
    clues += target.summed_misses[right] - target.summed_misses[left]
    # The more words there are to look among, the less a find means.
    among = math.log(target.word_starts[right] - target.word_starts[left] + 1)
    for row in range(top, bottom):
        hits = 0
        for column in range(left, right):
            cell = _cell(grid.band, row + 1, column + 1)
            hits |= grid.source_hits[cell] if cell >= 0 else 0
        clues += _gain(source, row, hits, among)
    among = math.log(source.word_starts[bottom] - source.word_starts[top] + 1)
    for column in range(left, right):
        hits = 0
        for row in range(top, bottom):
            cell = _cell(grid.band, row + 1, column + 1)
            hits |= grid.target_hits[cell] if cell >= 0 else 0
        clues += _gain(target, column, hits, among)
    lengths = _length_score(
        source.summed_lengths[bottom] - source.summed_lengths[top],
        target.summed_lengths[right] - target.summed_lengths[left],
    )
    openings = _opening_score(source.openings[top], target.openings[left])
    if bottom < len(source.openings) and right < len(target.openings):
        ends = source.openings[bottom] != _NO_OPENING, target.openings[right] != _NO_OPENING
        openings += _ONE_BLOCK_ENDS if ends[0] != ends[1] else 0.0
    return float(_CLUE_WEIGHT * clues + lengths + openings)


@inner
def _length_score(source: float, target: float) -> float:
    source, target = source + _LENGTH_SLACK, target + _LENGTH_SLACK
    variance = _LEAST_VARIANCE + 2 * _VARIANCE_BY_LENGTH / (source + target)
    surprise = math.log1p(math.log(target / source) ** 2 / variance / _TAIL)
    return (math.log(_CHANCE_SPREAD**2 / variance) - (_TAIL + 1) * surprise) / 2


@inner
def _opening_score(source: int, target: int) -> float:
    if source == target:
        return 0.0 if source == _NO_OPENING else _SAME_OPENING
    if (source >= _HEADING) != (target >= _HEADING):
        return _HEADING_WITH_TEXT
    return _OTHER_OPENING if min(source, target) == _NO_OPENING else 0.0


@inner
def _spans_blocks(side: Side, start: int, stop: int) -> bool:
    opened = 0
    for sentence in range(start + 1, stop):
        opened += side.openings[sentence] != _NO_OPENING
    return opened > 0


@inner
def _hits(side: Side, sentence: int, other: Side, other_sentence: int) -> int:
    hits = 0
    first = side.clue_starts[sentence]
    word, stop = other.word_starts[other_sentence], other.word_starts[other_sentence + 1]
    for clue in range(first, side.clue_starts[sentence + 1]):
        while word < stop and other.words[word] < side.clues[clue]:
            word += 1
        if word < stop and other.words[word] == side.clues[clue]:
            hits |= 1 << (clue - first)
    return hits


@inner
def _gain(side: Side, sentence: int, hits: int, among: float) -> float:
    total = 0.0
    clue = side.clue_starts[sentence]
    while hits:
        if hits & 1:
            total += max(side.gains[clue] - among, 0.0)
        hits >>= 1
        clue += 1
    return total


@inner
def _cell(band: Band, row: int, column: int) -> int:
    """The number of a cell, or -1 outside the band."""
    if row < 0 or column < band.first[row]:
        return -1
    cell = band.starts[row] + column - band.first[row]
    return int(cell) if cell < band.starts[row + 1] else -1
