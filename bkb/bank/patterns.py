"""Verb patterns in the record's terms."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from bkb.bank.lookups import Translation, translation
from bkb.rules.knowledge import Knowledge
from bkb.rules.patterns import pattern_table
from bkb.search.concordance import Occurrence, Rendering
from bkb.search.patterns import Instance
from bkb.store.examples import Example
from bkb.structure.counterparts import extent

_MOST_EXAMPLES = 2  # of a counterpart


class VerbPattern(NamedTuple):
    verb: str
    text: str  # such as "apply N to N"
    count: int  # type: ignore[assignment]
    counterparts: list[Translation]  # such as "将 N1 应用到 N2"; the commonest first


def verb_patterns(
    knowledge: Knowledge,
    verb: str | None,
    most_counterparts: int,
    examples_at: Callable[[list[int]], Mapping[int, Example]],
) -> Iterator[VerbPattern]:
    table = pattern_table(knowledge)
    for pattern in table.patterns(verb) if table else ():
        renderings = [
            Rendering(
                each.text, each.count, list(map(_occurrence, each.instances[:_MOST_EXAMPLES]))
            )
            for each in pattern.renderings[:most_counterparts]
        ]
        found = examples_at([each.example for one in renderings for each in one.occurrences])
        counterparts = [
            translation(knowledge.corpus, one, found, _MOST_EXAMPLES) for one in renderings
        ]
        yield VerbPattern(pattern.verb, pattern.text, pattern.count, counterparts)


def _occurrence(instance: Instance) -> Occurrence:
    return Occurrence(instance.example, instance.phrase.words, tuple(extent(instance.counterpart)))
