"""A bank's examples as arrays: two sides, their word links, and what each example is worth.

Examples are numbered from the oldest to the newest. A number is a position in these arrays, and
changes with each build; an id is the record's, and never does.
"""

from collections.abc import Sequence
from copy import copy
from enum import IntEnum
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bkb.align.links import FULL_CONFIDENCE, Link, Links
from bkb.kernels import Array, Bytes, Ints, bundle, inner
from bkb.store.columns import Arrays, Columns, nested, under
from bkb.store.counts import PAIR_WIDTH, Table, count_pair, pair_count
from bkb.store.side import UNLINKED, Side, SideView
from bkb.store.vocabulary import BOUNDARY
from bkb.text.languages import LanguagePair

_LINK_BATCH = 10_000  # examples; the table grows between batches
_LINK_COLUMNS = {"starts": np.int32, "source": np.int16, "target": np.int16, "confidence": np.uint8}
_COLUMNS = {
    "ids": np.int64,
    "contexts": np.uint32,
    **dict.fromkeys(("standings", "penalties"), np.uint8),
    "hidden": np.bool_,
}


class Standing(IntEnum):
    IMPORTED = 0
    CONFIRMED = 1
    TERM = 2


class Entry(NamedTuple):
    """An example or a glossary term, on its way into a corpus."""

    id: int
    source: str
    target: str
    standing: Standing = Standing.IMPORTED
    context: str = ""
    penalty: int = 0  # points off its match score


@bundle
class View(NamedTuple):
    """A corpus as kernels see it."""

    source: SideView
    target: SideView
    standings: Bytes
    penalties: Bytes
    hidden: NDArray[np.bool_]
    pairs: Ints  # how often two words are linked; see `linked_count`
    is_reversed: bool


class Corpus:
    """Empty, or opened from what `arrays` gave. Saved arrays must be mapped copy-on-write."""

    def __init__(self, languages: LanguagePair, saved: Arrays | None = None) -> None:
        saved = saved or {}
        self.source = Side(languages.source, under("source", saved))
        self.target = Side(languages.target, under("target", saved))
        self._examples = Columns(_COLUMNS, under("examples", saved))
        self._links = Columns(_LINK_COLUMNS, under("links", saved))
        self._pairs = Table(saved["pairs"]) if saved else Table.empty(PAIR_WIDTH)
        self._is_reversed = False
        if not saved:
            self._links.extend("starts", [0])

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def languages(self) -> LanguagePair:
        return LanguagePair(self.source.language, self.target.language)

    @property
    def has_examples(self) -> bool:
        return not self._examples["hidden"].all()

    @property
    def ids(self) -> NDArray[np.int64]:
        return self._examples["ids"]

    @property
    def view(self) -> View:
        flags = (self._examples[name] for name in ("standings", "penalties", "hidden"))
        standings, penalties, hidden = flags
        sides = self.source.view, self.target.view
        return View(*sides, standings, penalties, hidden, self._pairs.rows, self._is_reversed)

    def ngrams(self) -> Ints:
        """The target's n-gram table. It is counted on first use, and saved from then on."""
        return self.target.ngrams(self._examples["hidden"])

    def reversed(self) -> "Corpus":
        """The same examples, with source and target swapped. Changes go through the original."""
        other = copy(self)
        other.source, other.target = self.target, self.source
        other._is_reversed = not self._is_reversed
        return other

    def number_of(self, example_id: int) -> int | None:
        """The number of the example with an id, unless it is absent or hidden."""
        numbers = np.flatnonzero((self.ids == example_id) & ~self._examples["hidden"])
        return int(numbers[-1]) if len(numbers) else None

    def has_context(self, example: int, context: str) -> bool:
        return bool(self._examples["contexts"][example] == crc32(context.encode()))

    def links(self, example: int) -> list[Link]:
        links = self._all_links().of_pair(example)
        if self._is_reversed:
            return sorted(Link(link.target, link.source, link.confidence) for link in links)
        return links

    def counterparts(self, places: Ints, length: int, least: float) -> list[set[int]]:
        """For the phrase at each source place, the target tokens linked to it surely enough."""
        view, links = self.source.view, self._all_links()
        near, far = (links.target, links.source) if self._is_reversed else links[1:3]
        examples = view.owners[places]
        ends = links.starts[examples + 1]
        sizes = ends - links.starts[examples]
        phrases = np.repeat(np.arange(len(places)), sizes)
        rows = np.arange(len(phrases)) + (ends - sizes.cumsum())[phrases]
        offsets = near[rows] - (places - view.starts[examples])[phrases]
        is_sure = links.confidence[rows] >= least * FULL_CONFIDENCE
        kept = is_sure & (offsets >= 0) & (offsets < length)
        found: list[set[int]] = [set() for _ in range(len(places))]
        for phrase, token in zip(phrases[kept].tolist(), far[rows[kept]].tolist(), strict=True):
            found[phrase].add(token)
        return found

    def extend(self, entries: Sequence[Entry]) -> None:
        """Add examples, oldest first and as yet unlinked. They can be searched at once."""
        self.source.extend(entry.source for entry in entries)
        self.target.extend(entry.target for entry in entries)
        self._examples.extend("ids", [entry.id for entry in entries])
        self._examples.extend("contexts", [crc32(entry.context.encode()) for entry in entries])
        self._examples.extend("standings", [entry.standing for entry in entries])
        self._examples.extend("penalties", [entry.penalty for entry in entries])
        self._examples.extend("hidden", np.zeros(len(entries), bool))
        self._links.extend("starts", np.full(len(entries), self._links["starts"][-1]))

    def set_links(self, links: Links) -> None:
        """Link the newest examples, as many as `links` has pairs, which must be unlinked."""
        first = len(self) - (len(links.starts) - 1)
        self._links["starts"][first:] = self._links["starts"][first] + links.starts
        for name in ("source", "target", "confidence"):
            self._links.extend(name, getattr(links, name))
        _mark_extents(self.view, self._all_links(), first)
        self._count_links(range(first, len(self)), 1)
        if len(self) - first > _LINK_BATCH or first == 0:
            self._pairs.compact()

    def add(self, entries: Sequence[Entry], links: Sequence[Sequence[Link]]) -> None:
        """Add examples with their links."""
        self.extend(entries)
        rows = np.array([link for pair in links for link in sorted(pair)], float).reshape(-1, 3)
        starts = np.cumsum([0, *map(len, links)], dtype=np.int32)
        source, target = (rows[:, side].astype(np.int16) for side in (0, 1))
        confidence = (rows[:, 2] * FULL_CONFIDENCE).round().astype(np.uint8)
        self.set_links(Links(starts, source, target, confidence))

    def hide(self, example: int) -> None:
        """Keep an example out of every search and count."""
        self._set_hidden(example, hidden=True)

    def reveal(self, example: int) -> None:
        self._set_hidden(example, hidden=False)

    def arrays(self) -> dict[str, Array]:
        return {
            **nested("source", self.source.arrays()),
            **nested("target", self.target.arrays()),
            **nested("examples", self._examples.arrays()),
            **nested("links", self._links.arrays()),
            "pairs": self._pairs.rows,
        }

    def _all_links(self) -> Links:
        return Links(*(self._links[name] for name in Links._fields))

    def _set_hidden(self, example: int, *, hidden: bool) -> None:
        if self._examples["hidden"][example] == hidden:
            return
        self._examples["hidden"][example] = hidden
        examples, change = range(example, example + 1), -1 if hidden else 1
        self.source.recount(examples, change)
        self.target.recount(examples, change)
        self._count_links(examples, change)

    def _count_links(self, examples: range, change: int) -> None:
        links = self._all_links()
        columns = links.starts, self.source.view.starts, self.target.view.starts
        for first in examples[::_LINK_BATCH]:
            last = min(first + _LINK_BATCH, examples.stop)
            self._pairs.reserve(2 * sum(int(starts[last] - starts[first]) for starts in columns))
            _count_links(self.view, links, (first, last), change)


@inner
def linked_count(corpus: View, source: int, target: int) -> int:
    """How often two words are linked. Either may be BOUNDARY (for no word) or ANY."""
    if corpus.is_reversed:
        return pair_count(corpus.pairs, target, source)
    return pair_count(corpus.pairs, source, target)


@inner
def _mark_extents(corpus: View, links: Links, first: int) -> None:
    for example in range(first, len(links.starts) - 1):
        for link in range(links.starts[example], links.starts[example + 1]):
            source, target = links.source[link], links.target[link]
            _widen(corpus.source, corpus.source.starts[example] + source, target)
            _widen(corpus.target, corpus.target.starts[example] + target, source)


@inner
def _widen(side: SideView, place: int, other: int) -> None:
    side.low[place] = other if side.low[place] == UNLINKED else min(side.low[place], other)
    side.high[place] = max(side.high[place], other)


@inner
def _count_links(corpus: View, links: Links, examples: tuple[int, int], change: int) -> None:
    source, target = corpus.source, corpus.target
    for example in range(*examples):
        if links.starts[example] == links.starts[example + 1]:
            continue
        for link in range(links.starts[example], links.starts[example + 1]):
            source_word = source.words[source.starts[example] + links.source[link]]
            target_word = target.words[target.starts[example] + links.target[link]]
            count_pair(corpus.pairs, source_word, target_word, change)
        for place in range(source.starts[example], source.starts[example + 1] - 1):
            if source.low[place] == UNLINKED:
                count_pair(corpus.pairs, source.words[place], BOUNDARY, change)
        for place in range(target.starts[example], target.starts[example + 1] - 1):
            if target.low[place] == UNLINKED:
                count_pair(corpus.pairs, BOUNDARY, target.words[place], change)
