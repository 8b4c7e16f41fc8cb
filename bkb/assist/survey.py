"""The checks on a whole document, repeated as it changes."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from typing import NamedTuple

from bkb.assist.job import Job, Stretch
from bkb.bank import Bank
from bkb.checks import Finding, check_consistency, check_segment
from bkb.formats import Segment


class Problem(NamedTuple):
    segment: Segment
    finding: Finding

    @property
    def stretch(self) -> Stretch:
        side, finding = self.finding.side, self.finding
        return Stretch(side, *side.of(self.segment).document_span(finding.start, finding.stop))


class _Checked(NamedTuple):
    findings: list[Finding]
    edition: int  # of the bank


class Survey:
    """Remembers what it found, so that only changed segments are checked again."""

    def __init__(self) -> None:
        self.is_complete = False
        self._edition = 0
        self._checked: dict[tuple[object, ...], _Checked] = {}

    def outdate(self) -> None:
        """The bank has changed. What was found stands until it is checked again."""
        self._edition += 1

    def steps(self, job: Job, bank: Bank | None, focus: range) -> Iterator[list[Problem]]:
        """The problems, a short step at a time. Stopping halfway loses no work.

        Segments outside `focus` are not checked. If any needed it, the survey is not complete.
        """
        repeats, current, is_complete = defaultdict(list), {}, True
        for segment in job.document:
            checked = self._checked.get(key := _key(segment), _Checked([], -1))
            if checked.edition != self._edition and segment.number in focus:
                checked = self._checked[key] = self._check(job, bank, segment)
            is_complete &= checked.edition == self._edition
            current[key] = checked
            repeats[segment.source.text].append(segment)
            yield [Problem(segment, finding) for finding in checked.findings]
        self._checked, self.is_complete = current, is_complete
        for group in (group for group in repeats.values() if len(group) > 1):
            yield [Problem(*found) for found in check_consistency(group)]

    def _check(self, job: Job, bank: Bank | None, segment: Segment) -> _Checked:
        edition = self._edition
        with bank.knowledge() if bank else nullcontext() as knowledge:
            return _Checked(check_segment(segment, job.languages, knowledge), edition)


def _key(segment: Segment) -> tuple[object, ...]:
    """All that the checks look at."""
    marks = segment.state, segment.fault, segment.protected, segment.has_placeholders
    return segment.source.text, segment.target.text, segment.plural, *marks
