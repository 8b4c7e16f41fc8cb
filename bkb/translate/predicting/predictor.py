"""The next word of one sentence's translation, after any words typed so far."""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from bkb.rules.rule import NOWHERE, RuleKind, Word
from bkb.rules.table import KINDS
from bkb.store.vocabulary import FIRST_WORD
from bkb.text.tokens import Token
from bkb.translate.decoding.decoder import Decoded
from bkb.translate.predicting.candidates import Candidates, Pool, Start
from bkb.translate.predicting.clues import gather_clues
from bkb.translate.predicting.guess import Guess, Ranking
from bkb.translate.predicting.machine_votes import Reading
from bkb.translate.predicting.progress import Progress, advanced, beginning
from bkb.translate.predicting.ranker import judged
from bkb.translate.predicting.second_opinion import SecondOpinion
from bkb.translate.predicting.shortlist import Survey
from bkb.translate.writing.writer import Position, Writer, Written

_MOST_STEPS = 400  # remembered for one sentence
_UNSETTLED = 1  # typed words. Before those, the ways not taken are dropped: each step is large.
_UNWRITTEN = Written("", "")


@dataclass(eq=False)
class Step:
    """A point in a translation, after some whole words. It remembers what was worked out there."""

    progress: Progress
    position: Position
    written: Written = _UNWRITTEN
    reading: Reading | None = None  # if a local model has translated the sentence
    following: dict[tuple[int, str | None], "Step"] = field(default_factory=dict)
    # By what is typed of the next word, and by whether the model has gone on from here.
    guesses: dict[tuple[Start, bool], list[Guess]] = field(default_factory=dict)


class Origin(NamedTuple):
    kind: RuleKind
    source: int
    examples: list[int]


class Predictor:
    def __init__(self, decoded: Decoded) -> None:
        self.decoded = decoded
        self.segment = decoded.segment
        self.language = self.segment.corpus.target.language
        self.clues = gather_clues(decoded)
        self.pool = Pool(self.segment, self.clues)
        self.writer = Writer(self.segment)
        self.opinion = SecondOpinion(self.segment) if self.segment.temporary_examples else None
        self.offers: dict[str, str] = {}  # the word shown after each typed text, both folded
        carried = zip(self.segment.copies.tolist(), self.segment.tokens, strict=True)
        copies = Counter(copy for copy, token in carried if token.kind.is_placeable)
        self._placeables = {
            number: (int(self.clues.numbers[:-1].searchsorted(number)), count)
            for number, count in copies.items()
        }
        # A cached method would make a cycle, and keep the segment's arrays until a full collection.
        pool = self.pool
        self._surveys = lru_cache(maxsize=2)(lambda step: pool.survey(step.progress))
        self._forget()

    def after(self, tokens: list[Token]) -> Step:
        if self._steps > _MOST_STEPS:
            self._forget()
        if self.opinion:
            self.opinion.typed_words = len(tokens)
        step = self._first
        for count, token in enumerate(tokens):
            word = self.segment.number_of(token.text), token.text
            last, step = step, self.then(step, *word)
            if count < len(tokens) - _UNSETTLED:
                last.following = {word: step}
        return step

    def then(self, step: Step, number: int, text: str | None = None) -> Step:
        """The step after a word: as it was typed, or else as the examples would write it."""
        if (number, text) not in step.following:
            key = self.segment.key_of(number) if text is None else self.language.fold(text)
            progress = advanced(self.clues, step.progress, number, self.pool.classes.of(key))
            source, _, symbol, _ = progress.origin.tolist()
            place = NOWHERE if symbol == NOWHERE else self.decoded.table.symbols["place"][symbol]
            word = Word(number, source, int(place))
            written = self.writer.write(step.position, word) if text is None else Written("", text)
            position = self.writer.after(step.position, word, written.text)
            reading = None
            if self.opinion and step.reading:
                reading = self.opinion.translations.after(step.reading, written.text)
            new = step.following[number, text] = Step(progress, position, written, reading)
            step.following.setdefault((number, written.text), new)
            self._steps += 1
        return step.following[number, text]

    def survey(self, step: Step) -> Survey:
        return self._surveys(step)

    def candidates(self, step: Step, start: Start) -> Candidates:
        return self.pool.candidates(self.survey(step), start)

    def guesses(self, step: Step, start: Start) -> list[Guess]:
        """The likeliest first. What their chances leave of 1 belongs to words that are not here."""
        opinion, reading = self.opinion, step.reading
        heard = opinion.heard(reading) if opinion and reading else {}
        if (moment := (start, bool(heard))) not in step.guesses:
            own = self.ranking(step, start)
            step.guesses[moment] = (
                opinion.revised(own, reading, start, heard) if opinion and reading else own.guesses
            )
        return step.guesses[moment]

    def ranking(self, step: Step, start: Start) -> Ranking:
        numbers, keys, features = self.candidates(step, start)
        chances, grounds = judged(features)
        found = sorted(map(Guess, chances.tolist(), numbers, keys), reverse=True)
        due = [
            each for each in found if each.key == start.letters or not self._is_spent(step, each)
        ]
        return Ranking(due, keys, grounds)

    def origin(self, step: Step) -> Origin | None:
        """What stands behind a step's last word. None if only forgotten examples have it."""
        source, rule, _, _ = step.progress.origin.tolist()
        if rule != NOWHERE:
            found = self.clues.rules.table.rules[rule]
            return Origin(KINDS[found["kind"]], source, found["examples"].tolist())
        corpus, history = self.segment.corpus, step.progress.history
        if self.opinion and self.opinion.has_proposed(int(history[-1])):
            return Origin(RuleKind.MACHINE, source, [])
        for length in range(len(history), 0, -1) if history[-1] >= FIRST_WORD else ():
            places = corpus.target.occurrences(history[-length:])
            examples = corpus.target.view.owners[places + length - 1]
            if len(examples := examples[~corpus.view.hidden[examples]]):
                likest = examples[self.segment.neighbours.overlap[examples].argmax()]
                return Origin(RuleKind.WORD, source, [int(likest)])
        return None

    def _is_spent(self, step: Step, guess: Guess) -> bool:
        """Whether it is a placeable that the target already has as often as the source."""
        index, count = self._placeables.get(guess.number, (0, 0))
        return bool(count and step.progress.typed[index] >= count)

    def _forget(self) -> None:
        reading = self.opinion.translations.beginning() if self.opinion else None
        self._first, self._steps = Step(beginning(self.clues), Position(), reading=reading), 0
        self.offers.clear()
