"""The next word of one sentence's translation, after any words typed so far."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bkb.rules.rule import NOWHERE, RuleKind, Word
from bkb.rules.table import KINDS
from bkb.store.vocabulary import FIRST_WORD
from bkb.text.tokens import Token
from bkb.translate.candidates import Candidates, Start, shortlist
from bkb.translate.clues import gather_clues, indexes_of
from bkb.translate.decoder import Decoded
from bkb.translate.guess import Guess as Guess
from bkb.translate.machine_votes import Reading
from bkb.translate.progress import Progress, advanced, beginning
from bkb.translate.ranker import probabilities
from bkb.translate.second_opinion import SecondOpinion
from bkb.translate.votes import Poll, poll
from bkb.translate.writer import Position, Writer, Written

_MOST_STEPS = 600  # remembered for one sentence


@dataclass(eq=False)
class Step:
    """A point in a translation, after some whole words. It remembers what was worked out there."""

    progress: Progress
    position: Position
    written: Written = Written("", "")  # noqa: RUF009
    reading: Reading | None = None  # if a local model has translated the sentence
    poll: Poll | None = None
    following: dict[tuple[int, str | None], "Step"] = field(default_factory=dict)
    guesses: dict[Start, list[Guess]] = field(default_factory=dict)


class Origin(NamedTuple):
    kind: RuleKind
    source: int
    examples: list[int]


class Predictor:
    def __init__(self, decoded: Decoded) -> None:
        self.decoded = decoded
        self.segment = decoded.segment
        self.clues = gather_clues(decoded)
        self._writer = Writer(self.segment)
        self.opinion = SecondOpinion(self.segment) if self.segment.temporary_examples else None
        self._forget()

    @cached_property
    def keys(self) -> list[str]:
        """The spelling of each word that the clues speak for, the end being the first."""
        return ["", *map(self.segment.key_of, self.clues.numbers[1:-1].tolist())]

    def after(self, tokens: list[Token]) -> Step:
        if self._steps > _MOST_STEPS:
            self._forget()
        if self.opinion:
            self.opinion.typed_words = len(tokens)
        step = self._first
        for token in tokens:
            step = self.then(step, self.segment.number_of(token.text), token.text)
        return step

    def then(self, step: Step, number: int, text: str | None = None) -> Step:
        """The step after a word: as it was typed, or else as the examples would write it."""
        if (number, text) not in step.following:
            index = int(indexes_of(self.clues.numbers, np.array([number]))[0])
            progress = advanced(self.clues, step.progress, index, number)
            source, _, symbol = progress.origin.tolist()
            place = NOWHERE if symbol == NOWHERE else self.decoded.table.symbols["place"][symbol]
            word = Word(number, source, int(place))
            written = self._writer.write(step.position, word) if text is None else Written("", text)
            position = self._writer.after(step.position, word, written.text)
            reading = None
            if self.opinion and step.reading:
                reading = self.opinion.translations.after(step.reading, written.text)
            step.following[number, text] = Step(progress, position, written, reading)
            self._steps += 1
        return step.following[number, text]

    def candidates(self, step: Step, start: Start) -> Candidates:
        if step.poll is None:
            step.poll = poll(self.clues, step.progress)
        return shortlist(self.segment, self.clues, self.keys, step.progress, step.poll, start)

    def guesses(self, step: Step, start: Start) -> list[Guess]:
        """The likeliest first. What their chances leave of 1 belongs to words that are not here."""
        ranked = self.ranked(step, start)
        if self.opinion and step.reading:
            return self.opinion.revised(ranked, step.reading, start)
        return ranked

    def ranked(self, step: Step, start: Start) -> list[Guess]:
        """The ranker's own guesses."""
        if start not in step.guesses:
            numbers, keys, features = self.candidates(step, start)
            chances = probabilities(features)[:-1].tolist()
            step.guesses[start] = sorted(map(Guess, chances, numbers.tolist(), keys), reverse=True)
        return step.guesses[start]

    def origin(self, step: Step) -> Origin | None:
        """What stands behind a step's last word. None if only forgotten examples have it."""
        source, rule, _ = step.progress.origin.tolist()
        if rule != NOWHERE:
            found = self.clues.rules.table.rules[rule]
            return Origin(KINDS[found["kind"]], source, found["examples"].tolist())
        corpus, history = self.segment.corpus, step.progress.history
        if self.opinion and self.opinion.has_proposed(int(history[-1])):
            return Origin(RuleKind.MACHINE, source, [])
        for length in range(len(history), 0, -1):
            examples = corpus.target.view.owners[
                corpus.target.occurrences(history[-length:]) + length - 1
            ]
            if (
                len(examples := examples[~corpus.view.hidden[examples]])
                and history[-1] >= FIRST_WORD
            ):
                likest = examples[self.segment.neighbours.overlap[examples].argmax()]
                return Origin(RuleKind.WORD, source, [int(likest)])
        return None

    def _forget(self) -> None:
        reading = self.opinion.translations.beginning() if self.opinion else None
        self._first, self._steps = Step(beginning(self.clues), Position(), reading=reading), 0
