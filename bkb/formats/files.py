"""Files on disk, as text. A byte order mark and the line ends stay in the text."""

import codecs
import gzip
import io
import os
import re
import shutil
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from bkb.errors import BkbError
from bkb.formats.lines import BOM

_HEAD_BYTES = 1 << 16
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
# XML may also show its byte order by how its first < is spelt.
_BYTE_ORDER_MARKS = {
    start.encode(name): name for start in (BOM, "<") for name in ("utf-16-le", "utf-16-be")
}


def suffix_of(path: Path) -> str:
    """The suffix that tells the format: .tmx for Memory.TMX.gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def open_bytes(path: Path) -> gzip.GzipFile | io.BufferedReader:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def encoding_of(path: Path, declaration: bytes | None = None) -> str:
    """The encoding that a file states: by its byte order mark, or as group 1 of a pattern."""
    with open_bytes(path) as file:
        head = file.read(_HEAD_BYTES)
    if head[:2] in _BYTE_ORDER_MARKS:
        return _BYTE_ORDER_MARKS[head[:2]]
    if declaration is None or head.startswith(codecs.BOM_UTF8):
        return "utf-8"
    return declared_encoding(head, declaration)


def declared_encoding(head: bytes, declaration: bytes) -> str:
    found = re.search(declaration, head)
    name = found[1].decode() if found else "utf-8"
    try:
        "".encode(name)
    except LookupError:
        raise BkbError(f"its encoding {name} is unknown. Save it as UTF-8.") from None
    return name


def open_text(path: Path, encoding: str) -> io.TextIOWrapper:
    """Undecodable bytes become lone surrogates, so that they cost only the unit they are in."""
    return io.TextIOWrapper(open_bytes(path), encoding, "surrogateescape", newline="")


def refuse_if_read_only(path: Path) -> None:
    """Replacing a file takes only its folder's permission, so its own has to be asked for."""
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & _WRITABLE):
        raise BkbError(f"{path} is read-only, so it was left alone. Make it writable first.")


def write_atomically(path: Path, data: bytes) -> None:
    """Whatever happens meanwhile, the file holds either all it held before or all of `data`."""
    refuse_if_read_only(path)
    real = path.resolve()
    # What tempfile makes is private, and on Windows would stay so, shutting colleagues out.
    draft = real.with_name(f".bkb-{uuid4().hex}")
    with blaming(path):
        try:
            with draft.open("xb") as file:
                if real.exists():
                    shutil.copymode(real, draft)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong with a file into a message that names it."""
    try:
        yield
    except BkbError as error:
        raise BkbError(f"{path}: {error}") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BkbError(f"{path}: the archive is damaged. Compress the file again.") from error
    except OSError as error:
        raise BkbError(f"{path}: {error.strerror}. Check the path and its permissions.") from error
    except UnicodeDecodeError as error:
        raise BkbError(f"{path}: it is not valid {error.encoding}. Save it as UTF-8.") from error
