"""bkb templates"""

from typing import Annotated

from typer import Argument, Option

from bkb.cli.banks import open_bank
from bkb.cli.options import AsJson, BankFolder, SourceCode, TargetCode
from bkb.cli.progress import progress_display
from bkb.cli.streams import print_json, say, shown, warn


def templates(
    phrase: Annotated[str | None, Argument(help="Words in either language, in any form.")] = None,
    limit: Annotated[int, Option(min=1, help="The most templates to list.")] = 100,
    as_json: AsJson = False,
    bank: BankFolder = None,
    source: SourceCode = None,
    target: TargetCode = None,
) -> None:
    """List the translation templates that the examples teach, with their examples.

    Without a phrase, a large bank's templates come from a sample of its examples.
    """
    from bkb.bank.templates import MOST_SAMPLED

    with open_bank(bank, source, target) as opened:
        if not phrase and (size := opened.size.examples) > MOST_SAMPLED:
            warn(f"Sampling {MOST_SAMPLED:,} of {size:,} examples. Give a phrase to find others.")
        with progress_display() as progress:
            found = opened.templates(
                phrase,
                limit=limit,
                progress=lambda done: progress(("Comparing examples", done, "")),
            )
        for template in found:
            if as_json:
                print_json(template._asdict() | {"confidence": round(template.confidence, 2)})
                continue
            say(f"{template.source} → {template.target}: {template.confidence:.0%}")
            for example in filter(None, map(opened.example, template.examples)):
                place = f"example {example.id}, {shown(example.origin)}"
                say(f"  {example.source} → {example.target} ({place})")
    if not found:
        warn("The examples teach no such template. It takes two that are partly alike.")
