"""A bank's examples in the form that answers queries, kept level with the record."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from operator import attrgetter

import numpy as np

from bkb.align.links import FULL_CONFIDENCE, Link, Links
from bkb.align.words import LinkModel, link_corpus
from bkb.kernels import Array
from bkb.learn.spans import token_links
from bkb.rules.knowledge import Knowledge
from bkb.search.fuzzy import exact_matches
from bkb.search.query import Context, Query
from bkb.store.columns import Arrays, Columns, json_from_array, json_to_array, nested, under
from bkb.store.corpus import Corpus, Standing
from bkb.store.decisions import changes_after, latest_change, structure_of, structures_by_id
from bkb.store.examples import Example, examples_with_ids, planned_examples
from bkb.store.generations import Generation, map_generation
from bkb.store.record import Record
from bkb.text.tokens import tokenize
from bkb.threads import meanwhile

Select = Callable[[Collection[int]], list[Example]]  # by id, the oldest first

_MOST_DRIFT = 0.1  # of the examples that were linked together
_COLUMNS = {"fingerprints": np.int64}


class Index:
    """A generation's arrays, with the decisions made since. Without one, it starts empty."""

    def __init__(self, record: Record, generation: Generation | None = None) -> None:
        saved: Arrays = map_generation(record, generation) if generation else {}
        self.generation = generation
        self.last_change = generation.last_change if generation else 0
        self.corpus = Corpus(record.languages, under("corpus", saved))
        self.link_model = (
            LinkModel.from_arrays(under("model", saved), record.languages)
            if saved
            else LinkModel(record.languages)
        )
        # How many examples were linked together, and how many still wait for that.
        linked: list[int] = saved["linked"].tolist() if saved else [0, 0]
        self.trained, self.unlinked = linked
        # The decoder's weights for the bank's own direction; None until they are tuned.
        self.weights: dict[str, float] | None = (
            json_from_array(saved["weights"]) if "weights" in saved else None
        )
        self._models = under("fitted", saved)
        self._columns = Columns(_COLUMNS, under("index", saved))
        self._record = record

    @classmethod
    def of(cls, record: Record, readings: Collection[int]) -> "Index":
        """All that these readings and the decisions give. It can be searched, but awaits `link`."""
        index = cls(record)
        with record.reading():
            examples, index.last_change = planned_examples(record, readings), latest_change(record)
        index._columns.extend("fingerprints", [example.fingerprint for example in examples])
        entries = [example.entry() for example in examples]
        del examples
        for side in index.corpus.source, index.corpus.target:
            side.vocabulary.put_off_stems()
        index.corpus.extend(entries)
        index.unlinked = len(entries)
        return index

    @property
    def room(self) -> int:
        """How many more examples may come or go before all should be linked together again."""
        drift = len(self.corpus) - self.trained - self.unlinked + self.corpus.view.hidden.sum()
        return int(_MOST_DRIFT * self.trained - drift)

    def knowledge(self, corpus: Corpus) -> Knowledge:
        corrections = partial(structure_of, self._record)
        models = {} if corpus.view.is_reversed else self._models
        return Knowledge(corpus, self.link_model, self._record.folder, corrections, models)

    def catch_up(self) -> bool:
        """Replay the decisions not yet seen, and say whether there were any."""
        with self._record.reading():
            ids, last_change = changes_after(self._record, self.last_change)
            if ids:
                self.update(ids, partial(examples_with_ids, self._record))
        self.last_change = last_change
        return bool(ids)

    def update(self, ids: Collection[int], select: Select) -> None:
        """Of the pairs with these ids, show just those that `select` gives, as it gives them."""
        added = self._settle(select(ids), ids)
        if rivals := self._newer_rivals(added, select):
            self._settle([], [rival.id for rival in rivals])
        self._add(sorted([*added, *rivals], key=attrgetter("age")))

    def link(self, progress: Callable[[float], None]) -> None:
        source, target = self.corpus.source, self.corpus.target
        with meanwhile(self.corpus.ngrams):
            for side in source, target:
                side.vocabulary.find_stems()
        links, self.link_model = link_examples(self.corpus, progress)
        for example_id, structure in structures_by_id(self._record).items():
            if (number := self.corpus.number_of(example_id)) is not None:
                corrected = token_links(structure, source.tokens(number), target.tokens(number))
                links = _with_links(links, number, corrected)
        self.corpus.set_links(links)
        self._models.clear()
        self.trained, self.unlinked = len(self.corpus), 0

    def arrays(self) -> dict[str, Array]:
        return {
            **nested("corpus", self.corpus.arrays()),
            **nested("model", self.link_model.arrays()),
            **nested("fitted", self._models),
            **nested("index", self._columns.arrays()),
            "linked": np.array([self.trained, self.unlinked]),
            "weights": json_to_array(self.weights),
        }

    def _settle(self, examples: Sequence[Example], ids: Collection[int]) -> list[Example]:
        """Of the pairs with these ids, show only the examples given. Return those not held."""
        wanted = {example.fingerprint: example for example in examples}
        for number in np.flatnonzero(np.isin(self.corpus.ids, list(ids)))[::-1].tolist():
            if wanted.pop(int(self._columns["fingerprints"][number]), None):
                self.corpus.reveal(number)
            else:
                self.corpus.hide(number)
        return list(wanted.values())

    def _newer_rivals(self, added: Sequence[Example], select: Select) -> list[Example]:
        """Newer translations of the same sources. They are added again, so as to stay the newer."""
        oldest = {each.source: each.age for each in reversed(added) if each.date is not None}
        queries = (Query(self.corpus.source, source) for source in oldest)
        held = [each for query in queries for each in exact_matches(self.corpus, query, Context())]
        rivals = select(self.corpus.ids[held].tolist()) if held else []
        return [each for each in rivals if each.age > oldest.get(each.source, each.age)]

    def _add(self, examples: Sequence[Example]) -> None:
        """Link examples one by one, each with what the earlier ones have taught."""
        if examples:
            links = [self._learn(example) for example in examples]
            self.corpus.add([example.entry() for example in examples], links)
            self._columns.extend("fingerprints", [example.fingerprint for example in examples])

    def _learn(self, example: Example) -> list[Link]:
        source, target = map(tokenize, (example.source, example.target), self.corpus.languages)
        structure = structure_of(self._record, example.source, example.target)
        corrected = token_links(structure, source, target) if structure else None
        return self.link_model.learn(source, target, corrected)


def link_examples(
    corpus: Corpus, progress: Callable[[float], None] = lambda _: None
) -> tuple[Links, LinkModel]:
    source, target = corpus.source, corpus.target
    terms = np.flatnonzero(corpus.view.standings == Standing.TERM).tolist()
    glossary = [(source.text(term), target.text(term)) for term in terms]
    return link_corpus(source.sentences(), target.sentences(), corpus.languages, glossary, progress)


def _with_links(links: Links, pair: int, corrected: Sequence[Link]) -> Links:
    start, stop = links.starts[pair : pair + 2]
    starts = links.starts.copy()
    starts[pair + 1 :] += len(corrected) - (stop - start)
    rows = np.array([(*link[:2], FULL_CONFIDENCE) for link in corrected]).reshape(-1, 3)
    old_columns: tuple[Array, ...] = links[1:]
    columns = (
        np.concatenate([old[:start], new.astype(old.dtype), old[stop:]])
        for old, new in zip(old_columns, rows.T, strict=True)
    )
    return Links(starts, *columns)
