"""Which ending a translation takes, by the weights of templates such as `to the X` ~ `X-DAT`.

Each cue has a weight for each affix, fitted to the bank's linked words by logistic regression.
An ending scores the sum over its affixes, so `I X` and `won't X` together give `X-NEG-FUT-1SG`.
"""

from typing import NamedTuple

import numpy as np

from bkb.kernels import Array, Bytes, Floats, Ints, inner, kernel
from bkb.rules.knowledge import Knowledge
from bkb.rules.segment import Segment
from bkb.rules.templates.cues import MOST_CUES, ROWS, Role, Text, context_cues, stem_cues
from bkb.rules.templates.endings import ENDING, Numbered, endings_of
from bkb.store.side import UNLINKED, Side
from bkb.store.vocabulary import ABSENT, BOUNDARY, FIRST_WORD
from bkb.text.affixes import Affixes, Reading
from bkb.text.english import DETERMINERS, WORDS_OF_GRAMMAR
from bkb.text.tokens import Kind

_MOST_TOKENS = 400_000  # of the source, read in training
_MOST_ENDINGS = 160
_OWN_WEIGHTS = 24  # the commonest endings have a weight as wholes, besides their affixes'
_PASSES = 2
_STEP = 0.3
_CHANGE = 0.1  # of the bank's size, after which the weights are fitted again

_COMMON = 0.001  # of all tokens
_RARE = 10  # times
_SHORT = 4  # letters


class Weights(NamedTuple):
    by_cue: Floats  # a column for each affix
    affixes: Ints  # of all endings in turn
    owners: Ints  # the ending of each of those


class Agreement:
    """The weights for a bank as it was when this was made."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._source, self._target = endings_of(knowledge)
        view = knowledge.corpus.view
        self.size = int(np.count_nonzero(~view.hidden))
        self._roles = _roles(knowledge.corpus.source)
        chosen = np.zeros(len(view.hidden) + 1, bool)
        chosen[: -1 : len(view.source.words) // _MOST_TOKENS + 1] = True
        chosen[:-1] &= ~view.hidden
        chosen[-1] = True  # for the last boundary
        places = np.flatnonzero(chosen[view.source.owners])
        words, last_links = view.source.words[places], view.source.high[places]
        text = self._text(words, view.source.stem_of[words], self._source.parts(words)[:, ENDING])
        tokens = np.flatnonzero((text.roles == Role.CONTENT) & (last_links != UNLINKED))
        linked = view.target.starts[view.source.owners[places[tokens]]] + last_links[tokens]
        is_word = view.target.kind_of[view.target.words[linked]] == Kind.WORD
        parts = self._target.parts(view.target.words[linked[is_word]])
        counts = np.bincount(parts[:, ENDING:].ravel())
        self._numbers = np.argsort(-counts, kind="stable")[
            : min(_MOST_ENDINGS, np.count_nonzero(counts))
        ]
        self.endings: list[Affixes] = [self._target.endings[number] for number in self._numbers]
        self._weights = _blank_weights(self.endings)
        if len(self.endings) > 1:
            lessons = np.column_stack(
                [tokens[is_word], parts[:, :ENDING], self.columns(parts[:, ENDING:])]
            )
            lessons = np.random.default_rng(0).permutation(
                lessons[lessons[:, 3:].min(axis=1) < len(self.endings)]
            )
            _fit(self._weights, text, lessons.astype(np.int32), _PASSES, _STEP)

    def columns(self, endings: Ints) -> Ints:
        """Where `chances` has some endings. Those too rare for weights share a last, empty one."""
        columns = np.full(len(self._target.endings), len(self.endings), np.int32)
        columns[self._numbers] = range(len(self.endings))
        return columns[endings]

    def text(self, segment: Segment) -> Text:
        """A segment between its boundaries."""
        source, query = self._source, segment.query
        endings = [
            source.endings.number(source.reading(token.key).affixes) for token in query.tokens
        ]
        columns = query.words, query.stems, endings
        return self._text(
            *(np.array([BOUNDARY, *column, BOUNDARY], np.int32) for column in columns)
        )

    def chances(self, text: Text, questions: Ints) -> Floats:
        """A row of `endings`' chances for each row (place in the text, stem, whether a verb)."""
        chances = np.zeros((len(questions), len(self.endings) + 1), np.float32)
        _predict(self._weights, text, questions, chances)
        return chances

    def chance(self, text: Text, token: int, reading: Reading) -> float:
        """Of a token's translation having this ending, given its stem."""
        if reading.affixes not in self.endings:
            return 0.0
        question = np.array([[token + 1, *self._target.stem_parts(reading.stem)]], np.int32)
        return float(self.chances(text, question)[0, self.endings.index(reading.affixes)])

    def _text(self, words: Ints, stems: Ints, endings: Ints) -> Text:
        roles = self._roles.take(words, mode="clip")
        return Text(words, stems, np.where(roles == Role.CONTENT, ABSENT - endings, words), roles)


def agreement_of(knowledge: Knowledge) -> Agreement:
    held, size = knowledge.derived(_holder), np.count_nonzero(~knowledge.corpus.view.hidden)
    if abs(size - held[0].size) > _CHANGE * size:
        held[0] = Agreement(knowledge)
    return held[0]


def _holder(knowledge: Knowledge) -> list[Agreement]:
    return [Agreement(knowledge)]


def _roles(side: Side) -> Bytes:
    """By word, and one more for any later word. Outside English, grammar is short and common."""
    view, keys = side.view, side.vocabulary.keys
    roles = np.full(len(view.kind_of) + 1, Role.CONTENT, np.uint8)
    if side.language.code == "en":
        for role, listed in (Role.GRAMMAR, WORDS_OF_GRAMMAR), (Role.DETERMINER, DETERMINERS):
            roles[[keys.find(key, BOUNDARY) for key in listed]] = role
    else:
        common = np.flatnonzero(np.bincount(view.words) > _COMMON * len(view.words) + _RARE)
        roles[[word for word in common.tolist() if len(keys[word]) <= _SHORT]] = Role.GRAMMAR
    roles[np.flatnonzero(view.kind_of == Kind.SIGN)] = Role.SIGN
    roles[np.flatnonzero(view.kind_of[:FIRST_WORD] != Kind.WORD)] = Role.GRAMMAR
    roles[BOUNDARY] = Role.SIGN
    return roles


def _blank_weights(endings: list[Affixes]) -> Weights:
    units = Numbered[str | Affixes]()
    pairs = [
        (units.number(unit), rank)
        for rank, ending in enumerate(endings)
        for unit in (*ending, *([ending] if rank < _OWN_WEIGHTS else []))
    ]
    affixes, owners = np.array(pairs, np.int32).reshape(-1, 2).T.copy()
    return Weights(np.zeros((ROWS, len(units)), np.float32), affixes, owners)


@kernel
def _fit(weights: Weights, text: Text, lessons: Ints, passes: int, step: float) -> None:
    """AdaGrad. A lesson is a question and two readings of its answer; either may be right."""
    cues, energy = np.empty(MOST_CUES, np.int32), np.ones(ROWS, np.float32)
    sums = np.empty(weights.by_cue.shape[1], np.float32)
    chances = np.zeros(weights.owners.max() + 2, np.float32)
    for index in range(passes * len(lessons)):
        at, stem, kind, one, other = lessons[index % len(lessons)]
        count = context_cues(text, at, cues)
        count += stem_cues(text, at, stem, kind, cues[count:])
        sums[:] = 0
        _add_rows(weights.by_cue, cues[:count], sums)
        _softmax(weights, sums, chances)
        right = chances[one] + chances[other] * (one != other) + np.float32(1e-20)
        chances[one] -= chances[one] / right
        chances[other] -= chances[other] / right * (one != other)
        sums[:] = 0
        for pair in range(len(weights.owners)):
            sums[weights.affixes[pair]] -= chances[weights.owners[pair]]
        _climb(weights.by_cue, cues[:count], sums, energy, step)


@inner
def _climb(by_cue: Floats, cues: Ints, slope: Floats, energy: Floats, step: float) -> None:
    size = np.float32(0)
    for value in slope:
        size += value * value
    for cue in cues:
        energy[cue] += size
        row, stride = by_cue[cue], np.float32(step / np.sqrt(energy[cue]))
        for column in range(len(slope)):
            row[column] += stride * slope[column]


@kernel
def _predict(weights: Weights, text: Text, questions: Ints, chances: Floats) -> None:
    cues = np.empty(MOST_CUES, np.int32)
    context, sums = np.empty((2, weights.by_cue.shape[1]), np.float32)
    for index in range(len(questions)):
        at, stem, kind = questions[index]
        if index == 0 or at != questions[index - 1, 0]:
            context[:] = 0
            _add_rows(weights.by_cue, cues[: context_cues(text, at, cues)], context)
        for column in range(len(sums)):
            sums[column] = context[column]
        _add_rows(weights.by_cue, cues[: stem_cues(text, at, stem, kind, cues)], sums)
        _softmax(weights, sums, chances[index])


@inner
def _add_rows(by_cue: Floats, cues: Ints, sums: Array) -> None:
    for cue in cues:
        row = by_cue[cue]
        for column in range(len(sums)):
            sums[column] += row[column]


@inner
def _softmax(weights: Weights, sums: Floats, chances: Floats) -> None:
    """Each ending's chance from its affixes' scores. The last one, for all others, is 0."""
    for column in range(len(sums)):
        sums[column] = np.exp(sums[column])
    chances[:-1], chances[-1] = 1, 0
    for pair in range(len(weights.owners)):
        chances[weights.owners[pair]] *= sums[weights.affixes[pair]]
    total = np.float32(0)
    for chance in chances:
        total += chance
    for ending in range(len(chances)):
        chances[ending] /= total
