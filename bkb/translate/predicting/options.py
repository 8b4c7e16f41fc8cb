"""What may follow the cursor: the rest of a word, the next word, or a new word's letters."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bkb.rules.segment import FIRST_LITERAL
from bkb.store.vocabulary import BOUNDARY
from bkb.text.tokens import Kind, Token, tokenize
from bkb.translate.predicting.candidates import Start
from bkb.translate.predicting.guess import Guess
from bkb.translate.predicting.letters import Ending, alphabet_of, ending
from bkb.translate.predicting.predictor import Predictor, Step

PASSED_OVER = 0.15  # the chance that a translator types on although the offered word is right
_MOST_TOKENS_IN_A_START = 6
_MOST_OPTIONS = 10
_LEAST_FINISHED = 0.04  # the chance that the typed letters are a whole word
_MOST_GUIDES, _SHORTEST_GUIDE = 20, 4
_LEAST_NEW = 0.1  # the chance of a word that is on no list
_LEAST_DUE = 0.02


class Option(NamedTuple):
    chance: float
    spelling: str  # what it adds to the typed text, folded; empty for the end of the sentence
    step: Step  # before the word
    number: int
    letters: str = ""  # of the word, as typed


class Options(NamedTuple):
    known: list[Option]  # the likeliest first
    new: list[tuple[Option, Ending]]  # the option has the chance of any new word, and its guide


def options_after(predictor: Predictor, typed: str) -> Options:
    tokens = tokenize(typed, predictor.language)
    whole, letters = len(tokens), ""
    has_gap = bool(tokens) and tokens[-1].end < len(typed)
    if tokens and not has_gap:
        whole = _whole_tokens(predictor, typed, tokens)
        letters = typed[tokens[whole].start :]
        has_gap = whole > 0 and tokens[whole].start > tokens[whole - 1].end
    if _is_being_composed(predictor, letters):
        return Options([], [])
    step, start = predictor.after(tokens[:whole]), Start(predictor.language.fold(letters), has_gap)
    guesses = predictor.guesses(step, start)
    known = sorted(_known(predictor, step, guesses, letters), key=_by_chance)[:_MOST_OPTIONS]
    unlisted = Option(1 - sum(guess.chance for guess in guesses), "", step, BOUNDARY, letters)
    new = list(_new(predictor, unlisted, known)) if unlisted.chance > _LEAST_NEW else []
    return _after_passing_over(predictor, typed, Options(known, new))


def readable(predictor: Predictor, guesses: list[Guess]) -> list[Guess]:
    """Without words that were copied, for want of a translation, into another script."""
    segment = predictor.segment
    source, target = segment.corpus.languages
    if source.script == target.script:
        return guesses
    foreign = {
        copy
        for token, copy in zip(segment.tokens, segment.copies.tolist(), strict=True)
        if copy >= FIRST_LITERAL and token.kind is Kind.WORD and _is_plain(token)
        if token.text.isascii() == (source.script == "Latn")
    }
    return [guess for guess in guesses if guess.number not in foreign]


def _is_plain(token: Token) -> bool:
    """Not a name or an identifier, which a translation may well keep."""
    return token.text.isalpha() and token.key[token.start == 0 :] == token.text[token.start == 0 :]


def _by_chance(option: Option) -> float:
    return -option.chance


def _whole_tokens(predictor: Predictor, typed: str, tokens: list[Token]) -> int:
    """Half a placeholder, or half a Chinese word, falls apart into tokens that are not meant."""
    for index in range(max(len(tokens) - _MOST_TOKENS_IN_A_START, 0), len(tokens) - 1):
        if predictor.pool.has_start(predictor.language.fold(typed[tokens[index].start :])):
            return index
    return len(tokens) - 1


def _is_being_composed(predictor: Predictor, letters: str) -> bool:
    """An input method shows Latin letters until the translator picks their characters."""
    is_latin = letters.isascii() and letters.isalpha() and letters.islower()
    return (
        predictor.language.is_composed
        and is_latin
        and not any(token.key.startswith(letters) for token in predictor.segment.tokens)
    )


def _known(
    predictor: Predictor, step: Step, guesses: list[Guess], letters: str
) -> Iterator[Option]:
    start = predictor.language.fold(letters)
    for chance, number, key in guesses if letters else readable(predictor, guesses):
        if not letters or key != start:
            yield Option(chance, key[len(start) :], step, number, letters)
        elif chance > _LEAST_FINISHED:
            finished = predictor.then(step, number, letters)
            following = readable(predictor, predictor.guesses(finished, Start()))
            for guess in following[:_MOST_OPTIONS]:
                gap = guess.key and predictor.writer.usual_gap(finished.position, guess.key)
                yield Option(chance * guess.chance, gap + guess.key, finished, guess.number)


def _new(
    predictor: Predictor, unlisted: Option, known: list[Option]
) -> Iterator[tuple[Option, Ending]]:
    """How a new word would go on by itself, and how far it would follow the likeliest known one."""
    guides = _guides(predictor, unlisted.step)
    if not guides:
        return
    alphabet, numbers = predictor.segment.knowledge.habit(alphabet_of), list(guides)
    weights = {predictor.segment.key_of(number): weight for number, weight in guides.items()}
    start = predictor.language.fold(unlisted.letters)
    followed = [option for option in known[:1] if option.step is unlisted.step and option.spelling]
    for forced in [*(option.spelling for option in followed), *[""] * bool(start)]:
        found = ending(alphabet, weights, start, forced)
        yield unlisted._replace(spelling=found.text, number=numbers[found.guide]), found


def _guides(predictor: Predictor, step: Step) -> dict[int, float]:
    """The words that the segment calls for here, and its own words, which may be borrowed."""
    poll, keys = predictor.survey(step).poll, predictor.pool.keys
    shortest = _SHORTEST_GUIDE // (2 if predictor.language.is_composed else 1)
    likely = np.argsort(-poll.promise)[: 3 * _MOST_GUIDES].tolist()
    long = [index for index in likely if index < len(keys) and len(keys[index]) >= shortest]
    numbers, weights = predictor.clues.numbers[long].tolist(), np.sqrt(poll.promise[long]).tolist()
    guides = dict(zip(numbers[:_MOST_GUIDES], weights, strict=False))
    segment, due = predictor.segment, poll.attention.mean(axis=0).tolist()
    for token, copy, weight in zip(segment.tokens, segment.copies.tolist(), due, strict=True):
        if len(token.text) >= shortest and weight > _LEAST_DUE:
            guides[copy] = max(guides.get(copy, 0), weight)
    return guides


def _after_passing_over(predictor: Predictor, typed: str, options: Options) -> Options:
    """What was on offer a few keys ago, and was not taken, is less likely now."""
    typed = predictor.language.fold(typed)
    refused = tuple(
        (earlier + offer)[len(typed) :]
        for earlier, offer in predictor.offers.items()
        if len(earlier) < len(typed) < len(earlier + offer) and (earlier + offer).startswith(typed)
    )
    if not refused:
        return options
    lost = sum(option.chance for option in options.known if option.spelling.startswith(refused))
    total = 1 - lost * (1 - PASSED_OVER)

    def weighed(option: Option) -> Option:
        share = PASSED_OVER if option.spelling.startswith(refused) else 1
        return option._replace(chance=option.chance * share / total)

    known = sorted(map(weighed, options.known), key=_by_chance)
    return Options(known, [(weighed(option), found) for option, found in options.new])
