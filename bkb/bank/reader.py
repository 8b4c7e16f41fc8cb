"""All that a bank can be asked, in either direction."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bkb.align.links import Link
from bkb.bank import lookups
from bkb.bank.direction import Direction, Task
from bkb.bank.lookups import Match, TermMatch, Translation, WordLink
from bkb.bank.patterns import VerbPattern, patterns_of_verb, patterns_of_word, verb_pattern
from bkb.bank.session import Session
from bkb.bank.templates import LearnedTemplate, learned_templates, piece_templates
from bkb.errors import BkbError
from bkb.formats.limits import MAX_SEGMENT_CHARACTERS, TOO_LONG
from bkb.learn.patterns import BilingualPhrase, bilingual_phrases
from bkb.learn.spans import token_links
from bkb.rules.knowledge import Knowledge
from bkb.rules.rule import RuleKind
from bkb.rules.terms import terms_in
from bkb.rules.trees import analyse_pair
from bkb.search.concordance import concordance
from bkb.search.fuzzy import exact_matches, fuzzy_matches
from bkb.search.patterns import Pattern
from bkb.search.query import Context, Query
from bkb.store.corpus import Corpus, Standing
from bkb.store.decisions import Structure
from bkb.store.examples import Example, examples_with_ids
from bkb.structure.analysis import Analysis, LinkedPair
from bkb.text.languages import LanguagePair
from bkb.text.tokens import Token, tokenize
from bkb.translate.suggestion import Piece, Suggestion

Kinds = frozenset[RuleKind]

_NONE: Kinds = frozenset()
_ANYWHERE = Context()
_ALL = np.iinfo(np.int32).max  # examples are numbered in 32 bits


class Size(NamedTuple):
    examples: int
    terms: int


class Reader:
    """Any thread may call any method; calls take turns. Each sees what other processes did."""

    def __init__(self, session: Session, *, is_reversed: bool = False) -> None:
        self._session = session
        self._is_reversed = is_reversed

    @property
    def folder(self) -> Path:
        return self._session.record.folder

    @property
    def languages(self) -> LanguagePair:
        languages = self._session.record.languages
        return languages.reversed() if self._is_reversed else languages

    @property
    def size(self) -> Size:
        with self.knowledge() as knowledge:
            view = knowledge.corpus.view
            is_term = view.standings[~view.hidden] == Standing.TERM
        terms = int(np.count_nonzero(is_term))
        return Size(len(is_term) - terms, terms)

    @property
    def version(self) -> int:
        """A number that grows whenever an answer may have changed."""
        with self._reading():
            return self._session.version

    @property
    def is_linked(self) -> bool:
        """False while a first build is still linking words: matches work, but drafts are poor."""
        with self._reading():
            return not self._session.index.unlinked

    def reversed(self) -> "Reader":
        return Reader(self._session, is_reversed=not self._is_reversed)

    @contextmanager
    def knowledge(self) -> Iterator[Knowledge]:
        """The engine's own view of the bank. Other threads wait until the block ends."""
        with self._reading() as direction:
            yield direction.knowledge

    def translate(
        self,
        source: str,
        *,
        alternatives: int = 1,
        without: Kinds = _NONE,
        context: Context = _ANYWHERE,
    ) -> list[Suggestion]:
        """Drafts, the best first. There is always one."""
        alternatives = _count("alternatives", alternatives, least=1)
        with self._reading() as direction:
            return direction.translator.translate(
                within_limit(source), alternatives=alternatives, without=without, context=context
            )

    def repair(self, source: str, example: Example, *, without: Kinds = _NONE) -> str:
        """An example's target, changed only where its source differs from this one."""
        from bkb.translate.repairs import repaired

        with self._reading() as direction:
            text = repaired(direction.translator, within_limit(source), example.id, without)
        return text or example.target

    def prepare(self, source: str, *, without: Kinds = _NONE, context: Context = _ANYWHERE) -> None:
        """Do a segment's slow work now, so that its ghost text comes at once."""
        with self._reading():
            list(self.preparing(source, without=without, context=context))

    def preparing(
        self, source: str, *, without: Kinds = _NONE, context: Context = _ANYWHERE
    ) -> Iterator[None]:
        """The same in steps, between which other calls may come."""
        task = Task(within_limit(source), without, context)
        with self._reading() as direction:
            # Only this takes in a model's late answer, so that no keystroke has to.
            if (evidence := direction.evidence_at_hand(task)) and evidence.has_missed_the_model:
                direction.forget_evidence()
        while True:
            with self._reading() as direction:
                if not list(islice(direction.work_on(task).steps, 1)):
                    return
            yield

    def prepared_draft(
        self, source: str, *, without: Kinds = _NONE, context: Context = _ANYWHERE
    ) -> Suggestion | None:
        """The draft behind a segment's ghost text, if the segment has been prepared."""
        with self._reading() as direction:
            evidence = direction.evidence_at_hand(Task(source, without, context))
            return evidence.draft if evidence and len(evidence.parts) == 1 else None

    def warm_up(self) -> None:
        """Compile or load the engine now, as while a first build runs. It needs no examples."""
        from bkb.translate.rehearsal import rehearse

        rehearse(self.languages)

    def ask_machine(self, source: str) -> None:
        """Have the local model, if there is one, translate a segment when it has time."""
        self._session.machines.ask_ahead(self.languages, within_limit(source))

    def await_machine(self, source: str, seconds: float | None = None) -> bool:
        """False if the local model is still at a segment after so long. Other calls go on.

        An empty segment takes it only as long as starting does.
        """
        return self._session.machines.wait(self.languages, within_limit(source), seconds)

    def ghost_text(
        self,
        source: str,
        before: str,
        after: str = "",
        *,
        without: Kinds = _NONE,
        context: Context = _ANYWHERE,
    ) -> Suggestion | None:
        """What to offer between the text before and after the cursor; None if it is a guess."""
        from bkb.translate import ghost

        with self._reading() as direction:
            evidence = direction.work_on(Task(within_limit(source), without, context)).evidence
            return ghost.ghost_text(evidence, before, after)

    def alternatives(
        self,
        source: str,
        before: str,
        after: str = "",
        *,
        without: Kinds = _NONE,
        context: Context = _ANYWHERE,
    ) -> list[Suggestion]:
        """The best there is at the cursor, however doubtful, for a translator who has asked."""
        from bkb.translate import ghost

        with self._reading() as direction:
            evidence = direction.work_on(Task(within_limit(source), without, context)).evidence
            return ghost.alternatives(evidence, before, after)

    def match(
        self, source: str, *, minimum: float = 50, limit: int = 5, context: Context | None = None
    ) -> list[Match]:
        """The examples that score at least `minimum` percent, the best first."""
        with self._reading() as direction:
            corpus = direction.knowledge.corpus
            query = Query(corpus.source, within_limit(source))
            found = fuzzy_matches(corpus, query, minimum, _count("limit", limit), context)
            examples = self._examples_at(corpus, [number for number, _ in found])
        return [Match(score, examples[number]) for number, score in found if number in examples]

    def search(self, phrase: str, *, examples: int = 3) -> list[Translation]:
        """How a source phrase was translated, commonest first, with so many examples of each."""
        examples = _count("examples", examples)
        with self.knowledge() as knowledge:
            corpus = knowledge.corpus
            renderings = concordance(corpus, within_limit(phrase))
            numbers = [each.example for one in renderings for each in one.occurrences[:examples]]
            found = self._examples_at(corpus, numbers)
            return [lookups.translation(corpus, each, found, examples) for each in renderings]

    def terms_in(self, source: str) -> list[TermMatch]:
        """The glossary's terms in a segment, in any inflection, from left to right."""
        with self.knowledge() as knowledge:
            query = Query(knowledge.corpus.source, within_limit(source))
            hits = terms_in(knowledge, query)
            terms = self._examples_at(knowledge.corpus, [hit.example for hit in hits])
        found: dict[tuple[int, int], list[Example]] = {}
        for hit in (hit for hit in hits if hit.example in terms):
            span = lookups.span_of(query.tokens[hit.start : hit.end])
            found.setdefault(span, []).append(terms[hit.example])
        return [TermMatch(*each) for each in found.items()]

    def example(self, example_id: int) -> Example | None:
        with self._reading():
            return next(iter(self._examples([example_id])), None)

    def links(self, source: str, target: str) -> list[WordLink]:
        """Which words of any pair translate each other: as corrected, as learned, or as likely."""
        tokens = self._tokens(source, target)
        return lookups.word_links(self._token_links(source, target), *tokens)

    def structure(self, source: str, target: str) -> Analysis:
        """Any pair as a synchronous SSTC, with the translator's corrections."""
        with self.knowledge() as knowledge:
            return analyse_pair(knowledge, source, target, self._token_links(source, target))

    def correction(self, source: str, target: str) -> Structure | None:
        """The links and heads that the translator has given a pair, if they have."""
        with self.knowledge() as knowledge:
            return knowledge.correction(source, target)

    def templates(
        self,
        phrase: str | None = None,
        *,
        limit: int = 100,
        progress: Callable[[float], None] = lambda _: None,
    ) -> list[LearnedTemplate]:
        """The templates with a phrase of either language; or those of a sample of the bank."""
        limit = _count("limit", limit)
        with self.knowledge() as knowledge:
            return learned_templates(knowledge, phrase and within_limit(phrase), limit, progress)

    def templates_behind(self, source: str, text: str, piece: Piece) -> list[LearnedTemplate]:
        """What a template piece of a suggestion's text was made with, the outermost first."""
        with self.knowledge() as knowledge:
            return piece_templates(knowledge, within_limit(source), text, piece)

    def patterns(
        self, verb: str | None = None, *, limit: int | None = None, counterparts: int = 5
    ) -> list[VerbPattern]:
        """An English source verb's patterns, or all, as far as mined; the commonest first."""
        with self.knowledge() as knowledge:
            found = patterns_of_verb(knowledge, verb)
            return self._described(knowledge.corpus, found, limit, counterparts)

    def patterns_at(
        self, source: str, offset: int, *, limit: int | None = None, counterparts: int = 5
    ) -> list[VerbPattern]:
        """Likewise for the word at an offset, if it is a verb there; the pattern in use first."""
        with self.knowledge() as knowledge:
            found = patterns_of_word(knowledge, within_limit(source), offset)
            return self._described(knowledge.corpus, found, limit, counterparts)

    def bilingual_phrases(self, source: str, target: str) -> list[BilingualPhrase]:
        """The verb patterns of any English sentence, with their counterparts in its translation."""
        with self.knowledge() as knowledge:
            tokens, links = self._tokens(source, target), self._token_links(source, target)
            return list(bilingual_phrases(knowledge, LinkedPair(self.languages, *tokens, links)))

    def _reading(self) -> AbstractContextManager[Direction]:
        return self._session.reading(is_reversed=self._is_reversed)

    def _examples(self, ids: Iterable[int]) -> list[Example]:
        examples = examples_with_ids(self._session.record, ids)
        return [each.reversed() for each in examples] if self._is_reversed else examples

    def _examples_at(self, corpus: Corpus, numbers: list[int]) -> dict[int, Example]:
        """By number. One that another process has this moment removed is left out."""
        number_of = dict(zip(corpus.ids[numbers].tolist(), numbers, strict=True))
        return {number_of[each.id]: each for each in self._examples(number_of)} if numbers else {}

    def _described(
        self, corpus: Corpus, found: Iterable[Pattern], limit: int | None, counterparts: int
    ) -> list[VerbPattern]:
        first = islice(found, None if limit is None else _count("limit", limit))
        most = _count("counterparts", counterparts)
        return [verb_pattern(corpus, each, most, self._examples_at) for each in first]

    def _tokens(self, source: str, target: str) -> tuple[list[Token], list[Token]]:
        one, other = map(tokenize, map(within_limit, (source, target)), self.languages)
        return one, other

    def _token_links(self, source: str, target: str) -> list[Link]:
        tokens = self._tokens(source, target)
        with self.knowledge() as knowledge:
            if structure := self.correction(source, target):
                return token_links(structure, *tokens)
            corpus = knowledge.corpus
            for number in exact_matches(corpus, Query(corpus.source, source), _ANYWHERE):
                if corpus.target.text(number) == target and (links := corpus.links(number)):
                    return links
            if not self._is_reversed:
                return knowledge.link_model.link(*tokens)
            backward = knowledge.link_model.link(*tokens[::-1])
        return sorted(Link(link.target, link.source, link.confidence) for link in backward)


def within_limit(text: str) -> str:
    if len(text) > MAX_SEGMENT_CHARACTERS:
        raise BkbError(f"The segment is {TOO_LONG}. Split it.")
    return text


def _count(name: str, wanted: int, least: int = 0) -> int:
    """How many results to give. Asking for more than there can be is asking for all."""
    if wanted < least:
        raise BkbError(f"`{name}` must be at least {least}, not {wanted}.")
    return min(wanted, _ALL)
