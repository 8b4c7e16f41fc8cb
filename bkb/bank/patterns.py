"""Verb patterns in the record's terms."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from bkb.align.itg import MAX_WORDS
from bkb.bank.lookups import Translation, translation
from bkb.rules.knowledge import Knowledge
from bkb.rules.patterns import pattern_table
from bkb.search.concordance import Occurrence, Rendering
from bkb.search.patterns import Instance, Pattern
from bkb.store.corpus import Corpus
from bkb.store.examples import Example
from bkb.structure.counterparts import extent
from bkb.structure.parser import can_parse, parse
from bkb.structure.verbs import verb_phrases
from bkb.text.tokens import tokenize

_MOST_EXAMPLES = 2  # of a counterpart


class VerbPattern(NamedTuple):
    verb: str
    text: str  # such as "apply N to N"
    count: int  # type: ignore[assignment]
    counterparts: list[Translation]  # such as "将 N1 应用到 N2"; the commonest first


def patterns_of_verb(knowledge: Knowledge, verb: str | None) -> Iterator[Pattern]:
    table = pattern_table(knowledge)
    return table.patterns(verb) if table else iter(())


def patterns_of_word(knowledge: Knowledge, sentence: str, offset: int) -> Iterator[Pattern]:
    """Those of the word at an offset if it is a verb there, starting with the one in use."""
    table, language = pattern_table(knowledge), knowledge.corpus.source.language
    if not (table and can_parse(language)):
        return
    tokens = tokenize(sentence, language)
    word = next((at for at, token in enumerate(tokens) if token.start <= offset < token.end), None)
    if word is None or len(tokens) > MAX_WORDS:
        return
    parsed = parse(tokens)
    if parsed.tree.nodes[word].category == "VERB":
        own = (phrase.pattern for phrase in verb_phrases(parsed) if phrase.words.start == word)
        yield from table.patterns(parsed.lemmas[word], first=next(own, ""))


def verb_pattern(
    corpus: Corpus,
    pattern: Pattern,
    most_counterparts: int,
    examples_at: Callable[[Corpus, list[int]], Mapping[int, Example]],
) -> VerbPattern:
    renderings = [
        Rendering(each.text, each.count, list(map(_occurrence, each.instances[:_MOST_EXAMPLES])))
        for each in pattern.renderings[:most_counterparts]
    ]
    found = examples_at(corpus, [each.example for one in renderings for each in one.occurrences])
    counterparts = [translation(corpus, one, found, _MOST_EXAMPLES) for one in renderings]
    return VerbPattern(pattern.verb, pattern.text, pattern.count, counterparts)


def _occurrence(instance: Instance) -> Occurrence:
    return Occurrence(instance.example, instance.phrase.words, tuple(extent(instance.counterpart)))
