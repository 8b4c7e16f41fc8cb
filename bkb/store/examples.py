"""The pairs that are in the bank: those a source or a confirmation has, less the forgotten."""

import json
import sqlite3
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from xxhash import xxh3_64_intdigest

from bkb.formats.units import Kind, Unit
from bkb.store.corpus import Entry, Standing
from bkb.store.record import Record, insert_rows

_PUBLISHED = "SELECT id FROM readings WHERE is_published"
_PLANNED = "SELECT value FROM json_each(:readings)"
_IS_LISTED = "pairs.id IN (SELECT value FROM json_each(:ids))"
_ADD_PAIRS = "INSERT INTO pairs (id, key, is_term, context, source, target, seen) VALUES {rows}"

# One row for each time that a pair was met. The first four columns put the rows in order of age.
_SIGHTINGS = """
    SELECT max(coalesce(occurrences.date, seen), coalesce(structures.date, 0)), 0, file, position,
        pairs.id, is_term, source, target, context, penalty, line, occurrences.date, codes
    FROM pairs CROSS JOIN occurrences ON pair = pairs.id
        CROSS JOIN readings ON readings.id = reading LEFT JOIN structures USING (key)
    WHERE {wanted} AND +reading IN ({readings}) AND key NOT IN forgotten
    UNION ALL
    SELECT max(confirmations.date, coalesce(structures.date, 0)), confirmations.id, file, 0,
        pairs.id, is_term, source, target, context, 0, line, confirmations.date, codes
    FROM pairs JOIN confirmations ON pair = pairs.id LEFT JOIN structures USING (key)
    WHERE {wanted} AND replaced_by NOT IN ({readings}) AND key NOT IN forgotten
"""
# Pairs that the readings to be dropped and those to be added do not both have, and alike.
_CHANGED = f"""
    SELECT pair FROM occurrences CROSS JOIN readings ON readings.id = reading
    WHERE +reading IN (SELECT id FROM readings WHERE is_published != (id IN ({_PLANNED})))
    GROUP BY pair, date, penalty HAVING min(is_published) = max(is_published)
    UNION ALL
    SELECT pair FROM confirmations WHERE replaced_by IN ({_PLANNED})
"""


class Example(NamedTuple):
    """A pair in the bank. Its texts hold markers for their inline codes; see `bkb.text.codes`."""

    id: int
    source: str
    target: str
    standing: Standing
    context: str
    penalty: int
    path: Path | None
    line: int
    date: int | None  # its own, or that of its confirmation
    codes: str
    age: float  # what it is ordered by: its date, else when it was first seen, or last corrected

    @property
    def kind(self) -> Kind:
        return Kind.TERM if self.standing is Standing.TERM else Kind.EXAMPLE

    @property
    def origin(self) -> str:
        return f"{self.path}:{self.line}" if self.path else "confirmed"

    @property
    def fingerprint(self) -> int:
        """Changes with anything that an index holds of the example."""
        return hash((self.id, self.standing.value, self.penalty, self.age))

    def reversed(self) -> "Example":
        return self._replace(source=self.target, target=self.source)

    def entry(self) -> Entry:
        return Entry._make(self[: len(Entry._fields)])

    def unit(self) -> Unit:
        texts = self.source, self.target
        return Unit(*texts, self.line, self.context, self.date, self.codes, self.kind)


def all_examples(record: Record) -> list[Example]:
    """Oldest first, as are the other lists here."""
    return _select(record, "1", _PUBLISHED, {})


def examples_with_ids(record: Record, ids: Iterable[int]) -> list[Example]:
    return _select(record, _IS_LISTED, _PUBLISHED, {"ids": json.dumps(list(ids))})


def planned_examples(
    record: Record, readings: Collection[int], ids: Iterable[int] | None = None
) -> list[Example]:
    """What the bank will hold once these readings, and no others, are published."""
    values = {"readings": json.dumps(list(readings)), "ids": json.dumps(list(ids or ()))}
    return _select(record, "1" if ids is None else _IS_LISTED, _PLANNED, values)


def ids_changed_by(record: Record, readings: Collection[int]) -> set[int]:
    """The pairs that may come, go or change in worth if these readings are published."""
    with record.reading() as sql:
        return {pair for (pair,) in sql.execute(_CHANGED, {"readings": json.dumps(list(readings))})}


def ids_in_file_of(record: Record, example_id: int, most: int) -> list[int]:
    """The pairs of a file that has this pair, or none if they are more than `most`."""
    query = f"""
        SELECT pair FROM occurrences WHERE +reading = (
            SELECT max(reading) FROM occurrences WHERE pair = ? AND reading IN ({_PUBLISHED})
        ) LIMIT ?
    """
    with record.reading() as sql:
        ids = [pair for (pair,) in sql.execute(query, [example_id, most + 1])]
    return ids if len(ids) <= most else []


def key_of(*texts: str) -> int:
    """A hash that fits an SQLite integer."""
    return xxh3_64_intdigest("\0".join(texts).encode(errors="surrogatepass")) >> 1


def add_pairs(sql: sqlite3.Connection, units: Collection[Unit], seen: float) -> list[int]:
    """The ids of the units' pairs. Those that the record has not met are added."""
    keys = [key_of(unit.source, unit.target) for unit in units]
    known = sql.execute(
        "SELECT key, is_term, context, id FROM pairs WHERE key IN (SELECT value FROM json_each(?))",
        [json.dumps(keys)],
    )
    ids = {row[:-1]: row[-1] for row in known}
    (last,) = sql.execute("SELECT total(seq) FROM sqlite_sequence WHERE name = 'pairs'").fetchone()
    found: list[int] = []
    new: list[tuple[object, ...]] = []
    for key, unit in zip(keys, units, strict=True):
        identity = key, int(unit.kind is Kind.TERM), unit.context
        if identity not in ids:
            ids[identity] = int(last) + len(new) + 1
            new.append((ids[identity], *identity, unit.source, unit.target, seen))
        found.append(ids[identity])
    insert_rows(sql, _ADD_PAIRS, "(?, ?, ?, ?, ?, ?, ?)", new)
    return found


def _select(record: Record, wanted: str, readings: str, values: dict[str, Any]) -> list[Example]:
    with record.reading() as sql:
        rows = sql.execute(_SIGHTINGS.format(wanted=wanted, readings=readings), values).fetchall()
    rows.sort(reverse=True)
    examples: dict[int, Example] = {}
    while rows:  # each is let go as it is used: there may be millions
        age, confirmation, file, _, id_, is_term, *texts, penalty, line, date, codes = rows.pop()
        source, target, context = texts
        standing = Standing.CONFIRMED if confirmation else Standing.IMPORTED
        # The newest sighting gives the origin; the most trusted one says what the pair is worth.
        if older := examples.pop(id_, None):
            penalty, standing = min(penalty, older.penalty), max(standing, older.standing)
        examples[id_] = Example(
            id_,
            source,
            target,
            Standing.TERM if is_term else standing,
            context,
            penalty,
            file and record.path_of(file),
            line,
            date and int(date),
            codes,
            age,
        )
    return list(examples.values())
