"""The verb phrases of a bank's English sentences, in a file of their own that can be made again.

Parsing is the slow part of mining patterns, so only its results are kept. Counterparts are read
from the links when they are wanted, and thus follow every correction.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from bkb.errors import BkbError
from bkb.store.generations import INDEX_FORMAT
from bkb.structure.verbs import Part, VerbPhrase

_FILE = "phrases-1.sqlite"  # raise the number when the patterns change
_SCHEMA = """
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS parsed (example INTEGER PRIMARY KEY, checksum INTEGER);
    CREATE TABLE IF NOT EXISTS phrases (example INTEGER, verb TEXT, pattern TEXT, parts TEXT);
    CREATE INDEX IF NOT EXISTS phrases_by_verb ON phrases (verb, pattern, example);
    CREATE INDEX IF NOT EXISTS phrases_by_example ON phrases (example);
"""
_WAIT = 30  # seconds, for another process's transaction


class Parsed(NamedTuple):
    example: int  # its id
    checksum: int  # of the sentence, which may have been corrected since
    phrases: Sequence[VerbPhrase]


def checksum(sentence: str) -> int:
    """It also changes with the index's format, since the tokens may."""
    return crc32(sentence.encode(), INDEX_FORMAT)


class PhraseFile:
    """Any number of processes may read and write it."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / _FILE

    def exists(self) -> bool:
        return self._path.exists()

    def checksums(self) -> dict[int, int]:
        with self._transaction() as sql:
            return dict(sql.execute("SELECT example, checksum FROM parsed"))

    def patterns(self, verb: str | None) -> list[tuple[str, str, int]]:
        """The verb, the pattern and the count of each of a verb's patterns, or of every verb's."""
        which = "" if verb is None else "WHERE verb = :verb"
        query = f"SELECT verb, pattern, count(*) FROM phrases {which} GROUP BY verb, pattern"
        with self._transaction() as sql:
            return sql.execute(query, {"verb": verb}).fetchall()

    def instances(self, verb: str, pattern: str, most: int) -> list[Parsed]:
        query = """SELECT example, checksum, parts FROM phrases JOIN parsed USING (example)
            WHERE verb = ? AND pattern = ? ORDER BY example DESC LIMIT ?"""
        with self._transaction() as sql:
            rows = sql.execute(query, [verb, pattern, most]).fetchall()
        return [
            Parsed(example, parsed, [VerbPhrase(verb, _read_parts(parts))])
            for example, parsed, parts in rows
        ]

    def save(self, batch: Sequence[Parsed]) -> None:
        """Keep these in place of whatever their examples had."""
        with self._transaction() as sql:
            _delete(sql, [parsed.example for parsed in batch])
            sql.executemany("INSERT INTO parsed VALUES (?, ?)", [parsed[:2] for parsed in batch])
            rows = [
                (parsed.example, phrase.verb, phrase.pattern, _write_parts(phrase.parts))
                for parsed in batch
                for phrase in parsed.phrases
            ]
            sql.executemany("INSERT INTO phrases VALUES (?, ?, ?, ?)", rows)

    def keep_only(self, examples: Iterable[int]) -> None:
        """Erase what all other examples had."""
        if self.exists():
            others = self.checksums().keys() - examples
            with self._transaction() as sql:
                _delete(sql, others)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=_WAIT)) as sql, sql:
                sql.executescript(_SCHEMA)
                yield sql
        except sqlite3.Error as error:
            raise BkbError(
                f"Cannot use {self._path} ({error}). Make sure that its folder can be written, "
                "or delete the file: `bkb patterns` makes it again."
            ) from error


def _delete(sql: sqlite3.Connection, examples: Collection[int]) -> None:
    rows = [(example,) for example in examples]
    sql.executemany("DELETE FROM parsed WHERE example = ?", rows)
    sql.executemany("DELETE FROM phrases WHERE example = ?", rows)


def _write_parts(parts: Sequence[Part]) -> str:
    return json.dumps([(symbol, words.start, words.stop) for symbol, words in parts])


def _read_parts(text: str) -> tuple[Part, ...]:
    return tuple(Part(symbol, range(start, stop)) for symbol, start, stop in json.loads(text))
