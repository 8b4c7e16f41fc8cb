"""bkb show, bkb patterns and bkb fetch-parser"""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from bkb.cli.banks import open_bank
from bkb.cli.options import AsJson, BankFolder, SourceCode, TargetCode
from bkb.cli.progress import progress_display
from bkb.cli.streams import counted, print_json, say, shown, warn
from bkb.errors import BkbError
from bkb.text.codes import without_codes

if TYPE_CHECKING:
    from bkb.bank import Bank, BilingualPhrase, VerbPattern

Pair = Annotated[
    tuple[str, str] | None,
    Option("--pair", metavar="SOURCE TARGET", help="Any sentence and its translation."),
]


def show(
    example: Annotated[int | None, Argument(metavar="[ID]", help="An example's id.")] = None,
    pair: Pair = None,
    as_json: AsJson = False,
    svg: Annotated[bool, Option("--svg", help="Print a picture.")] = False,
    bank: BankFolder = None,
    source: SourceCode = None,
    target: TargetCode = None,
) -> None:
    """Show an example's two trees and what corresponds in them: its synchronous SSTC."""
    from bkb.align.itg import PARALLEL
    from bkb.structure import drawing, notation

    if svg and as_json:
        raise BkbError("Give either --json or --svg.")
    with open_bank(bank, source, target) as opened:
        analysis = opened.structure(*_texts(opened, example, pair))
    if as_json:
        print_json(
            {**notation.as_json(analysis.trees), "parallelism": round(analysis.parallelism, 2)}
        )
    else:
        print((drawing.as_svg if svg else notation.as_text)(analysis.trees))
    if analysis.parallelism < PARALLEL:
        warn("Few words correspond: this is no close translation, or the bank lacks its words.")


def patterns(
    verb: Annotated[str | None, Argument(help="An English verb, in any form.")] = None,
    pair: Pair = None,
    limit: Annotated[int | None, Option(min=1, help="The most patterns to list.")] = None,
    as_json: AsJson = False,
    bank: BankFolder = None,
    source: SourceCode = None,
    target: TargetCode = None,
) -> None:
    """List English verb patterns, such as "apply N to N", and how they were translated."""
    if verb and pair:
        raise BkbError("Give either a verb or --pair.")
    with open_bank(bank, source, target) as opened:
        with progress_display() as progress:
            opened.mine_patterns(lambda done: progress(("Parsing the examples", done, "")))
        english = opened if opened.languages.source.code == "en" else opened.reversed()
        if pair:
            phrases = english.bilingual_phrases(*(pair if english is opened else pair[::-1]))
            _print_phrases(phrases[:limit], as_json=as_json)
        else:
            _print_patterns(english.patterns(verb, limit=limit), as_json=as_json)


def fetch_parser() -> None:
    """Download the English parser, which gives better trees and finds verb patterns."""
    from bkb.structure.parser import MODEL, fetch_model

    warn(f"Fetching spaCy's {MODEL}...")
    fetch_model()
    warn("The parser is installed.")


def _texts(bank: "Bank", example_id: int | None, pair: tuple[str, str] | None) -> tuple[str, str]:
    if pair and example_id is None:
        return pair
    if pair or example_id is None:
        raise BkbError("Give either an example's id or --pair SOURCE TARGET.")
    if example := bank.example(example_id):
        return example.source, example.target
    raise BkbError(f"The bank has no example {example_id}. `bkb search` gives the ids.")


def _print_phrases(phrases: "list[BilingualPhrase]", *, as_json: bool) -> None:
    for phrase in phrases:
        if as_json:
            texts = {"source": without_codes(phrase.source), "target": without_codes(phrase.target)}
            print_json(phrase._asdict() | texts)
        else:
            times = counted(phrase.count, "time")
            say(f"{phrase.pattern} → {phrase.counterpart}: {times} in the bank")
            say(f"  {phrase.source} → {phrase.target}")
    if not phrases:
        warn("No verb pattern with a clear counterpart was found in this pair.")


def _print_patterns(found: "list[VerbPattern]", *, as_json: bool) -> None:
    for pattern in found:
        if as_json:
            print_json(_pattern_json(pattern))
            continue
        say(f"{pattern.text}: {counted(pattern.count, 'time')}")
        for text, count, hits in pattern.counterparts:
            say(f"  {text}: {counted(count, 'time')}")
            for example, ((start, end),), ((low, high),) in hits:
                phrases = f"{example.source[start:end]} → {example.target[low:high]}"
                say(f"    {phrases} (example {example.id}, {shown(example.origin)})")
    if not found:
        warn("The examples show no such pattern.")


def _pattern_json(pattern: "VerbPattern") -> dict[str, object]:
    counterparts = [
        {"text": text, "count": count, "examples": [hit.example.id for hit in hits]}
        for text, count, hits in pattern.counterparts
    ]
    verb, text, count, _ = pattern
    return {"verb": verb, "pattern": text, "count": count, "counterparts": counterparts}
