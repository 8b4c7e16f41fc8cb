"""Which translations are fit to learn from."""

import re
from collections import Counter

from bkb.formats.limits import TOO_LONG, is_too_long
from bkb.formats.segments import State
from bkb.formats.units import Declared, Kind, Known, Notice, Reading, Skipped, Unit
from bkb.text.codes import MARKER
from bkb.text.languages import LanguagePair
from bkb.text.placeables import PLACEHOLDER, TAG, URL

UNTRANSLATED = "not translated"
UNCONFIRMED = "fuzzy, rejected or not reviewed"
MERGE_CONFLICT = "merge conflict"
COPIED = "an untranslated copy of the source"
NOT_EQUIVALENT = "marked as not equivalent to its source"
REASONS = {State.OPEN: UNTRANSLATED, State.DRAFT: UNCONFIRMED, State.LOCKED: "locked"}

# Names and labels such as "OK" or "Microsoft Office Word" are rightly the same in both languages.
_SENTENCE_WORDS = 3
_WORD = re.compile(r"[^\W\d_]+")
_UNSPACED_SENTENCE_END = ("。", "！", "？")
_PLACEABLE = re.compile(f"{URL}|{TAG}|{PLACEHOLDER}")
_VISIBLE = re.compile(rf"[^\s{MARKER.pattern.strip('[]')}]")


def vetted(reading: Reading, languages: LanguagePair) -> Reading:
    """Skip a reading's unfit units, give each notice once, and say why if there is no pair."""
    gave_any = False
    reasons: Counter[str] = Counter()
    messages: set[str] = set()
    for item in reading:
        if isinstance(item, Unit) and (reason := _flaw(item, languages)):
            item = Skipped(item.line, reason)
        if isinstance(item, (Unit, Known)):
            gave_any = True
        elif isinstance(item, Skipped):
            reasons[item.reason] += 1
        elif item.message in messages:
            continue
        else:
            messages.add(item.message)
        yield item
    if not gave_any:
        why = "; ".join(f"{count:,} {reason}" for reason, count in reasons.most_common())
        source, target = languages
        yield Notice(1, f"No pairs from {source} to {target}: {why or 'the file holds no units'}.")


def state_of(source: str, target: str, is_draft: bool, languages: Declared) -> State:
    """The state of a segment in a format that has no mark for "confirmed"."""
    if is_blank(target) and not (target and is_blank(source)):
        return State.OPEN
    is_copy = source == target and expects_changes(languages) and is_sentence(source)
    return State.DRAFT if is_draft or is_copy else State.TRANSLATED


def expects_changes(languages: Declared | LanguagePair) -> bool:
    """Between two regions of one language, most sentences rightly stay as they are."""
    source, target = languages.source, languages.target
    return not (source and target and source.is_like(target))


def is_blank(text: str) -> bool:
    """Whether there is nothing but white space and inline codes."""
    return not _VISIBLE.search(text)


def is_sentence(text: str) -> bool:
    if text.endswith(_UNSPACED_SENTENCE_END):
        return True
    chunks = (chunk.strip(".,;:!?…") for chunk in _PLACEABLE.sub(" ", text).split())
    words = [chunk for chunk in chunks if _WORD.fullmatch(chunk)]
    return len(words) >= _SENTENCE_WORDS and not all(word[0].isupper() for word in words)


def _flaw(unit: Unit, languages: LanguagePair) -> str | None:
    """Why a unit must not be learned, whatever its file says of it."""
    source, target = unit.source, unit.target
    if is_too_long(source, target):
        return TOO_LONG
    if is_blank(source) or is_blank(target):
        return UNTRANSLATED
    if _is_garbled(f"{source}{target}{unit.context}{unit.codes}"):
        return "not text in the file's encoding; save the file as UTF-8"
    if source == target and unit.kind is Kind.EXAMPLE and expects_changes(languages):
        return COPIED if is_sentence(source) else None
    return None


def _is_garbled(text: str) -> bool:
    """Undecodable bytes arrive as lone surrogates, and UTF-16 read as UTF-8 as NULs."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return True
    return "\0" in text
