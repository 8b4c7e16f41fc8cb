"""What files gave the bank, and which files it was asked to read.

A build stages readings in short transactions, so that a confirmation never waits long for it.
Nobody sees them until `publish_readings`.
"""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from bkb.formats.units import Known, Notice, Skipped, Unit
from bkb.store.examples import add_pairs
from bkb.store.phrases import PhraseFile
from bkb.store.record import Record, insert_rows

_MOST_LINES, _MOST_NOTICES = 5, 20
_SWEEP_BATCH = 20_000  # pair ids

# Of identical units, the newest stays. No date travels as 0, since sqlite3 is slow to bind None.
_STAGE = """
    INSERT INTO occurrences (reading, position, line, pair, date, codes, digest)
    VALUES {rows}
    ON CONFLICT DO UPDATE SET (position, line, date, codes, digest)
        = (excluded.position, excluded.line, excluded.date, excluded.codes, excluded.digest)
    WHERE coalesce(excluded.date >= date, 1)
"""
_STAGED_ROW = "(?, ?, ?, ?, nullif(?, 0), ?, ?)"
_DIGESTED = """
    SELECT pair, coalesce(date, 0), codes, digest FROM occurrences WHERE reading = ? AND digest
"""
# The order lets SQLite merge the three lists, which is thrice as quick as looking each pair up.
_LOOSE = """
    SELECT id FROM pairs WHERE id BETWEEN ? AND ?
    EXCEPT SELECT pair FROM occurrences WHERE pair BETWEEN ? AND ?
    EXCEPT SELECT pair FROM confirmations WHERE pair BETWEEN ? AND ?
    ORDER BY 1
"""


class Role(StrEnum):
    MEMORY = "memory"
    GLOSSARY = "glossary"
    WORKSPACE = "workspace"  # searched because nothing else was named
    REMOVED = "removed"


class Request(NamedTuple):
    """A file or folder that the user named."""

    path: Path
    role: Role
    original: Path | None = None  # the text that `path` translates line by line


@dataclass
class Tally:
    """What a file gave, and what it did not."""

    pairs: int = 0
    skipped: dict[str, int] = field(default_factory=dict)  # by reason
    skipped_lines: dict[str, list[int]] = field(default_factory=dict)  # the first few
    notices: list[Notice] = field(default_factory=list)

    def note(self, item: Skipped | Notice) -> None:
        if isinstance(item, Notice):
            self.notices[_MOST_NOTICES - 1 :] = []  # the last one says why a file gave nothing
            self.notices.append(item)
            return
        self.skipped[item.reason] = self.skipped.get(item.reason, 0) + 1
        if self.skipped[item.reason] <= _MOST_LINES:
            self.skipped_lines.setdefault(item.reason, []).append(item.line)


class Reading(NamedTuple):
    id: int
    path: Path
    stamp: str
    tally: Tally


def requests(record: Record) -> list[Request]:
    with record.reading() as sql:
        rows = sql.execute("SELECT path, role, original FROM requests ORDER BY rowid").fetchall()
    return [
        Request(record.path_of(path), Role(role), original and record.path_of(original))
        for path, role, original in rows
    ]


def published_readings(record: Record) -> list[Reading]:
    with record.reading() as sql:
        rows = sql.execute(
            "SELECT id, file, stamp, tally FROM readings WHERE is_published ORDER BY file"
        ).fetchall()
    return [
        Reading(id_, record.path_of(file), stamp, _decoded(tally))
        for id_, file, stamp, tally in rows
    ]


class Staging:
    """A reading on its way into the record."""

    def __init__(self, record: Record, path: Path, stamp: str, penalty: int) -> None:
        self._record = record
        self.size = 0
        self.known: dict[int, tuple[int, int, str, int]] = {}  # rows of _DIGESTED, by digest
        with record.writing() as sql:
            row = record.name_of(path), stamp, penalty
            added = sql.execute("INSERT INTO readings (file, stamp, penalty) VALUES (?, ?, ?)", row)
            self.id = added.lastrowid or 0

    def recall(self, earlier: Reading) -> None:
        """Let the units of an earlier reading of the file be added as `Known`."""
        with self._record.reading() as sql:
            self.known = {row[-1]: row for row in sql.execute(_DIGESTED, [earlier.id])}

    def add(self, units: Sequence[Unit | Known], seen: float) -> None:
        """The next units, in one transaction."""
        with self._record.writing() as sql:
            pairs = iter(add_pairs(sql, [unit for unit in units if isinstance(unit, Unit)], seen))
            rows = [
                (self.id, position, unit.line, next(pairs), unit.date or 0, unit.codes, unit.digest)
                if isinstance(unit, Unit)
                else (self.id, position, unit.line, *self.known[unit.digest])
                for position, unit in enumerate(units, self.size)
            ]
            insert_rows(sql, _STAGE, _STAGED_ROW, rows)
        self.size += len(units)


def publish_readings(
    record: Record, readings: Collection[Reading], asked: Iterable[Request]
) -> None:
    """Make these the bank's readings and requests, in place of all others."""
    with record.writing() as sql:
        sql.execute("UPDATE bank SET root = ?", [record.root and str(record.root)])
        sql.execute("UPDATE readings SET is_published = 0")
        sql.executemany(
            "UPDATE readings SET is_published = 1, tally = ? WHERE id = ?",
            [(json.dumps(asdict(reading.tally)), reading.id) for reading in readings],
        )
        sql.execute(
            "DELETE FROM confirmations"
            " WHERE replaced_by IN (SELECT id FROM readings WHERE is_published)"
        )
        sql.execute("DELETE FROM requests")
        sql.executemany(
            "REPLACE INTO requests VALUES (?, ?, ?)",
            [
                (record.name_of(path), role, original and record.name_of(original))
                for path, role, original in asked
            ],
        )


def sweep(record: Record) -> None:
    """Delete unpublished readings, and the text that nothing else holds. Builds alone may."""
    with record.reading() as sql:
        (is_clean,) = sql.execute("SELECT coalesce(min(is_published), 1) FROM readings").fetchone()
        (last,) = sql.execute("SELECT coalesce(max(id), 0) FROM pairs").fetchone()
    if is_clean:
        return
    for first in range(1, last + 1, _SWEEP_BATCH):
        batch = first, first + _SWEEP_BATCH - 1
        with record.writing() as sql:
            sql.execute(
                "DELETE FROM occurrences WHERE pair BETWEEN ? AND ?"
                " AND +reading IN (SELECT id FROM readings WHERE NOT is_published)",
                batch,
            )
            loose = sql.execute(_LOOSE, batch * 3).fetchall()
            sql.executemany("DELETE FROM pairs WHERE id = ?", loose)
    with record.reading() as sql:
        PhraseFile(record.folder).keep_only(pair for (pair,) in sql.execute("SELECT id FROM pairs"))
    with record.writing() as sql:
        sql.execute("DELETE FROM readings WHERE NOT is_published")
    record.erase_deleted_text()


def _decoded(text: str) -> Tally:
    tally = Tally(**json.loads(text))
    tally.notices = [Notice(*notice) for notice in tally.notices]
    return tally
