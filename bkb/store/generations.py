"""Files of named arrays, derived from the record. Each is written once and then only mapped.

A file holds its arrays, then a table of contents in JSON, then that table's offset.
"""

import json
import mmap
import os
import sys
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path
from typing import NamedTuple
from weakref import finalize

import numpy as np
from xxhash import xxh3_64

from bkb.kernels import Array
from bkb.store.columns import Arrays
from bkb.store.record import Record, cannot_write, too_new

# Raise this when the arrays, the tokens or the stems change: banks then rebuild their indexes.
INDEX_FORMAT = 1

_ALIGNMENT = 64
_OFFSET_BYTES = 8


class Generation(NamedTuple):
    number: int
    format: int
    checksum: str
    last_change: int  # decisions after this one are not in the arrays


class UnusableIndexError(Exception):
    """The file is missing, damaged, or in another version's format."""


def current_generation(record: Record) -> Generation | None:
    with record.reading() as sql:
        row = sql.execute("SELECT * FROM generation").fetchone()
    generation = Generation(*row) if row else None
    if generation and generation.format > INDEX_FORMAT:
        raise too_new(record.folder)
    return generation


def write_generation(record: Record, arrays: Arrays, last_change: int) -> Generation:
    """Put the next generation on disk. Nobody sees it until `publish_generation`."""
    current = current_generation(record)
    number = current.number + 1 if current else 1
    path = _path(record, number)
    try:
        _write(path, arrays)
        return Generation(number, INDEX_FORMAT, checksum(path), last_change)
    except OSError as error:
        path.unlink(missing_ok=True)
        raise cannot_write(record.folder, error) from error


def publish_generation(record: Record, generation: Generation) -> None:
    with record.writing() as sql:
        sql.execute("DELETE FROM generation")
        sql.execute("INSERT INTO generation VALUES (?, ?, ?, ?)", generation)
        sql.execute("DELETE FROM changes WHERE number <= ?", [generation.last_change])


def map_generation(record: Record, generation: Generation) -> dict[str, Array]:
    """The arrays, copy-on-write. Kernels check no bounds, so every byte is checked here."""
    path = _path(record, generation.number)
    try:
        if (generation.format, generation.checksum) != (INDEX_FORMAT, checksum(path)):
            raise UnusableIndexError(path)
        with path.open("rb") as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    except FileNotFoundError as error:
        raise UnusableIndexError(path) from error
    contents = json.loads(mapped[int.from_bytes(mapped[-_OFFSET_BYTES:]) : -_OFFSET_BYTES])
    return {name: _array_in(mapped, *place) for name, place in contents.items()}


def remove_old_generations(record: Record) -> None:
    current = current_generation(record)
    for path in record.folder.glob("index-[0-9]*.bkb"):
        if current is None or path != _path(record, current.number):
            with suppress(PermissionError):  # Windows keeps a mapped file; a later build takes it
                path.unlink()


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, xxh3_64).hexdigest()


def _path(record: Record, number: int) -> Path:
    return record.folder / f"index-{number}.bkb"


def _array_in(mapped: mmap.mmap, shape: list[int], dtype: str, offset: int) -> Array:
    """Its memory is given back once nothing uses it, as when a larger copy has replaced it."""
    array: Array = np.ndarray(shape, dtype, mapped, offset)
    start, stop = offset + -offset % mmap.PAGESIZE, offset + array.nbytes
    if sys.platform != "win32" and (size := stop - stop % mmap.PAGESIZE - start) > 0:
        finalize(array, mapped.madvise, mmap.MADV_DONTNEED, start, size).atexit = False
    return array


def _write(path: Path, arrays: Arrays) -> None:
    contents = {}
    with path.open("wb") as file:
        for name, array in arrays.items():
            file.write(bytes(-file.tell() % _ALIGNMENT))
            contents[name] = array.shape, array.dtype.str, file.tell()
            file.write(np.ascontiguousarray(array).data)
        file.write(json.dumps(contents).encode() + file.tell().to_bytes(_OFFSET_BYTES))
        file.flush()
        os.fsync(file.fileno())
    if os.name == "posix":  # where a new file's name is durable only once its folder is
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
