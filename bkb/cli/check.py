"""bkb check and bkb analyze"""

from collections import Counter
from contextlib import nullcontext
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from bkb.cli.jobs import open_job
from bkb.cli.options import AsJson, BankFolder, SourceCode, TargetCode
from bkb.cli.streams import counted, print_json, say, warn
from bkb.errors import BkbError

if TYPE_CHECKING:
    from bkb.checks import Finding
    from bkb.formats import Segment

File = Annotated[Path, Argument(help="A PO, XLIFF, TSV, CSV, Markdown or text file.")]


def check(
    file: File,
    errors_only: Annotated[bool, Option("--errors-only", help="Let warnings pass.")] = False,
    skip_drafts: Annotated[
        bool, Option("--skip-drafts", help="Pass over what is fuzzy or awaits review.")
    ] = False,
    as_json: AsJson = False,
    bank: BankFolder = None,
    source: SourceCode = None,
    target: TargetCode = None,
) -> None:
    """Check a file's translations. Exits with 1 if there is an error or a warning."""
    from bkb.checks import Severity, check_document
    from bkb.formats import State

    counts = Counter[Severity]()
    with (
        open_job(file, bank, source, target) as job,
        job.bank.knowledge() if job.bank else nullcontext() as knowledge,
    ):
        for segment, finding in check_document(job.document, job.languages, knowledge):
            if skip_drafts and segment.state is State.DRAFT:
                continue
            counts[finding.severity] += 1
            if as_json:
                print_json(_as_json(segment, finding))
            else:
                severity, code, message, *_ = finding
                say(f"{file}:{segment.line}: {severity}: {message} [{code}]")
    summary = ", ".join(counted(counts[severity], severity) for severity in Severity)
    unchecked = "" if job.bank else " With no bank, terms and omissions were not checked."
    warn(f"{summary} in {counted(len(job.document), 'segment')}.{unchecked}")
    if job.document.is_cut_short:
        raise BkbError(f"{file} breaks off, or is not what its suffix says. Export it again.")
    if counts[Severity.ERROR] or (counts[Severity.WARNING] and not errors_only):
        raise Exit(1)


def analyze(
    file: File,
    as_json: AsJson = False,
    bank: BankFolder = None,
    source: SourceCode = None,
    target: TargetCode = None,
) -> None:
    """Count a file's words by match band and repetition, for quoting a job."""
    from bkb.bank.quoting import Amount, count_by_band

    with open_job(file, bank, source, target, may_be_source=True) as job:
        bands = count_by_band(job.document, job.languages.source, job.bank)
    if not job.bank:
        warn("With no bank, nothing matches. Run `bkb build`, or give --bank.")
    if as_json:
        for band, amount in bands.items():
            print_json({"band": band, **amount._asdict()})
        return
    total = reduce(Amount.plus, bands.values())
    print(f"{'':12}{'segments':>10}{'words':>10}{'characters':>12}{'of words':>10}")
    for band, (segments, words, characters) in {**bands, "total": total}.items():
        share = words / (total.words or 1)
        print(f"{band:12}{segments:10,}{words:10,}{characters:12,}{share:10.0%}")


def _as_json(segment: "Segment", finding: "Finding") -> dict[str, object]:
    fix = finding.fix and finding.fix.target
    return {"segment": segment.number, "line": segment.line, **finding._asdict(), "fix": fix}
