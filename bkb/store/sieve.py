"""Where a file and the translator's decisions speak of the same segment, which of them counts."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bkb.formats.units import Reading, Skipped, Unit
from bkb.store.examples import key_of
from bkb.store.record import Record

UNCONFIRMED = "typed or drafted with bkb, and not confirmed"
SUPERSEDED = "confirmed since with another translation"

_Segment = tuple[str, str]  # source and context


class _Confirmation(NamedTuple):
    id: int
    target: str
    date: float
    earlier: str


class Sieve:
    """The decisions about one file, as they stand before it is read."""

    def __init__(self, record: Record, path: Path, *, is_prose: bool) -> None:
        self._modified = path.stat().st_mtime
        self._is_prose = is_prose
        self._finished = defaultdict[_Segment, set[str]](set)  # of unconfirmed segments
        self._confirmed = defaultdict[_Segment, list[_Confirmation]](list)
        self._lines: dict[int, int] = {}
        self._replaced: list[int] = []
        self._record, file = record, [record.name_of(path)]
        with record.reading() as sql:
            self._drafts = {key for (key,) in sql.execute("SELECT key FROM drafts")}
            for source, context, finished in sql.execute(
                "SELECT source, context, finished FROM unconfirmed WHERE file = ?", file
            ):
                self._finished[source, context].add(finished)
            for source, context, *confirmation in sql.execute(
                "SELECT source, context, confirmations.id, target, date, earlier"
                " FROM confirmations JOIN pairs ON pairs.id = pair"
                " WHERE file = ? AND segment IS NOT NULL",
                file,
            ):
                self._confirmed[source, context].append(_Confirmation(*confirmation))

    @property
    def confirmed_count(self) -> int:
        """How many confirmations the file repeated. `sift` leaves those out: the bank has them."""
        return len(self._lines)

    @property
    def needs_text(self) -> bool:
        """Whether a unit that it once let through could fare otherwise now."""
        return bool(self._finished or self._confirmed)

    def sift(self, reading: Reading) -> Reading:
        contested = defaultdict[_Segment, list[Unit]](list)
        for item in reading:
            if not isinstance(item, Unit):
                yield item
            elif (item.source, item.context) in self._confirmed:
                contested[item.source, item.context].append(item)
            else:
                yield self._unless_unconfirmed(item)
        for segment, units in contested.items():
            yield from self._settle(units, self._confirmed[segment])

    def conclude(self, reading: int) -> None:
        """Note where confirmed segments stand now, and which ones this reading replaces."""
        with self._record.writing() as sql:
            lines = [(line, confirmation) for confirmation, line in self._lines.items()]
            sql.executemany("UPDATE confirmations SET line = ? WHERE id = ?", lines)
            replaced = [(reading, confirmation) for confirmation in self._replaced]
            sql.executemany("UPDATE confirmations SET replaced_by = ? WHERE id = ?", replaced)

    def _settle(
        self, units: list[Unit], confirmations: list[_Confirmation]
    ) -> Iterator[Unit | Skipped]:
        lines = {unit.target: unit.line for unit in units}
        self._lines |= {
            each.id: lines[each.target] for each in confirmations if each.target in lines
        }
        absent = [each for each in confirmations if each.target not in lines]
        confirmed = {each.target for each in confirmations}
        for unit in (unit for unit in units if unit.target not in confirmed):
            if isinstance(skipped := self._unless_unconfirmed(unit), Skipped):
                yield skipped
            elif all(self._is_later(unit, each) for each in absent):
                self._replaced += [each.id for each in absent]
                yield unit
            else:
                yield Skipped(unit.line, SUPERSEDED)

    def _is_later(self, unit: Unit, confirmation: _Confirmation) -> bool:
        """A file that was not saved after a confirmation has the old text, or half of the new."""
        is_stale = unit.target == confirmation.earlier or confirmation.target.startswith(
            unit.target
        )
        return self._modified > confirmation.date and not is_stale

    def _unless_unconfirmed(self, unit: Unit) -> Unit | Skipped:
        finished = self._finished.get((unit.source, unit.context))
        if finished is None and self._is_prose:  # a build may group its sentences another way
            overlapping = (
                targets
                for (source, _), targets in self._finished.items()
                if source in unit.source or unit.source in source
            )
            finished = next(overlapping, None)
        is_typed = finished is not None and unit.target not in finished
        if is_typed or (self._drafts and key_of(unit.source, unit.target) in self._drafts):
            return Skipped(unit.line, UNCONFIRMED)
        return unit
