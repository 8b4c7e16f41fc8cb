"""Score ITG brackets and projected trees against the Parallel Universal Dependencies treebanks.

    python benchmarks/trees.py FOLDER

FOLDER holds en_pud.conllu.gz and the same for other languages. Words are the treebanks' own, and
links are learned from these 1,000 pairs alone. Sentences with odd numbers are for tuning.
"""

import argparse
import gzip
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from bkb.align.itg import Bracket, crosses
from bkb.align.itg_singletons import attach_singletons
from bkb.align.numbering import numbered
from bkb.align.words import LinkModel, link_corpus
from bkb.structure.analysis import LinkedPair, analyse_from_links, analyse_from_tree
from bkb.structure.parser import can_parse, parse
from bkb.structure.sstc import ROOT, Sstc
from bkb.text.languages import Language, LanguagePair, parse_language
from bkb.text.tokens import Kind, Token, identify

SUFFIX = "_pud.conllu.gz"
LONG_PAIR = range(35, 46)  # words


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("folder", type=Path)
    arguments.add_argument("--split", choices=["dev", "test"], default="test")
    options = arguments.parse_args()
    english = parse_language("en")
    originals = list(read_treebank(options.folder / f"en{SUFFIX}", english))
    for path in sorted(options.folder.glob(f"*{SUFFIX}")):
        languages = LanguagePair(english, parse_language(path.name.removesuffix(SUFFIX)))
        if languages.target != english:
            translations = list(read_treebank(path, languages.target))
            print(languages)
            for name, value in measure(originals, translations, languages, options.split).items():
                print(f"  {name:48}{value:6.1f}")


def read_treebank(path: Path, language: Language) -> Iterator[Sstc]:
    for block in gzip.decompress(path.read_bytes()).decode().strip().split("\n\n"):
        rows = [row for line in block.split("\n") if (row := line.split("\t"))[0].isdigit()]
        tokens = [Token(row[1], *identify(row[1], language), 0, 0) for row in rows]
        yield Sstc.from_heads(tokens, [int(row[6]) - 1 for row in rows])


def measure(
    originals: Sequence[Sstc], translations: Sequence[Sstc], languages: LanguagePair, split: str
) -> dict[str, float]:
    model = learn_links(originals, translations, languages)
    counts = Counter(token.key for tree in originals for token in tree.tokens)
    outcomes: dict[str, list[bool]] = {}
    long_times = []
    for number in range(split == "test", len(originals), 2):
        source, target = originals[number], translations[number]
        pair = linked(model, languages, source, target)
        started = time.process_time()
        true_score = pair.biparse().parallelism
        if len(source.tokens) in LONG_PAIR:
            long_times.append(time.process_time() - started)
        wrong = linked(model, languages, source, translations[number - 1])
        wrong_score = wrong.biparse().parallelism
        for name, results in [
            *judge_brackets(pair, source, target),
            *judge_heads(pair, source, target, [counts[token.key] for token in source.tokens]),
            ("pairs more parallel than a mispairing", [true_score > wrong_score]),
        ]:
            outcomes.setdefault(name, []).extend(results)
    shares = {f"% {name}": 100 * sum(each) / len(each) for name, each in outcomes.items()}
    return shares | {"ms to biparse about 40 words, at most": 1000 * max(long_times)}


def learn_links(
    originals: Sequence[Sstc], translations: Sequence[Sstc], languages: LanguagePair
) -> LinkModel:
    texts = ([[t.text for t in tree.tokens] for tree in side] for side in (originals, translations))
    source, target = map(numbered, texts, languages)
    return link_corpus(source, target, languages)[1]


def linked(model: LinkModel, languages: LanguagePair, source: Sstc, target: Sstc) -> LinkedPair:
    links = model.link(source.tokens, target.tokens)
    return LinkedPair(languages, source.tokens, target.tokens, links)


def judge_brackets(
    pair: LinkedPair, source: Sstc, target: Sstc
) -> Iterator[tuple[str, list[bool]]]:
    def brackets(known: set[range]) -> list[Bracket]:
        root = pair.biparse(known).root
        if root is None:
            return []
        return list(attach_singletons(root, pair.source, pair.target, pair.languages).walk())

    free, bound = brackets(set()), brackets(source.constituents())
    yield "English brackets uncrossed", uncrossed({each.source for each in free}, source)
    yield "target brackets uncrossed", uncrossed({each.target for each in free}, target)
    yield "  given the gold English tree", uncrossed({each.target for each in bound}, target)
    length = len(target.tokens)
    yield "  right-branching baseline", uncrossed({range(n, length) for n in range(length)}, target)


def uncrossed(spans: set[range], gold: Sstc) -> list[bool]:
    """Single words and whole sentences cannot be wrong, so they do not count."""
    subtrees = gold.constituents()
    return [
        not any(crosses(span, subtree) for subtree in subtrees)
        for span in spans
        if 1 < len(span) < len(gold.tokens)
    ]


def judge_heads(
    pair: LinkedPair, source: Sstc, target: Sstc, counts: Sequence[int]
) -> Iterator[tuple[str, list[bool]]]:
    length = len(target.tokens)
    trees = {
        "target heads right, from the gold English tree": analyse_from_tree(pair, source),
        "  from the ITG alone": analyse_from_links(pair, counts),
    }
    if can_parse(pair.languages.source):
        trees["  from spaCy's parse"] = analyse_from_tree(pair, parse(pair.source).tree)
    for name, analysis in trees.items():
        yield name, attached(word_heads(analysis.trees.target), target)
    yield "  next-word baseline", attached([*range(1, length), ROOT], target)
    yield "  previous-word baseline", attached([ROOT, *range(length - 1)], target)


def word_heads(tree: Sstc) -> list[int]:
    """A node's first word stands for it, and heads its other words."""
    firsts = {ROOT: ROOT} | {number: min(node.snode) for number, node in enumerate(tree.nodes)}
    return [
        firsts[tree.nodes[number].head if word == firsts[number] else number]
        for word, number in sorted(tree.node_of.items())
    ]


def attached(heads: Sequence[int], gold: Sstc) -> list[bool]:
    rows = zip(heads, gold.nodes, gold.tokens, strict=True)
    return [head == node.head for head, node, token in rows if token.kind is not Kind.SIGN]


if __name__ == "__main__":
    main()
