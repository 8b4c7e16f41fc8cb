"""Which translations are fit to learn from."""

import re
from collections import Counter
from collections.abc import Iterable

from bkb.formats.limits import MAX_SEGMENT_CHARACTERS, TOO_LONG
from bkb.formats.segments import State
from bkb.formats.units import Kind, Notice, Reading, Skipped, Unit
from bkb.text.codes import MARKER
from bkb.text.languages import LanguagePair
from bkb.text.placeables import PLACEHOLDER, TAG, URL

UNTRANSLATED = "not translated"
UNCONFIRMED = "fuzzy, rejected or not reviewed"
MERGE_CONFLICT = "merge conflict"
COPIED = "an untranslated copy of the source"
REASONS = {State.OPEN: UNTRANSLATED, State.DRAFT: UNCONFIRMED, State.LOCKED: "locked"}

# Names and labels such as "OK" or "Microsoft Office Word" are rightly the same in both languages.
_SENTENCE_WORDS = 3
_WORD = re.compile(r"[^\W\d_]+")
_UNSPACED_SENTENCE_END = ("。", "！", "？")
_PLACEABLE = re.compile(f"{URL}|{TAG}|{PLACEHOLDER}")
_VISIBLE = re.compile(rf"(?!{MARKER.pattern})\S")


def vetted(reading: Iterable[Unit | Skipped | Notice], languages: LanguagePair) -> Reading:
    """A reading with its unfit units skipped, and a last word on why if it gave none."""
    gave_any = False
    reasons: Counter[str] = Counter()
    for item in reading:
        if isinstance(item, Unit) and (reason := _flaw(item, languages)):
            item = Skipped(item.line, reason)
        if isinstance(item, Skipped):
            reasons[item.reason] += 1
        gave_any = gave_any or isinstance(item, Unit)
        yield item
    if not gave_any:
        why = "; ".join(f"{count:,} {reason}" for reason, count in reasons.most_common())
        source, target = languages
        yield Notice(1, f"No pairs from {source} to {target}: {why or 'the file holds no units'}.")


def state_of(source: str, target: str, is_draft: bool) -> State:
    """The state of a segment that is not locked, in a format that has no mark for 'confirmed'."""
    if is_blank(target) and not (target and is_blank(source)):
        return State.OPEN
    return State.DRAFT if is_draft or is_copied_sentence(source, target) else State.TRANSLATED


def is_blank(text: str) -> bool:
    """Whether there is nothing but white space and inline codes."""
    return not _VISIBLE.search(text)


def is_copied_sentence(source: str, target: str) -> bool:
    if source != target:
        return False
    if source.endswith(_UNSPACED_SENTENCE_END):
        return True
    chunks = (chunk.strip(".,;:!?…") for chunk in _PLACEABLE.sub(" ", source).split())
    words = [chunk for chunk in chunks if _WORD.fullmatch(chunk)]
    return len(words) >= _SENTENCE_WORDS and not all(word[0].isupper() for word in words)


def _flaw(unit: Unit, languages: LanguagePair) -> str | None:
    """Why a unit must not be learned, whatever its file says of it."""
    source, target = unit.source, unit.target
    if len(source) > MAX_SEGMENT_CHARACTERS or len(target) > MAX_SEGMENT_CHARACTERS:
        return TOO_LONG
    if is_blank(source) or is_blank(target):
        return UNTRANSLATED
    try:
        (source + target + unit.context + unit.codes).encode()
    except UnicodeEncodeError:
        return "not in the file's encoding; save the file as UTF-8"
    may_be_same = unit.kind is Kind.TERM or source != target
    if may_be_same or languages.source.is_like(languages.target):
        return None
    return COPIED if is_copied_sentence(source, target) else None
