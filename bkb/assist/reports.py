"""What a build has done, in a sentence."""

from bkb.bank import Report, SourceReport
from bkb.text.languages import LanguagePair

_MOST_NAMED = 4


def what_was_learned(report: Report, languages: LanguagePair, *, is_empty: bool) -> str:
    pair = f"{languages.source} → {languages.target}"
    if is_empty:
        return (
            f"No translations for {pair} were found, so nothing is suggested yet. "
            "Add a memory, or just start: each segment that you confirm is learned."
        )
    useful = [source for source in report.sources if source.tally.pairs]
    useful.sort(key=lambda source: -source.tally.pairs)
    named = [f"{source.path.name} ({source.tally.pairs:,})" for source in useful[:_MOST_NAMED]]
    if others := useful[_MOST_NAMED:]:
        named.append(f"{len(others):,} more ({sum(source.tally.pairs for source in others):,})")
    return f"The bank for {pair} has the pairs of {', '.join(named) or 'your confirmations'}."


def summary_of(source: SourceReport) -> str:
    """How many pairs a file gave, and what was left out."""
    tally = source.tally
    skipped = (f"{count:,} {reason}" for reason, count in tally.skipped.items())
    parts = counted(tally.pairs, "pair"), *skipped, source.problem
    return "; ".join(filter(None, parts))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
