"""Reading compiled gettext catalogs."""

import struct
from collections.abc import Iterator
from pathlib import Path

from bkb.errors import BkbError
from bkb.formats.files import declared_encoding, open_bytes
from bkb.formats.locales import direction, oriented
from bkb.formats.po import ENCODING_DECLARATION, Header, read_header
from bkb.formats.units import Declared, Reading, Unit
from bkb.text.languages import LanguagePair

_BYTE_ORDERS = {b"\xde\x12\x04\x95": "<", b"\x95\x04\x12\xde": ">"}
_COUNT_OFFSET = 8
_DESCRIPTOR_SIZE = 8
_CONTEXT_END = "\x04"
_FORM_END = "\0"


def read_units(path: Path, wanted: LanguagePair) -> Reading:
    header, encoding = _header(path)
    way = direction(header.languages, wanted)
    for number, message in enumerate(_messages(path), start=1):
        key, forms = (part.decode(encoding, "surrogateescape") for part in message)
        context, _, ids = key.rpartition(_CONTEXT_END)
        singular, _, plural = ids.partition(_FORM_END)
        for form, target in enumerate(forms.split(_FORM_END) if key else ()):
            source = plural if plural and form != header.plural_forms.singular else singular
            yield oriented(Unit(source, target, number, context), header.languages, way)


def declared_languages(path: Path) -> Declared:
    return _header(path)[0].languages


def _header(path: Path) -> tuple[Header, str]:
    key, value = next(_messages(path), (b"", b""))
    raw = b"" if key else value
    encoding = declared_encoding(raw, ENCODING_DECLARATION)
    return read_header(raw.decode(encoding, "replace"), path), encoding


def _messages(path: Path) -> Iterator[tuple[bytes, bytes]]:
    """The standard library's reader keeps only the singular id of a plural message."""
    with open_bytes(path) as file:
        data = file.read()

    def string(table: int, number: int) -> bytes:
        size, start = struct.unpack_from(f"{order}2I", data, table + number * _DESCRIPTOR_SIZE)
        return bytes(struct.unpack_from(f"{size}s", data, start)[0])

    try:
        order = _BYTE_ORDERS[data[:4]]
        count, keys, values = struct.unpack_from(f"{order}3I", data, _COUNT_OFFSET)
        for number in range(count):
            yield string(keys, number), string(values, number)
    except (KeyError, struct.error):
        raise BkbError("it is damaged, or no MO file. Compile it again with msgfmt.") from None
