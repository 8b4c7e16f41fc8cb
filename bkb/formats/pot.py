"""Starting a catalog from a gettext template."""

import re
from datetime import UTC, datetime

from bkb.formats.lines import BOM, line_end_of
from bkb.formats.plurals import plural_rule
from bkb.formats.po import is_header, quote, read_fields, split_entries
from bkb.formats.po_flags import without_fuzzy
from bkb.text.languages import Language, parse_language

_HEADER_LINE = re.compile(r"([^:\n]+):[ \t]*([^\n]*)")
_VARIANTS = {"Latn": "@latin", "Cyrl": "@cyrillic"}


def locale_name(language: Language) -> str:
    """As gettext spells it, in a header and in a file's name: pt_BR, sr_RS@latin."""
    subtags = language.tag.split("-")
    is_usual = language.script == parse_language(language.code).script
    variant = "" if is_usual else _VARIANTS.get(language.script, "")
    return "_".join(subtag for subtag in subtags if subtag not in _VARIANTS) + variant


def catalog_from_template(template: str, language: Language) -> str:
    """An empty catalog, to be saved as UTF-8, with the language's own plural forms."""
    line_end = line_end_of(template)
    entries = split_entries(template.removeprefix(BOM))
    if not (entries and is_header(read_fields(entries[0])[0])):
        entries[:0] = [f'msgid ""{line_end}msgstr ""{line_end}{line_end}']
    header = _filled_header(entries[0], language, line_end)
    forms = plural_rule(language).forms
    return header + "".join(_with_forms(entry, forms, line_end) for entry in entries[1:])


def _filled_header(entry: str, language: Language, line_end: str) -> str:
    field = read_fields(entry)[0][1]
    values = dict(_HEADER_LINE.findall(field.value.text)) | {
        "PO-Revision-Date": f"{datetime.now(UTC):%Y-%m-%d %H:%M%z}",
        "Last-Translator": "",
        "Language-Team": "none",
        "Language": locale_name(language),
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": str(plural_rule(language)),
    }
    header = quote("".join(f"{name}: {value}\n" for name, value in values.items()), line_end)
    return without_fuzzy(entry[: field.value.start - 1] + header + entry[field.stop :])


def _with_forms(entry: str, count: int, line_end: str) -> str:
    fields = read_fields(entry)[0]
    plural = next((field for field in fields if field.keyword == "msgid_plural"), None)
    if plural is None:
        return entry
    forms = "".join(f'{line_end}msgstr[{form}] ""' for form in range(count))
    return entry[: plural.stop] + forms + entry[fields[-1].stop :]
