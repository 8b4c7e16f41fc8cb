"""Reading compiled gettext catalogs. The standard library's reader drops the plural of an id."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bkb.errors import BkbError
from bkb.formats.files import declared_encoding, open_bytes
from bkb.formats.locales import direction, oriented
from bkb.formats.po import ENCODING_DECLARATION, Header, read_header
from bkb.formats.units import Declared, Notice, Reading, Unit
from bkb.text.languages import LanguagePair

_BYTE_ORDERS = {b"\xde\x12\x04\x95": "<", b"\x95\x04\x12\xde": ">"}
_REVISION_AT, _TABLES_AT, _SYSTEM_DEPENDENT_AT = 4, 8, 36  # offsets in the file
_MINOR_REVISIONS = 1 << 16  # the major one is the upper half of the word
_LAST_MAJOR_REVISION = 1
_DESCRIPTOR_SIZE = 8
_CONTEXT_END = "\x04"
_FORM_END = "\0"
_DAMAGED = "it is damaged, or no MO file. Compile it again with msgfmt."


def read_units(path: Path, wanted: LanguagePair) -> Reading:
    catalog = _Catalog.load(path)
    header = catalog.header(path)
    way = direction(header.languages, wanted)
    for number, message in enumerate(catalog.messages(), start=1):
        key, forms = (part.decode(header.encoding, "surrogateescape") for part in message)
        context, _, ids = key.rpartition(_CONTEXT_END)
        singular, _, plural = ids.partition(_FORM_END)
        for form, target in enumerate(forms.split(_FORM_END) if key else ()):
            source = plural if plural and form != header.plural_forms.singular else singular
            yield oriented(Unit(source, target, number, context), header.languages, way)
    if way and catalog.has_system_dependent_messages:
        yield Notice(1, "Messages with %<PRIu64> or the like are left out. msgunfmt recovers them.")


def declared_languages(path: Path) -> Declared:
    return _Catalog.load(path).header(path).languages


@dataclass(frozen=True)
class _Catalog:
    data: bytes
    order: str

    @classmethod
    def load(cls, path: Path) -> "_Catalog":
        with open_bytes(path) as file:
            data = file.read()
        if (order := _BYTE_ORDERS.get(data[:_REVISION_AT])) is None:
            raise BkbError(_DAMAGED)
        catalog = cls(data, order)
        if catalog._words(_REVISION_AT, 1)[0] // _MINOR_REVISIONS > _LAST_MAJOR_REVISION:
            raise BkbError("it is in a later MO format. Turn it into PO with msgunfmt.")
        return catalog

    @property
    def has_system_dependent_messages(self) -> bool:
        """These stand in tables of their own, which came with the first minor revision."""
        minor_revision = self._words(_REVISION_AT, 1)[0] % _MINOR_REVISIONS
        return bool(minor_revision and self._words(_SYSTEM_DEPENDENT_AT, 1)[0])

    def header(self, path: Path) -> Header:
        key, value = next(self.messages(), (b"", b""))
        raw = b"" if key else value
        encoding = declared_encoding(raw, ENCODING_DECLARATION)
        return read_header(raw.decode(encoding, "replace"), path)

    def messages(self) -> Iterator[tuple[bytes, bytes]]:
        count, keys, values = self._words(_TABLES_AT, 3)
        for offset in range(0, count * _DESCRIPTOR_SIZE, _DESCRIPTOR_SIZE):
            yield self._string(keys + offset), self._string(values + offset)

    def _string(self, descriptor: int) -> bytes:
        size, start = self._words(descriptor, 2)
        if start + size > len(self.data):
            raise BkbError(_DAMAGED)
        return self.data[start : start + size]

    def _words(self, offset: int, count: int) -> tuple[int, ...]:
        try:
            return struct.unpack_from(f"{self.order}{count}I", self.data, offset)
        except struct.error:
            raise BkbError(_DAMAGED) from None
