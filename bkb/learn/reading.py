"""The first stage of a build: from files to staged readings."""

import re
import time
from collections.abc import Callable, Container, Iterator
from functools import partial
from importlib.metadata import version
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from bkb import formats
from bkb.errors import BkbError
from bkb.formats import Known, Unit
from bkb.formats.files import blaming
from bkb.formats.streaming import BREAKS_OFF
from bkb.learn.config import Source
from bkb.learn.plan import Plan
from bkb.learn.progress import OnProgress, Progress, Stage
from bkb.store.generations import checksum
from bkb.store.readings import Reading, Staging, Tally, published_readings
from bkb.store.record import Record
from bkb.store.sieve import Sieve
from bkb.threads import meanwhile

if TYPE_CHECKING:
    from bkb.align.pairing import Lexicon

_BATCH = 20_000  # units in a transaction; a confirmation may have to wait for one
_VERSION = version("bkb")  # another version may read the same file better
_NOT_TEXT = re.compile("[\ud800-\udfff]")  # how Python spells undecodable bytes in a path
_DAMAGED = "is empty, cut short or damaged. Put it right, or remove the source."


class _UnreadableError(BkbError):
    """The fault is the file's, not the bank's, so the build goes on."""


class _Job(NamedTuple):
    record: Record
    lexicon: "Lexicon"
    seen: float  # when the build began, which is the age of new pairs that have no date
    report: Callable[[int], None]  # how many pairs the file has given so far


def read_sources(
    record: Record, plan: Plan, lexicon: "Lexicon", progress: OnProgress
) -> tuple[list[Reading], dict[Source, str]]:
    """The readings that the bank should have, and the problems. Unchanged files are not read."""
    published = {reading.path: reading for reading in published_readings(record)}
    readings, problems, now = [], {}, time.time()
    for number, source in enumerate(plan.sources):
        report = partial(_report, progress, number / len(plan.sources), source)
        job = _Job(record, lexicon, now, report)
        reading = published.get(source.path)
        try:
            if source.path in plan.barred:
                raise _UnreadableError(f"{source.path} is outside the workspace. Trust that first.")
            if _NOT_TEXT.search(f"{source.path}{source.original}"):
                raise _UnreadableError(f"The name of {source.path} is not UTF-8. Rename it.")
            stamp = _stamp(source)
            if reading is None or reading.stamp != stamp:
                fresh = _read(job, source, stamp, reading)
                if reading and fresh.tally.pairs < reading.tally.pairs and _is_damaged(fresh):
                    raise _UnreadableError(f"{source.path} {_DAMAGED}")
                reading = fresh
        except _UnreadableError as error:
            problems[source] = str(error)
        if reading:
            readings.append(reading)
    return readings, problems


def _report(progress: OnProgress, done: float, source: Source, pairs: int) -> None:
    progress(Progress(Stage.READING, done, f"{source.path.name} ({pairs:,} pairs)"))


def _settings(source: Source) -> str:
    return f"{_VERSION} {source.penalty} {source.glossary} {source.is_parallel}"


def _stamp(source: Source) -> str:
    stamp = [_settings(source)]
    try:
        for path in filter(None, (source.original, source.path)):
            if not path.is_file():
                raise _UnreadableError(f"{path} is missing. Put it back, or remove the source.")
            with blaming(path):
                stamp.append(checksum(path))
    except BkbError as error:
        raise _UnreadableError(error) from error
    return " ".join(stamp)


def _read(job: _Job, source: Source, stamp: str, earlier: Reading | None) -> Reading:
    record, _, seen, report = job
    report(0)
    sieve, tally = Sieve(record, source.path, is_prose=source.original is not None), Tally()
    staging = Staging(record, source.path, stamp, source.penalty)
    if earlier and earlier.stamp.startswith(_settings(source)) and not sieve.needs_text:
        staging.recall(earlier)
    units = _units(sieve.sift(_items(job, source, staging.known)), tally)
    batch = list(islice(units, _BATCH))
    while batch:
        with meanwhile(partial(staging.add, batch, seen)):
            batch = list(islice(units, _BATCH))
        report(staging.size)
    sieve.conclude(staging.id)
    tally.pairs = staging.size + sieve.confirmed_count
    return Reading(staging.id, source.path, stamp, tally)


def _is_damaged(reading: Reading) -> bool:
    """Whether the file looks like a failed copy, and not like one that pairs were taken out of."""
    path, tally = reading.path, reading.tally
    if any(notice.message == BREAKS_OFF for notice in tally.notices):
        return True
    if tally.pairs or tally.skipped:
        return False
    return not path.stat().st_size or formats.declared_languages(path) == formats.Declared()


def _units(items: formats.Reading, tally: Tally) -> Iterator[Unit | Known]:
    for item in items:
        if isinstance(item, (Unit, Known)):
            yield item
        else:
            tally.note(item)


def _items(job: _Job, source: Source, known: Container[int]) -> formats.Reading:
    languages = job.record.languages
    try:
        if source.original is None:
            yield from formats.read_units(source.path, languages, source.glossary, known)
        elif source.is_parallel:
            yield from formats.read_parallel(source.original, source.path, languages)
        else:
            from bkb.learn.documents import DocumentPair, read_document_pair

            pair = DocumentPair(source.original, source.path)
            yield from read_document_pair(pair, languages, job.lexicon)
    except BkbError as error:
        raise _UnreadableError(error) from error
