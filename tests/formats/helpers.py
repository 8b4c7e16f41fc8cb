"""Doors that the tests of every format share."""

from bkb.formats import Change, Notice, Skipped, Unit, apply_edits, open_document, read_units
from bkb.text.codes import with_visible_codes
from bkb.text.languages import parse_pair

EN_DE = parse_pair("en", "de")


def read(path, content, languages=EN_DE, glossary=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_units(path, languages, glossary))


def pairs(reading):
    units = (item for item in reading if isinstance(item, Unit))
    return [(with_visible_codes(unit.source), with_visible_codes(unit.target)) for unit in units]


def skipped(reading):
    return [tuple(item) for item in reading if isinstance(item, Skipped)]


def notices(reading):
    return [tuple(item) for item in reading if isinstance(item, Notice)]


def changed(path, text, number, target=None, status=None):
    document = open_document(path, text)
    return apply_edits(text, document.edits([Change(document[number], target, status)]))


def at_cursor(path, marked):
    """The document, the segment and the offset of a text with $0 for its cursor."""
    offset = marked.index("$0")
    document = open_document(path, marked.replace("$0", ""))
    return document, document.segment_at(offset), offset


def tu(source, target, attributes="", properties=""):
    return (
        f'<tu{attributes}>{properties}<tuv xml:lang="en"><seg>{source}</seg></tuv>'
        f'<tuv xml:lang="de"><seg>{target}</seg></tuv></tu>'
    )


def tmx(*units, prolog=""):
    """A memory whose unit n is on line n + 1."""
    body = "\n".join(units)
    return f'{prolog}<tmx version="1.4"><header srclang="en"/><body>\n{body}\n</body></tmx>'


def xliff(*units):
    body = "\n".join(units)
    return (
        '<xliff version="1.2" xmlns:sdl="s" xmlns:mq="m">'
        f'<file source-language="en" target-language="de"><body>\n{body}\n</body></file></xliff>'
    )


def catalog(body, language="de", plural_forms="nplurals=2; plural=(n != 1);", charset="UTF-8"):
    """A catalog whose body starts on line 7."""
    return (
        f'msgid ""\nmsgstr ""\n"Language: {language}\\n"\n"Plural-Forms: {plural_forms}\\n"\n'
        f'"Content-Type: text/plain; charset={charset}\\n"\n\n{body}'
    )
