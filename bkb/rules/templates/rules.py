"""What templates add to a segment's rules."""

from collections.abc import Iterator

from bkb.rules.rule import Rule
from bkb.rules.segment import Segment
from bkb.rules.table import RuleTable, concatenate, pack
from bkb.rules.templates.analogies import analogies
from bkb.rules.templates.compounds import joined_compounds, split_compounds
from bkb.rules.templates.inflections import inflect


def template_rules(segment: Segment) -> Iterator[Rule]:
    yield from (analogy.rule for analogy in analogies(segment))
    yield from split_compounds(segment)


def with_word_forms(segment: Segment, table: RuleTable) -> RuleTable:
    """Rules of all kinds with their agreement, and the compounds and inflections of their words."""
    if compounds := list(joined_compounds(segment, table)):
        table = concatenate([table, pack(compounds)])
    return inflect(segment, table)
