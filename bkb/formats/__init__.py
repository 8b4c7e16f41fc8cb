"""Translators' files, read and edited."""

from bkb.formats.document import Change, Document, Edit, Status, apply_edits
from bkb.formats.export import write_tmx, write_tsv
from bkb.formats.files import write_atomically
from bkb.formats.parallel import read_parallel
from bkb.formats.pot import catalog_from_template
from bkb.formats.registry import (
    SUFFIXES,
    declared_languages,
    is_document,
    is_memory,
    is_table,
    open_document,
    read_units,
)
from bkb.formats.saving import DocumentFile, load_document
from bkb.formats.segments import Passage, Plural, Segment, Side, State
from bkb.formats.units import Declared, Glossary, Kind, Known, Notice, Reading, Skipped, Unit

__all__ = [
    "SUFFIXES",
    "Change",
    "Declared",
    "Document",
    "DocumentFile",
    "Edit",
    "Glossary",
    "Kind",
    "Known",
    "Notice",
    "Passage",
    "Plural",
    "Reading",
    "Segment",
    "Side",
    "Skipped",
    "State",
    "Status",
    "Unit",
    "apply_edits",
    "catalog_from_template",
    "declared_languages",
    "is_document",
    "is_memory",
    "is_table",
    "load_document",
    "open_document",
    "read_parallel",
    "read_units",
    "write_atomically",
    "write_tmx",
    "write_tsv",
]
