"""Where each rule may apply. This is the one place that keeps placeables safe."""

from typing import NamedTuple

import numpy as np

from bkb.kernels import Array, Ints, inner
from bkb.rules.rule import MAX_SLOTS, OPEN
from bkb.rules.segment import Segment, stand_in
from bkb.rules.table import FIRST_SLOT, RuleTable
from bkb.store.vocabulary import is_mask
from bkb.text.tokens import Kind, Token, keeps_its_order
from bkb.translate.decoding.features import in_slot, own_span

_LONGEST_OPEN_SLOT = 14
_OPENING, _CLOSING, _EITHER = "([{“«「（", ")]}”»」）", '"'

APPLICATION = np.dtype(
    [
        ("rule", np.int32),
        ("start", np.int32),
        ("end", np.int32),
        ("slots", np.int32, (MAX_SLOTS, 2)),
    ]
)


class Limits(NamedTuple):
    """What restricts reordering in a segment. The last two go by the positions between tokens."""

    copies: Ints
    ordered: Ints  # how many tokens that keep their order stand before it
    depth: Ints  # how many tags, brackets and quotation marks are open


def limits_of(segment: Segment) -> Limits:
    ordered = np.cumsum([0, *map(keeps_its_order, segment.tokens)], dtype=np.int32)
    return Limits(segment.copies, ordered, np.array(_depths(segment.tokens), np.int32))


def applications(table: RuleTable, limits: Limits) -> Array:
    """Each faithful rule at its span, or at each span that its open slot allows; by span."""
    is_open = (table.rules["start"] == OPEN) | (table.rules["end"] == OPEN)
    found = np.empty(len(table.rules) + is_open.sum() * _LONGEST_OPEN_SLOT, APPLICATION)
    found = found[: _apply(table, limits, found)]
    by_span: Array = found.take(np.lexsort((found["end"], found["start"])))
    return by_span


@inner
def may_swap(limits: Limits, start: int, middle: int, end: int) -> bool:
    both_ordered = limits.ordered[start] < limits.ordered[middle] < limits.ordered[end]
    return bool(
        limits.depth[start] == limits.depth[middle] == limits.depth[end] and not both_ordered
    )


def _depths(tokens: list[Token]) -> list[int]:
    depths, quoted = [0], False
    for token in tokens:
        quoted ^= token.text == _EITHER
        opens = token.kind is Kind.OPENING_TAG or token.text in _OPENING
        closes = token.kind is Kind.CLOSING_TAG or token.text in _CLOSING
        if token.text == _EITHER:
            opens, closes = quoted, not quoted
        depths.append(depths[-1] + opens - closes)
    return depths


@inner
def _apply(table: RuleTable, limits: Limits, found: Array) -> int:
    count = 0
    for index in range(len(table.rules)):
        rule = table.rules[index]
        symbols = table.symbols[rule["first"] : rule["last"]]
        if not _carries_placeables(rule, symbols, limits.copies):
            continue
        start, end = own_span(rule)
        room = start if rule["start"] == OPEN else len(limits.copies) - end
        is_open = rule["start"] == OPEN or rule["end"] == OPEN
        for size in range(1, 1 + (min(room, _LONGEST_OPEN_SLOT) if is_open else 1)):
            new = found[count]
            new["rule"] = index
            new["start"] = start - size if rule["start"] == OPEN else start
            new["end"] = end + size if rule["end"] == OPEN else end
            for slot in range(rule["slot_count"]):
                low, high = rule["slots"][slot, 0], rule["slots"][slot, 1]
                new["slots"][slot, 0] = new["start"] if low == OPEN else low
                new["slots"][slot, 1] = new["end"] if high == OPEN else high
            count += _keeps_order(new, symbols, limits)
    return count


@inner
def _carries_placeables(rule: np.void, symbols: Array, copies: Ints) -> bool:
    """Whether the target has each of the rule's own placeables exactly once, and no other."""
    start, end = own_span(rule)
    surplus = 0
    for symbol in symbols:
        surplus += symbol["number"] >= 0 and is_mask(stand_in(symbol["number"]))
    for token in range(start, end):
        if is_mask(stand_in(copies[token])) and not in_slot(rule, token):
            times = 0
            for symbol in symbols:
                times += symbol["number"] == copies[token] and symbol["source"] == token
            if times != 1:
                return False
            surplus -= 1
    return surplus == 0


@inner
def _keeps_order(application: np.void, symbols: Array, limits: Limits) -> bool:
    reached = 0
    for symbol in symbols:
        if symbol["number"] < 0:
            slot = FIRST_SLOT - symbol["number"]
            start, end = application["slots"][slot, 0], application["slots"][slot, 1]
            if start >= end or end - start == application["end"] - application["start"]:
                return False
        elif is_mask(stand_in(symbol["number"])):
            start, end = symbol["source"], symbol["source"] + 1
        else:
            continue
        if limits.ordered[end] > limits.ordered[start]:
            if start < reached:
                return False
            reached = end
    return True
