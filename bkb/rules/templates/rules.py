"""What templates add to a segment's rules."""

from collections.abc import Iterator

import numpy as np

from bkb.rules.rule import Rule, RuleKind
from bkb.rules.segment import Segment
from bkb.rules.table import RuleTable, concatenate, pack
from bkb.rules.templates.analogies import analogies, has_tiny_bank
from bkb.rules.templates.compounds import joined_compounds, split_compounds
from bkb.rules.templates.inflections import inflect
from bkb.store.vocabulary import UNKNOWN


def template_rules(segment: Segment) -> Iterator[Rule]:
    yield from (analogy.rule for analogy in analogies(segment))
    yield from split_compounds(segment)


def with_word_forms(segment: Segment, table: RuleTable) -> RuleTable:
    """Rules of all kinds with their agreement, and the compounds and inflections of their words."""
    table = _without_guesses(segment, table)
    if compounds := list(joined_compounds(segment, table)):
        table = concatenate([table, pack(compounds)])
    return inflect(segment, table)


def _without_guesses(segment: Segment, table: RuleTable) -> RuleTable:
    """A template for the whole of an unknown word replaces the guesses from its stem alone."""
    rules = table.rules
    is_of_unknown = (rules["end"] - rules["start"] == 1) & (rules["slot_count"] == 0)
    is_of_unknown &= segment.query.words.take(rules["start"], mode="clip") == UNKNOWN
    by_template = is_of_unknown & table.of_kind(RuleKind.TEMPLATE)
    if not by_template.any():
        return table
    is_guess = table.of_kind(RuleKind.WORD) & np.isin(rules["start"], rules["start"][by_template])
    if has_tiny_bank(segment):  # there a subtree outweighs a template, even where it only guesses
        is_subtree = table.of_kind(RuleKind.SUBTREE) & (rules["slot_count"] == 0)
        for token in np.unique(rules["start"][by_template]):
            is_guess |= is_subtree & (rules["start"] <= token) & (token < rules["end"])
    return RuleTable(rules[~is_guess], table.symbols)
