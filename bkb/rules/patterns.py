"""Verb patterns as rules, once they are mined. The parse of the segment gives the slots."""

from collections.abc import Iterator
from math import log

from bkb.rules.knowledge import Knowledge
from bkb.rules.rule import MAX_EXAMPLES, NOWHERE, Feature, Rule, RuleKind, Slot, Word
from bkb.rules.segment import Segment
from bkb.search.patterns import Instance, Pattern, PatternTable
from bkb.structure.parser import can_parse, parse
from bkb.structure.verbs import VerbPhrase, verb_phrases

_MOST_RENDERINGS = 5


def pattern_rules(segment: Segment) -> Iterator[Rule]:
    table = pattern_table(segment.knowledge)
    if table and can_parse(segment.corpus.source.language):
        for phrase in verb_phrases(parse(segment.tokens)):
            if pattern := table.pattern_of(phrase):
                yield from _rules(segment, phrase, pattern)


def pattern_table(knowledge: Knowledge) -> PatternTable | None:
    """None unless the source is English and some of it has been mined."""
    table = knowledge.derived(_open_table)
    return table if table and table.is_mined else None


def _open_table(knowledge: Knowledge) -> PatternTable | None:
    if knowledge.folder and knowledge.corpus.source.language.code == "en":
        return PatternTable(knowledge.corpus, knowledge.folder)
    return None


def _rules(segment: Segment, phrase: VerbPhrase, pattern: Pattern) -> Iterator[Rule]:
    """A counterpart's verb is inflected, so only instances with the segment's verb form serve."""
    side, verb = segment.corpus.source.view, segment.query.words[phrase.words.start]
    groups = [
        [
            each
            for each in rendering.instances
            if side.words[side.starts[each.example] + each.phrase.words.start] == verb
        ]
        for rendering in pattern.renderings
    ]
    total = sum(map(len, groups))
    for group in sorted(filter(None, groups), key=len, reverse=True)[:_MOST_RENDERINGS]:
        group.sort(key=lambda each: -segment.neighbours.overlap[each.example])
        target = tuple(_target(segment, phrase, group[0]))
        words = sum(isinstance(symbol, Word) for symbol in target)
        features = {
            Feature.FORWARD: log(len(group) / (total + 1)),
            Feature.RARITY: 1 / len(group),
            Feature.SIMILARITY: words * float(segment.neighbours.overlap[group[0].example]),
            Feature.INSERTED: sum(piece.part is None for piece in group[0].counterpart),
        }
        examples = tuple(each.example for each in group[:MAX_EXAMPLES])
        yield Rule(
            RuleKind.PATTERN, phrase.words.start, phrase.words.stop, target, examples, features
        )


def _target(segment: Segment, phrase: VerbPhrase, instance: Instance) -> Iterator[Word | Slot]:
    side = segment.corpus.target.view
    for symbol, words, part in instance.counterpart:
        if isinstance(symbol, int):
            yield Slot(phrase.parts[symbol].words.start, phrase.parts[symbol].words.stop)
        else:
            place = int(side.starts[instance.example]) + words.start
            source = NOWHERE if part is None else phrase.parts[part].words.start
            yield Word(int(side.words[place]), source, place)
