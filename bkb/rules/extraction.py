"""Find, in the examples, what each phrase of a segment became in the target.

A phrase pair is consistent when no link leaves it. Besides whole phrases, this finds those with one
slot, where the two sides could not simply be joined in order: "switch X off", "X ausschalten".
"""

from typing import NamedTuple

import numpy as np

from bkb.kernels import Array, Floats, Ints, bundle, inner, kernel
from bkb.rules.rule import NOWHERE, OPEN
from bkb.rules.table import Orientation
from bkb.search.neighbours import recency
from bkb.store.corpus import View
from bkb.store.counts import EMPTY_PHRASE, extended
from bkb.store.side import UNLINKED, SideView
from bkb.store.suffixes import narrow
from bkb.store.vocabulary import BOUNDARY, is_mask

LONGEST_PHRASE = 9
LONGEST_SLOT = 10
_LONGEST_BESIDE_SLOT = 3
_MOST_SCANNED = 600
_MOST_SAMPLED = 48
_MOST_ATTACHED = 2  # unlinked target words taken in on either side
_ROOM_PER_TOKEN = 2500

# An occurrence's weight is the exponential of these, each times how far it holds.
_FOR_OVERLAP = 3.0
_FOR_RECENCY = 2.5
_FOR_NEXT_WORD = 0.7
_FOR_PENALTY = -0.1  # for each point

Span = tuple[int, int]
_NONE = (0, 0)

# One reading of one occurrence. Its source is `head`, then the slot, then `tail` if there is one.
INSTANCE = np.dtype(
    [
        ("pattern", np.int64),  # the same for all trials of one source pattern
        ("key", np.int64),  # the same for all instances of one rule; 0 for a mere trial
        *(
            (name, np.int32) for name in ("start", "end", "slot_start", "slot_end")
        ),  # in the segment
        *((name, np.int32) for name in ("example", "head_shift", "tail_from", "tail_shift")),
        *((name, np.int32) for name in ("low", "high", "hole_low", "hole_high")),  # in the target
        *((name, np.int32) for name in ("entering", "leaving", "context", "unlinked")),
        ("weight", np.float32),
        ("times", np.float32),  # how many occurrences of the corpus it stands for
    ]
)


@bundle
class Job(NamedTuple):
    corpus: View
    words: Ints
    overlap: Floats
    instances: Array
    used: Ints  # one number: how many instances are filled


class _Occurrence(NamedTuple):
    start: int  # in the segment
    end: int
    example: int
    at: int  # the phrase's first token in the example
    weight: float
    times: float


class _Cut(NamedTuple):
    """The source of one reading of an occurrence."""

    end: int  # in the segment
    slot: Span
    source: Span  # in the example
    gap: Span


def extract(corpus: View, words: Ints, overlap: Floats) -> Array:
    instances = np.empty(_ROOM_PER_TOKEN * len(words), INSTANCE)
    job = Job(corpus, words, overlap, instances, np.zeros(1, np.int32))
    _extract(job)
    return instances[: job.used[0]]


@inner
def source_token(target: SideView, instance: np.void, place: int) -> int:
    """The segment's token that the example's target token at a place translates."""
    link = target.low[place]
    if link == UNLINKED:
        return NOWHERE
    in_tail = link >= instance["tail_from"]
    return int(link + (instance["tail_shift"] if in_tail else instance["head_shift"]))


@inner
def project(corpus: View, example: int, source: Span) -> Span:
    """The target span of a source span; empty if it has no link, or if a link leaves the pair."""
    base = corpus.source.starts[example]
    low, high = 1 << 15, 0
    for place in range(base + source[0], base + source[1]):
        if corpus.source.low[place] != UNLINKED:
            low, high = min(low, corpus.source.low[place]), max(high, corpus.source.high[place] + 1)
    base = corpus.target.starts[example]
    for place in range(base + low, base + high):
        first, last = corpus.target.low[place], corpus.target.high[place]
        if first != UNLINKED and (first < source[0] or last >= source[1]):
            return _NONE
    return (low, high) if high else _NONE


@kernel
def _extract(job: Job) -> None:
    side, weights = job.corpus.source, np.empty(_MOST_SCANNED, np.float64)
    for start in range(len(job.words)):
        found = (0, len(side.suffixes))
        for end in range(start + 1, min(start + LONGEST_PHRASE, len(job.words)) + 1):
            found = narrow(side.words, side.suffixes, found, end - start - 1, job.words[end - 1])
            if found[0] == found[1]:
                break
            _sample(job, (start, end), found, weights)


@inner
def _sample(job: Job, phrase: Span, found: Span, weights: Array) -> None:
    """Read a systematic sample of occurrences, each being drawn in proportion to its weight."""
    side = job.corpus.source
    stride = (found[1] - found[0] - 1) // _MOST_SCANNED + 1
    scanned, total = (found[1] - found[0] - 1) // stride + 1, 0.0
    for index in range(scanned):
        weights[index] = _weight(job, phrase, side.suffixes[found[0] + index * stride])
        total += weights[index]
    step = total / _MOST_SAMPLED if scanned > _MOST_SAMPLED else 0.0
    owed = step / 2
    for index in range(scanned):
        owed += min(weights[index], step)
        if weights[index] and owed >= step:
            owed -= step
            place, weight = side.suffixes[found[0] + index * stride], max(weights[index], step)
            example = np.int64(side.owners[place])
            at, times = np.int64(place - side.starts[example]), stride * weight / weights[index]
            _read(job, _Occurrence(phrase[0], phrase[1], example, at, weight, times))  # type: ignore[arg-type]


@inner
def _weight(job: Job, phrase: Span, place: int) -> float:
    corpus = job.corpus
    example = corpus.source.owners[place]
    if corpus.hidden[example]:
        return 0.0
    worth = _FOR_OVERLAP * job.overlap[example] + _FOR_RECENCY * recency(corpus, example)
    worth += _FOR_NEXT_WORD * _same_context(job, phrase, (place, place + phrase[1] - phrase[0]))
    return float(np.exp(np.float32(worth + _FOR_PENALTY * corpus.penalties[example])))


@inner
def _same_context(job: Job, phrase: Span, places: Span) -> int:
    before = job.words[phrase[0] - 1] if phrase[0] else BOUNDARY
    after = job.words[phrase[1]] if phrase[1] < len(job.words) else BOUNDARY
    words = job.corpus.source.words
    return int(words[places[0] - 1] == before) + int(words[places[1]] == after)


@inner
def _read(job: Job, seen: _Occurrence) -> None:
    source = (seen.at, seen.at + seen.end - seen.start)
    target = project(job.corpus, seen.example, source)
    whole = _Cut(seen.end, _NONE, source, _NONE)
    _add(job, seen, whole, _NONE, _NONE)
    if target[1]:
        links, base = job.corpus.target.low, job.corpus.target.starts[seen.example]
        length = job.corpus.target.starts[seen.example + 1] - base - 1
        for low in range(target[0], max(target[0] - _MOST_ATTACHED, 0) - 1, -1):
            if low < target[0] and links[base + low] != UNLINKED:
                break
            for high in range(target[1], min(target[1] + _MOST_ATTACHED, length) + 1):
                if high > target[1] and links[base + high - 1] != UNLINKED:
                    break
                _add(job, seen, whole, (low, high), _NONE)
    if seen.end - seen.start <= _LONGEST_BESIDE_SLOT:
        _read_open(job, seen, source, 1)
        _read_open(job, seen, source, -1)
        _read_gapped(job, seen, source, target)


@inner
def _read_open(job: Job, seen: _Occurrence, head: Span, direction: int) -> None:
    """The phrase with the shortest slot on one side, if that slot's target is not on that side."""
    corpus, starts = job.corpus, job.corpus.source.starts
    if (seen.end == len(job.words)) if direction > 0 else (seen.start == 0):
        return
    room = (
        starts[seen.example + 1] - starts[seen.example] - 1 - head[1] if direction > 0 else head[0]
    )
    for size in range(1, min(room, LONGEST_SLOT) + 1):
        gap = (head[1], head[1] + size) if direction > 0 else (head[0] - size, head[0])
        source = (min(gap[0], head[0]), max(gap[1], head[1]))
        hole = project(corpus, seen.example, gap)
        target = project(corpus, seen.example, source) if hole[1] else _NONE
        if target[1]:
            if (hole[1] < target[1]) if direction > 0 else (hole[0] > target[0]):
                slot = (seen.end, OPEN) if direction > 0 else (OPEN, seen.start)
                _add(job, seen, _Cut(seen.end, slot, source, gap), target, hole)
            return


@inner
def _read_gapped(job: Job, seen: _Occurrence, head: Span, head_target: Span) -> None:
    """The phrase, a slot, and later words that the example and the segment have in common."""
    side, words = job.corpus.source, job.words
    base = side.starts[seen.example]
    length = side.starts[seen.example + 1] - base - 1
    for tail_at in range(head[1] + 1, min(head[1] + LONGEST_SLOT + 1, length)):
        for tail in range(seen.end + 1, min(seen.end + LONGEST_SLOT + 1, len(words))):
            if side.words[base + tail_at] != words[tail]:
                continue
            gap, slot = (head[1], tail_at), (seen.end, tail)
            hole = project(job.corpus, seen.example, gap)
            for size in range(1, min(_LONGEST_BESIDE_SLOT, len(words) - tail) + 1):
                if side.words[base + tail_at + size - 1] != words[tail + size - 1]:
                    break
                source = (head[0], tail_at + size)
                cut = _Cut(tail + size, slot, source, gap)
                _add(job, seen, cut, _NONE, _NONE)
                target = project(job.corpus, seen.example, source) if hole[1] else _NONE
                tail_target = project(job.corpus, seen.example, (tail_at, source[1]))
                in_order = 0 < head_target[1] <= hole[0] and hole[1] <= tail_target[0]
                if target[1] and target != hole and not in_order:
                    _add(job, seen, cut, target, hole)


@inner
def _add(job: Job, seen: _Occurrence, cut: _Cut, target: Span, hole: Span) -> None:
    """Record a reading. Without a target it is a trial, which counts against all its rivals."""
    end, slot, source, gap = cut
    if job.used[0] == len(job.instances):
        return
    new, has_tail = job.instances[job.used[0]], end > seen.end
    job.used[0] += 1
    head = extended(extended(EMPTY_PHRASE, seen.start), seen.end)
    new["pattern"] = extended(extended(head, slot[1]), end) if has_tail else head
    new["key"], new["weight"], new["times"] = 0, seen.weight, seen.times
    if not target[1]:
        return
    new["start"], new["end"] = (
        OPEN if slot[0] == OPEN else seen.start,
        OPEN if slot[1] == OPEN else end,
    )
    new["slot_start"], new["slot_end"] = slot
    new["example"], new["head_shift"] = seen.example, seen.start - seen.at
    new["tail_from"], new["tail_shift"] = gap[1] if has_tail else source[1], slot[1] - gap[1]
    new["low"], new["high"] = target
    new["hole_low"], new["hole_high"] = hole
    new["key"] = _key(job, new)
    new["entering"] = _orientation(job.corpus, seen.example, source, target[0] - 1, -1)
    new["leaving"] = _orientation(job.corpus, seen.example, source, target[1], 1)
    base = job.corpus.source.starts[seen.example]
    new["context"] = _same_context(job, (seen.start, end), (base + source[0], base + source[1]))
    new["unlinked"] = 0
    for token in range(source[0], source[1]):
        if not gap[0] <= token < gap[1] and job.corpus.source.low[base + token] == UNLINKED:
            new["unlinked"] += 1


@inner
def _key(job: Job, instance: np.void) -> int:
    target = job.corpus.target
    base = target.starts[instance["example"]]
    key = extended(extended(instance["pattern"], instance["start"]), instance["end"])
    for token in range(instance["low"], instance["high"]):
        word = target.words[base + token]
        if token == instance["hole_low"] < instance["hole_high"]:
            key = extended(key, NOWHERE)
        elif not instance["hole_low"] <= token < instance["hole_high"]:
            key = extended(key, word)
            if is_mask(word):
                key = extended(key, source_token(target, instance, base + token))
    return key


@inner
def _orientation(corpus: View, example: int, source: Span, beside: int, direction: int) -> int:
    """How a phrase stands to the nearest linked target token before it (-1) or after it (1)."""
    place, base = corpus.target.starts[example] + beside, corpus.source.starts[example]
    while corpus.target.low[place] == UNLINKED and corpus.target.words[place] != BOUNDARY:
        place += direction
    if corpus.target.words[place] == BOUNDARY:
        other = -1 if direction < 0 else corpus.source.starts[example + 1] - base - 1
    else:
        other = corpus.target.high[place] if direction < 0 else corpus.target.low[place]
    between = (source[1], other) if other >= source[1] else (other + 1, source[0])
    adjacent = True
    for token in range(between[0], between[1]):
        adjacent &= corpus.source.low[base + token] == UNLINKED
    if (other >= source[1]) == (direction > 0):
        return Orientation.NEXT.value if adjacent else Orientation.LATER.value
    return Orientation.PREVIOUS.value if adjacent else Orientation.EARLIER.value
