"""How far the typed words have come: through the source, along each path and within each rule."""

from typing import NamedTuple

import numpy as np

from bkb.kernels import Floats, Ints, Shorts, bundle, inner, kernel
from bkb.rules.rule import NOWHERE
from bkb.store.vocabulary import BOUNDARY
from bkb.translate.decoding.features import in_slot, own_span
from bkb.translate.decoding.language_model import HISTORY, NO_WORD, shift
from bkb.translate.predicting.clues import Affinity, Clues, index_of
from bkb.translate.predicting.paths import FOREIGN

# Costs of the edits that bring the typed words back onto a path.
_OTHER_INFLECTION = 0.3
_FOREIGN_WORD = 0.4
_SKIPPED_WORD = 0.8

_AHEAD, _BEHIND, _ANYWHERE, _FALL = 0.6, 0.2, 0.02, 0.7  # the chance of a jump in the source
_AGAIN = 0.06  # that a token gives a further word
_NO_SOURCE, _NO_SOURCE_AS_USUAL = 0.003, 0.3  # for any word; for one that is never linked
_PATH_SUPPORT = 0.1
_FOR_RUN = 3  # what each word of a rule that was typed adds to it, and each missed one takes
_CREDULITY = 0.3  # as a power of a rule's chance: how far typing it translates its source
_LEAST_POSITION = 0.01


@bundle
class Progress(NamedTuple):
    history: Ints  # the last words' numbers
    classes: Ints  # and their word classes
    typed: Floats  # by word: how often it was typed
    need: Floats  # by token: how much of it is still to be translated
    position: Floats  # by token, from the one before the first: the chance that it came last
    edits: Floats  # by path position: edits between the typed words and the path up to there
    runs: Shorts  # by path position: how many words just before it were typed last
    used: Shorts  # by path position
    rule_runs: Shorts  # by symbol: the same as `runs`; past a slot, 1 while the rule is under way
    origin: Ints  # the last word's token, the rule and symbol that gave it, and its ordinal


_TOKEN, _RULE, _SYMBOL, _ORDINAL = range(4)


def beginning(clues: Clues) -> Progress:
    paths = clues.paths
    skipped = np.where(paths.sources == FOREIGN, _FOREIGN_WORD, _SKIPPED_WORD).astype(np.float32)
    edits = np.cumsum(skipped) - skipped
    edits -= np.repeat(edits[paths.starts[:-1]], np.diff(paths.starts))
    runs, position = np.zeros(len(edits), np.int16), np.zeros(len(clues.need) + 1, np.float32)
    runs[paths.starts[:-1]] = position[0] = 1
    history = np.array([NO_WORD] * (HISTORY - 1) + [BOUNDARY], np.int32)
    return Progress(
        history,
        history,
        np.zeros(len(clues.numbers), np.float32),
        clues.need,
        position,
        edits,
        runs,
        np.zeros_like(runs),
        np.zeros(len(clues.rules.words), np.int16),
        np.array([NOWHERE, NOWHERE, NOWHERE, 0], np.int32),
    )


def advanced(clues: Clues, progress: Progress, number: int, word_class: int) -> Progress:
    """The progress after one more word."""
    new = Progress._make(array.copy() for array in progress)
    _advance(clues, new, number, word_class)
    return new


@inner
def jumps(progress: Progress, ahead: Floats, behind: Floats) -> None:
    """The chance of moving on, or back, to each token. Translated tokens are no distance."""
    need, position = progress.need, progress.position
    carried = 0.0
    for token in range(len(need)):
        carried += position[token]
        ahead[token] = _AHEAD * carried + _ANYWHERE
        carried *= np.exp(-_FALL * need[token])
    carried = 0.0
    for token in range(len(need) - 1, -1, -1):
        behind[token] = _BEHIND * carried
        carried = carried * np.exp(-_FALL * need[token]) + position[token + 1]


@inner
def moves(order: Floats, progress: Progress, chances: Floats) -> float:
    """The chance of each token being next by the bank's word order. Returns that of the end."""
    chances[:], end = 0, 0.0
    for last, share in enumerate(progress.position):
        if share > _LEAST_POSITION:
            total = order[last, len(chances)] + _ANYWHERE
            for token, need in enumerate(progress.need):
                total += order[last, token] * need
            for token in range(len(chances)):
                chances[token] += share * order[last, token] / total
            end += share * order[last, len(chances)] / total
    return end


@kernel
def _advance(clues: Clues, progress: Progress, number: int, word_class: int) -> None:
    word, length = index_of(clues.numbers, number), len(progress.need)
    shift(progress.history, number)
    shift(progress.classes, word_class)
    progress.origin[_ORDINAL] += 1
    ahead, behind = np.empty(length, np.float32), np.empty(length, np.float32)
    jumps(progress, ahead, behind)
    reach, support = np.empty(length, np.float32), np.empty(length, np.float32)
    moves(clues.order, progress, reach)
    for token in range(length):
        near = (ahead[token] + behind[token] + min(reach[token], 1)) / 2
        reach[token] = near * (progress.need[token] + _AGAIN)
        reach[token] += _AGAIN * progress.position[token + 1]
        affinity = clues.affinities[Affinity.BY_STEM.value, token, word]
        affinity += clues.affinities[Affinity.BACKWARD.value, token, word] / 2
        support[token] = reach[token] * affinity
    _follow_paths(clues, progress, word, support)
    _choose_rule(clues, progress, word, reach, support)
    _settle(clues, progress, word, support)
    _follow_rules(clues, progress, word)
    progress.typed[word] += word < len(progress.typed) - 1


@inner
def _follow_paths(clues: Clues, progress: Progress, word: int, support: Floats) -> None:
    paths, edits, runs = clues.paths, progress.edits, progress.runs
    is_other = word == len(clues.numbers) - 1
    for path in range(len(paths.groups)):
        first, end = paths.starts[path], paths.starts[path + 1]
        diagonal, run, nearest, least = edits[first], runs[first], NOWHERE, np.inf
        edits[first], runs[first] = diagonal + 1, 0
        for at in range(first, end - 1):
            same = paths.words[at] == word and not is_other
            is_foreign = paths.sources[at] == FOREIGN
            change = _FOREIGN_WORD if is_foreign else 1.0
            if clues.stems[paths.words[at]] == clues.stems[word] and not is_other:
                change = 0.0 if same else _OTHER_INFLECTION
                if not progress.used[at] and diagonal - run < least:
                    nearest, least = at, diagonal - run
            skip = _FOREIGN_WORD if is_foreign else _SKIPPED_WORD
            best = min(diagonal + change, edits[at + 1] + 1, edits[at] + skip)
            diagonal, edits[at + 1] = edits[at + 1], best
            run, runs[at + 1] = runs[at + 1], run + 1 if same else 0
        if nearest != NOWHERE:
            progress.used[nearest] = 1
            token = paths.sources[nearest]
            if token >= 0 and runs[nearest + 1] > 1:
                support[token] += (
                    _PATH_SUPPORT * paths.weights[path] ** 2 * (progress.need[token] + _AGAIN)
                )


@inner
def _choose_rule(
    clues: Clues, progress: Progress, word: int, reach: Floats, support: Floats
) -> None:
    """Find the rule that best explains the word, and let rules under way speak for its source."""
    rules, best = clues.rules, 0.0
    progress.origin[_RULE] = progress.origin[_SYMBOL] = NOWHERE
    for index in range(len(rules.chances)):
        rule = rules.table.rules[index]
        for symbol in range(rule["first"], rule["last"]):
            if rules.words[symbol] != word or word == len(clues.numbers) - 1:
                continue
            token, run = rules.table.symbols[symbol]["source"], progress.rule_runs[symbol]
            fit = rules.chances[index] * reach[token if token >= 0 else own_span(rule)[0]]
            if run and token >= 0:
                support[token] += fit
            fit *= (1 + _FOR_RUN * run) / (1 + _FOR_RUN * max(symbol - rule["first"] - run, 0))
            if fit > best:
                best, progress.origin[_RULE], progress.origin[_SYMBOL] = fit, index, symbol


@inner
def _settle(clues: Clues, progress: Progress, word: int, support: Floats) -> None:
    """Share the word out among the tokens that it may translate."""
    total = _NO_SOURCE + _NO_SOURCE_AS_USUAL * clues.unlinked[word] ** 2
    staying, likeliest = total, total
    progress.origin[_TOKEN] = NOWHERE
    for token in range(len(support)):
        total += support[token]
        if support[token] > likeliest:
            likeliest, progress.origin[_TOKEN] = support[token], token
    progress.position[0] *= staying / total
    for token in range(len(support)):
        share = support[token] / total
        progress.position[token + 1] = progress.position[token + 1] * staying / total + share
        progress.need[token] *= 1 - share


@inner
def _follow_rules(clues: Clues, progress: Progress, word: int) -> None:
    """Move along each rule. One that is now typed in full has translated all its own tokens."""
    rules, runs, token = clues.rules, progress.rule_runs, progress.origin[_TOKEN]
    for index in range(len(rules.chances)):
        rule = rules.table.rules[index]
        first, last = rule["first"], rule["last"]
        if first == last:
            continue
        start, end = own_span(rule)
        is_whole = rules.words[last - 1] == word and runs[last - 1] >= last - 1 - first
        if is_whole and start <= token < end:
            left = 1 - rules.chances[index] ** _CREDULITY
            for own in range(start, end):
                if not in_slot(rule, own):
                    progress.need[own] = min(progress.need[own], left)
        for symbol in range(last - 1, first, -1):
            if rules.words[symbol - 1] >= 0:
                runs[symbol] = runs[symbol - 1] + 1 if rules.words[symbol - 1] == word else 0
            elif rules.words[symbol] == word:
                runs[symbol] = 0
            elif symbol == first + 1 or runs[symbol - 1] >= symbol - 1 - first:
                runs[symbol] = 1
