"""The files that the editor has open."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types as lsp
from pygls.uris import to_fs_path

from bkb.assist.ghost import Offer
from bkb.assist.job import Job, Spot, Stretch
from bkb.assist.opening import Setting, open_job
from bkb.assist.survey import Problem, Survey
from bkb.errors import BkbError
from bkb.formats import Edit, Side
from bkb.formats.lines import BOM
from bkb.formats.prose import read_text
from bkb_lsp.positions import Text, Units


@dataclass(frozen=True)
class Snapshot:
    """One version of a translation, which is all that a request looks at."""

    uri: str
    version: int
    job: Job
    text: Text
    original: Text | None  # of `job.original`
    original_uri: str

    def location(self, stretch: Stretch) -> lsp.Location:
        side, start, stop = stretch
        if self.original is not None and side is Side.SOURCE:
            return lsp.Location(self.original_uri, self.original.range(start, stop))
        return lsp.Location(self.uri, self.text.range(start, stop))

    def after(self, edits: list[Edit]) -> "Snapshot":
        text = self.text
        for edit in reversed(edits):
            text = text.after(edit)
        return replace(self, job=self.job.after(edits), text=text)


@dataclass(eq=False)
class OpenFile:
    uri: str
    path: Path
    version: int
    text: Text
    job: Job | None = None  # None unless it is a translation
    original: Text | None = None
    refusal: BkbError | None = None  # why it could not be opened as one
    offer: Offer | None = None  # the ghost text last sent
    withheld: set[Hashable] = field(default_factory=set)  # segments typed in, and not confirmed
    half_typed: int | None = None  # the segment being typed in, which the checks leave alone
    focus: int = 0  # the segment that the cursor was last in
    survey: Survey = field(default_factory=Survey)
    problems: tuple[Job, list[Problem]] | None = None

    def snapshot(self) -> Snapshot:
        if self.job is None:
            raise self.refusal or BkbError(f"{self.path.name} is not a file that bkb translates.")
        original_uri = uri_near(self.job.original, self.uri) if self.job.original else ""
        return Snapshot(self.uri, self.version, self.job, self.text, self.original, original_uri)


class Cursor(NamedTuple):
    file: OpenFile  # the translation, even if the cursor is in its original
    snapshot: Snapshot
    spot: Spot

    @property
    def offer(self) -> Offer | None:
        """The ghost text last sent, if it was for this very place in this version."""
        offer = self.file.offer
        return offer if offer and offer.spot == self.spot else None

    @property
    def problems(self) -> list[Problem]:
        """What the checks found in this segment, if they have seen this version."""
        job, problems = self.file.problems or (None, [])
        number = self.spot.segment.number
        return [p for p in problems if p.segment.number == number] if job is self.spot.job else []


class Files:
    def __init__(self, setting: Setting, units: Units) -> None:
        self.setting = setting
        self._units = units
        self._open: dict[str, OpenFile] = {}

    def __iter__(self) -> Iterator[OpenFile]:
        return iter(list(self._open.values()))

    def get(self, uri: str) -> OpenFile | None:
        return self._open.get(uri)

    def open(self, item: lsp.TextDocumentItem) -> OpenFile | None:
        """None for what is not a file on this machine."""
        if (path := path_of(item.uri)) is None:
            return None
        file = OpenFile(item.uri, path, item.version, Text.of(item.text, self._units))
        self._open[item.uri] = file
        self.interpret(file)
        return file

    def close(self, uri: str) -> OpenFile | None:
        return self._open.pop(uri, None)

    def interpret(self, file: OpenFile) -> None:
        """Work out afresh what a file is, as after a change of bkb.toml."""
        file.job = file.original = file.refusal = None
        file.survey = Survey()
        try:
            file.job = open_job(file.path, str(file.text), self.setting, self.text_of)
        except BkbError as error:
            file.refusal = error
        if file.job and file.job.original:
            file.original = Text.of(file.job.prose.source_text, self._units)

    def edit(self, file: OpenFile, change: lsp.TextDocumentContentChangeEvent) -> Edit:
        """Apply a change to a file, and to the translations of which it is the original."""
        if isinstance(change, lsp.TextDocumentContentChangePartial):
            start, stop = map(file.text.offset, (change.range.start, change.range.end))
            edit = Edit(start, stop, change.text)
        else:
            edit = Edit(0, len(file.text), change.text)
        file.text = file.text.after(edit)
        try:
            file.job = file.job and file.job.after([edit])
        except BkbError as error:
            file.job, file.refusal = None, error
        for other in self.translations_of(file.path):
            assert other.job
            other.job = replace(other.job, document=other.job.prose.after_source(edit))
            other.original = file.text
        return edit

    def translation(self, file: OpenFile) -> OpenFile:
        """The file itself, unless it is only the original of an open translation."""
        return file if file.job else [file, *self.translations_of(file.path)][-1]

    def translations_of(self, path: Path) -> list[OpenFile]:
        return [file for file in self._open.values() if file.job and file.job.original == path]

    def text_of(self, path: Path) -> str:
        """As the editor has it, or else as it is on disk."""
        for file in self._open.values():
            if file.path == path:
                return str(file.text)
        return read_text(path).removeprefix(BOM)

    def cursor(self, uri: str, position: lsp.Position) -> Cursor | None:
        """None outside the segments of a translation and of its original."""
        shown = self._open.get(uri)
        if not (shown and (file := self.translation(shown)) and file.job):
            return None
        find = file.job.spot if file is shown else file.job.spot_in_original
        spot = find(shown.text.offset(position))
        return spot and Cursor(file, file.snapshot(), spot)


def path_of(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return Path(path).resolve() if path else None


@lru_cache
def uri_near(path: Path, neighbour: str) -> str:
    """A file's address by the way that the editor has taken to another file.

    Paths here are real ones. An editor that came through a link or a mapped drive would take the
    real path for a different file.
    """
    for folder in Path(to_fs_path(neighbour) or "").parents:
        if path.is_relative_to(real := folder.resolve()):
            return (folder / path.relative_to(real)).as_uri()
    return path.as_uri()
