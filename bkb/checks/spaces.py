"""Programs join messages end to end, so the white space at a source's edges must be kept."""

from collections.abc import Iterator

from bkb.checks.findings import Finding, Fix, Severity, Text
from bkb.formats.segments import Side
from bkb.text.tokens import is_unspaced

_FULL_WIDTH_SIGNS = "。，、：；！？（）「」"
_SPACED_IN_FRENCH = tuple(":;!?»%")


def check_spaces(source: Text, target: Text) -> Iterator[Finding]:
    original, bare = source.text.strip(), target.text.strip()
    if not original or not bare:
        return
    (wanted_head, wanted_tail), (head, tail) = _edges(source.text), _edges(target.text)
    is_french = target.language.code == "fr" and bare.startswith(_SPACED_IN_FRENCH)
    if not is_french and (severity := _severity(wanted_head, head, original[0] + bare[0])):
        message = _message("starts", wanted_head, head)
        fix = Fix("Start as the source does", wanted_head + bare + tail)
        yield Finding(severity, "space-start", message, Side.TARGET, 0, len(head) or 1, fix)
    if severity := _severity(wanted_tail, tail, original[-1] + bare[-1]):
        message = _message("ends", wanted_tail, tail)
        fix = Fix("End as the source does", head + bare + wanted_tail)
        span = len(target.text) - (len(tail) or 1), len(target.text)
        yield Finding(severity, "space-end", message, Side.TARGET, *span, fix)


def _edges(text: str) -> tuple[str, str]:
    return text[: len(text) - len(text.lstrip())], text[len(text.rstrip()) :]


def _severity(wanted: str, found: str, neighbours: str) -> Severity | None:
    """A space of one kind may stand for another, and Chinese or Japanese may need none."""
    if ("\n" in wanted) != ("\n" in found):
        return Severity.ERROR  # gettext refuses it
    if len(wanted) == len(found):
        return None
    if is_unspaced(neighbours) or any(each in _FULL_WIDTH_SIGNS for each in neighbours):
        return None
    return Severity.HINT if wanted and found else Severity.WARNING


def _message(verb: str, wanted: str, found: str) -> str:
    ours, theirs = _described(wanted), _described(found)
    return f"The source {verb} with {ours}, the translation with {theirs}."


def _described(spaces: str) -> str:
    noun = "line break" if "\n" in spaces else "space"
    count = spaces.count("\n") or len(spaces)
    return {0: "no space", 1: f"a {noun}"}.get(count, f"{count} {noun}s")
