"""What most commands are told: a document, and often a cursor or a selection in it."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass

from lsprotocol import types as lsp

from bkb.assist.job import Job
from bkb.bank import Bank
from bkb.errors import BkbError
from bkb.formats import Segment, Side
from bkb_lsp.files import Cursor, OpenFile
from bkb_lsp.server import Server


@dataclass(kw_only=True)
class InFile:
    uri: str
    version: int | None = None

    def file(self, ls: Server) -> OpenFile:
        """The translation that the command is about."""
        if (file := ls.files.get(self.uri)) is None:
            raise BkbError("Open the file to translate first.")
        return ls.files.translation(file)

    def job(self, ls: Server) -> Job:
        return self.file(ls).snapshot().job

    async def bank(self, ls: Server) -> Bank:
        return await ls.banks.entered(self.job(ls))

    def check_version(self, ls: Server) -> None:
        file = ls.files.get(self.uri)
        if file and self.version not in (None, file.version):
            raise BkbError("The text has changed meanwhile, so nothing was done. Try again.")


@dataclass(kw_only=True)
class At(InFile):
    position: lsp.Position
    end: lsp.Position | None = None  # of a selection

    @property
    def is_selection(self) -> bool:
        return self.end not in (None, self.position)

    def find(self, ls: Server) -> Cursor | None:
        return ls.files.cursor(self.uri, self.position)

    def cursor(self, ls: Server) -> Cursor:
        """For a command that needs a segment, in the version that the editor meant."""
        self.check_version(ls)
        if cursor := self.find(ls):
            return cursor
        self.job(ls)  # which says what is wrong with the file, if anything is
        raise BkbError("Put the cursor in a segment first.")

    def offsets(self, ls: Server) -> tuple[int, int]:
        text = (ls.files.get(self.uri) or self.file(ls)).text
        return text.offset(self.position), text.offset(self.end or self.position)

    def selected(self, ls: Server) -> Iterator[Segment]:
        return self._between(ls, *self.offsets(ls))

    def following(self, ls: Server) -> Iterator[Segment]:
        return self._between(ls, self.offsets(ls)[0], sys.maxsize)

    def _between(self, ls: Server, start: int, stop: int) -> Iterator[Segment]:
        sides = [] if self.file(ls).uri == self.uri else [Side.SOURCE]
        return self.job(ls).between(start, stop, *sides)
