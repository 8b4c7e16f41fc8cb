"""Benchmark sets, and translators who know them.

A set is a folder named after its text and its language, such as help-de. It holds train, dev and
test files (`train.tsv.gz`) of `English TAB translation` lines.
"""

import gzip
import pickle
from collections.abc import Iterator
from pathlib import Path

from bkb.align.words import LinkModel
from bkb.learn import evaluation
from bkb.rules.knowledge import Knowledge
from bkb.store.corpus import Corpus, Entry
from bkb.text.languages import parse_pair

Pair = tuple[str, str]


def read_pairs(folder: Path, split: str, *, into_english: bool = False) -> list[Pair]:
    with gzip.open(folder / f"{split}.tsv.gz", "rt", encoding="utf-8", newline="\n") as lines:
        rows = [line.rstrip("\n").split("\t") for line in lines]
    return [(row[1], row[0]) if into_english else (row[0], row[1]) for row in rows]


def learned(
    folder: Path, cache: Path, *, size: int | None = None, into_english: bool = False
) -> Knowledge:
    """What a build learns from the first `size` pairs of a set's memory. It is kept in `cache`."""
    languages = parse_pair("en", folder.name.split("-")[1])
    path = cache / f"{folder.name}-{'all' if size is None else size}.pickle"
    if not path.exists():
        pairs = read_pairs(folder, "train")[:size]
        new = evaluation.learned([Entry(n, *pair) for n, pair in enumerate(pairs)], languages)
        cache.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps((new.corpus.arrays(), new.link_model.arrays())))
    arrays, model_arrays = pickle.loads(path.read_bytes())
    corpus, model = Corpus(languages, arrays), LinkModel.from_arrays(model_arrays, languages)
    return Knowledge(corpus.reversed() if into_english else corpus, model)


def confirming(knowledge: Knowledge, pairs: list[Pair]) -> Iterator[Pair]:
    """Go through a document, learning each pair after it has been worked on."""
    is_reversed = knowledge.corpus.view.is_reversed
    own = Knowledge(knowledge.corpus.reversed(), knowledge.link_model) if is_reversed else knowledge
    for pair in pairs:
        yield pair
        texts = pair[::-1] if is_reversed else pair
        evaluation.teach(own, Entry(len(own.corpus), *texts))
