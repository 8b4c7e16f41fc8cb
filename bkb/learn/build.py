"""A build: stages that are published as they finish, and skipped when their input is unchanged.

Publishing is one transaction, so a build that is cancelled or killed leaves the last good bank.
"""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from filelock import FileLock, Timeout

from bkb.learn.index import Index
from bkb.learn.plan import Order, plan
from bkb.learn.progress import OnProgress, Progress, Report, SourceReport, Stage
from bkb.learn.reading import read_sources
from bkb.store.decisions import changes_after, erase_earlier_text
from bkb.store.examples import ids_changed_by, ids_in_file_of, planned_examples
from bkb.store.generations import (
    UnusableIndexError,
    current_generation,
    publish_generation,
    remove_old_generations,
    write_generation,
)
from bkb.store.readings import Reading, Tally, publish_readings, published_readings, sweep
from bkb.store.record import Record

if TYPE_CHECKING:
    from bkb.align.pairing import Lexicon

# Opening a bank replays its latest decisions. A build takes them in when there are more than this.
_MOST_REPLAYED = 100
_LOCK_POLL = 0.2  # seconds


class _Update(NamedTuple):
    """What the bank is to become."""

    record: Record
    readings: Sequence[Reading]
    commit: Callable[[], None]  # publishes the readings, within the transaction of their index
    progress: OnProgress

    def publish(self, index: Index) -> None:
        self.progress(Progress(Stage.SAVING))
        generation = write_generation(self.record, index.arrays(), index.last_change)
        with self.record.writing():
            self.commit()
            publish_generation(self.record, generation)


def build(folder: Path, order: Order, progress: OnProgress) -> Report:
    """Bring a bank up to date with its sources. One build runs at a time; others wait."""
    with _building(folder, progress) as record:
        before = {reading.path for reading in published_readings(record)}
        planned = plan(record, order)
        with _uncollected():
            readings, problems = read_sources(record, planned, _lexicon(record), progress)
        tallies = {reading.path: reading.tally for reading in readings}
        removed = sorted(before - tallies.keys())
        # A file that could never be read is not worth remembering.
        failed = {source.path for source in problems} - before - planned.barred
        requests = [request for request in planned.requests if request.path not in failed]
        # A file that is only away for now, as on another branch, keeps its notes.
        unwanted = [each.resolve() for each in order.remove]
        erased = [path for path in removed if any(map(path.is_relative_to, unwanted))]

        def commit() -> None:
            with record.writing():
                publish_readings(record, readings, requests)
                erase_earlier_text(record, erased)

        _update_index(_Update(record, readings, commit, progress))
    sources = [
        SourceReport(source.path, tallies.get(source.path, Tally()), problems.get(source, ""))
        for source in planned.sources
    ]
    return Report(sources, removed)


def repair(folder: Path, progress: OnProgress) -> None:
    """Make the index again from the record, if it is unusable. No source is read."""
    with _building(folder, progress) as record:
        _update_index(_Update(record, published_readings(record), lambda: None, progress))


@contextmanager
def _building(folder: Path, progress: OnProgress) -> Iterator[Record]:
    with closing(Record(folder)) as record, _turn(record, progress):
        current_generation(record)  # refuses a newer version's before anything is written
        record.prepare_for_build()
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


def _update_index(update: _Update) -> None:
    record, readings, _, progress = update
    index = _sound_index(record)
    is_answering = index is not None and index.trained > 0
    if index is None or not _extend(index, update):
        progress(Progress(Stage.INDEXING))
        with _uncollected():
            index = Index.of(record, [reading.id for reading in readings])
        # Matches need not wait for links, unless that would replace a bank that has them.
        if not (index.unlinked and is_answering):
            update.publish(index)
    if index.unlinked:
        progress(Progress(Stage.LINKING, 0))
        index.link(lambda done: progress(Progress(Stage.LINKING, done)))
        update.publish(index)
    if index.weights is None and _tune(record, index, progress):
        update.publish(index)


def _extend(index: Index, update: _Update) -> bool:
    """Publish the readings with the old index, brought up to date, unless too much has changed."""
    record, readings, commit, progress = update
    published, ids = published_readings(record), {reading.id for reading in readings}
    # Hiding a removed source's examples would leave their text in the file.
    paths = {reading.path for reading in readings}
    removed = [each.tally.pairs for each in published if each.path not in paths]
    if removed and (any(removed) or index.corpus.view.hidden.any()):
        return False
    with record.reading(), _uncollected():
        is_same = ids == {each.id for each in published}
        changed = set() if is_same else ids_changed_by(record, ids)
        decided, last_change = changes_after(record, index.last_change)
        if len(changed | decided) > max(index.room, 0):
            return False
        if is_behind := bool(changed) or len(decided) > _MOST_REPLAYED:
            progress(Progress(Stage.INDEXING))
            index.update(changed | decided, partial(planned_examples, record, ids))
            index.last_change = last_change
    if is_behind:
        update.publish(index)
    else:
        commit()
    return True


def _tune(record: Record, index: Index, progress: OnProgress) -> bool:
    """Say whether the bank is large enough to have weights of its own."""
    from bkb.learn.tuning import LARGEST_DOCUMENT, tune

    knowledge = index.knowledge(index.corpus)
    file_of = partial(ids_in_file_of, record, most=LARGEST_DOCUMENT)
    index.weights = tune(knowledge, lambda done: progress(Progress(Stage.TUNING, done)), file_of)
    return bool(index.weights)


@contextmanager
def _uncollected() -> Iterator[None]:
    """Millions of rows make no cycles, and searching them for some takes as long as making them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _lexicon(record: Record) -> "Lexicon":
    """What the bank knew before this build, to pair documents by. It is opened on first use."""
    sound_index = cache(partial(_sound_index, record))

    def translations(key: str) -> dict[str, float]:
        from bkb.learn.documents import translations_of

        return translations_of(index.corpus, key) if (index := sound_index()) else {}

    return translations


def _sound_index(record: Record) -> Index | None:
    generation = current_generation(record)
    with suppress(UnusableIndexError):
        return generation and Index(record, generation)
    return None
