"""Word links for a whole corpus, and the model that links new pairs afterwards."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import ceil

import numpy as np

from bkb.align.agreement import link_chances
from bkb.align.counts import CERTAIN, Counts, count_pair, empty_counts, most_entries
from bkb.align.describing import Describer, Stems, stems_in
from bkb.align.dice import first_guess
from bkb.align.forms import Pair, describe, fingerprint
from bkb.align.grids import MAX_TOKENS, Grids, Side
from bkb.align.links import FULL_CONFIDENCE, Link, Links, Sentences
from bkb.align.table import Table, rebuilt, room
from bkb.align.training import train
from bkb.kernels import Array, Bytes, Floats
from bkb.text.languages import Language, LanguagePair
from bkb.text.tokens import Kind, Token, tokenize

THRESHOLD = 0.35  # the least confidence of a link

_TERM_WEIGHT = 3  # a glossary entry counts as this many sure examples
_LEAST_KEPT = CERTAIN // 4  # smaller counts are not worth saving
_SPARE_ENTRIES = 8192  # saved with a model, so that the first pairs it learns need no copy
_NO_STEMS = (np.zeros(0, np.uint64),) * 2


def link_corpus(
    source: Sentences,
    target: Sentences,
    languages: LanguagePair,
    glossary: Sequence[tuple[str, str]] = (),
    progress: Callable[[float], None] = lambda _: None,
) -> tuple[Links, "LinkModel"]:
    """Link the words of every pair. `progress` is told the share of the work that is done."""
    sides = _side(source, languages.source), _side(target, languages.target)
    model = LinkModel(languages, [stems_in(side.forms) for side in sides])
    model._learn_terms(glossary)
    corpus = first_guess(*sides, model._counts.words, languages)
    counts = train(corpus, model._counts, progress)
    model._counts = counts._replace(words=rebuilt(counts.words, _SPARE_ENTRIES, _LEAST_KEPT))
    return _links(corpus.grids), model


class LinkModel:
    """What is known of two languages' words. A new one knows nothing, and can still learn."""

    def __init__(self, languages: LanguagePair, stems: Sequence[Stems] = _NO_STEMS) -> None:
        self._languages = languages
        self._counts = empty_counts()
        self._source, self._target = map(Describer, stems, languages)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], languages: LanguagePair) -> "LinkModel":
        """Learning writes to the arrays, so map them copy-on-write; read-only ones are copied."""
        own = {name: np.require(array, requirements=["W", "E"]) for name, array in arrays.items()}
        model = cls(languages, [own["source_stems"], own["target_stems"]])
        jumps = own["jumps"].reshape(model._counts.jumps.shape)
        model._counts = Counts(Table(own["keys"], own["values"], own["used"]), jumps, own["total"])
        return model

    def arrays(self) -> dict[str, Array]:
        words, jumps, total = self._counts
        stems = {"source_stems": self._source.stems, "target_stems": self._target.stems}
        return {**words._asdict(), "jumps": jumps.ravel(), "total": total, **stems}

    def scores(self, source: Sequence[Token], target: Sequence[Token]) -> Floats:
        """Source by target, the chance that the two tokens are linked."""
        if not _can_link(source, target):
            return np.zeros((len(source), len(target)), np.float32)
        return link_chances(self._counts, self._pair(source, target))

    def link(self, source: Sequence[Token], target: Sequence[Token]) -> list[Link]:
        """A pair's links, by source. The model does not change."""
        return _likely(self.scores(source, target))

    def learn(
        self, source: Sequence[Token], target: Sequence[Token], links: list[Link] | None = None
    ) -> list[Link]:
        """Add a pair to the counts, with the links given or else those found. Return them."""
        if not _can_link(source, target):
            return links or []
        pair, grid = self._pair(source, target), np.zeros((len(source), len(target)), np.uint8)
        if links is None:
            links = _likely(link_chances(self._counts, pair))
        for link in links:
            grid[link.source, link.target] = round(link.confidence * CERTAIN)
        self._count(pair, grid, 1)
        return links

    def _learn_terms(self, glossary: Iterable[tuple[str, str]]) -> None:
        """Any word of a term may translate any of its counterpart's."""
        for entry in glossary:
            source, target = map(_words_of_term, entry, self._languages)
            if _can_link(source, target):
                shape = len(source), len(target)
                grid = np.full(shape, CERTAIN // min(shape), np.uint8)
                self._count(self._pair(source, target), grid, _TERM_WEIGHT)
        self._counts.jumps[:] = 0  # terms say nothing of a sentence's order

    def _count(self, pair: Pair, grid: Bytes, times: int) -> None:
        words = self._counts.words
        needed = most_entries(int(np.count_nonzero(grid)), sum(grid.shape))
        if room(words) < needed:
            spare = needed + _SPARE_ENTRIES + int(words.used[0]) // 4
            self._counts = self._counts._replace(words=rebuilt(words, spare))
        count_pair(self._counts, pair, grid, times)

    def _pair(self, source: Sequence[Token], target: Sequence[Token]) -> Pair:
        return Pair(self._source.forms(source), self._target.forms(target))


def _can_link(source: Sequence[Token], target: Sequence[Token]) -> bool:
    return 0 < len(source) <= MAX_TOKENS and 0 < len(target) <= MAX_TOKENS


def _likely(scores: Floats) -> list[Link]:
    return [Link(i, j, float(scores[i, j])) for i, j in np.argwhere(scores >= THRESHOLD).tolist()]


def _words_of_term(term: str, language: Language) -> list[Token]:
    """Without signs, such as the dots in "pick ... up"."""
    return [token for token in tokenize(term, language) if token.kind is not Kind.SIGN]


def _side(sentences: Sentences, language: Language) -> Side:
    forms = describe(sentences.keys, map(fingerprint, sentences.stems), language)
    words, starts = (np.require(array, np.int32, ["C", "W", "E"]) for array in sentences[:2])
    return Side(words, starts, forms)


def _links(grids: Grids) -> Links:
    cells = np.flatnonzero(grids.cells >= ceil(THRESHOLD * CERTAIN))
    starts = np.searchsorted(cells, grids.starts)
    pairs = np.repeat(np.arange(len(grids.widths), dtype=np.int32), np.diff(starts))
    source, target = np.divmod(cells - grids.starts[pairs], grids.widths[pairs])
    confidence = grids.cells[cells].astype(np.uint16) * FULL_CONFIDENCE // CERTAIN
    return Links(
        starts.astype(np.int32),
        source.astype(np.int16),
        target.astype(np.int16),
        confidence.astype(np.uint8),
    )
