"""Mine a bank's verb patterns, and find those of any sentence pair (Chen and others)."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from bkb.align.itg import MAX_WORDS, check_lengths
from bkb.align.links import Link
from bkb.errors import BkbError
from bkb.formats import Kind as UnitKind
from bkb.rules.knowledge import Knowledge
from bkb.rules.patterns import pattern_table
from bkb.search.lexicon import partners
from bkb.search.patterns import Pattern
from bkb.store.corpus import Corpus
from bkb.store.examples import Example
from bkb.store.phrases import Parsed, PhraseFile, checksum
from bkb.structure.analysis import LinkedPair
from bkb.structure.counterparts import Counterpart, Translation, extent, written
from bkb.structure.parser import HOW_TO_GET, can_parse, parse, parse_all
from bkb.structure.sstc import join_tokens
from bkb.structure.verbs import verb_phrases
from bkb.text.languages import Language, LanguagePair
from bkb.text.tokens import Kind, Token, is_unspaced, tokenize

_BATCH = 500  # sentences; an interrupted run loses no more
_LIKELY = 0.2
_MOST_PARTNERS = 20
_SHARED_CHARACTER = 0.5  # how related 提供 is to 供给, where two forms of one word are 1


class BilingualPhrase(NamedTuple):
    pattern: str  # apply N to N
    counterpart: str  # 将 N1 应用到 N2
    source: str  # apply the style to a page
    target: str  # 将样式应用到页面
    count: int  # type: ignore[assignment]  # how often the bank has it with this counterpart


def mine_patterns(
    examples: Sequence[Example],
    languages: LanguagePair,
    folder: Path,
    progress: Callable[[float], None],
) -> None:
    """Parse the English sentences not yet parsed. It can be stopped at any time, and run again."""
    english = require_parser(languages)
    sentences = {
        example.id: example.source if english == languages.source else example.target
        for example in examples
        if example.kind is not UnitKind.TERM
    }
    file = PhraseFile(folder)
    file.keep_only(sentences)
    known = file.checksums()
    waiting = [each for each in sentences.items() if known.get(each[0]) != checksum(each[1])]
    for done in range(0, len(waiting), _BATCH):
        progress(done / len(waiting))
        batch = waiting[done : done + _BATCH]
        tokens = (tokenize(sentence, english) for _, sentence in batch)
        parses = parse_all(each if len(each) <= MAX_WORDS else [] for each in tokens)
        file.save(
            [
                Parsed(example, checksum(sentence), list(verb_phrases(parsed)))
                for (example, sentence), parsed in zip(batch, parses, strict=True)
            ]
        )


def require_parser(languages: LanguagePair) -> Language:
    """The English one of two languages."""
    for language in languages:
        if can_parse(language):
            return language
        if language.code == "en":
            raise BkbError(f"Verb patterns need the English parser. {HOW_TO_GET}")
    raise BkbError(f"Verb patterns are found in English, but this bank is {languages}.")


def bilingual_phrases(knowledge: Knowledge, pair: LinkedPair) -> Iterator[BilingualPhrase]:
    """Links place the slots. A counterpart from the table is trusted above one from links alone."""
    if require_parser(pair.languages) != pair.languages.source:
        raise BkbError("Verb patterns are found in English. Ask the reversed bank.")
    check_lengths(len(pair.source), len(pair.target))
    table, links = pattern_table(knowledge), [*pair.links, *_related_links(knowledge.corpus, pair)]
    for phrase in verb_phrases(parse(pair.source)):
        translation = Translation(phrase, pair.target, links)
        if found := _best_counterpart(table.pattern_of(phrase) if table else None, translation):
            counterpart, count = found
            source, target = phrase.words, extent(counterpart)
            yield BilingualPhrase(
                phrase.pattern,
                written(counterpart, phrase, pair.target),
                join_tokens(pair.source[source.start : source.stop]),
                join_tokens(pair.target[target.start : target.stop]),
                count,
            )


def _best_counterpart(
    pattern: Pattern | None, translation: Translation
) -> tuple[Counterpart, int] | None:
    known = [
        (counterpart, rendering.count)
        for rendering in (pattern.renderings if pattern else [])
        if (counterpart := translation.find(rendering.shape))
    ]
    own = [(counterpart, 0) for counterpart in translation.counterparts()[:1]]
    return max(known or own, key=lambda found: (len(found[0]), found[1]), default=None)


def _related_links(corpus: Corpus, pair: LinkedPair) -> Iterator[Link]:
    """Links for unlinked words, from what their inflections became, and words related to that."""
    linked = {link.source for link in pair.links}
    free = set(range(len(pair.target))) - {link.target for link in pair.links}
    for source, token in enumerate(pair.source):
        if source not in linked and token.kind is Kind.WORD and free:
            chances = _translation_chances(corpus, token, pair.target)
            target = max(sorted(free), key=chances.__getitem__)
            if chances[target] >= _LIKELY:
                free.remove(target)
                yield Link(source, target, min(chances[target], 1))


def _translation_chances(corpus: Corpus, word: Token, targets: Sequence[Token]) -> list[float]:
    ours, theirs = corpus.source.vocabulary, corpus.target.vocabulary
    found = partners(corpus.view, ours.words_with_stem(ours.stem_number(word.key)))
    keys = [theirs.keys[number] for number in found.words[:_MOST_PARTNERS].tolist()]

    def relatedness(one: str, other: str) -> float:
        if theirs.stem_number(one) == theirs.stem_number(other):
            return 1
        return _SHARED_CHARACTER * (is_unspaced(one) and not set(one).isdisjoint(other))

    shares = dict(zip(keys, found.shares.tolist(), strict=False))
    return [
        sum(share * relatedness(key, each.key) for key, share in shares.items()) for each in targets
    ]
