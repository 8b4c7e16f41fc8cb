"""Filling the empty targets of a bilingual file."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bkb.errors import BkbError
from bkb.formats import (
    Change,
    DocumentFile,
    Edit,
    Segment,
    Skipped,
    State,
    Status,
    apply_edits,
    is_document,
    is_table,
    load_document,
    open_document,
)
from bkb.formats.delimited import is_formula
from bkb.formats.limits import MAX_SEGMENT_CHARACTERS, TOO_LONG
from bkb.formats.locales import Direction, direction, other_languages
from bkb.learn.progress import OnProgress, Progress, Stage
from bkb.search.query import Context
from bkb.text.languages import LanguagePair
from bkb.translate.suggestion import Suggestion

_FORMULA = "a spreadsheet would run its draft as a formula"


class Drafted(NamedTuple):
    segments: list[tuple[Segment, list[Suggestion]]]
    edits: list[Edit]  # they write each best draft, marked for review
    passed_over: list[Skipped]


def load_for(path: Path, languages: LanguagePair) -> DocumentFile:
    """Load a file, unless it says that it is not from and to these languages."""
    if not is_document(path):
        raise BkbError(f"{path} is not PO, XLIFF, TSV or CSV. Give plain lines on standard input.")
    loaded = load_document(path, languages)
    if direction(loaded.document.languages, languages) is not Direction.FORWARD:
        raise BkbError(
            f"{path} is {other_languages(loaded.document.languages)} than the bank "
            f"({languages.source} to {languages.target}). Use another bank, or --reverse."
        )
    return loaded


def draft_document(
    loaded: DocumentFile,
    translate: Callable[..., list[Suggestion]],
    progress: OnProgress,
) -> Drafted:
    """Draft each segment whose target is empty, with a `Reader.translate`."""
    document, drafts, passed_over, previous = loaded.document, [], [], ""
    for segment in document:
        source = segment.source.text
        if segment.state is State.OPEN and source.strip():
            if fault := segment.fault or (TOO_LONG if len(source) > MAX_SEGMENT_CHARACTERS else ""):
                passed_over.append(Skipped(segment.line, fault))
            else:
                progress(Progress(Stage.DRAFTING, segment.number / len(document)))
                context = Context(segment.context, previous, segment.protected)
                found = translate(source, context=context)
                if is_table(loaded.path) and is_formula(found[0].text) and not is_formula(source):
                    passed_over.append(Skipped(segment.line, _FORMULA))
                else:
                    drafts.append((segment, found))
        previous = source
    changes = (Change(segment, best.text, Status.NEEDS_REVIEW) for segment, (best, *_) in drafts)
    return Drafted(drafts, document.edits(changes), passed_over)


def unmarked(
    loaded: DocumentFile, drafted: Drafted, languages: LanguagePair
) -> list[tuple[str, str]]:
    """The drafts that will look like finished translations, as the format has no review mark."""
    filled = open_document(loaded.path, apply_edits(loaded.document.text, drafted.edits), languages)
    segments = (filled[segment.number] for segment, _ in drafted.segments)
    return [
        (each.source.text, each.target.text) for each in segments if each.state is State.TRANSLATED
    ]
