"""What the paths and the rules say of each possible next word. Nothing here knows a language."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from bkb.kernels import Array, Floats, bundle, inner, kernel
from bkb.rules.rule import OPEN, Feature
from bkb.rules.table import Orientation
from bkb.translate.decoding.features import in_slot, own_span
from bkb.translate.predicting.clues import LONG_RULE, Affinity, Channel, Clues, Paths
from bkb.translate.predicting.paths import FOREIGN, Group
from bkb.translate.predicting.progress import Progress, jumps, moves

# The ranker is trained on these votes, so a change to any number here calls for new training.

# What is left of a path's word that translates nothing here, was typed, or has its source done.
_FOREIGN_WORTH, _USED_WORTH, _DONE_WORTH = 0.15, 0.05, 0.2
_UNUSED_WORTH, _AGREEMENT_WORTH = 0.25, 0.02  # to keep these on the scale of the other votes
_LONGEST_RUN = 6
_BEST_CONTEXT = 2 + LONG_RULE  # the same word on both sides of a long rule
_NEAR = 0.1  # attention
_UNLINKED_DUE = 0.5
_LAG_COST, _MOST_LAG = 2.5, 3  # edits by which a place is worse than its path's closest
_LEAST_STANDING, _ABSTAINING = 2e-4, 0.02
_NOT_ZERO = 1e-6
# The power of a path's own weight, and the cost of each edit that it lags behind its group.
_OF_DRAFTS, _OF_EXAMPLES = (1.0, 2.0), (4.0, 0.7)


class PathVote(IntEnum):
    REJOINED = 0  # next after the closest point of a path
    FOLLOWS = 1  # after the last word
    FOLLOWS_TWO = 2
    LONGEST_RUN = 3
    UNUSED = 4
    FIRST_UNUSED = 5


class RuleVote(IntEnum):
    STARTS_NEAR = 0  # starts a rule near the last source position
    STARTS_IN_FOCUS = 1  # starts a rule where the drafts go on
    STARTS_AS_SEEN = 2  # starts a rule that stood to the words before it as it would now
    STARTS_IN_ORDER = 3  # starts a rule whose first word is next in the bank's word order
    CONTINUES = 4


class OtherVote(IntEnum):
    RESUMES = 0  # after a rule's slot
    JOINS_MIDWAY = 1
    LONGEST_RUN = 2
    RECENTLY_CHOSEN = 3
    BEST_IN_CONTEXT = 4
    ENDS = 5
    AGREES = 6  # the chance of its ending, against the likeliest one's


class Attention(IntEnum):
    """Guesses at the token that the next word translates."""

    AHEAD = 0
    BEHIND = 1
    FOCUS = 2
    ORDERED = 3
    ANY = 4
    FIRST = 5
    SAME = 6


class Votes(NamedTuple):
    """Each has a column for each word, and all are parts of one matrix."""

    paths: Floats  # by Group and PathVote
    rules: Floats  # by Channel and RuleVote
    others: Floats  # by OtherVote


_SHAPES = (len(Group), len(PathVote)), (len(Channel), len(RuleVote)), (len(OtherVote),)
_ENDS = np.cumsum([np.prod(shape) for shape in _SHAPES]).tolist()
VOTES = _ENDS[-1]


@bundle
class Poll(NamedTuple):
    matrix: Floats  # by vote and word
    attention: Floats  # by Attention and token
    promise: Floats  # by word: a rough sum of all that speaks for it
    wanted: Floats  # by word: how soon its source is due
    strays: Floats  # by Group: the edits between the typed words and its closest path


def poll(clues: Clues, progress: Progress) -> Poll:
    words = len(clues.numbers)
    matrix, strays = np.zeros((VOTES, words), np.float32), np.zeros(len(Group), np.float32)
    parts = zip([0, *_ENDS], _ENDS, _SHAPES, strict=False)
    votes = Votes(*(matrix[start:end].reshape(*shape, words) for start, end, shape in parts))
    attention = np.zeros((len(Attention), len(clues.need)), np.float32)
    _vote(clues, progress, votes, attention, strays)
    promise = matrix.sum(axis=0) + attention.sum(axis=0) @ clues.any_affinity
    wanted = attention[: Attention.ANY].sum(axis=0) @ clues.affinities[Affinity.IN_CONTEXT]
    matrix[:, -1] = promise[-1] = wanted[-1] = 0
    return Poll(matrix, attention, promise, wanted, strays)


@kernel
def _vote(
    clues: Clues, progress: Progress, votes: Votes, attention: Floats, strays: Floats
) -> None:
    paths, need = clues.paths, progress.need
    strayed, standings = np.empty(len(paths.groups)), np.empty(len(paths.groups))
    _weigh_paths(paths, progress.edits, strayed, standings, strays)
    for path, group in enumerate(paths.groups):
        if standings[path] > _LEAST_STANDING:
            at = (path, strayed[path], standings[path])
            _vote_on_path(clues, progress, at, votes.paths[group], attention)
    jumps(progress, attention[Attention.AHEAD.value], attention[Attention.BEHIND.value])
    ends = moves(clues.order, progress, attention[Attention.ORDERED.value])
    votes.others[OtherVote.ENDS.value, 0], passed = ends, 1.0
    for token in range(len(need)):
        for row in range(Attention.ANY.value):
            attention[row, token] *= need[token]
        attention[Attention.ANY.value, token] = need[token]
        attention[Attention.FIRST.value, token] = passed * need[token]
        attention[Attention.SAME.value, token] = progress.position[token + 1]
        passed *= 1 - need[token] ** 2
    for rule in range(len(clues.rules.chances)):
        _vote_on_rule(clues, progress, rule, votes, attention)


@inner
def _weigh_paths(
    paths: Paths, edits: Floats, strayed: Array, standings: Array, strays: Floats
) -> None:
    """Each path's share of its group's say, given how well it has foretold the typed words."""
    first = 0
    while first < len(paths.groups):
        end, total, group = first, _ABSTAINING, paths.groups[first]
        strays[group] = np.inf
        while end < len(paths.groups) and paths.groups[end] == group:
            strayed[end] = np.inf
            for at in range(paths.starts[end], paths.starts[end + 1]):
                strayed[end] = min(strayed[end], edits[at])
            strays[group] = min(strays[group], strayed[end])
            end += 1
        sharpness, strictness = _OF_DRAFTS if group < Group.NEAR else _OF_EXAMPLES
        for path in range(first, end):
            lag = strayed[path] - strays[group]
            standings[path] = paths.weights[path] ** sharpness * np.exp(-strictness * lag)
            total += standings[path]
        for path in range(first, end):
            standings[path] /= total
        first = end


@inner
def _vote_on_path(
    clues: Clues,
    progress: Progress,
    voter: tuple[int, float, float],
    votes: Floats,
    attention: Floats,
) -> None:
    paths, (path, least, share) = clues.paths, voter
    passed, rejoined = 1.0, 0.0
    for at in range(paths.starts[path], paths.starts[path + 1]):
        word, token, run = paths.words[at], paths.sources[at], progress.runs[at]
        fits = _FOREIGN_WORTH if token == FOREIGN else 1.0
        fresh = fits * (_USED_WORTH if progress.used[at] else 1.0)
        if token >= 0:
            fresh *= _DONE_WORTH + (1 - _DONE_WORTH) * progress.need[token] / clues.need[token]
        lag = progress.edits[at] - least
        closeness = np.exp(-_LAG_COST * lag) if lag < _MOST_LAG else 0.0
        votes[PathVote.REJOINED.value, word] += share * closeness * fits
        votes[PathVote.UNUSED.value, word] += share * fresh * _UNUSED_WORTH
        votes[PathVote.FIRST_UNUSED.value, word] += share * fresh * passed
        passed *= 1 - fresh
        if run:
            votes[PathVote.FOLLOWS.value, word] += share * fresh
            votes[PathVote.FOLLOWS_TWO.value, word] += share * fresh * (run > 1)
            strength = min(run, _LONGEST_RUN) / _LONGEST_RUN * fits * paths.weights[path]
            votes[PathVote.LONGEST_RUN.value, word] = max(
                votes[PathVote.LONGEST_RUN.value, word], strength
            )
        rejoined = max(rejoined, closeness)
        if token >= 0 and paths.groups[path] != Group.BEST:
            attention[Attention.FOCUS.value, token] += share * rejoined / 2
            rejoined *= 1 - progress.need[token]


@inner
def _vote_on_rule(
    clues: Clues, progress: Progress, index: int, votes: Votes, attention: Floats
) -> None:
    rules, others = clues.rules, votes.others
    rule, chance = rules.table.rules[index], rules.chances[index]
    if rule["first"] == rule["last"]:
        return
    own, (start, end) = votes.rules[rules.channels[index]], own_span(rule)
    lately = rule["features"][Feature.RECENCY.value]
    context = rule["features"][Feature.CONTEXT.value] + min(end - start, LONG_RULE)
    for symbol in range(rule["first"], rule["last"]):
        word, run = rules.words[symbol], progress.rule_runs[symbol]
        if word < 0 or (symbol > rule["first"] and not run):
            continue
        token = rules.table.symbols[symbol]["source"]
        due = (
            max(progress.need[token], progress.position[token + 1]) if token >= 0 else _UNLINKED_DUE
        )
        if symbol == rule["first"]:
            due = _vote_on_start(clues, progress, index, votes, attention)
        elif rules.words[symbol - 1] < 0:
            done = _slot_done(clues, progress, rule)
            others[OtherVote.RESUMES.value, word] += chance * due * done
            due *= done
        elif run < symbol - rule["first"]:
            others[OtherVote.JOINS_MIDWAY.value, word] += chance * due
            continue
        else:
            own[RuleVote.CONTINUES.value, word] += chance * due
            _raise(others, OtherVote.LONGEST_RUN.value, word, due * min(run / _LONGEST_RUN, 1))
        _raise(others, OtherVote.RECENTLY_CHOSEN.value, word, due * lately * chance**0.5)
        _raise(
            others, OtherVote.BEST_IN_CONTEXT.value, word, due * chance * context / _BEST_CONTEXT
        )


@inner
def _vote_on_start(
    clues: Clues, progress: Progress, index: int, votes: Votes, attention: Floats
) -> float:
    """For a rule's first word. Returns how due the rule is."""
    rules, rule = clues.rules, clues.rules.table.rules[index]
    start, end = own_span(rule)
    ahead, behind = attention[Attention.AHEAD.value], attention[Attention.BEHIND.value]
    needed = total = near = focus = 0.0
    for token in range(start, end):
        if not in_slot(rule, token):
            needed, total = needed + progress.need[token], total + clues.need[token]
            near = max(near, ahead[token] + behind[token])
            focus = max(focus, attention[Attention.FOCUS.value, token])
    left = needed / max(total, _NOT_ZERO)
    as_seen = _as_seen(rules.entering[index], progress.position, (start, end), attention)
    ordered = attention[Attention.ORDERED.value, _first_token(rules.table.symbols, rule)]
    own, word = votes.rules[rules.channels[index]], rules.words[rule["first"]]
    whole = rules.chances[index] * left**2
    own[RuleVote.STARTS_NEAR.value, word] += whole * near
    own[RuleVote.STARTS_IN_FOCUS.value, word] += whole * focus
    own[RuleVote.STARTS_AS_SEEN.value, word] += whole * as_seen
    own[RuleVote.STARTS_IN_ORDER.value, word] += whole * ordered
    if rule["last"] - rule["first"] == 1 and near + focus + ordered > _NEAR:
        agreement = np.exp(rule["features"][Feature.AGREEMENT.value])
        _raise(votes.others, OtherVote.AGREES.value, word, agreement * _AGREEMENT_WORTH)
    return (near + focus) * left


@inner
def _first_token(symbols: Array, rule: np.void) -> int:
    for symbol in range(rule["first"], rule["last"]):
        if symbols[symbol]["source"] >= 0:
            return int(symbols[symbol]["source"])
    return own_span(rule)[0]


@inner
def _as_seen(entering: Floats, position: Floats, span: tuple[int, int], attention: Floats) -> float:
    start, end = span
    ahead, behind = attention[Attention.AHEAD.value], attention[Attention.BEHIND.value]
    fit = entering[Orientation.NEXT.value] * position[start]
    fit += entering[Orientation.LATER.value] * ahead[start] * (1 - position[start])
    if end < len(ahead):
        fit += entering[Orientation.PREVIOUS.value] * position[end + 1]
    return float(fit + entering[Orientation.EARLIER.value] * behind[end - 1])


@inner
def _slot_done(clues: Clues, progress: Progress, rule: np.void) -> float:
    """How much of a rule's first slot is translated. An open one is judged by its nearest token."""
    low, high = rule["slots"][0, 0], rule["slots"][0, 1]
    low, high = high - 1 if low == OPEN else low, low + 1 if high == OPEN else high
    needed = total = 0.0
    for token in range(low, high):
        needed, total = needed + progress.need[token], total + clues.need[token]
    return 1 - needed / max(total, _NOT_ZERO)


@inner
def _raise(votes: Floats, row: int, word: int, value: float) -> None:
    votes[row, word] = max(votes[row, word], value)
