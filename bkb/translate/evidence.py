"""A segment, with all that was worked out for it. It is valid until the corpus changes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from bkb.kernels import Floats
from bkb.machine.hypothesis import Consult, Request
from bkb.rules.knowledge import Knowledge
from bkb.rules.rule import RuleKind
from bkb.rules.segment import Segment
from bkb.rules.sources import rules_for
from bkb.rules.table import RuleTable
from bkb.search.fuzzy import exact_matches
from bkb.search.query import Context, Query
from bkb.text.protection import lost_phrases, overlaps
from bkb.text.tokens import SPACES
from bkb.translate.decoding.decoder import Decoded
from bkb.translate.decoding.features import weights_for
from bkb.translate.parts import parts_of
from bkb.translate.predicting.predictor import Predictor
from bkb.translate.suggestion import Piece, Suggestion
from bkb.translate.writing.drafts import drafts
from bkb.translate.writing.spacing import gap_between_sentences

_MOST_MATCHES = 20


class Setting(NamedTuple):
    """What a segment and all its parts are translated with."""

    weights: Floats
    without: frozenset[RuleKind]
    context: Context
    consult: Consult


class Evidence:
    def __init__(self, knowledge: Knowledge, source: str, setting: Setting) -> None:
        self.knowledge = knowledge
        self.language = knowledge.corpus.target.language
        self.query = Query(knowledge.corpus.source, source)
        self._setting = setting
        self.parts = parts_of(source, self.query.tokens, self.query.side.language)
        self._of_parts: dict[int, Evidence] = {}

    @cached_property
    def matches(self) -> list[Suggestion]:
        """The distinct targets of examples with this very source, the one to use first."""
        corpus, source = self.knowledge.corpus, self.query.text
        if RuleKind.MATCH in self._setting.without or not self.parts:
            return []
        found: dict[str, Suggestion] = {}
        for example in exact_matches(corpus, self.query, self._setting.context)[:_MOST_MATCHES]:
            text = corpus.target.text(example)
            if corpus.source.text(example) != source:
                text = self.before + text.strip(SPACES) + self.after
            if lost_phrases(source, self._setting.context.protected, text):
                continue
            ids = (int(corpus.ids[example]),)
            piece = Piece(RuleKind.MATCH, ((0, len(source)),), ((0, len(text)),), ids)
            found.setdefault(text, Suggestion(text, 1.0, (piece,)))
        return list(found.values())

    @property
    def before(self) -> str:
        """The spaces that the source starts with."""
        return self.query.text[: self.parts[0].start]

    @property
    def after(self) -> str:
        return self.query.text[self.parts[-1].end :]

    @cached_property
    def segment(self) -> Segment:
        """Only for a segment of one part, as are the next three."""
        setting = self._setting
        return Segment(self.knowledge, self.query.text, setting.consult, setting.context.protected)

    @cached_property
    def rules(self) -> RuleTable:
        return rules_for(self.segment, self._setting.without)

    @cached_property
    def decoded(self) -> Decoded:
        return Decoded(self.segment, self.rules, weights_for(self.segment, self._setting.weights))

    @cached_property
    def predictor(self) -> Predictor:
        return Predictor(self.decoded)

    @property
    def has_missed_the_model(self) -> bool:
        """Whether a model's answer came only after the work was done without it."""
        parts = [self] if len(self.parts) == 1 else self._of_parts.values()
        late = (each for each in parts if each.segment.hypotheses is None)
        return any(self._setting.consult(Request(each.query.text.strip(SPACES))) for each in late)

    @cached_property
    def draft(self) -> Suggestion:
        return next(self.suggestions())

    def of_part(self, index: int) -> "Evidence":
        if len(self.parts) == 1:
            return self
        if index not in self._of_parts:
            self._of_parts = {index: self._new_part(index)}
        return self._of_parts[index]

    def suggestions(self) -> Iterator[Suggestion]:
        """Whole translations that really differ, the best first."""
        if not self.parts:
            yield Suggestion(self.query.text, 1.0, ())
            return
        yield from self.matches
        if len(self.parts) == 1:
            taken = {match.text for match in self.matches}
            found = (each.wrapped(self.before, self.after) for each in drafts(self.decoded))
            yield from (each for each in found if each.text not in taken)
        elif not self.matches:
            yield self._part_by_part()

    def _new_part(self, index: int) -> "Evidence":
        (start, end, _), context = self.parts[index], self._setting.context
        own = (span for span in context.protected if overlaps([span], start, end))
        protected = tuple((max(low - start, 0), high - start) for low, high in own)
        setting = self._setting._replace(context=replace(context, protected=protected))
        source = self.query.text[start:end]
        part = Evidence(self.knowledge, source, setting)
        part.parts = [self.parts[index]._replace(start=0, end=len(source))]
        return part

    def _part_by_part(self) -> Suggestion:
        source, corpus = self.query.text, self.knowledge.corpus
        texts, pieces, written, confidence, done = [], list[Piece](), 0, 0.0, 0
        for index, (start, end, _) in enumerate(self.parts):
            best, gap = self._new_part(index).draft, source[done:start]
            if index and not overlaps(self._setting.context.protected, done, start):
                gap = gap_between_sentences(gap, corpus.languages)
            pieces += (piece.shifted(start, written + len(gap)) for piece in best.pieces)
            texts.append(gap + best.text)
            written, done = written + len(texts[-1]), end
            confidence += best.confidence * (end - start) / len(source)
        return Suggestion("".join(texts) + self.after, confidence, tuple(pieces))
