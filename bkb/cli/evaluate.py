"""bkb evaluate"""

from typing import Annotated

from typer import Option

from bkb.cli.banks import open_bank
from bkb.cli.options import AsJson, BankFolder, SourceCode, TargetCode
from bkb.cli.progress import progress_display
from bkb.cli.streams import counted, print_json


def evaluate(
    segments: Annotated[int, Option(metavar="N", min=1, help="The most to type.")] = 200,
    as_json: AsJson = False,
    bank: BankFolder = None,
    source: SourceCode = None,
    target: TargetCode = None,
) -> None:
    """Say how many keys the bank would save, by typing its last documents again without them."""
    with open_bank(bank, source, target) as opened, progress_display() as show:
        found = opened.evaluate(segments, show)
    scores = {"suggestions": found.suggestions, "best_match": found.best_match}
    if as_json:
        print_json(found._asdict() | {name: score._asdict() for name, score in scores.items()})
        return
    print(
        f"Held out: {counted(found.segments, 'segment')}, {counted(found.characters, 'character')}"
    )
    print(f"{'':18}{'Keys':>8}{'Saved':>8}{'chrF':>8}")
    for name, (keys, chrf) in zip(
        ("Suggestions", "Best fuzzy match"), scores.values(), strict=True
    ):
        print(f"{name:18}{keys:8,}{1 - keys / found.characters:8.0%}{chrf:8.1f}")
