"""Rules packed into arrays, for kernels."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from bkb.kernels import Array, Ints
from bkb.rules.rule import MAX_EXAMPLES, MAX_SLOTS, NOWHERE, OPEN, Feature, Rule, RuleKind, Slot
from bkb.store.vocabulary import FIRST_WORD

KINDS = tuple(RuleKind)
FIRST_SLOT = -1  # a symbol's number for a rule's slot `n` is FIRST_SLOT - n


class Orientation(IntEnum):
    """Where the source of a target phrase lies, from the source of the phrase before it."""

    NEXT = 0
    PREVIOUS = 1
    LATER = 2
    EARLIER = 3


SYMBOL = np.dtype([("number", np.int32), ("source", np.int32), ("place", np.int32)])
RULE = np.dtype(
    [
        ("kind", np.int32),  # an index into KINDS
        ("start", np.int32),
        ("end", np.int32),
        ("slot_count", np.int32),
        ("slots", np.int32, (MAX_SLOTS, 2)),
        ("first", np.int32),  # its target is the symbols from `first` up to `last`
        ("last", np.int32),
        ("examples", np.int32, MAX_EXAMPLES),
        ("features", np.float32, len(Feature)),
        ("entering", np.float32, len(Orientation)),  # how often it followed its neighbour so
        ("leaving", np.float32, len(Orientation)),  # how often its neighbour followed it so
    ]
)


class RuleTable(NamedTuple):
    rules: Array  # of RULE
    symbols: Array  # of SYMBOL

    def of_kind(self, *kinds: RuleKind) -> Array:
        """For each rule, whether it is of one of them."""
        return np.array([kind in kinds for kind in KINDS]).take(self.rules["kind"])

    def touching(self, span: tuple[int, int]) -> Array:
        """For each rule, whether it has a token of the span among its own, outside its slots."""
        rules, last = self.rules, np.iinfo(np.int32).max
        slot_starts, slot_ends = rules["slots"][:, :, 0], rules["slots"][:, :, 1]
        ends = np.where(rules["end"] == OPEN, last, rules["end"])
        slot_ends = np.where(slot_ends == OPEN, last, slot_ends)
        in_a_slot = ((slot_starts <= span[0]) & (span[1] <= slot_ends)).any(axis=1)
        return (rules["start"] < span[1]) & (span[0] < ends) & ~in_a_slot

    def totals(self, by_symbol: Array) -> Array:
        """For each rule, the sum over its target."""
        return sums(by_symbol, self.rules["first"], self.rules["last"])


def sums(values: Array, starts: Array, ends: Array) -> Array:
    so_far = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
    return so_far[ends] - so_far[starts]  # type: ignore[no-any-return]


def pack(rules: Iterable[Rule]) -> RuleTable:
    rows, symbols = [], list[tuple[int, ...]]()
    for rule in rules:
        slots = [symbol for symbol in rule.target if isinstance(symbol, Slot)]
        first = len(symbols)
        symbols += [
            (FIRST_SLOT - slots.index(symbol), NOWHERE, NOWHERE)
            if isinstance(symbol, Slot)
            else tuple(symbol)
            for symbol in rule.target
        ]
        span = KINDS.index(rule.kind), rule.start, rule.end
        padded_slots = slots + [Slot(0, 0)] * (MAX_SLOTS - len(slots))
        examples = (*rule.examples, *[NOWHERE] * MAX_EXAMPLES)[:MAX_EXAMPLES]
        features = [rule.features.get(feature, 0) for feature in range(len(Feature))]  # type: ignore[call-overload]
        rows.append(
            (*span, len(slots), padded_slots, first, len(symbols), examples, features, 0, 0)
        )
    return RuleTable(np.array(rows, RULE), np.array(symbols, SYMBOL))


def concatenate(tables: Sequence[RuleTable]) -> RuleTable:
    rules = _joined([table.rules for table in tables], RULE)
    offsets = np.cumsum([0, *(len(table.symbols) for table in tables[:-1])], dtype=np.int32)
    shifts = np.repeat(offsets, [len(table.rules) for table in tables])
    rules["first"] += shifts
    rules["last"] += shifts
    return RuleTable(rules, _joined([table.symbols for table in tables], SYMBOL))


def as_in_examples(table: RuleTable, words: Ints) -> RuleTable:
    """With each inflected word as its example has it. `words` are the corpus's target's."""
    symbols = table.symbols.copy()
    seen = words[symbols["place"]]
    np.copyto(symbols["number"], seen, where=(symbols["place"] != NOWHERE) & (seen >= FIRST_WORD))
    return RuleTable(table.rules, symbols)


def _joined(arrays: list[Array], dtype: np.dtype) -> Array:
    # As bytes, since numpy would compare and copy structured arrays field by field.
    return np.concatenate([array.view(np.uint8) for array in arrays]).view(dtype)
