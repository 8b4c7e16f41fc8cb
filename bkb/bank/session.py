"""An open bank's state, which follows the record whoever changes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock

from bkb.bank.direction import Direction
from bkb.bank.machines import Machines
from bkb.learn.index import Index
from bkb.learn.progress import OnProgress
from bkb.machine.status import OnStatus
from bkb.store.generations import UnusableIndexError, current_generation
from bkb.store.record import Record


class Session:
    def __init__(self, folder: Path, progress: OnProgress) -> None:
        self.record = Record(folder)
        self.machines = Machines()
        self.version = 0
        self._lock = RLock()
        self._depth = 0
        self._directions: tuple[Direction, ...] = ()
        self._progress = progress
        try:
            self._outside_writes = self.record.outside_writes()
            self._load()
            self._catch_up()
        except BaseException:
            self.record.close()
            raise

    @contextmanager
    def reading(self, *, is_reversed: bool = False) -> Iterator[Direction]:
        """Have the bank to oneself, up to date when the outermost block starts."""
        with self._lock:
            if not self._depth and self._outside_writes != (writes := self.record.outside_writes()):
                self._catch_up()
                self._outside_writes = writes
            self._depth += 1
            try:
                yield self._directions[is_reversed]
            finally:
                self._depth -= 1

    @contextmanager
    def writing(self) -> Iterator[Record]:
        """One transaction. When the block ends, it is on disk and the index has it."""
        with self._lock:
            with self.record.writing():
                yield self.record
            self._catch_up()

    def use_machine(self, name: str, on_status: OnStatus, *, waits: bool) -> None:
        self.machines.use(name, on_status, waits=waits)
        with self._lock:
            self._forget_evidence()

    def close(self) -> None:
        self.machines.close()
        with self._lock:
            self.record.close()
            self._directions = ()
            self.index = Index(self.record)  # lets go of the mapped file

    def _catch_up(self) -> None:
        while True:
            # Publishing drops the changes that it covers, so the two must be read together.
            with self.record.reading():
                if current_generation(self.record) == self.index.generation:
                    has_changed = self.index.catch_up()
                    break
            self._load()
        if has_changed:
            self._forget_evidence()

    def _forget_evidence(self) -> None:
        self.version += 1
        for direction in self._directions:
            direction.forget_evidence()

    def _load(self) -> None:
        self.index = self._sound_index()
        corpus = self.index.corpus
        self._directions = (
            Direction(self.index.knowledge(corpus), self.machines, self.index.weights),
            Direction(self.index.knowledge(corpus.reversed()), self.machines),
        )
        self.version += 1

    def _sound_index(self) -> Index:
        generation = current_generation(self.record)
        try:
            return Index(self.record, generation)
        except UnusableIndexError:
            if current_generation(self.record) == generation:  # else a build has just replaced it
                from bkb.learn.build import repair

                repair(self.record.folder, self._progress)
            return Index(self.record, current_generation(self.record))
