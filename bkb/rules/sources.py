"""Every source of rules. A new method is one module, and one line here."""

from collections.abc import Callable, Iterable

from bkb.rules.fragments import fragment_rules
from bkb.rules.machine import machine_rules
from bkb.rules.patterns import pattern_rules
from bkb.rules.protection import enforce_protection
from bkb.rules.repair import repair_rules
from bkb.rules.rule import Rule, RuleKind
from bkb.rules.segment import Segment
from bkb.rules.subtrees import subtree_rules
from bkb.rules.table import RuleTable, concatenate, pack
from bkb.rules.templates.rules import template_rules, with_word_forms
from bkb.rules.terms import enforce_terms, term_rules
from bkb.rules.words import copy_rules, word_rules

SOURCES: dict[RuleKind, Callable[[Segment], Iterable[Rule] | RuleTable]] = {
    RuleKind.REPAIR: repair_rules,
    RuleKind.SUBTREE: subtree_rules,
    RuleKind.PATTERN: pattern_rules,
    RuleKind.FRAGMENT: fragment_rules,
    RuleKind.TEMPLATE: template_rules,
    RuleKind.TERM: term_rules,
    RuleKind.WORD: word_rules,
    RuleKind.COPY: copy_rules,
    RuleKind.MACHINE: machine_rules,
}


def rules_for(segment: Segment, without: frozenset[RuleKind]) -> RuleTable:
    """Copies cannot be left out: without them, some segments would have no translation."""
    left_out = without - {RuleKind.COPY}
    found = (source(segment) for kind, source in SOURCES.items() if kind not in left_out)
    tables = [each if isinstance(each, RuleTable) else pack(each) for each in found]
    table = concatenate(tables)
    if RuleKind.TEMPLATE not in without:
        table = with_word_forms(segment, table)
    return enforce_protection(segment, enforce_terms(segment, table))
