"""Which ending a translation takes, by the weights of templates such as `to the X` ~ `X-DAT`."""

import numpy as np

from bkb.kernels import Array, Bytes, Floats, Ints
from bkb.rules.knowledge import Knowledge
from bkb.rules.segment import Segment
from bkb.rules.templates.cues import Role, Text
from bkb.rules.templates.endings import ENDING, FINGERPRINT, Endings, endings_of, fingerprint
from bkb.rules.templates.regression import Weights, blank_weights, fit, predict
from bkb.store.columns import Arrays, json_from_array, json_to_array, nested, under
from bkb.store.corpus import View
from bkb.store.side import UNLINKED, Side
from bkb.store.vocabulary import BOUNDARY, FIRST_WORD
from bkb.text.affixes import Affixes, Reading
from bkb.text.english import DETERMINERS, WORDS_OF_GRAMMAR
from bkb.text.tokens import Kind

_SAVED_AS = "agreement"
_MOST_TOKENS = 400_000  # of the source, read in training
_MOST_ENDINGS = 160
_LEAST_SHARE = 0.0002  # of the words read, for an ending to have weights
_CHANGE = 0.2  # of the bank's size, after which the weights are fitted again

_COMMON = 0.001  # of all tokens
_RARE = 10  # times
_SHORT = 4  # letters


class Agreement:
    """The weights for a bank. A build saves them, and they are fitted again as it changes."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._source, self._target = endings_of(knowledge)
        self._load(under(_SAVED_AS, knowledge.models) or _fitted(knowledge))

    def catch_up(self) -> None:
        size = _size(self._knowledge.corpus.view)
        if abs(size - self._size) > _CHANGE * size:
            self._load(_fitted(self._knowledge))

    def columns(self, endings: Ints) -> Ints:
        """Where `chances` has some endings. Those too rare for weights share a last, empty one."""
        return _columns(self._numbers, len(self._target.endings))[endings]

    def text(self, segment: Segment) -> Text:
        """A segment between its boundaries."""
        query = segment.query
        endings = [fingerprint(*self._source.reading(token.key).affixes) for token in query.tokens]
        columns = query.words.tolist(), query.stems.tolist(), endings
        words, stems, shapes = (np.array([BOUNDARY, *each, BOUNDARY], np.int32) for each in columns)
        return _text(words, stems, shapes, self._roles)

    def chances(self, text: Text, questions: Ints) -> Floats:
        """A row of `endings`' chances for each row of a place in the text and `stem_cues`."""
        chances = np.zeros((len(questions), len(self.endings) + 1), np.float32)
        predict(self._weights, text, questions, chances)
        return chances

    def chance(self, text: Text, token: int, reading: Reading) -> float:
        """Of a token's translation having this ending, given its stem."""
        if len(self.endings) < 2 or reading.affixes not in self.endings:
            return 0.0
        question = np.array([[token + 1, *self._target.stem_cues(reading.stem)]], np.int32)
        return float(self.chances(text, question)[0, self.endings.index(reading.affixes)])

    def _load(self, arrays: Arrays) -> None:
        self._knowledge.models.update(nested(_SAVED_AS, arrays))
        self._weights = Weights(*(arrays[name] for name in Weights._fields))
        self._roles, self._size = arrays["roles"], int(arrays["size"][0])
        self.endings: list[Affixes] = list(map(tuple, json_from_array(arrays["endings"])))
        self._numbers = np.array(list(map(self._target.endings.number, self.endings)), np.int64)


def agreement_of(knowledge: Knowledge) -> Agreement:
    agreement = knowledge.derived(Agreement)
    agreement.catch_up()
    return agreement


def _fitted(knowledge: Knowledge) -> Arrays:
    view, roles = knowledge.corpus.view, _roles(knowledge.corpus.source)
    source, target = endings_of(knowledge)
    places = _sample(view)
    words, last_links = view.source.words[places], view.source.high[places]
    text = _text(words, view.source.stem_of[words], _shapes(source, words), roles)
    tokens = np.flatnonzero((text.roles == Role.CONTENT) & (last_links != UNLINKED))
    linked = view.target.starts[view.source.owners[places[tokens]]] + last_links[tokens]
    is_word = view.target.kind_of[view.target.words[linked]] == Kind.WORD
    parts = target.parts(view.target.words[linked[is_word]])
    numbers = _commonest_endings(target, parts)
    endings = [target.endings[number] for number in numbers]
    weights = blank_weights(endings if len(endings) > 1 else [])
    if len(endings) > 1:
        answers = _columns(np.array(numbers), len(target.endings))[parts[:, ENDING:]]
        lessons = np.column_stack([tokens[is_word], parts[:, FINGERPRINT:ENDING], answers])
        lessons = lessons[answers.min(axis=1) < len(endings)].astype(np.int32)
        fit(weights, text, np.random.default_rng(0).permutation(lessons))
    size = np.array([_size(view)])
    return {**weights._asdict(), "roles": roles, "size": size, "endings": json_to_array(endings)}


def _shapes(side: Endings, words: Ints) -> Array:
    """A fingerprint of each word's ending."""
    own = side.parts(words)[:, ENDING]  # first, since it numbers the endings
    return np.array([fingerprint(*each) for each in side.endings], np.int32)[own]


def _commonest_endings(side: Endings, parts: Ints) -> list[int]:
    counts = np.bincount(parts[:, ENDING:].ravel())
    common = np.flatnonzero(counts > _LEAST_SHARE * len(parts)).tolist()
    return sorted(common, key=lambda each: (-counts[each], side.endings[each]))[:_MOST_ENDINGS]


def _sample(view: View) -> Array:
    """The source places of examples from all over the bank, each between two boundaries."""
    chosen = np.zeros(len(view.hidden), bool)
    chosen[:: len(view.source.words) // _MOST_TOKENS + 1] = True
    return np.flatnonzero(np.append(chosen & ~view.hidden, True)[view.source.owners])


def _size(view: View) -> int:
    return len(view.hidden) - int(np.count_nonzero(view.hidden))


def _columns(numbers: Array, endings: int) -> Ints:
    columns = np.full(endings, len(numbers), np.int32)
    columns[numbers] = np.arange(len(numbers))
    return columns


def _text(words: Ints, stems: Ints, endings: Ints, roles_by_word: Bytes) -> Text:
    roles = roles_by_word.take(words, mode="clip")
    return Text(words, stems, np.where(roles == Role.CONTENT, ~endings, words), roles)


def _roles(side: Side) -> Bytes:
    """By word, and one more for any later word. Outside English, grammar is short and common."""
    view, keys = side.view, side.vocabulary.keys
    roles = np.full(len(view.kind_of) + 1, Role.CONTENT, np.uint8)
    if side.language.code == "en":
        for role, listed in (Role.GRAMMAR, WORDS_OF_GRAMMAR), (Role.DETERMINER, DETERMINERS):
            roles[[keys.find(key, BOUNDARY) for key in listed]] = role
    else:
        common = np.flatnonzero(side.word_counts() > _COMMON * len(view.words) + _RARE)
        roles[[word for word in common.tolist() if len(keys[word]) <= _SHORT]] = Role.GRAMMAR
    roles[np.flatnonzero(view.kind_of == Kind.SIGN)] = Role.SIGN
    roles[np.flatnonzero(view.kind_of[:FIRST_WORD] != Kind.WORD)] = Role.GRAMMAR
    roles[BOUNDARY] = Role.SIGN
    return roles
