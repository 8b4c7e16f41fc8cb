"""bkb translate"""

import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from bkb.cli.banks import open_bank
from bkb.cli.jobs import declared_in
from bkb.cli.machine import start_machine
from bkb.cli.options import AsJson, BankFolder, SourceCode, TargetCode
from bkb.cli.progress import progress_display
from bkb.cli.streams import counted, input_lines, print_json, print_line, warn
from bkb.errors import BkbError

if TYPE_CHECKING:
    from bkb.bank import Bank, RuleKind, Suggestion
    from bkb.bank.drafting import Drafted
    from bkb.formats import DocumentFile


def translate(
    file: Annotated[Path | None, Argument(help="A PO, XLIFF, TSV or CSV file to fill.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Where to write FILE.")] = None,
    in_place: Annotated[bool, Option("--in-place", help="Write FILE back to itself.")] = False,
    alternatives: Annotated[int, Option(min=1, help="The most drafts for a segment.")] = 1,
    reverse: Annotated[bool, Option("--reverse", help="Go from target to source.")] = False,
    without: Annotated[str, Option(metavar="KIND,...", help="Kinds of rule to leave out.")] = "",
    as_json: AsJson = False,
    bank: BankFolder = None,
    source: SourceCode = None,
    target: TargetCode = None,
) -> None:
    """Draft the lines of standard input, or the empty targets of a file."""
    if (output or in_place) and not file:
        raise BkbError("--output and --in-place need a FILE. Redirect lines with > instead.")
    if output and in_place:
        raise BkbError("Give either --output or --in-place.")
    kinds = _kinds(without)
    if file and not (bank or target):
        target = _language_to_ask_for(file, reverse=reverse)
    with open_bank(bank, source, target, file) as opened:
        reader = opened.reversed() if reverse else opened
        if "machine" not in kinds:
            start_machine(opened, reader)
        draft = partial(reader.translate, alternatives=alternatives, without=kinds)
        if file is None:
            for line in input_lines():
                _print_drafts(line, draft(line), as_json=as_json)
            return
        from bkb.bank.drafting import draft_document, load_for, unmarked
        from bkb.formats.files import refuse_if_read_only

        loaded = load_for(file, reader.languages)
        output = file if in_place else output
        if output:
            refuse_if_read_only(output)  # before the long work
        if output and output.resolve() != file.resolve():
            _refuse_if_learned_from(opened, output)
        with progress_display() as show:
            drafted = draft_document(loaded, draft, show)
        if output or not as_json:
            pairs = unmarked(loaded, drafted, reader.languages)
            opened.withhold_drafts(pair[::-1] if reverse else pair for pair in pairs)
            _write(loaded, drafted, output)
    for segment, suggestions in drafted.segments if as_json else ():
        print_json({**_as_json(segment.source.text, suggestions), "line": segment.line})
    for skipped in drafted.passed_over:
        warn(f"{file}:{skipped.line}: not drafted: {skipped.reason}")
    warn(f"Drafted {counted(len(drafted.segments), 'segment')}.")


def _kinds(names: str) -> "frozenset[RuleKind]":
    from bkb.bank import RuleKind

    try:
        return frozenset(RuleKind(name) for name in names.replace(",", " ").lower().split())
    except ValueError as error:
        raise BkbError(f"--without takes kinds from: {', '.join(RuleKind)}.") from error


def _language_to_ask_for(file: Path, *, reverse: bool) -> str | None:
    """The target language of the bank that a file needs, if the file says."""
    declared = declared_in(file)
    if reverse:
        return declared.source.tag if declared.source and not declared.source_is_assumed else None
    return declared.target.tag if len(declared.targets) == 1 and declared.target else None


def _refuse_if_learned_from(bank: "Bank", output: Path) -> None:
    learned = {source.path for source in bank.sources() if source.tally.pairs}
    if output.exists() and output.resolve() in learned:
        raise BkbError(f"The bank learns from {output}. Write to another file, or delete it first.")


def _print_drafts(source: str, suggestions: "list[Suggestion]", *, as_json: bool) -> None:
    if as_json:
        print_json(_as_json(source, suggestions))
    else:
        print_line(*(suggestion.text for suggestion in suggestions))


def _as_json(source: str, suggestions: "list[Suggestion]") -> dict[str, object]:
    return {"source": source, "suggestions": [asdict(suggestion) for suggestion in suggestions]}


def _write(loaded: "DocumentFile", drafted: "Drafted", output: Path | None) -> None:
    from bkb.formats import write_atomically

    data = loaded.encode(drafted.edits)
    if output is None:
        sys.stdout.buffer.write(data)
        return
    if (
        output.exists()
        and output.samefile(loaded.path)
        and output.read_bytes() != loaded.encode([])
    ):
        raise BkbError(f"{output} changed while it was drafted, so it was left alone. Try again.")
    write_atomically(output, data)
