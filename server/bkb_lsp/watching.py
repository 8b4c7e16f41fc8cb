"""Which changes on disk matter. The editor does the watching."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from time import monotonic

from lsprotocol import types as lsp

from bkb.formats import SUFFIXES
from bkb.formats.prose import PROSE_SUFFIXES
from bkb.learn.config import FILE_NAME
from bkb_lsp.editor import Editor

_ECHO = 3  # seconds after a save, in which a change on disk is taken to be that save


class Watcher:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._outside: set[Path] = set()
        self._saved: dict[Path, float] = {}

    def watch_workspace(self) -> None:
        suffixes = sorted({*SUFFIXES, *PROSE_SUFFIXES, ".gz"})
        choices = ",".join(_in_any_case(suffix.removeprefix(".")) for suffix in suffixes)
        self._editor.watch([f"**/*.{{{choices}}}", f"**/{FILE_NAME}"])

    def watch_outside(self, folders: Sequence[Path], sources: Iterable[Path]) -> None:
        outside = {path for path in sources if not any(map(path.is_relative_to, folders))}
        if (new := outside - self._outside) and self._editor.abilities.watches_outside:
            self._outside |= new
            parents = {path.parent for path in new}
            self._editor.watch(lsp.RelativePattern(parent.as_uri(), "*") for parent in parents)

    def note_save(self, path: Path) -> None:
        """A translation's own saves teach nothing, so they start no build."""
        self._saved[path] = monotonic()

    def matters(self, path: Path, folders: Sequence[Path]) -> bool:
        if path in self._saved and monotonic() < self._saved[path] + _ECHO:
            return False
        inside = [path.relative_to(folder) for folder in folders if path.is_relative_to(folder)]
        return path in self._outside or any(not _is_hidden(each) for each in inside)


def _in_any_case(suffix: str) -> str:
    """Patterns tell TMX from tmx, even on Windows."""
    return "".join(f"[{each}{each.upper()}]" if each.isalpha() else each for each in suffix)


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") or part == "node_modules" for part in path.parts)
