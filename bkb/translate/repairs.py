"""A match that the translator has chosen, repaired to fit the segment."""

import numpy as np

from bkb.rules.repair import repair_rule
from bkb.rules.rule import OPEN, RuleKind, Slot
from bkb.rules.segment import Segment
from bkb.rules.sources import rules_for
from bkb.rules.table import RuleTable, concatenate, pack
from bkb.translate.decoding.decoder import Decoded
from bkb.translate.parts import parts_of
from bkb.translate.translator import Translator
from bkb.translate.writing.drafts import drafts


def repaired(
    translator: Translator, source: str, example_id: int, without: frozenset[RuleKind]
) -> str | None:
    """None if there is nothing to repair, or no way to."""
    segment = Segment(translator.knowledge, source)
    corpus = segment.corpus
    example = corpus.number_of(example_id)
    parts = parts_of(source, segment.tokens, corpus.source.language)
    if example is None or corpus.source.text(example) == source or len(parts) != 1:
        return None
    if (frame := repair_rule(segment, example, similarity=1)) is None:
        return None
    rules, symbols = others = rules_for(segment, without | {RuleKind.REPAIR})
    # Outside the slots, the frame's only rival is copying, the decoder's last resort.
    kept = others.of_kind(RuleKind.COPY)
    is_closed = np.minimum(rules["start"], rules["end"]) != OPEN
    for start, end in (symbol for symbol in frame.target if isinstance(symbol, Slot)):
        kept |= is_closed & (start <= rules["start"]) & (rules["end"] <= end)
    table = concatenate([pack([frame]), RuleTable(rules[kept], symbols)])
    best = next(drafts(Decoded(segment, table, translator.weights)))
    if all(piece.kind is not RuleKind.REPAIR for piece in best.pieces):
        return None
    return source[: parts[0].start] + best.text + source[parts[0].end :]
