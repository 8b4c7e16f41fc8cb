"""The checks on a whole document, repeated as it changes."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from typing import NamedTuple

from bkb.assist.job import Job, Side, Stretch
from bkb.bank import Bank
from bkb.checks import Finding, check_consistency, check_segment
from bkb.formats import Segment


class Problem(NamedTuple):
    segment: Segment
    finding: Finding

    @property
    def stretch(self) -> Stretch:
        side, finding = Side(self.finding.side), self.finding
        return Stretch(side, *side.of(self.segment).document_span(finding.start, finding.stop))


class Survey:
    """Remembers what it found, so that only changed segments are checked again."""

    def __init__(self, bank: Bank | None) -> None:
        self.bank = bank
        self._found: dict[tuple[object, ...], list[Finding]] = {}

    def steps(self, job: Job) -> Iterator[list[Problem]]:
        """The problems, a short step at a time. Stopping halfway loses no work."""
        repeats = defaultdict(list)
        current = {}
        for segment in job.document:
            current[_key(segment)] = self._findings(job, segment)
            repeats[segment.source.text].append(segment)
            yield [Problem(segment, finding) for finding in current[_key(segment)]]
        self._found = current
        for group in (group for group in repeats.values() if len(group) > 1):
            yield [Problem(*found) for found in check_consistency(group)]

    def _findings(self, job: Job, segment: Segment) -> list[Finding]:
        if (key := _key(segment)) not in self._found:
            with self.bank.knowledge() if self.bank else nullcontext() as knowledge:
                self._found[key] = check_segment(segment, job.languages, knowledge)
        return self._found[key]


def _key(segment: Segment) -> tuple[object, ...]:
    return segment.source.text, segment.target.text, segment.state, segment.plural, segment.fault
