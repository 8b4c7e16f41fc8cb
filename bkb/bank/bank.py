"""A bank in its own direction, which can also be built and taught."""

import json
from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, TextIO

from bkb.bank.reader import Reader, within_limit
from bkb.bank.session import Session
from bkb.errors import BkbError
from bkb.formats import Kind, Unit, write_tmx, write_tsv
from bkb.formats.fitness import is_blank
from bkb.learn.patterns import mine_patterns
from bkb.learn.plan import Order
from bkb.learn.progress import OnProgress, Report, SourceReport, quietly
from bkb.machine.status import OnStatus
from bkb.store import decisions
from bkb.store.decisions import Place, Structure
from bkb.store.examples import Example, all_examples
from bkb.store.readings import published_readings
from bkb.store.record import create_record
from bkb.text.codes import without_codes
from bkb.text.languages import Language, parse_pair

if TYPE_CHECKING:
    from bkb.learn.evaluation import Evaluation

ExportFormat = Literal["tmx", "tsv", "jsonl"]

_NOWHERE = Place()
_AS_REMEMBERED = Order()


class Bank(Reader):
    """What a method teaches is on disk when it returns, and the next request uses it."""

    @classmethod
    def open(cls, folder: str | PathLike[str], progress: OnProgress = quietly) -> Self:
        """A damaged index is first made again from the record, which `progress` hears about."""
        return cls(Session(Path(folder), progress))

    @classmethod
    def create(
        cls,
        folder: str | PathLike[str],
        languages: tuple[str | Language, str | Language],
        progress: OnProgress = quietly,
    ) -> Self:
        """Open the bank for a source and a target language, making an empty one if need be."""
        create_record(Path(folder), parse_pair(*map(str, languages)))
        return cls.open(folder, progress)

    def close(self) -> None:
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def use_machine(
        self, name: str, on_status: OnStatus = lambda _: None, *, waits: bool = True
    ) -> None:
        """Draw on a local model too: a folder, or a name on Hugging Face. "" turns it off.

        Unless it `waits`, a call makes do with what the model has answered so far.
        """
        self._session.use_machine(name, on_status, waits=waits)

    def build(self, order: Order = _AS_REMEMBERED, progress: OnProgress = quietly) -> Report:
        """Bring the bank up to date with its sources. Other threads get answers meanwhile."""
        from bkb.learn.build import build

        return build(self.folder, order, progress)

    def mine_patterns(self, progress: Callable[[float], None] = lambda _: None) -> None:
        """Parse the examples not yet mined for verb patterns. Any process may, at any time."""
        mine_patterns(self.examples(), self.languages, self.folder, progress)

    def evaluate(self, segments: int = 200, progress: OnProgress = quietly) -> "Evaluation":
        """Type the last documents again, with a passing bank that is made without them."""
        from bkb.learn.evaluation import evaluate

        return evaluate(self.examples(), self.languages, segments, progress)

    def sources(self) -> list[SourceReport]:
        """What each file gave when it was last read."""
        with self._reading():
            readings = published_readings(self._session.record)
        return [SourceReport(reading.path, reading.tally) for reading in readings]

    def examples(self) -> list[Example]:
        """Every example and term, the oldest first."""
        with self._reading():
            return all_examples(self._session.record)

    def export(self, out: TextIO, format: ExportFormat) -> None:
        examples = self.examples()
        if format == "jsonl":
            out.writelines(json.dumps(_as_json(example)) + "\n" for example in examples)
        else:
            write = {"tmx": write_tmx, "tsv": write_tsv}[format]
            write((example.unit() for example in examples), self.languages, out)

    def confirm(self, source: str, target: str, place: Place = _NOWHERE, codes: str = "") -> int:
        """Learn a segment's translation in place of its earlier one; return the example's id."""
        _check_pair(source, target)
        with self._session.writing() as record:
            return decisions.confirm(record, source, target, place, codes)

    def withhold(self, source: str, place: Place, finished: str = "") -> None:
        """Note that a segment is being typed in, so that no build learns it until it is confirmed.

        If it had a `finished` translation, that one may still be learned.
        """
        self.withhold_all([(source, place, finished)])

    def withhold_all(self, segments: Iterable[tuple[str, Place, str]]) -> None:
        with self._session.writing() as record:
            decisions.withhold(record, segments)

    def withhold_drafts(self, drafts: Iterable[tuple[str, str]]) -> None:
        """Keep builds from learning these pairs, in whatever file, until they are confirmed."""
        with self._session.writing() as record:
            decisions.withhold_drafts(record, drafts)

    def add_term(self, source: str, target: str) -> int:
        source, target = (without_codes(text).strip() for text in (source, target))
        _check_pair(source, target)
        with self._session.writing() as record:
            return decisions.add(record, Unit(source, target, 0, kind=Kind.TERM))

    def forget(self, example_id: int) -> Example:
        """Never use this pair again, whichever file has it. `restore` takes what this returns."""
        with self._session.writing() as record:
            example = self._existing(example_id)
            decisions.forget(record, example.source, example.target)
        return example

    def restore(self, source: str, target: str) -> None:
        """Undo the forgetting of a pair."""
        with self._session.writing() as record:
            decisions.restore(record, source, target)

    def correct(self, example_id: int, source: str, target: str) -> int:
        """Forget an example and learn this in its place, returning its id. No file is changed."""
        _check_pair(source, target)
        with self._session.writing() as record:
            example = self._existing(example_id)
            decisions.forget(record, example.source, example.target)
            unit = example.unit()._replace(source=source, target=target)
            return decisions.add(record, unit, example.path)

    def correct_structure(self, source: str, target: str, structure: Structure) -> None:
        """Replace a pair's links and heads, in every example that has it or will."""
        _check_pair(source, target)
        with self._session.writing() as record:
            decisions.set_structure(record, source, target, structure)

    def _existing(self, example_id: int) -> Example:
        for example in self._examples([example_id]):
            return example
        raise BkbError(f"The bank has no example {example_id}. It may have been forgotten.")


def _check_pair(source: str, target: str) -> None:
    for side, text in (("source", source), ("target", target)):
        if is_blank(within_limit(text)):
            raise BkbError(f"The {side} is empty, so there is nothing to learn.")
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise BkbError(f"The {side} holds half a character. Type it again.") from error


def _as_json(example: Example) -> dict[str, object]:
    return {
        "id": example.id,
        "kind": example.kind,
        "source": without_codes(example.source),
        "target": without_codes(example.target),
        "origin": example.origin,
        "context": example.context,
        "date": example.date,
    }
