"""A bank's examples in the form that answers queries, kept level with the record."""

from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from bkb.align.links import FULL_CONFIDENCE, Link, Links
from bkb.align.words import LinkModel, link_corpus
from bkb.kernels import Array
from bkb.learn.spans import token_links
from bkb.rules.knowledge import Knowledge
from bkb.store.columns import Arrays, Columns, nested, under
from bkb.store.corpus import Corpus, Standing
from bkb.store.decisions import Structure, changes_after, structures_by_id
from bkb.store.examples import Example, examples_with_ids
from bkb.store.generations import Generation, map_generation
from bkb.store.record import Record
from bkb.text.tokens import tokenize

Structures = Mapping[int, Structure]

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
        self.trained, self.unlinked = saved["linked"].tolist() if saved else (0, 0)
        self._columns = Columns(_COLUMNS, under("index", saved))
        self._record = record

    @property
    def drift(self) -> int:
        """How many examples were added or hidden since all were linked together."""
        return len(self.corpus) - self.trained + int(self.corpus.view.hidden.sum())

    def knowledge(self, corpus: Corpus) -> Knowledge:
        return Knowledge(corpus, self.link_model, self._record.folder)

    def catch_up(self) -> bool:
        """Replay the decisions not yet seen, and say whether there were any."""
        with self._record.reading():
            ids, last_change = changes_after(self._record, self.last_change)
            if not ids:
                return False
            examples = examples_with_ids(self._record, ids)
            structures = structures_by_id(self._record)
        self.add(self._settle(examples, ids), structures)
        self.last_change = last_change
        return True

    def difference(self, examples: Sequence[Example]) -> tuple[list[Example], list[int]]:
        """What to add and which numbers to hide, for the index to hold just these examples."""
        shown = np.flatnonzero(~self.corpus.view.hidden)
        held = dict(zip(self._columns["fingerprints"][shown].tolist(), shown.tolist(), strict=True))
        added, renewed = [], set()
        for example in examples:
            # A newer translation of the same source is added again, so that it stays the newer.
            if example.source in renewed or held.pop(example.fingerprint, None) is None:
                added.append(example)
                renewed.add(example.source)
        return added, list(held.values())

    def add(self, examples: Sequence[Example], structures: Structures) -> None:
        """Link examples one by one, each with what the earlier ones have taught."""
        if not examples:
            return
        links = [self._learn(example, structures.get(example.id)) for example in examples]
        self.corpus.add([example.entry() for example in examples], links)
        self._columns.extend("fingerprints", [example.fingerprint for example in examples])

    def fill(self, examples: Sequence[Example]) -> None:
        """Give an empty index its examples. They can be searched, but wait for `link`."""
        self.corpus.extend([example.entry() for example in examples])
        self._columns.extend("fingerprints", [example.fingerprint for example in examples])
        self.unlinked = len(examples)

    def link(self, structures: Structures, progress: Callable[[float], None]) -> None:
        if not self.unlinked:
            return
        source, target = self.corpus.source, self.corpus.target
        terms = np.flatnonzero(self.corpus.view.standings == Standing.TERM).tolist()
        glossary = [(source.text(term), target.text(term)) for term in terms]
        links, self.link_model = link_corpus(
            source.sentences(), target.sentences(), self.corpus.languages, glossary, progress
        )
        for example_id, structure in structures.items():
            if (number := self.corpus.number_of(example_id)) is not None:
                corrected = token_links(structure, source.tokens(number), target.tokens(number))
                links = _with_links(links, number, corrected)
        self.corpus.set_links(links)
        self.corpus.ngrams()
        self.trained, self.unlinked = len(self.corpus), 0

    def arrays(self) -> dict[str, Array]:
        return {
            **nested("corpus", self.corpus.arrays()),
            **nested("model", self.link_model.arrays()),
            **nested("index", self._columns.arrays()),
            "linked": np.array([self.trained, self.unlinked]),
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

    def _learn(self, example: Example, structure: Structure | None) -> list[Link]:
        source, target = map(tokenize, (example.source, example.target), self.corpus.languages)
        if structure:
            links = token_links(structure, source, target)
        else:
            links = self.link_model.link(source, target)
        self.link_model.learn(source, target, links)
        return links


def _with_links(links: Links, pair: int, corrected: Sequence[Link]) -> Links:
    start, stop = links.starts[pair : pair + 2]
    starts = links.starts.copy()
    starts[pair + 1 :] += len(corrected) - (stop - start)
    rows = np.array([(*link[:2], FULL_CONFIDENCE) for link in corrected]).reshape(-1, 3)
    columns = (
        np.concatenate([old[:start], new.astype(old.dtype), old[stop:]])
        for old, new in zip(links[1:], rows.T, strict=True)
    )
    return Links(starts, *columns)
