"""Which changes on disk matter. The editor does the watching."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from time import monotonic
from uuid import uuid4

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from bkb.formats import SUFFIXES
from bkb.formats.prose import PROSE_SUFFIXES
from bkb.learn.config import FILE_NAME

_ECHO = 3  # seconds after a save, in which a change on disk is taken to be that save


class Watcher:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._outside: set[Path] = set()
        self._saved: dict[Path, float] = {}

    def watch_workspace(self) -> None:
        suffixes = ",".join(suffix[1:] for suffix in sorted({*SUFFIXES, *PROSE_SUFFIXES, ".gz"}))
        self._register([f"**/*.{{{suffixes}}}", f"**/{FILE_NAME}"])

    def watch_outside(self, folders: Sequence[Path], sources: Iterable[Path]) -> None:
        outside = {path for path in sources if not any(map(path.is_relative_to, folders))}
        if (new := outside - self._outside) and self._support.relative_pattern_support:
            self._outside |= new
            parents = {path.parent for path in new}
            self._register([lsp.RelativePattern(parent.as_uri(), "*") for parent in parents])

    def note_save(self, path: Path) -> None:
        """A translation's own saves teach nothing, so they start no build."""
        self._saved[path] = monotonic()

    def matters(self, path: Path, folders: Sequence[Path]) -> bool:
        if path in self._saved and monotonic() < self._saved[path] + _ECHO:
            return False
        inside = [path.relative_to(folder) for folder in folders if path.is_relative_to(folder)]
        return path in self._outside or any(not _is_hidden(each) for each in inside)

    @property
    def _support(self) -> lsp.DidChangeWatchedFilesClientCapabilities:
        workspace = self._server.client_capabilities.workspace
        support = workspace and workspace.did_change_watched_files
        return support or lsp.DidChangeWatchedFilesClientCapabilities()

    def _register(self, patterns: Sequence[lsp.GlobPattern]) -> None:
        if self._support.dynamic_registration:
            watchers = [lsp.FileSystemWatcher(pattern) for pattern in patterns]
            options = lsp.DidChangeWatchedFilesRegistrationOptions(watchers)
            wanted = lsp.Registration(str(uuid4()), lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self._server.client_register_capability(lsp.RegistrationParams([wanted]))


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") or part == "node_modules" for part in path.parts)
