"""A document read from disk, to be written back with some targets changed and no other byte."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from bkb.errors import BkbError
from bkb.formats import markup
from bkb.formats.document import Document, Edit, apply_edits
from bkb.formats.editing import check_document_size
from bkb.formats.files import blaming, encoding_of
from bkb.formats.lines import count_line_ends
from bkb.formats.registry import open_document, text_format
from bkb.text.languages import LanguagePair


class DocumentFile(NamedTuple):
    path: Path
    document: Document
    encoding: str
    is_xml: bool

    def encode(self, edits: Iterable[Edit]) -> bytes:
        """The file's bytes after these edits."""
        text = apply_edits(self.document.text, edits)
        try:
            return text.encode(self.encoding, "xmlcharrefreplace" if self.is_xml else "strict")
        except UnicodeEncodeError as error:
            line = count_line_ends(text[: error.start]) + 1
            raise BkbError(
                f"{self.path}: line {line} needs {text[error.start]!r}, which {self.encoding} "
                "cannot hold. Convert the file to UTF-8."
            ) from error


def load_document(path: Path, languages: LanguagePair | None = None) -> DocumentFile:
    with blaming(path):
        declaration = text_format(path, languages, None).encoding_declaration
        check_document_size(path.stat().st_size)
        encoding, data = encoding_of(path, declaration), path.read_bytes()
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError as error:
            line = count_line_ends(data[: error.start].decode(encoding)) + 1
            raise BkbError(f"line {line} is not valid {encoding}. Save it as UTF-8.") from error
    is_xml = declaration == markup.ENCODING_DECLARATION
    return DocumentFile(path, open_document(path, text, languages), encoding, is_xml)
