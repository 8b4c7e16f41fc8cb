"""Word links for a whole corpus, and the model that links new pairs afterwards."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from bkb.align.agreement import link_chances
from bkb.align.counts import CERTAIN, Counts, Pair, count_pair, empty_counts, most_entries
from bkb.align.forms import STEM, WORD, Forms, describe, fingerprint
from bkb.align.grids import MAX_TOKENS, Corpus, Side, with_first_guess
from bkb.align.links import FULL_CONFIDENCE, Link, Links, Sentences
from bkb.align.table import Table, rebuilt, room
from bkb.align.training import train
from bkb.kernels import Array, Bytes, Floats
from bkb.text.languages import Language, LanguagePair
from bkb.text.stems import stem
from bkb.text.tokens import Token, tokenize

THRESHOLD = 0.35
_GLOSSARY_WEIGHT = 3


def link_corpus(
    source: Sentences,
    target: Sentences,
    languages: LanguagePair,
    glossary: Sequence[tuple[str, str]] = (),
    progress: Callable[[float], None] | None = None,
) -> tuple[Links, "LinkModel"]:
    """Link the words of every pair. `progress` is told the share of the work that is done."""
    corpus = with_first_guess(_side(source, languages.source), _side(target, languages.target))
    model = LinkModel(languages)
    for entry in glossary:
        terms = [tokenize(term, language) for term, language in zip(entry, languages)]
        shape = len(terms[0]), len(terms[1])
        model._count(
            *terms, np.full(shape, CERTAIN // max(min(shape), 1), np.uint8), _GLOSSARY_WEIGHT
        )
    model._counts.jumps[:] = 0
    counts = train(corpus, model._counts, progress or (lambda _: None))
    model._counts = counts._replace(words=rebuilt(counts.words, 0, CERTAIN // 4))
    return _links(corpus), model


class LinkModel:
    """What is known of two languages' words. A new one knows nothing, and can still learn."""

    def __init__(self, languages: LanguagePair) -> None:
        self._languages = languages
        self._counts = empty_counts()

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], languages: LanguagePair) -> "LinkModel":
        model = cls(languages)
        own = {name: np.array(array) for name, array in arrays.items()}
        table = Table(own["keys"], own["values"], own["used"])
        model._counts = Counts(table, own["jumps"].reshape(model._counts.jumps.shape), own["total"])
        return model

    def arrays(self) -> dict[str, Array]:
        words, jumps, total = self._counts
        return {**words._asdict(), "jumps": jumps.ravel(), "total": total}

    def scores(self, source: Sequence[Token], target: Sequence[Token]) -> Floats:
        """Source by target, the chance that the two tokens are linked."""
        if not source or not target or max(len(source), len(target)) > MAX_TOKENS:
            return np.zeros((len(source), len(target)), np.float32)
        return link_chances(self._counts, self._pair(source, target), 2)

    def link(self, source: Sequence[Token], target: Sequence[Token]) -> list[Link]:
        scores = self.scores(source, target)
        return [
            Link(i, j, float(scores[i, j])) for i, j in np.argwhere(scores >= THRESHOLD).tolist()
        ]

    def learn(
        self, source: Sequence[Token], target: Sequence[Token], links: Iterable[Link]
    ) -> None:
        grid = np.zeros((len(source), len(target)), np.uint8)
        for link in links:
            grid[link.source, link.target] = round(link.confidence * CERTAIN)
        self._count(source, target, grid, 1)

    def _count(
        self, source: Sequence[Token], target: Sequence[Token], grid: Bytes, times: int
    ) -> None:
        if not grid.size or max(grid.shape) > MAX_TOKENS:
            return
        words, needed = self._counts.words, most_entries(*grid.shape)
        if room(words) < needed:
            self._counts = self._counts._replace(words=rebuilt(words, needed + int(words.used[0])))
        count_pair(self._counts, self._pair(source, target), grid, times)

    def _pair(self, source: Sequence[Token], target: Sequence[Token]) -> Pair:
        return Pair(*map(self._forms, (source, target), self._languages))

    def _forms(self, tokens: Sequence[Token], language: Language) -> Forms:
        keys = [token.text if token.kind.is_placeable else token.key for token in tokens]
        return describe(keys, (fingerprint(stem(key, language)) for key in keys), language)


def _side(sentences: Sentences, language: Language) -> Side:
    forms = describe(sentences.keys, map(fingerprint, sentences.stems), language)
    return Side(np.array(sentences.words, np.int32), np.array(sentences.starts, np.int32), forms)


def _links(corpus: Corpus) -> Links:
    cells = np.flatnonzero(corpus.cells >= THRESHOLD * CERTAIN)
    starts = np.searchsorted(cells, corpus.starts)
    pairs = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    source, target = np.divmod(cells - corpus.starts[pairs], np.diff(corpus.target.starts)[pairs])
    confidence = corpus.cells[cells] * (FULL_CONFIDENCE / CERTAIN)
    return Links(
        starts.astype(np.int32),
        source.astype(np.int16),
        target.astype(np.int16),
        confidence.round().astype(np.uint8),
    )
