"""Ways to go on from typed text, word by word."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from bkb.rules.rule import NOWHERE, RuleKind
from bkb.store.vocabulary import BOUNDARY
from bkb.text.languages import Language
from bkb.translate.predicting.candidates import Start
from bkb.translate.predicting.guess import Guess
from bkb.translate.predicting.options import Option, options_after, readable
from bkb.translate.predicting.predictor import Origin, Predictor, Step
from bkb.translate.predicting.savings import Opening, Stop, best_opening, best_stop
from bkb.translate.suggestion import Piece, Suggestion
from bkb.translate.writing.drafts import example_ids, source_spans

LEAST_CHANCE = 0.08  # of the first word; below it, ghost text would be a mere guess
SURE_GAP = 0.7  # ghost text may end with a gap that is this likely to follow
_LEAST_CHANCE_TO_GO_ON = 0.25
_LONGEST_LIKELY, _LONGEST = 24, 250  # words
_MOST_BETWEEN = 8
_MOST_GROWTH = 3  # target words for each source token
_NEGLIGIBLE = 0.01


class _Word(NamedTuple):
    gap: str
    text: str
    chance: float  # given all before it
    step: Step  # after it
    origin: Origin


class Continuation:
    """A first word, and the likeliest words after it, which are worked out as they are needed."""

    def __init__(self, predictor: Predictor, first: _Word) -> None:
        self._predictor = predictor
        self._first = first
        self.language = predictor.language

    def likely(self) -> Suggestion:
        """As far as saves the most keys."""
        words, stops, ends = list[_Word](), list[Stop](), list[tuple[int, str]]()
        chance, length = 1.0, 0
        for word in islice(self._words(), _LONGEST_LIKELY):
            chance *= word.chance if words else 1
            if chance < _LEAST_CHANCE_TO_GO_ON:
                break
            words.append(word)
            length += len(word.gap + word.text)
            stops.append(Stop(chance, length, True))
            ends.append((len(words), ""))
            if (spaced := self._chance_of_space(word.step)) >= SURE_GAP:
                stops.append(Stop(chance * spaced, length + 1, False))
                ends.append((len(words), " "))
        count, gap = ends[best_stop(stops, self._first.chance)]
        return _suggestion(self._predictor, words[:count]).wrapped("", gap)

    def whole(self) -> Suggestion:
        return _suggestion(self._predictor, list(self._words()))

    def up_to(self, following: str, least_chance: float, *, has_gap: bool) -> Suggestion | None:
        """What fits before a token that is already there, if this way leads to it."""
        words, fold = list[_Word](), self.language.fold
        for word in islice(self._words(), _MOST_BETWEEN):
            if fold(word.text) == fold(following):
                gap = "" if has_gap or not words else word.gap
                found = _suggestion(self._predictor, words).wrapped("", gap)
                return found if found.confidence * word.chance >= least_chance else None
            words.append(word)
        return None

    def _words(self) -> Iterator[_Word]:
        predictor, word = self._predictor, self._first
        for _ in range(min(_LONGEST, _MOST_GROWTH * len(predictor.segment))):
            yield word
            if (following := _next_word(predictor, word.step)) is None:
                return
            word = following

    def _chance_of_space(self, step: Step) -> float:
        predictor = self._predictor
        following = _next_word(predictor, step)
        if following is None or following.gap != " ":
            return 0.0

        def is_spaced(guess: Guess) -> bool:
            return predictor.writer.usual_gap(step.position, guess.key) == " " and bool(guess.key)

        guesses = predictor.guesses(step, Start())[1:]
        return 1 - sum(
            each.chance for each in guesses if each.chance > _NEGLIGIBLE and not is_spaced(each)
        )


def likeliest(predictor: Predictor, typed: str) -> Suggestion | None:
    """The ghost text that saves the most keys. The predictor remembers that it was offered."""
    options = options_after(predictor, typed)
    if not options.known or not options.known[0].spelling:
        options = options._replace(known=[])  # the end of the sentence is likeliest
    opening = best_opening(options)
    word = opening and opening.chance >= LEAST_CHANCE and _opening_word(predictor, typed, opening)
    if not opening or not word:
        return None
    fold = predictor.language.fold
    predictor.offers[fold(typed)] = fold(word.gap + word.text)
    return (
        Continuation(predictor, word).likely()
        if opening.is_word
        else _suggestion(predictor, [word])
    )


def continuations(predictor: Predictor, typed: str) -> Iterator[Continuation]:
    """Ways on that start differently, the likeliest first."""
    for option in options_after(predictor, typed).known:
        if option.spelling and (word := _first_word(predictor, typed, option)):
            yield Continuation(predictor, word)


def _opening_word(predictor: Predictor, typed: str, opening: Opening) -> _Word | None:
    option, word = opening.option, _first_word(predictor, typed, opening.option)
    if word is None or opening.is_word:
        return word and word._replace(chance=opening.chance)
    spelling = option.spelling[: opening.length].lstrip()
    if predictor.language.fold(word.text).startswith(spelling):
        return word._replace(text=word.text[: len(spelling)], chance=opening.chance)
    text = predictor.language.upper(spelling) if _is_shouted(option.letters) else spelling
    built = word.origin._replace(kind=RuleKind.TEMPLATE)
    return word._replace(text=text, chance=opening.chance, origin=built)


def _first_word(predictor: Predictor, typed: str, option: Option) -> _Word | None:
    word = _word(predictor, option.step, option.number, option.chance)
    if word and option.letters:
        return word._replace(gap="", text=_rest(word.text, option.letters, predictor.language))
    return word._replace(gap="") if word and typed[-1:].isspace() else word


def _next_word(predictor: Predictor, step: Step) -> _Word | None:
    """None where the end of the sentence is likeliest, or a word that is not fit to be shown."""
    best = predictor.guesses(step, Start())[0]
    if best.number == BOUNDARY or not readable(predictor, [best]):
        return None
    return _word(predictor, step, best.number, best.chance)


def _word(predictor: Predictor, step: Step, number: int, chance: float) -> _Word | None:
    following = predictor.then(step, number)
    origin = predictor.origin(following)
    return origin and _Word(*following.written, chance, following, origin)


def _rest(word: str, letters: str, language: Language) -> str:
    rest = word[len(letters) :]
    return language.upper(rest) if _is_shouted(letters) and word[1:].islower() else rest


def _is_shouted(letters: str) -> bool:
    return len(letters) > 1 and letters.isupper()


def _suggestion(predictor: Predictor, words: list[_Word]) -> Suggestion:
    segment, text, chance, pieces = predictor.segment, "", 1.0, []
    for word in words:
        text, chance = text + word.gap + word.text, chance * word.chance
        kind, token, examples = word.origin
        source = source_spans(segment, [] if token == NOWHERE else [token])
        target = ((len(text) - len(word.text), len(text)),)
        pieces.append(Piece(kind, source, target, example_ids(segment, examples)))
    return Suggestion(text, chance, tuple(pieces))
