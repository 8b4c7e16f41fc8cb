"""The SQLite file that holds a bank's text and the translator's decisions; see schema.sql."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from importlib.resources import files
from itertools import chain
from pathlib import Path
from threading import RLock

from bkb.errors import BkbError
from bkb.text.languages import LanguagePair, parse_pair

FORMAT = 2
FILE_NAME = "record.sqlite"
BANKS_FOLDER = ".bkb"

_APPLICATION_ID = int.from_bytes(b"bkb ")
_PATIENCE = 60  # seconds to wait for another process's transaction
_BULK_CACHE = 1 << 16  # KiB
_BULK_JOURNAL = 1 << 14  # pages
_ROWS_AT_ONCE = 4096  # a statement may have 32,766 values
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class Record:
    """One connection. Threads take turns with it, a transaction at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._turn = RLock()
        if not is_bank(folder):
            raise BkbError(f"There is no bank in {folder}. Make one with `bkb build`.")
        with _explained(folder):
            self._connection = _connect(folder)
        try:
            source, target, root = self._identity()
        except BkbError:
            self.close()
            raise
        self.languages = parse_pair(source, target)
        # A bank that was copied out of its workspace still knows where its files are.
        self.root = self.workspace or (Path(root) if root else None)

    @property
    def workspace(self) -> Path | None:
        """The folder whose own bank this is, if any."""
        return self.folder.parent.parent if self.folder.parent.name == BANKS_FOLDER else None

    def close(self) -> None:
        self._connection.close()

    def outside_writes(self) -> int:
        """A number that changes whenever another connection has written."""
        with _explained(self.folder):
            return int(self._connection.execute("PRAGMA data_version").fetchone()[0])

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """See one state of the record throughout. Inside a transaction, join it."""
        with self._transaction("BEGIN"):
            yield self._connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Make all of the changes or none. They are on disk when the outermost block ends."""
        with self._transaction("BEGIN IMMEDIATE"):
            yield self._connection

    def prepare_for_build(self) -> None:
        with self.writing() as sql:
            # Format 1 lacks a column that builds alone use.
            if sql.execute("PRAGMA user_version").fetchone()[0] == 1:
                sql.execute("ALTER TABLE occurrences ADD digest INTEGER NOT NULL DEFAULT 0")
                sql.execute(f"PRAGMA user_version = {FORMAT}")
        # Rows arrive in no order of their keys, so cache more of that index and write it seldom.
        self._connection.execute(f"PRAGMA cache_size = -{_BULK_CACHE}")
        self._connection.execute(f"PRAGMA wal_autocheckpoint = {_BULK_JOURNAL}")

    def erase_deleted_text(self) -> None:
        """Deleted rows are overwritten at once, but the journal has copies until it is emptied."""
        with _explained(self.folder):
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def name_of(self, path: Path) -> str:
        """How the record spells a path, so that it survives a move of the workspace."""
        path = path.resolve()
        inside = self.root is not None and path.is_relative_to(self.root)
        return (path.relative_to(self.root or "") if inside else path).as_posix()

    def path_of(self, name: str) -> Path:
        return _joined(self.root, name)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._turn:
            if self._connection.in_transaction:
                yield
                return
            with _explained(self.folder), self._connection:
                self._connection.execute(begin)
                yield

    def _identity(self) -> tuple[str, str, str | None]:
        with self.reading() as sql:
            if sql.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise BkbError(f"{self.folder} holds something other than a bank. Name another.")
            if sql.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise too_new(self.folder)
            source, target, root = sql.execute("SELECT * FROM bank").fetchone()
        return source, target, root


def insert_rows(
    sql: sqlite3.Connection, statement: str, row: str, rows: Sequence[Sequence[object]]
) -> None:
    """Fill a statement's `{rows}`. `executemany` would take the interpreter's lock for each."""
    while rows:
        # Powers of two, since the connection keeps each distinct statement, and these are large.
        size = min(1 << len(rows).bit_length() - 1, _ROWS_AT_ONCE)
        sql.execute(statement.format(rows=",".join([row] * size)), [*chain(*rows[:size])])
        rows = rows[size:]


def is_bank(folder: Path) -> bool:
    return (folder / FILE_NAME).is_file()


def create_record(folder: Path, languages: LanguagePair) -> None:
    """Start an empty bank, unless there is one. A folder that holds anything else is refused."""
    if not is_bank(folder):
        _start(folder, languages)
    source, target = languages_of(folder)
    if not (source.is_like(languages.source) and target.is_like(languages.target)):
        raise BkbError(f"The bank in {folder} is from {source} to {target}. Name another folder.")


def languages_of(folder: Path) -> LanguagePair:
    with closing(Record(folder)) as record:
        return record.languages


def _start(folder: Path, languages: LanguagePair) -> None:
    from filelock import FileLock

    with _explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if any(not path.name.startswith(".") for path in folder.iterdir()) and not is_bank(folder):
            raise BkbError(f"{folder} holds other files and no bank. Name a new or empty folder.")
        _keep_out_of_git(folder.parent if folder.parent.name == BANKS_FOLDER else folder)
        with FileLock(folder / ".create.lock"):
            if not is_bank(folder):
                _write_empty_record(folder, languages)


def _keep_out_of_git(folder: Path) -> None:
    if not (ignore := folder / ".gitignore").exists():
        ignore.write_text("*\n", encoding="utf-8")


def _write_empty_record(folder: Path, languages: LanguagePair) -> None:
    unfinished = folder / f".{FILE_NAME}"
    unfinished.unlink(missing_ok=True)
    with closing(sqlite3.connect(unfinished, isolation_level=None)) as sql:
        schema = files("bkb.store").joinpath("schema.sql").read_text(encoding="utf-8")
        sql.executescript(f"BEGIN; {schema}")
        sql.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        sql.execute(f"PRAGMA user_version = {FORMAT}")
        sql.execute("INSERT INTO bank VALUES (?, ?, NULL)", [each.tag for each in languages])
        sql.execute("COMMIT")
        sql.execute("PRAGMA journal_mode = WAL")
    unfinished.rename(folder / FILE_NAME)


def _connect(folder: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(
        folder / FILE_NAME, timeout=_PATIENCE, isolation_level=None, check_same_thread=False
    )
    connection.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
    return connection


@lru_cache(maxsize=1024)
def _joined(root: Path | None, name: str) -> Path:
    return root / name if root else Path(name)


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, OSError) as error:
        if getattr(error, "sqlite_errorname", "").startswith(_DAMAGE):
            raise BkbError(
                f"{folder / FILE_NAME} is damaged. Restore it from a backup, "
                "or move the folder away and build a new bank."
            ) from error
        if not isinstance(error, sqlite3.OperationalError | OSError):
            raise
        raise cannot_write(folder, error) from error


def too_new(folder: Path) -> BkbError:
    return BkbError(f"A newer bkb made the bank in {folder}. Upgrade to use it.")


def cannot_write(folder: Path, error: Exception) -> BkbError:
    reason = getattr(error, "strerror", None) or error
    return BkbError(
        f"Cannot use the bank in {folder}: {reason}. "
        "Check that it is a folder you may write to, and that the disk has room."
    )
