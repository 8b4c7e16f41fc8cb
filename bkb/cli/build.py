"""bkb build"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from bkb.cli.banks import fits, narrowed, other_languages, several, workspace_of
from bkb.cli.options import BankFolder, SourceCode, TargetCode
from bkb.cli.progress import progress_display
from bkb.cli.streams import counted, say, shown, warn
from bkb.errors import BkbError

if TYPE_CHECKING:
    from bkb.bank import Order, Report, SourceReport
    from bkb.text.languages import LanguagePair

Paths = list[Path] | None


def build(
    paths: Annotated[
        Paths, Argument(metavar="[PATH]...", help="Memories, translated files, or folders.")
    ] = None,
    glossary: Annotated[
        Paths, Option(metavar="FILE", help="A file of terms. May be repeated.")
    ] = None,
    parallel: Annotated[
        tuple[Path, Path] | None,
        Option(metavar="SOURCE TARGET", help="A text and its translation, line for line."),
    ] = None,
    remove: Annotated[
        Paths, Option(metavar="PATH", help="A source to drop, with its pairs.")
    ] = None,
    bank: BankFolder = None,
    source: SourceCode = None,
    target: TargetCode = None,
) -> None:
    """Add sources to the bank, and bring it up to date with them all."""
    from bkb.bank import Order

    order = Order(paths or (), glossary or (), [parallel] if parallel else (), remove or ())
    order.check()
    named = [*order.add, *order.glossaries, *(parallel or ())]
    banks = _banks(bank, source, target, order)
    if remove and len(banks) > 1:
        raise several("--remove works on one bank, and there are several", list(banks.values()))
    reports = [_build(folder, languages, order) for folder, languages in banks.items()]
    failed = {each.path for report in reports for each in report.sources if each.problem}
    if failed.intersection(map(Path.resolve, named)):
        raise Exit(1)


def _build(folder: Path, languages: "LanguagePair", order: "Order") -> "Report":
    from bkb.bank import Bank
    from bkb.learn.build import build
    from bkb.store.record import create_record

    if not order.remove:
        create_record(folder, languages)
    with progress_display() as show:
        report = build(folder, order, show)
    for source in report.sources:
        for line in _described(source):
            say(line)
        if source.problem:
            warn(f"Warning: {source.problem}")
    for path in report.removed:
        say(f"{shown(path)}: removed")
    with Bank.open(folder) as bank:
        examples, terms = bank.size
    say(f"{shown(folder)}: {counted(examples, 'example')}, {counted(terms, 'term')}")
    if not report.sources:
        warn(f"No file says that it is from {languages.source} to {languages.target}. Name one.")
    return report


def _described(source: "SourceReport") -> Iterator[str]:
    tally = source.tally
    kept = ", kept from an earlier build" if source.problem and tally.pairs else ""
    yield f"{shown(source.path)}: {counted(tally.pairs, 'pair')}{kept}"
    for reason, count in tally.skipped.items():
        lines = tally.skipped_lines[reason]
        listed = ", ".join(map(str, lines)) + (", ..." if count > len(lines) else "")
        yield f"  skipped {count:,}: {reason} ({'lines' if count > 1 else 'line'} {listed})"
    for line, message in tally.notices:
        yield f"  line {line}: {message}"


def _banks(
    folder: Path | None, source: str | None, target: str | None, order: "Order"
) -> "dict[Path, LanguagePair]":
    """The banks to build: the one named, else those that the options and the files point to."""
    from bkb.store.record import is_bank, languages_of

    if folder is None:
        return _own_banks(source, target, order)
    if not is_bank(folder):
        return {folder: _pair([*order.add, *order.glossaries], source, target)}
    if not fits(languages := languages_of(folder), source, target):
        raise other_languages(folder, languages)
    return {folder: languages}


def _own_banks(
    source: str | None, target: str | None, order: "Order"
) -> "dict[Path, LanguagePair]":
    from bkb.text.languages import LanguagePair

    workspace, named = workspace_of(), [*order.add, *order.glossaries]
    config, banks = workspace.config, workspace.banks()
    source = source or (config.source.tag if config.source else None)
    own = [LanguagePair(config.source, each) for each in config.targets if config.source]
    if not (source and target):
        pairs = narrowed(own or list(banks), source, target)
        if pairs and not (named or order.parallel):
            return {workspace.bank_folder(pair): pair for pair in pairs}
    if not target and len(config.targets) == 1:
        target = config.targets[0].tag
    pair = _pair(named or [workspace.root], source, target, own or list(banks))
    return {workspace.bank_folder(pair): pair}


def _pair(
    paths: Sequence[Path],
    source: str | None,
    target: str | None,
    usual: Sequence["LanguagePair"] = (),
) -> "LanguagePair":
    """The languages given, else those of the files. A usual pair that fits them is preferred."""
    from bkb.learn.discovery import files_in, pairs_in
    from bkb.learn.documents import document_languages
    from bkb.text.languages import parse_language, parse_pair

    if source and target:
        return parse_pair(source, target)
    files = [file for path in paths for file in (files_in(path) if path.is_dir() else [path])]
    declared = pairs_in(files, source, target)
    if not declared:
        named = document_languages(files, parse_language(source) if source else None)
        pairs = narrowed(list(usual), source, target) or narrowed(named, source, target)
    else:
        pairs = [_as_usual(pair, usual) for pair in narrowed(declared, source, target)]
    if not (pairs := list(dict.fromkeys(pairs))):
        raise BkbError("The files do not say their languages. Give --source and --target.")
    if len(pairs) > 1:
        raise several("There are several language pairs", pairs)
    return pairs[0]


def _as_usual(pair: "LanguagePair", usual: Sequence["LanguagePair"]) -> "LanguagePair":
    for one_way in (pair, pair.reversed()):
        for known in narrowed(list(usual), one_way.source.tag, one_way.target.tag):
            regions = known.target.region, one_way.target.region
            if regions[0] == regions[1] or None in regions:
                return known
    return pair
