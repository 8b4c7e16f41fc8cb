"""A hash table of whole-number counts, in flat arrays that can be saved and mapped."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bkb.kernels import Ints, inner, kernel

_MAX_LOAD = 0.7
_FREE = 0


class Table(NamedTuple):
    keys: NDArray[np.int64]
    values: Ints
    used: NDArray[np.int64]  # one number: how many slots are taken


def empty_table(entries: int) -> Table:
    slots = int(entries / _MAX_LOAD) + 2
    return Table(np.zeros(slots, np.int64), np.zeros(slots, np.int32), np.zeros(1, np.int64))


def rebuilt(table: Table, spare: int, at_least: int = 1) -> Table:
    """A copy without the counts under `at_least`, and with room for `spare` more."""
    kept = table.values >= at_least
    copy = empty_table(int(np.count_nonzero(kept)) + spare)
    _add_all(copy, table.keys[kept], table.values[kept])
    return copy


def merged(before: Table, copies: Sequence[Table]) -> Table:
    """One table with the changes made to each of the copies of `before`."""
    total = empty_table(sum(int(copy.used[0]) for copy in copies))
    for copy in copies:
        _add_all(total, copy.keys, copy.values)
    _add_all(total, before.keys, before.values * np.int32(1 - len(copies)))
    return total


@inner
def key_of(kind: int, first: int, second: int) -> int:
    """A well-mixed key for two fingerprints, or smaller numbers, of some kind."""
    key = (first * 0x2545F4914F6CDD1D + second) * 0x5851F42D4C957F2D + kind
    return (key ^ key >> 29) * 0x2545F4914F6CDD1D | 1


@inner
def room(table: Table) -> int:
    return int(len(table.keys) * _MAX_LOAD) - int(table.used[0])


@inner
def count_of(table: Table, key: int) -> int:
    return int(table.values[_slot(table, key)])


@inner
def add(table: Table, key: int, amount: int) -> None:
    """The caller makes sure of `room`."""
    if amount:
        slot = _slot(table, key)
        table.used[0] += table.keys[slot] == _FREE
        table.keys[slot] = key
        table.values[slot] += amount


@inner
def _slot(table: Table, key: int) -> int:
    # Slots follow the order of the keys' top bits, so copying a table reads and writes in order.
    slot = (key >> 33 & 2**31 - 1) * len(table.keys) >> 31
    while table.keys[slot] != key and table.keys[slot] != _FREE:
        slot = slot + 1 if slot + 1 < len(table.keys) else 0
    return slot


@kernel
def _add_all(table: Table, keys: NDArray[np.int64], values: Ints) -> None:
    for n in range(len(keys)):
        add(table, keys[n], values[n])
