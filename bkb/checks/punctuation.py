"""A translation should end as its source does, in the marks of its own language."""

from collections.abc import Iterator

import regex

from bkb.checks.findings import Finding, Fix, Severity, Text, quoted
from bkb.formats.segments import Side

_FORMS = {".": ".。．｡।॥۔։።។။", "?": "?？؟፧\u037e", "!": "!！", ":": ":："}
_OWN_FORMS = {
    "zh ja yue": {".": "。", "?": "？", "!": "！", ":": "："},
    "ar fa": {"?": "؟"},
    "ur": {".": "۔", "?": "؟"},
    "hi bn ne pa": {".": "।"},
    "hy": {".": "։"},
    "am": {".": "።"},
    "km": {".": "។"},
    "my": {".": "။"},
    "el": {"?": ";"},
    "fr": {"?": "\u00a0?", "!": "\u00a0!", ":": "\u00a0:"},
}
# What a language does not end a sentence with a mark for. Armenian puts two of them inside a word.
_UNMARKED = {"th": ".?", "lo": ".", "hy": "?!"}
_ELLIPSIS = "…"

# Closing quotes, brackets, tags and a CJK access key such as (&S) stand on either side of the mark.
_TRAILING = regex.compile(
    r"(?r)(?:[(（][&_~]\w[)）]|[\s\p{Pe}\p{Pf}\p{Pi}\p{Cf}\p{Co}\"'*_]|</\w{1,40}>){0,20}\Z"
)


def check_punctuation(source: Text, target: Text) -> Iterator[Finding]:
    (wanted, first, last), (found, start, stop) = _ending(source), _ending(target)
    unmarked = _UNMARKED.get(target.language.code, "") + _UNMARKED.get(source.language.code, "")
    if wanted == found or any(mark and mark in unmarked for mark in (wanted, found)):
        return
    if (wanted, found, target.language.code) == ("?", ".", "ja"):  # particles mark a question
        return
    # A label's colon and a command's ellipsis mean something. Other marks are a matter of style.
    matters = wanted == "?" or (not found and wanted in (":", _ELLIPSIS))
    mark = _own_form(wanted, source, target)
    ours, theirs = _described(source.text[first:last]), _described(target.text[start:stop])
    message = f"The source ends with {ours}, the translation with {theirs}."
    ended = target.text[:start].rstrip() + mark + target.text[stop:]
    # Beside a quote or a tag the mark's place is open, and Spanish also marks a question's start.
    is_placed = found or not target.text[stop:].strip()
    is_paired = target.language.code == "es" and wanted in ("?", "!")
    fix = (
        Fix(f"End with {_described(mark)}", ended) if mark and is_placed and not is_paired else None
    )
    severity = Severity.WARNING if matters else Severity.HINT
    span = max(min(start, stop - 1), 0), stop
    yield Finding(severity, "punctuation", message, Side.TARGET, *span, fix)


def _ending(text: Text) -> tuple[str, int, int]:
    """The final mark as English would write it, or "", and where it stands."""
    trailing = _TRAILING.search(text.text)
    body = text.text[: trailing.start()] if trailing else text.text
    if body.endswith(("...", _ELLIPSIS)):
        return _ELLIPSIS, len(body.rstrip("." + _ELLIPSIS)), len(body)
    last = "?" if text.language.code == "el" and body.endswith(";") else body[-1:]
    mark = next((mark for mark, forms in _FORMS.items() if last and last in forms), "")
    return mark, len(body) - len(mark), len(body)


def _own_form(mark: str, source: Text, target: Text) -> str:
    if mark == _ELLIPSIS:
        return "..." if "..." in source.text else mark
    code = target.language.code
    return next((x for codes, x in _OWN_FORMS.items() if code in codes.split()), {}).get(mark, mark)


def _described(mark: str) -> str:
    return quoted(mark.strip()) if mark else "no mark"
