"""Translation templates as people read them."""

from collections.abc import Callable, Iterable
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from bkb.kernels import Array
from bkb.rules.knowledge import Knowledge
from bkb.rules.rule import MAX_EXAMPLES
from bkb.rules.segment import Segment
from bkb.rules.templates.endings import endings_of
from bkb.rules.templates.explanations import Use, templates_behind
from bkb.rules.templates.learner import Pattern, Template
from bkb.rules.templates.library import library_of
from bkb.text.morphology import written
from bkb.text.tokens import tokenize
from bkb.translate.suggestion import Piece

# Comparing an example with its neighbours takes a few milliseconds.
MOST_SAMPLED = 5000  # of all examples, evenly spread
_MOST_READ = 1000  # of the examples with a phrase, the newest


class LearnedTemplate(NamedTuple):
    source: str  # such as "they are X1-PROG"
    target: str  # such as "X1-PROG-3PL"
    slots: int
    confidence: float
    examples: list[int]  # the ids of a few that taught it


def learned_templates(
    knowledge: Knowledge, phrase: str | None, limit: int, progress: Callable[[float], None]
) -> list[LearnedTemplate]:
    """Those with slots first, and of them those that the most examples teach."""
    library = library_of(knowledge)
    examples, wanted = _wanted(knowledge, phrase)
    learned = library.learn_around(examples, progress)
    found = (each for each in learned if each.source != each.target and wanted(each))
    best = nlargest(
        limit, found, key=lambda each: (each.slots > 0, len(learned[each]), each.specificity)
    )
    uses = (
        Use(each, library.confidence(each, learned[each]).forward, learned[each]) for each in best
    )
    return _shown(knowledge, uses)


def piece_templates(
    knowledge: Knowledge, source: str, text: str, piece: Piece
) -> list[LearnedTemplate]:
    segment, language = Segment(knowledge, source), knowledge.corpus.target.language
    tokens = [
        index
        for index, token in enumerate(segment.tokens)
        if any(start <= token.start < end for start, end in piece.source)
    ]
    target = [
        language.fold(token.text)
        for start, end in piece.target
        for token in tokenize(text[start:end], language)
    ]
    return _shown(knowledge, templates_behind(segment, tokens, target) if tokens else [])


def _wanted(knowledge: Knowledge, phrase: str | None) -> tuple[Array, Callable[[Template], bool]]:
    """The examples that have a phrase's stems on either side, and the same test for a template."""
    corpus = knowledge.corpus
    if not phrase or phrase.isspace():
        sample = np.linspace(len(corpus) - 1, 0, min(len(corpus), MOST_SAMPLED), dtype=int)
        return sample, lambda _: True
    sides = endings_of(knowledge)
    stems = [
        {side.reading(token.key).stem for token in tokenize(phrase, language)}
        for side, language in zip(sides, corpus.languages, strict=True)
    ]
    examples = np.union1d(
        *(side.examples_with(each) for side, each in zip(sides, stems, strict=True))
    )
    return examples[::-1][:_MOST_READ], lambda template: any(map(set.issubset, stems, template))


def _shown(knowledge: Knowledge, uses: Iterable[Use]) -> list[LearnedTemplate]:
    corpus = knowledge.corpus
    return [
        LearnedTemplate(
            _text(template.source),
            _text(template.target),
            template.slots,
            confidence,
            corpus.ids[examples[:MAX_EXAMPLES]].tolist(),
        )
        for template, confidence, examples in uses
    ]


def _text(pattern: Pattern) -> str:
    return written([f"X{each + 1}" if isinstance(each, int) else each for each in pattern])
