"""Phrases that a file marks as not to be translated. Each has one rule: a copy of it all."""

import numpy as np

from bkb.rules.rule import Rule, RuleKind, Word
from bkb.rules.segment import Segment
from bkb.rules.table import RuleTable, concatenate, pack


def enforce_protection(segment: Segment, table: RuleTable) -> RuleTable:
    if not segment.protected:
        return table
    copies = [Word(copy, token) for token, copy in enumerate(segment.copies.tolist())]
    spans = [(phrase.start, phrase.stop) for phrase in segment.protected]
    own = (Rule(RuleKind.COPY, start, end, tuple(copies[start:end])) for start, end in spans)
    kept = ~np.any([table.touching(span) for span in spans], axis=0)
    return concatenate([RuleTable(table.rules[kept], table.symbols), pack(own)])
