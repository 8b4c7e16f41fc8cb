"""Ways to go on from typed text, word by word, and how much of each is worth showing."""

from collections.abc import Iterator
from itertools import islice
from os.path import commonprefix
from typing import NamedTuple

from bkb.rules.rule import NOWHERE, RuleKind
from bkb.store.vocabulary import BOUNDARY, UNKNOWN
from bkb.text.languages import Language
from bkb.text.tokens import Kind, Token, is_unspaced, tokenize
from bkb.translate.candidates import Start
from bkb.translate.drafts import example_ids, source_spans
from bkb.translate.predictor import Guess, Origin, Predictor, Step
from bkb.translate.suggestion import Piece, Suggestion

WRONG_LETTER = 0.012  # the cost of showing one, in keys
LENGTH_WORTH = 0.5  # a longer completion is worth its length to this power
PASSED_OVER = 0.3  # the chance that a translator types on although the offered word is right
_LEAST_CHANCE_TO_GO_ON = 0.1
_LONGEST = 250  # words
_MOST_TOKENS_IN_A_START = 6
_MOST_COMPARED = 6
_MOST_BETWEEN = 8


class _Word(NamedTuple):
    text: str  # what it adds, with its gap
    chance: float  # given all before it
    step: Step  # after it
    origin: Origin
    is_whole: bool = True


class Continuation:
    """A first word, and the likeliest words after it, which are worked out as they are needed."""

    def __init__(self, predictor: Predictor, first: _Word) -> None:
        self._predictor = predictor
        self._first = first
        self.language = predictor.segment.corpus.target.language
        self.first_word, self.first_chance = first.text, first.chance

    def likely(self) -> Suggestion:
        """As far as saves the most keys. All at once takes one key, but only if all is right."""
        words, chance, letters = list[_Word](), 1.0, 0.0
        best, length = 0.0, 1
        for word in self._words():
            if self._is_unreadable(word) and words:
                break
            chance *= word.chance
            if words and chance < _LEAST_CHANCE_TO_GO_ON * self.first_chance:
                break
            letters += (1 - chance) * len(word.text) * bool(words)
            words.append(word)
            gain = chance * (len(words) - 1) - WRONG_LETTER * letters
            if gain > best:
                best, length = gain, len(words)
        return self._suggestion([] if self._is_unreadable(self._first) else words[:length])

    def whole(self) -> Suggestion:
        return self._suggestion(list(self._words()))

    def up_to(self, following: str, least_chance: float, *, has_gap: bool) -> Suggestion | None:
        """What fits before a token that is already there, if this way leads to it."""
        words, fold = list[_Word](), self.language.fold
        for word in islice(self._words(), _MOST_BETWEEN):
            if fold(word.text.strip()) == fold(following):
                gap = "" if has_gap or not words else word.text.removesuffix(word.text.lstrip())
                found = self._suggestion(words).wrapped("", gap)
                return found if found.confidence * word.chance >= least_chance else None
            words.append(word)
        return None

    def _words(self) -> Iterator[_Word]:
        word: _Word | None = self._first
        for _ in range(min(_LONGEST, 3 * len(self._predictor.segment))):
            if word is None:
                return
            yield word
            word = (
                next(_next_words(self._predictor, word.step, ""), None) if word.is_whole else None
            )

    def _is_unreadable(self, word: _Word) -> bool:
        """A plain word that was copied only for want of a translation, into another script."""
        segment, token = self._predictor.segment, word.origin.source
        languages = segment.corpus.languages
        if (
            word.origin.kind is not RuleKind.COPY
            or languages.source.script == languages.target.script
        ):
            return False
        is_plain = token != NOWHERE and segment.tokens[token].text == segment.tokens[token].key
        return is_plain and segment.query.words[token] == UNKNOWN and word.chance < 0.5

    def _suggestion(self, words: list[_Word]) -> Suggestion:
        segment, text, chance, pieces = self._predictor.segment, "", 1.0, []
        for word in words:
            text, chance = text + word.text, chance * word.chance
            kind, token, examples = word.origin
            source = source_spans(segment, [] if token == NOWHERE else [token])
            target = ((len(text) - len(word.text.lstrip(" ")), len(text)),)
            pieces.append(Piece(kind, source, target, example_ids(segment, examples)))
        return Suggestion(text, chance, tuple(pieces))


def continuations(predictor: Predictor, typed: str) -> Iterator[Continuation]:
    """Ways on that start differently, the most promising first."""
    language = predictor.segment.corpus.target.language
    tokens = tokenize(typed, language)
    if not tokens or tokens[-1].end < len(typed):
        words = _next_words(predictor, predictor.after(tokens), typed[-1:])
    else:
        whole = _whole_tokens(predictor, typed, tokens)
        letters, gap = typed[tokens[whole].start :], _gap_before(tokens, whole)
        if _is_being_composed(predictor, letters):
            return
        words = _completed_words(predictor, predictor.after(tokens[:whole]), letters, gap)
    yield from (Continuation(predictor, word) for word in words)


def _whole_tokens(predictor: Predictor, typed: str, tokens: list[Token]) -> int:
    """Half a placeholder, or half a Chinese word, falls apart into tokens that are not meant."""
    language, first = predictor.segment.corpus.target.language, len(tokens) - 1
    for index in reversed(range(max(len(tokens) - _MOST_TOKENS_IN_A_START, 0), first)):
        letters = language.fold(typed[tokens[index].start :])
        if any(key.startswith(letters) for key in predictor.keys):
            first = index
    return first


def _gap_before(tokens: list[Token], index: int) -> bool:
    return index > 0 and tokens[index].start > tokens[index - 1].end


def _is_being_composed(predictor: Predictor, letters: str) -> bool:
    """An input method shows Latin letters until the translator picks their characters."""
    if not predictor.segment.corpus.target.language.is_composed:
        return False
    is_latin = letters.isascii() and letters.isalpha() and letters.islower()
    return is_latin and not any(token.key.startswith(letters) for token in predictor.segment.tokens)


def _next_words(predictor: Predictor, step: Step, gap: str) -> Iterator[_Word]:
    """Words after a finished one. They stop where the end of the sentence is likelier."""
    guesses = predictor.guesses(step, Start("", bool(gap)))
    if gap:
        guesses = _after_passing_over(predictor, step, guesses)
    for guess in guesses:
        if guess.number == BOUNDARY and not gap:
            return
        if guess.number != BOUNDARY and (word := _word(predictor, step, guess)):
            yield word._replace(text=word.step.written.text) if gap else word


def _completed_words(predictor: Predictor, step: Step, letters: str, gap: bool) -> Iterator[_Word]:
    """Endings for some letters; or, if they are likely a word already, the words after it."""
    language = predictor.segment.corpus.target.language
    start = language.fold(letters)
    guesses = _after_passing_over(
        predictor, step, predictor.guesses(step, Start(start, gap)), start
    )
    for guess in guesses:
        if guess.key == start:
            finished = predictor.then(step, guess.number, letters)
            for word in islice(_next_words(predictor, finished, ""), _MOST_COMPARED):
                yield word._replace(chance=word.chance * guess.chance)
            if guess.chance > 0.5:
                return
        elif word := _word(predictor, step, guess):
            yield word._replace(text=_rest(word.step.written.text, letters, language))


def _after_passing_over(
    predictor: Predictor, step: Step, guesses: list[Guess], start: str = ""
) -> list[Guess]:
    """A word that was on offer from its first letter, and was not taken, is less likely now."""
    offered = predictor.guesses(step, Start())[0]
    if offered.key == start:
        return guesses
    lost = sum(guess.chance for guess in guesses if guess.number == offered.number) * (
        1 - PASSED_OVER
    )
    return sorted(
        (
            guess._replace(
                chance=guess.chance
                * (PASSED_OVER if guess.number == offered.number else 1)
                / (1 - lost)
            )
            for guess in guesses
        ),
        reverse=True,
    )


def _word(predictor: Predictor, step: Step, guess: Guess) -> _Word | None:
    following = predictor.then(step, guess.number)
    origin = predictor.origin(following)
    return origin and _Word("".join(following.written), guess.chance, following, origin)


def _rest(word: str, letters: str, language: Language) -> str:
    rest = word[len(letters) :]
    return (
        language.upper(rest)
        if len(letters) > 1 and letters.isupper() and word[:2].istitle()
        else rest
    )
