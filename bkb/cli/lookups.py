"""bkb match, bkb search and bkb export"""

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from bkb.cli.banks import open_bank
from bkb.cli.options import AsJson, BankFolder, SourceCode, TargetCode
from bkb.cli.streams import counted, input_lines, print_json, say, shown, warn
from bkb.text.codes import MARKER, printable, without_codes

if TYPE_CHECKING:
    from bkb.bank import Example, Hit, Match, Translation

Spans = tuple[tuple[int, int], ...]


class Format(StrEnum):
    TMX = "tmx"
    TSV = "tsv"
    JSONL = "jsonl"


def match(
    minimum: Annotated[
        float, Option("--min", metavar="PERCENT", min=0, max=100, help="The lowest score.")
    ] = 50,
    limit: Annotated[int, Option(metavar="N", min=1, help="The most matches for a line.")] = 5,
    as_json: AsJson = False,
    bank: BankFolder = None,
    source: SourceCode = None,
    target: TargetCode = None,
) -> None:
    """Find fuzzy matches for the lines of standard input, the best first."""
    with open_bank(bank, source, target) as opened:
        for line in input_lines():
            matches = opened.match(line, minimum=minimum, limit=limit)
            if as_json:
                found = [{**_as_json(each), "score": round(score, 2)} for score, each in matches]
                print_json({"source": line, "matches": found})
            else:
                print("\t".join(map(_match_text, matches)), flush=True)


def search(
    phrase: Annotated[str, Argument(help="Words in either language.")],
    examples: Annotated[
        int, Option(metavar="N", min=0, help="How many to show for each translation.")
    ] = 3,
    as_json: AsJson = False,
    bank: BankFolder = None,
    source: SourceCode = None,
    target: TargetCode = None,
) -> None:
    """Show how a phrase was translated, in either direction."""
    with open_bank(bank, source, target) as opened:
        sides = {"source": opened, "target": opened.reversed()}
        found = {side: each.search(phrase, examples=examples) for side, each in sides.items()}
    for side, translations in found.items():
        for translation in translations:
            if as_json:
                print_json(_translation_json(phrase, side, translation))
            else:
                _print_translation(phrase, translation)
    if not any(found.values()):
        warn(f"No example has “{phrase}”.")


def export(
    format: Annotated[Format, Option(help="TMX keeps inline codes, contexts and dates.")],
    bank: BankFolder = None,
    source: SourceCode = None,
    target: TargetCode = None,
) -> None:
    """Write everything in the bank to standard output."""
    with open_bank(bank, source, target) as opened:
        opened.export(sys.stdout, format.value)


def _as_json(example: "Example") -> dict[str, object]:
    source, target = without_codes(example.source), without_codes(example.target)
    return {"id": example.id, "source": source, "target": target, "origin": example.origin}


def _match_text(match: "Match") -> str:
    score, example = match
    return printable(f"{int(score)}% {example.source} → {example.target} ({shown(example.origin)})")


def _translation_json(phrase: str, side: str, translation: "Translation") -> dict[str, object]:
    hits = [hit if side == "source" else hit.reversed() for hit in translation.hits]
    return {
        "phrase": phrase,
        "side": side,
        "translation": without_codes(translation.text),
        "count": translation.count,
        "examples": [_hit_json(hit) for hit in hits],
    }


def _hit_json(hit: "Hit") -> dict[str, object]:
    return {
        **_as_json(hit.example),
        "source_spans": _spans_without_codes(hit.example.source, hit.source),
        "target_spans": _spans_without_codes(hit.example.target, hit.target),
    }


def _spans_without_codes(text: str, spans: Spans) -> list[list[int]]:
    return [[at - len(MARKER.findall(text, 0, at)) for at in span] for span in spans]


def _print_translation(phrase: str, translation: "Translation") -> None:
    text = translation.text or "(no counterpart)"
    say(f"{phrase} → {text}: {counted(translation.count, 'time')}")
    for example, source, target in translation.hits:
        say(f"  {_marked(example.source, source)}")
        say(f"  {_marked(example.target, target)}")
        say(f"    example {example.id}, {shown(example.origin)}")


def _marked(text: str, spans: Spans) -> str:
    for start, end in reversed(spans):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return text
