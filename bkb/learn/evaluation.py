"""What a bank is worth to its owner: its last documents, typed again without their help."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex
from rapidfuzz.distance import Levenshtein

from bkb.errors import BkbError
from bkb.learn.index import link_examples
from bkb.learn.progress import OnProgress, Progress, Stage
from bkb.learn.tuning import tune
from bkb.rules.knowledge import Knowledge
from bkb.search.fuzzy import fuzzy_matches
from bkb.search.query import Query
from bkb.store.corpus import Corpus, Entry, Standing
from bkb.store.examples import Example
from bkb.text.languages import LanguagePair
from bkb.text.tokens import tokenize
from bkb.translate.decoding.chrf import chrf, statistics
from bkb.translate.evidence import Evidence
from bkb.translate.ghost import ghost_text
from bkb.translate.translator import Translator

_FEWEST = 10  # examples
_MOST_HELD_OUT = 0.25  # of the bank
_LEAST_MATCH = 30  # percent
_NEXT_WORD = regex.compile(r"\s*(?:[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|\w+|\S)")


class Score(NamedTuple):
    keys: int
    chrf: float  # of whole drafts, from 0 to 100


class Evaluation(NamedTuple):
    segments: int
    characters: int
    suggestions: Score
    best_match: Score  # inserted with one key, and then edited letter by letter


def evaluate(
    examples: Sequence[Example], languages: LanguagePair, segments: int, progress: OnProgress
) -> Evaluation:
    """Type up to so many segments. Each is confirmed before the next, as in the editor."""
    held_out = _last_documents(
        [each for each in examples if each.standing != Standing.TERM], segments
    )
    ids, typed = {each.id for each in held_out}, held_out[:segments]
    progress(Progress(Stage.LINKING))
    knowledge = learned([each.entry() for each in examples if each.id not in ids], languages)
    weights = tune(knowledge, lambda done: progress(Progress(Stage.TUNING, done)))
    translator, keys, counts = Translator(knowledge, weights), [], []
    for done, example in enumerate(typed):
        progress(Progress(Stage.DRAFTING, done / len(typed)))
        evidence, target = translator.evidence(example.source), example.target
        match = _best_match(knowledge.corpus, example.source)
        edits = min(1 + Levenshtein.distance(match, target), len(target))
        keys.append((keys_to_type(target, evidence), edits))
        counts.append(statistics([evidence.draft.text, match], {target: 1}))
        teach(knowledge, example.entry())
    scores = map(
        Score, np.sum(keys, axis=0).tolist(), (100 * chrf(np.sum(counts, axis=0))).tolist()
    )
    return Evaluation(len(typed), sum(len(each.target) for each in typed), *scores)


def learned(entries: Sequence[Entry], languages: LanguagePair) -> Knowledge:
    """A bank that lives in memory alone."""
    corpus = Corpus(languages)
    corpus.extend(entries)
    links, model = link_examples(corpus)
    corpus.set_links(links)
    corpus.ngrams()
    return Knowledge(corpus, model)


def teach(knowledge: Knowledge, entry: Entry) -> None:
    """Confirm a pair, or add a term, in such a bank."""
    source, target = map(tokenize, (entry.source, entry.target), knowledge.corpus.languages)
    links = knowledge.link_model.learn(source, target)
    knowledge.corpus.add(
        [entry._replace(standing=max(entry.standing, Standing.CONFIRMED))], [links]
    )


def keys_to_type(target: str, evidence: Evidence) -> int:
    """One key takes all of the ghost text, or its next word, or types a character."""
    keys = done = 0
    while done < len(target):
        ghost = offer.text if (offer := ghost_text(evidence, target[:done])) else ""
        word = found[0] if (found := _NEXT_WORD.match(ghost)) else ""
        right = (len(each) for each in (ghost, word) if target.startswith(each, done))
        keys, done = keys + 1, done + max([1, *right])
    return keys


def _last_documents(examples: list[Example], segments: int) -> list[Example]:
    """The newest files, whole. Where a file is a whole memory, its last pairs stand for one."""
    if len(examples) < _FEWEST:
        raise BkbError(f"The bank has under {_FEWEST} examples, which is too few to evaluate.")
    room = int(_MOST_HELD_OUT * len(examples))
    sizes, files, size = Counter(each.path for each in examples), set(), 0
    for path in dict.fromkeys(each.path for each in reversed(examples)):
        if size >= segments or size + sizes[path] > room:
            break
        files.add(path)
        size += sizes[path]
    if size < min(segments, room // 2):
        return examples[-min(segments, room) :]
    return [each for each in examples if each.path in files]


def _best_match(corpus: Corpus, source: str) -> str:
    found = fuzzy_matches(corpus, Query(corpus.source, source), _LEAST_MATCH, 1, None)
    return corpus.target.text(found[0][0]) if found else ""
