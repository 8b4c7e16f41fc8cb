"""Quality checks on a segment."""

from bkb.checks.consistency import check_consistency
from bkb.checks.findings import Finding, Fix, Severity
from bkb.checks.segments import check_document, check_segment
from bkb.formats.segments import Side

__all__ = [
    "Finding",
    "Fix",
    "Severity",
    "Side",
    "check_consistency",
    "check_document",
    "check_segment",
]
