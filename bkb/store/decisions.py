"""What the translator confirmed, forgot and corrected, and what they have yet to confirm."""

import json
import sqlite3
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from bkb.formats.units import Unit
from bkb.store.examples import add_pairs, key_of
from bkb.store.record import Record

Span = tuple[int, int]  # code points, end exclusive


class Place(NamedTuple):
    """Where a segment stands. With its source text, all but the line identify it."""

    path: Path | None = None
    line: int = 0
    context: str = ""
    variant: int = 0  # tells apart a file's segments that are otherwise alike, such as plural forms


class Structure(NamedTuple):
    """A pair's corrected analysis. It counts characters, so it outlives a change of tokenizer."""

    links: Sequence[tuple[Span, Span]]
    # Where a word starts and where its new head does, or None for the root; in the order moved.
    source_heads: Sequence[tuple[int, int | None]] = ()
    target_heads: Sequence[tuple[int, int | None]] = ()

    def reversed(self) -> "Structure":
        links = [(target, source) for source, target in self.links]
        return Structure(links, self.target_heads, self.source_heads)


def confirm(record: Record, source: str, target: str, place: Place, codes: str) -> int:
    """Learn a segment's translation in place of its earlier one, and return the pair's id."""
    file, segment = _identify(record, source, place)
    with record.writing() as sql:
        earlier = _withdraw(sql, segment, file)
        unit = Unit(source, target, place.line, place.context, codes=codes)
        return _vouch(sql, unit, file, segment, earlier)


def add(record: Record, unit: Unit, path: Path | None = None) -> int:
    """Learn a pair that belongs to no segment, such as a term, and return its id."""
    with record.writing() as sql:
        return _vouch(sql, unit, record.name_of(path) if path else None, None, "")


def forget(record: Record, source: str, target: str) -> None:
    with record.writing() as sql:
        sql.execute("INSERT OR IGNORE INTO forgotten VALUES (?)", [key_of(source, target)])
        _log_change(sql, key_of(source, target))


def restore(record: Record, source: str, target: str) -> None:
    with record.writing() as sql:
        sql.execute("DELETE FROM forgotten WHERE key = ?", [key_of(source, target)])
        _log_change(sql, key_of(source, target))


def set_structure(record: Record, source: str, target: str, structure: Structure) -> None:
    with record.writing() as sql:
        row = key_of(source, target), time.time(), json.dumps(structure)
        sql.execute("REPLACE INTO structures VALUES (?, ?, ?)", row)
        _log_change(sql, key_of(source, target))


def structure_of(record: Record, source: str, target: str) -> Structure | None:
    with record.reading() as sql:
        found = sql.execute("SELECT body FROM structures WHERE key = ?", [key_of(source, target)])
        return next((_decoded(body) for (body,) in found), None)


def structures_by_id(record: Record) -> dict[int, Structure]:
    with record.reading() as sql:
        found = sql.execute("SELECT id, body FROM structures CROSS JOIN pairs USING (key)")
        return {pair: _decoded(body) for pair, body in found}


def withhold(record: Record, segments: Iterable[tuple[str, Place, str]]) -> None:
    """Keep builds from learning segments, given as source, place and finished translation."""
    with record.writing() as sql:
        for source, place, finished in segments:
            file, segment = _identify(record, source, place)
            row = segment, file, source, place.context, finished
            sql.execute("INSERT OR IGNORE INTO unconfirmed VALUES (?, ?, ?, ?, ?)", row)


def withhold_drafts(record: Record, drafts: Iterable[tuple[str, str]]) -> None:
    """Keep builds from learning these very pairs from any file, unless the bank has them now."""
    with record.writing() as sql:
        sql.executemany(
            "INSERT OR IGNORE INTO drafts"
            " SELECT :key WHERE NOT EXISTS (SELECT 1 FROM pairs WHERE key = :key)",
            [{"key": key_of(*draft)} for draft in drafts],
        )


def erase_earlier_text(record: Record, paths: Iterable[Path]) -> None:
    """Erase what was noted of these files' segments when they were typed in or confirmed."""
    files = [[record.name_of(path)] for path in paths]
    with record.writing() as sql:
        sql.executemany("DELETE FROM unconfirmed WHERE file = ?", files)
        sql.executemany("UPDATE confirmations SET earlier = '' WHERE file = ?", files)


def changes_after(record: Record, number: int) -> tuple[set[int], int]:
    """The ids of the pairs that decisions have touched since a change, and the last change."""
    with record.reading() as sql:
        rows = sql.execute("SELECT number, pair FROM changes WHERE number > ?", [number]).fetchall()
    return {pair for _, pair in rows}, max((each for each, _ in rows), default=number)


def latest_change(record: Record) -> int:
    with record.reading() as sql:
        counter = sql.execute("SELECT total(seq) FROM sqlite_sequence WHERE name = 'changes'")
        return int(counter.fetchone()[0])


def _identify(record: Record, source: str, place: Place) -> tuple[str | None, int]:
    file = record.name_of(place.path) if place.path else None
    return file, key_of(file or "", source, place.context, str(place.variant))


def _withdraw(sql: sqlite3.Connection, segment: int, file: str | None) -> str:
    """Take back what is known of a segment, and return the translation that it had."""
    earlier = ""
    for (finished,) in sql.execute("SELECT finished FROM unconfirmed WHERE segment = ?", [segment]):
        earlier = finished
    for pair, target in sql.execute(
        "SELECT pair, target FROM confirmations JOIN pairs ON pairs.id = pair WHERE segment = ?",
        [segment],
    ).fetchall():
        earlier = target
        sql.execute("INSERT INTO changes (pair) VALUES (?)", [pair])
        sql.execute(
            "DELETE FROM occurrences"
            " WHERE pair = ? AND +reading IN (SELECT id FROM readings WHERE file = ?)",
            [pair, file],
        )
    sql.execute("DELETE FROM unconfirmed WHERE segment = ?", [segment])
    sql.execute("DELETE FROM confirmations WHERE segment = ?", [segment])
    return earlier


def _vouch(
    sql: sqlite3.Connection, unit: Unit, file: str | None, segment: int | None, earlier: str
) -> int:
    now, key = time.time(), key_of(unit.source, unit.target)
    (pair,) = add_pairs(sql, [unit], now)
    sql.execute(
        "INSERT INTO confirmations (segment, pair, file, line, date, codes, earlier)"
        " VALUES (?, ?, ?, ?, ?, ?, ?)",
        [segment, pair, file, unit.line, now, unit.codes, earlier],
    )
    sql.execute("DELETE FROM forgotten WHERE key = ?", [key])
    sql.execute("DELETE FROM drafts WHERE key = ?", [key])
    _log_change(sql, key)
    return pair


def _log_change(sql: sqlite3.Connection, key: int) -> None:
    sql.execute("INSERT INTO changes (pair) SELECT id FROM pairs WHERE key = ?", [key])


def _decoded(body: str) -> Structure:
    links, *heads = json.loads(body)
    spans = [(tuple(source), tuple(target)) for source, target in links]
    return Structure(spans, *([tuple(move) for move in side] for side in heads))
