"""Kinds of document that the benchmark sets lack, made out of their words."""

import random
from collections import Counter
from collections.abc import Iterator

import numpy as np
from corpora import Pair

from bkb.learn.evaluation import teach
from bkb.rules.knowledge import Knowledge
from bkb.search.lexicon import partners
from bkb.search.query import Query
from bkb.store.corpus import Corpus, Entry, Standing
from bkb.text.tokens import tokenize

CHANGED_WORDS = 30
PLACEABLES = [(each, each) for each in ("%s", "%d", "{name}", "12", "300", "<br/>")]


def settled(corpus: Corpus, sources: list[str]) -> Iterator[Pair]:
    """The words of some sources that mostly have one translation, the commonest first."""
    words = Counter(word for source in sources for word in Query(corpus.source, source).words)
    for word, _ in words.most_common():
        source, found = corpus.source.vocabulary.keys[word], partners(corpus.view, np.array([word]))
        if source.isalpha() and len(found.words) and found.shares[0] > 0.5:
            yield source, corpus.target.vocabulary.keys[found.words[0]]


def reworded(knowledge: Knowledge, document: list[Pair], chance: random.Random) -> list[Pair]:
    """The document with some settled translations replaced, half of them through the glossary."""
    corpus, changes = knowledge.corpus, {}
    found = [
        pair for pair in settled(corpus, [source for source, _ in document]) if len(pair[0]) > 3
    ]
    for source, old in found[:CHANGED_WORDS]:
        new = changes.setdefault(old, "".join(chance.sample(old, len(old))))
        if new != old and chance.random() < 0.5:
            teach(knowledge, Entry(len(corpus), source, new, Standing.TERM))

    def changed(target: str) -> str:
        for token in reversed(tokenize(target, corpus.target.language)):
            if token.key in changes:
                target = target[: token.start] + changes[token.key] + target[token.end :]
        return target

    return [(source, changed(target)) for source, target in document]


def formulaic(corpus: Corpus, count: int, chance: random.Random) -> list[Pair]:
    """A few sentence frames with a few words in each slot, as in a catalogue of parts."""
    sources = [corpus.source.text(example) for example in range(len(corpus))]
    words = list({target: (one, target) for one, target in settled(corpus, sources)}.values())
    grammar, content = words[:6], chance.sample(words[6:], len(words) - 6)
    sizes = [chance.randint(2, 3 + count // 25) for _ in range(chance.randint(2, 4))]
    slots = [[content.pop() for _ in range(size)] for size in sizes]
    gap = "" if corpus.target.language.is_composed else " "
    frames = []
    for _ in range(chance.randint(1, 2 + count // 50)):
        fixed = [[chance.choice([*grammar, content.pop()])] for _ in range(chance.randint(0, 3))]
        parts = [*chance.sample(slots, chance.randint(2, len(slots))), *fixed]
        parts += [PLACEABLES] * (chance.random() < 0.3)
        chance.shuffle(parts)
        order = sorted(range(len(parts)), key=lambda at: at + chance.choice([0, 0, 0, 1.5, 3]))
        frames.append((parts, order, chance.choice([("", ""), (".", "." if gap else "。")])))
    pairs = []
    for parts, order, stops in chance.choices(frames, k=count):
        chosen = [chance.choice(part) for part in parts]
        source = " ".join(one for one, _ in chosen) + stops[0]
        target = gap.join(chosen[at][1] for at in order) + stops[1]
        pairs.append((source[0].upper() + source[1:], corpus.target.language.capitalize(target)))
    return list(dict.fromkeys(pairs))
