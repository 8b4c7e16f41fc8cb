"""A build: stages that are published as they finish, and skipped when their input is unchanged.

Publishing is one transaction, so a build that is cancelled or killed leaves the last good bank.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from bkb.learn.index import Index
from bkb.learn.plan import Order, plan
from bkb.learn.progress import OnProgress, Progress, Report, SourceReport, Stage
from bkb.learn.reading import read_sources
from bkb.store.decisions import latest_change
from bkb.store.examples import planned_examples
from bkb.store.generations import (
    UnusableIndexError,
    current_generation,
    publish_generation,
    remove_old_generations,
    write_generation,
)
from bkb.store.readings import Reading, Tally, publish_readings, published_readings, sweep
from bkb.store.record import Record

# Opening a bank replays its latest decisions. A build takes them in when there are more than this.
_MOST_REPLAYED = 100
_LOCK_POLL = 0.2  # seconds


def build(folder: Path, order: Order, progress: OnProgress) -> Report:
    """Bring a bank up to date with its sources. One build runs at a time; others wait."""
    with _building(folder, progress) as record:
        before = {reading.path for reading in published_readings(record)}
        planned = plan(record, order)
        readings, problems = read_sources(record, planned, progress)
        tallies = {reading.path: reading.tally for reading in readings}
        removed = sorted(before - tallies.keys())
        # A file that could never be read is not worth remembering.
        failed = {source.path for source in problems} - before - planned.barred
        requests = [request for request in planned.requests if request.path not in failed]
        commit = partial(publish_readings, record, readings, requests)
        _update_index(record, readings, commit, progress)
    sources = [
        SourceReport(source.path, tallies.get(source.path, Tally()), problems.get(source, ""))
        for source in planned.sources
    ]
    return Report(sources, removed)


def repair(folder: Path, progress: OnProgress) -> None:
    """Make the index again from the record, if it is unusable. No source is read."""
    with _building(folder, progress) as record:
        _update_index(record, published_readings(record), lambda: None, progress)


@contextmanager
def _building(folder: Path, progress: OnProgress) -> Iterator[Record]:
    with closing(Record(folder)) as record, _turn(record, progress):
        yield record
        remove_old_generations(record)
        sweep(record)


@contextmanager
def _turn(record: Record, progress: OnProgress) -> Iterator[None]:
    lock = FileLock(record.folder / ".build.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=_LOCK_POLL)
        except Timeout:
            progress(Progress(Stage.WAITING))
    try:
        yield
    finally:
        lock.release()


def _update_index(
    record: Record, readings: Sequence[Reading], commit: Callable[[], None], progress: OnProgress
) -> None:
    """Publish an index of these readings, calling `commit` in each transaction that does."""
    index, published = _sound_index(record), published_readings(record)
    ids = {reading.id for reading in readings}
    if index and ids == {each.id for each in published} and not _is_far_behind(record, index):
        commit()
    else:
        progress(Progress(Stage.INDEXING))
        is_answering = index is not None and index.trained > 0
        # Hiding a removed source's examples would leave their text in the file.
        is_kept = {each.path for each in published} <= {each.path for each in readings}
        index = _indexed(record, ids, index if is_answering and is_kept else None)
        # Matches need not wait for links, unless that would replace a bank that has them.
        if not (index.unlinked and is_answering):
            _publish(record, index, commit, progress)
    if index.unlinked:
        index.link(lambda done: progress(Progress(Stage.LINKING, done)))
        _publish(record, index, commit, progress)


def _indexed(record: Record, readings: Collection[int], old: Index | None) -> Index:
    """The old index brought up to date, if little has changed; else a new one, as yet unlinked."""
    with record.reading():
        examples, last_change = planned_examples(record, readings), latest_change(record)
    index = old if old and old.absorb(examples) else Index.of(record, examples)
    index.last_change = last_change
    return index


def _sound_index(record: Record) -> Index | None:
    generation = current_generation(record)
    with suppress(UnusableIndexError):
        return generation and Index(record, generation)
    return None


def _is_far_behind(record: Record, index: Index) -> bool:
    return latest_change(record) - index.last_change > min(_MOST_REPLAYED, index.room)


def _publish(
    record: Record, index: Index, commit: Callable[[], None], progress: OnProgress
) -> None:
    progress(Progress(Stage.SAVING))
    generation = write_generation(record, index.arrays(), index.last_change)
    with record.writing():
        commit()
        publish_generation(record, generation)
