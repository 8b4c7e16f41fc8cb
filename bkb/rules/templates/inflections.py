"""Make any rule agree with the segment: judge its words' endings, and offer it with better ones.

A fragment such as `stood up` ~ `ayağa kalktı` is read as `stood up` ~ `ayağa kalk-X`, and the
templates around it, here `I X-PAST`, fill in the ending: `ayağa kalktım`.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from bkb.kernels import Array, Floats, Ints, inner
from bkb.rules.rule import NOWHERE, Feature, RuleKind
from bkb.rules.segment import FIRST_LITERAL, Segment
from bkb.rules.table import KINDS, RuleTable, concatenate
from bkb.rules.templates.agreement import Agreement, agreement_of
from bkb.rules.templates.cues import Role, Text
from bkb.rules.templates.endings import ENDING, FINGERPRINT, STEM, built_word, endings_of
from bkb.store.counts import EMPTY_PHRASE, extended
from bkb.store.side import SideView
from bkb.store.vocabulary import FIRST_WORD
from bkb.text.morphology import is_agglutinative
from bkb.text.tokens import Kind

_INFLECTED = RuleKind.FRAGMENT, RuleKind.WORD, RuleKind.TERM
_FLOOR = 0.01  # added to each chance, since the links that it was learned from are not all right
_LEAST_STEM = 0.03  # the chance of a rule in all its inflections, for more to be offered
_LEAST_ENDING = 0.08

# A word of a rule that bears the ending of a source word's translation.
_BEARER = np.dtype(
    [
        ("rule", np.int32),
        ("symbol", np.int32),
        ("token", np.int32),
        ("frame", np.int64),  # a hash, the same for rules that differ in this word alone
    ]
)
_VARIANT = np.dtype([("leader", np.int32), ("word", np.int32), ("chance", np.float32)])


class _Judged(NamedTuple):
    """All but `chances` go by bearer."""

    bearers: Array
    stems: Ints
    rows: Array  # in `chances`
    chances: Floats  # of each ending
    own: Floats  # the chance of the ending that it has

    def agreement(self, bearers: Array | slice, chances: Floats) -> Floats:
        best = self.chances.max(axis=1)[self.rows[bearers]]
        return np.log((np.minimum(chances, best) + _FLOOR) / (best + _FLOOR))  # type: ignore[no-any-return]


def inflect(segment: Segment, table: RuleTable) -> RuleTable:
    """The rules with their AGREEMENT, and then the templates that are made of them."""
    model = agreement_of(segment.knowledge)
    if len(model.endings) < 2 or not _is_worth_it(segment, table):
        return table
    judged = _judge(segment, model, table)
    agreement = judged.agreement(slice(None), judged.own)
    totals = np.bincount(judged.bearers["rule"], agreement, len(table.rules))
    table.rules["features"][:, Feature.AGREEMENT] = totals
    leaders, stem_chances = _leaders(table, judged)
    variants = _variants(segment, model, table, judged, leaders)
    originals, chances = leaders[variants["leader"]], variants["chance"]
    built = _with_words(table, judged.bearers[originals], variants["word"])
    built.rules["kind"] = KINDS.index(RuleKind.TEMPLATE)
    features = built.rules["features"]
    features[:, Feature.FORWARD] = np.log(stem_chances[variants["leader"]] * chances)
    features[:, Feature.AGREEMENT] += judged.agreement(originals, chances) - agreement[originals]
    features[:, Feature.BUILT] = variants["word"] >= FIRST_LITERAL
    return concatenate([table, built])


def _is_worth_it(segment: Segment, table: RuleTable) -> bool:
    """Where forms are few, the fragments' own endings are the better guess. A term has none."""
    return is_agglutinative(segment.corpus.target.language) or bool(
        table.of_kind(RuleKind.TERM).any()
    )


def _judge(segment: Segment, model: Agreement, table: RuleTable) -> _Judged:
    text, bearers = model.text(segment), np.empty(len(table.symbols), _BEARER)
    bearers = bearers[: _find_bearers(segment.corpus.target.view, text, table, bearers)]
    parts = endings_of(segment.knowledge).target.parts(table.symbols["number"][bearers["symbol"]])
    asked = bearers["token"].astype(np.int64) << 32 | parts[:, STEM]
    _, firsts, rows = np.unique(asked, return_index=True, return_inverse=True)
    chances = model.chances(
        text, np.column_stack([bearers["token"] + 1, parts[:, FINGERPRINT:ENDING]])[firsts]
    )
    one, other = model.columns(parts[:, ENDING:]).T
    own = chances[rows, one] + chances[rows, other] * (one != other)
    return _Judged(bearers, parts[:, STEM], rows, chances, own)


def _leaders(table: RuleTable, judged: _Judged) -> tuple[Array, Array]:
    """Of rules that differ in one ending alone, the likeliest's bearer, and the chance of any."""
    rules = judged.bearers["rule"]
    shares = np.exp(table.rules["features"][rules, Feature.FORWARD])
    shares *= table.of_kind(*_INFLECTED)[rules]
    order = np.argsort(-shares, kind="stable")
    families = (judged.bearers["frame"] + judged.stems)[order]
    _, firsts, groups = np.unique(families, return_index=True, return_inverse=True)
    totals = np.minimum(np.bincount(groups, shares[order]), 1)
    return order[firsts][totals >= _LEAST_STEM], totals[totals >= _LEAST_STEM]


def _variants(
    segment: Segment, model: Agreement, table: RuleTable, judged: _Judged, leaders: Array
) -> Array:
    """The likely forms of each leader's word that no rule has in its place yet."""
    stems, bearers = endings_of(segment.knowledge).target.stems, judged.bearers
    stem_in = dict(zip(judged.rows[leaders].tolist(), judged.stems[leaders].tolist(), strict=True))
    forms: dict[int, dict[int, float]] = {row: defaultdict(float) for row in stem_in}
    rows, columns = np.nonzero(judged.chances >= _LEAST_ENDING)
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        if row in forms and (
            word := built_word(segment, stems[stem_in[row]], model.endings[column])
        ):
            forms[row][word] += judged.chances.item(row, column)
    taken = set((bearers["frame"] + table.symbols["number"][bearers["symbol"]]).tolist())
    places = zip(bearers["frame"][leaders].tolist(), judged.rows[leaders].tolist(), strict=True)
    variants = [
        (leader, word, chance)
        for leader, (frame, row) in enumerate(places)
        for word, chance in forms[row].items()
        if frame + word not in taken
    ]
    return np.array(variants, _VARIANT)


def _with_words(table: RuleTable, bearers: Array, words: Ints) -> RuleTable:
    """A copy of each bearer's rule, with another word in its place."""
    rules = table.rules.take(bearers["rule"])
    sizes = rules["last"] - rules["first"]
    shifts = np.cumsum(sizes) - rules["last"]
    symbols = table.symbols.take(np.arange(sizes.sum()) - shifts.repeat(sizes))
    symbols["number"][bearers["symbol"] + shifts] = words
    rules["first"] += shifts
    rules["last"] += shifts
    return RuleTable(rules, symbols)


@inner
def _find_bearers(side: SideView, text: Text, table: RuleTable, bearers: Array) -> int:
    """Of a content word's translation, the last word bears the ending."""
    count = 0
    for index in range(len(table.rules)):
        rule, own = table.rules[index], count
        whole = extended(extended(EMPTY_PHRASE, rule["start"]), rule["end"])
        whole = extended(extended(whole, rule["slots"][0, 0]), rule["slots"][0, 1])
        for symbol in range(rule["first"], rule["last"]):
            whole ^= extended(symbol - rule["first"] << 32, table.symbols[symbol]["number"])
        for symbol in range(rule["last"] - 1, rule["first"] - 1, -1):
            token = _content_token(side, text, table.symbols[symbol])
            for later in range(own, count):
                token = NOWHERE if bearers[later]["token"] == token else token
            if token != NOWHERE:
                new = bearers[count]
                new["rule"], new["symbol"], new["token"] = index, symbol, token
                word = extended(symbol - rule["first"] << 32, table.symbols[symbol]["number"])
                new["frame"] = extended(whole ^ word, symbol - rule["first"]) >> 1
                count += 1
    return count


@inner
def _content_token(side: SideView, text: Text, symbol: np.void) -> int:
    """The last content word of the segment that a target word translates."""
    word, first, place = symbol["number"], symbol["source"], symbol["place"]
    if not FIRST_WORD <= word < FIRST_LITERAL or side.kind_of[word] != Kind.WORD or first < 0:
        return NOWHERE
    last = first if place == NOWHERE else first + side.high[place] - side.low[place]
    for token in range(min(last, len(text.roles) - 3), first - 1, -1):
        if text.roles[token + 1] == Role.CONTENT:
            return token
    return NOWHERE
