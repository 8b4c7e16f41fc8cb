"""A build: stages that are published as they finish, and skipped when their input is unchanged.

Publishing is one transaction, so a build that is cancelled or killed leaves the last good bank.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from bkb.learn.index import Index
from bkb.learn.plan import Order, plan
from bkb.learn.progress import OnProgress, Progress, Report, SourceReport, Stage
from bkb.learn.reading import read_sources
from bkb.store.decisions import changes_after, structures_by_id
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

# Once the examples added and hidden since all were linked together reach this share, start again.
_MOST_DRIFT = 0.1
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
    """Publish an index of these readings, calling `commit` in the first transaction that does."""
    old, published = _usable_index(record), published_readings(record)
    ids = {reading.id for reading in readings}
    if old and ids == {each.id for each in published} and not _is_far_behind(record, old):
        commit()
        return
    progress(Progress(Stage.INDEXING))
    with record.reading():
        examples, structures = planned_examples(record, ids), structures_by_id(record)
        generation = current_generation(record)
        _, last_change = changes_after(record, generation.last_change if generation else 0)
    publish = partial(_publish, record, last_change=last_change, commit=commit, progress=progress)
    # Hiding a removed source's examples would leave their text in the file.
    if old and {each.path for each in published} <= {each.path for each in readings}:
        added, hidden = old.difference(examples)
        if old.drift + len(added) + len(hidden) <= _MOST_DRIFT * old.trained:
            for number in hidden:
                old.corpus.hide(number)
            old.add(added, structures)
            publish(old)
            return
    index = Index(record)
    index.fill(examples)
    del examples
    if old is None:  # matches need not wait for links, unless an older bank is answering
        publish(index)
    index.link(structures, lambda done: progress(Progress(Stage.LINKING, done)))
    publish(index)


def _usable_index(record: Record) -> Index | None:
    """The published index, if it is sound and its words are linked."""
    if generation := current_generation(record):
        with suppress(UnusableIndexError):
            index = Index(record, generation)
            return index if index.trained else None
    return None


def _is_far_behind(record: Record, index: Index) -> bool:
    changed, _ = changes_after(record, index.last_change)
    return len(changed) > min(_MOST_REPLAYED, _MOST_DRIFT * index.trained)


def _publish(
    record: Record,
    index: Index,
    last_change: int,
    commit: Callable[[], None],
    progress: OnProgress,
) -> None:
    progress(Progress(Stage.SAVING))
    generation = write_generation(record, index.arrays(), last_change)
    with record.writing():
        commit()
        publish_generation(record, generation)
