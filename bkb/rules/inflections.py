"""Templates over one word, such as `in the X` ~ `X-LOC`, filled with any stem that X was linked to.

Each precedent of a word votes for its own translation's ending, with a weight that grows with all
that it shares with the segment. What they share is the template; the stem is its slot.
"""

from collections.abc import Iterator
from math import log
from typing import NamedTuple

import numpy as np

from bkb.kernels import Array, Floats, Ints
from bkb.rules.endings import Role, endings_of
from bkb.rules.precedents import Cue, precedents
from bkb.rules.rule import Feature, Rule, RuleKind, Word
from bkb.rules.segment import FIRST_LITERAL, Segment
from bkb.store.vocabulary import ABSENT, BOUNDARY
from bkb.text.morphology import is_agglutinative, join
from bkb.text.tokens import Kind

_WORTH = {
    Cue.WORD: 1.5, Cue.STEM: 1.3, Cue.PREVIOUS: 1.4, Cue.SECOND_PREVIOUS: 0.9, Cue.NEXT: 1.1,
    Cue.PREVIOUS_ROLE: 0.4, Cue.NEXT_ROLE: 0.9, Cue.GOVERNOR: 1.3, Cue.SECOND_GOVERNOR: 1.1,
    Cue.OPENING: 1.1, Cue.ENDING: 2.5,
}
_WEIGHTS = np.array([_WORTH[cue] for cue in Cue], np.float32)
_FOR_OVERLAP = 2.2
_MOST_INFLECTIONS = 6
_MOST_ENDINGS = 5
_LEAST_CHANCE = 0.02
_UNSEEN = 0.3
_STEM_POWER = 0.5


class Stem(NamedTuple):
    token: int
    before: int
    text: str
    chance: float
    backward: float
    sightings: int
    place: int


class Votes:
    def __init__(self, segment: Segment) -> None:
        self.segment = segment
        source, self.target = endings_of(segment.knowledge)
        view, query = segment.corpus.view, segment.query
        self.roles = source.roles()
        found = precedents(view, self.roles, query.words, query.stems, _kin(segment, self.roles))
        self.found = found
        endings = source.parts(view.source.words[found["place"]])[:, 1]
        own = [source.endings.numbers.get(source.reading(t.key).affixes, ABSENT) for t in segment.tokens]
        self.tokens = tokens = found["token"].astype(np.int64)
        found["shared"][:, Cue.ENDING] = endings == np.array(own)[tokens]
        self.examples = view.source.owners[found["place"]]
        self.weights = np.exp(found["shared"] @ _WEIGHTS + _FOR_OVERLAP * segment.neighbours.overlap[self.examples])
        self.parts = self.target.parts(view.target.words[found["last"]])
        width = len(self.target.endings)
        cells = tokens[:, None] * width + self.parts[:, 1:]
        votes = np.bincount(cells.ravel(), self.weights.repeat(2), len(segment) * width).reshape(len(segment), width)
        self.chances = votes / (votes.sum(axis=1, keepdims=True) + 1e-9)

    def stems(self) -> Iterator[Stem]:
        found, words = self.found, self.segment.corpus.target.view.words
        weights = self.weights ** _STEM_POWER
        totals = np.bincount(self.tokens, weights * found["shared"][:, Cue.STEM])
        own = np.flatnonzero(found["is_own"])
        own = own[np.argsort(-weights[own], kind="stable")]
        first, last, tokens, weights = found["first"][own], found["last"][own], self.tokens[own], weights[own]
        before = np.where(first < last, words[first], BOUNDARY)
        keys = (tokens * len(self.target.stems) + self.parts[own, 0]) * (1 << 24) + before
        _, best, groups, counts = np.unique(keys, True, True, True)
        sums = np.bincount(groups, weights)
        chances = sums / totals[tokens[best]] * (1 - 0.5 / counts)
        backward = np.bincount(groups, weights * found["backward"][own]) / sums
        for group in np.flatnonzero(chances > 0.06).tolist():
            at = best[group]
            yield Stem(int(tokens[at]), int(before[at]), self.target.stems[self.parts[own[at], 0]], float(chances[group]), float(backward[group]), int(counts[group]), int(last[at]))


def _kin(segment: Segment, roles: Array) -> Ints:
    vocabulary, query = segment.corpus.source.vocabulary, segment.query
    rows = [
        (index, word)
        for index, (token, own, stem) in enumerate(zip(segment.tokens, query.words.tolist(), query.stems.tolist(), strict=True))
        if token.kind is Kind.WORD and roles[own] == Role.CONTENT and stem != ABSENT
        for word in vocabulary.words_with_stem(stem)[:_MOST_INFLECTIONS].tolist()
    ]
    return np.array(rows, np.int32).reshape(-1, 2)


def inflection_rules(segment: Segment) -> Iterator[Rule]:
    votes = segment.votes = Votes(segment)
    language, view = segment.corpus.target.language, segment.corpus.view
    keys = segment.corpus.target.vocabulary.keys
    ranked = np.argsort(-votes.chances, axis=1)[:, :_MOST_ENDINGS].tolist()
    unseen = _UNSEEN if is_agglutinative(language) else _UNSEEN / 5
    for stem in votes.stems():
        forms = {}
        for ending in ranked[stem.token]:
            if form := join(stem.text, votes.target.endings[ending], language):
                share = votes.chances[stem.token, ending] * (unseen if keys.find(form) == ABSENT else 1)
                forms[form] = forms.get(form, 0) + share * stem.chance
        for form, chance in forms.items():
            if chance < _LEAST_CHANCE:
                continue
            target = (Word(segment.spell(form), stem.token),)
            features = {Feature.FORWARD: log(chance), Feature.BACKWARD: log(max(stem.backward, 0.01)), Feature.RARITY: 1 / stem.sightings, Feature.BUILT: target[0].number >= FIRST_LITERAL}
            if stem.before:
                target = (Word(stem.before, stem.token, stem.place - 1), *target)
            examples = (int(view.target.owners[stem.place]),)
            yield Rule(RuleKind.TEMPLATE, stem.token, stem.token + 1, target, examples, features)
            if ABSORB:
                start = stem.token
                while start > stem.token - 3 and start and segment.tokens[start-1].kind is Kind.WORD and votes.roles[segment.query.words[start-1]] and forward(view, segment.query.words[start-1], 0) > .4:
                    start -= 1
                if start < stem.token:
                    yield Rule(RuleKind.TEMPLATE, start, stem.token + 1, target, examples, features|{Feature.UNLINKED: stem.token-start})
from bkb.search.lexicon import forward
ABSORB = 0
