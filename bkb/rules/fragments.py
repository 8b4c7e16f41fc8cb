"""Fragments: linked phrases of any example, counted afresh for each segment."""

import numpy as np

from bkb.kernels import Array, Floats, Ints, inner, kernel
from bkb.rules.extraction import extract, source_token
from bkb.rules.rule import MAX_EXAMPLES, NOWHERE, Feature, RuleKind
from bkb.rules.segment import Segment, stand_in
from bkb.rules.table import FIRST_SLOT, KINDS, RULE, SYMBOL, RuleTable
from bkb.search.neighbours import recency
from bkb.store.corpus import View
from bkb.store.suffixes import find
from bkb.store.vocabulary import is_mask

_MOST_PER_PATTERN = 16
_LEAST_SHARE = 0.02  # of the weight of its pattern's best rule
_LEAST_SHARE_WITH_SLOT = 0.05
_DISCOUNT = 0.6  # taken off each count, since one sighting proves little

_TALLY = np.dtype(
    [
        ("pattern", np.int32),
        ("sightings", np.int32),
        ("best", np.int32, MAX_EXAMPLES),  # instances, the weightiest first
        ("weight", np.float32),
        ("times", np.float32),
        ("recency", np.float32),
        ("entering", RULE["entering"]),
        ("leaving", RULE["leaving"]),
    ]
)


def fragment_rules(segment: Segment) -> RuleTable:
    corpus, overlap = segment.corpus.view, segment.neighbours.overlap
    instances = extract(corpus, segment.query.words, overlap)
    tallies, trials = _tally(corpus, instances, _numbered(instances["pattern"]))
    tallies = _likeliest(tallies, instances)
    best = instances[tallies["best"][:, 0]]
    rules = np.zeros(len(tallies), RULE)
    rules["kind"] = KINDS.index(RuleKind.FRAGMENT)
    rules["start"], rules["end"] = best["start"], best["end"]
    rules["slot_count"] = best["hole_high"] > 0
    rules["slots"][:, 0, 0], rules["slots"][:, 0, 1] = best["slot_start"], best["slot_end"]
    rules["examples"] = np.where(
        tallies["best"] < 0, NOWHERE, instances["example"][tallies["best"]]
    )
    rules["entering"], rules["leaving"] = tallies["entering"], tallies["leaving"]
    sizes = (
        best["high"] - best["low"] - (best["hole_high"] - best["hole_low"]) + rules["slot_count"]
    )
    table = RuleTable(rules, np.empty(sizes.sum(), SYMBOL))
    target_counts = _write_targets(corpus, segment.copies, best, table)

    trusted = 1 - _DISCOUNT / tallies["sightings"]
    features = rules["features"]
    features[:, Feature.FORWARD] = np.log(trusted * tallies["weight"] / trials[tallies["pattern"]])
    features[:, Feature.BACKWARD] = np.log(
        trusted * np.minimum(tallies["times"] / target_counts, 1)
    )
    features[:, Feature.RARITY] = 1 / tallies["sightings"]
    words = rules["last"] - rules["first"] - rules["slot_count"]
    features[:, Feature.SIMILARITY] = overlap[best["example"]] * words
    features[:, Feature.RECENCY] = tallies["recency"]
    features[:, Feature.CONTEXT] = best["context"]
    features[:, Feature.UNLINKED] = best["unlinked"]
    return table


def _numbered(keys: Array) -> Ints:
    return np.unique(keys, return_inverse=True)[1].astype(np.int32)


def _likeliest(tallies: Array, instances: Array) -> Array:
    order = np.lexsort((-tallies["weight"], tallies["pattern"]))
    patterns, weights = tallies["pattern"][order], tallies["weight"][order]
    leaders = np.searchsorted(patterns, patterns)
    has_slot = instances["hole_high"][tallies["best"][order, 0]] > 0
    least = np.where(has_slot, _LEAST_SHARE_WITH_SLOT, _LEAST_SHARE) * weights[leaders]
    kept = (np.arange(len(order)) - leaders < _MOST_PER_PATTERN) & (weights >= least)
    likeliest: Array = tallies[order[kept]]
    return likeliest


def _tally(corpus: View, instances: Array, patterns: Ints) -> tuple[Array, Floats]:
    """Each distinct rule's totals, and the weight of each pattern's trials."""
    is_trial = instances["key"] == 0
    trials = np.bincount(patterns, instances["weight"] * is_trial).astype(np.float32)
    found = np.flatnonzero(~is_trial)
    rules = _numbered(instances["key"][found])
    tallies = np.zeros(rules.max(initial=-1) + 1, _TALLY)
    tallies["best"] = NOWHERE
    tallies["pattern"][rules] = patterns[found]
    _add_up(corpus, instances, found, rules, tallies)
    return tallies, trials


@inner
def _add_up(corpus: View, instances: Array, found: Array, rules: Ints, tallies: Array) -> None:
    for position in range(len(found)):
        index, tally = found[position], tallies[rules[position]]
        instance = instances[index]
        tally["sightings"] += 1
        tally["weight"] += instance["weight"]
        tally["times"] += instance["times"]
        tally["recency"] = max(tally["recency"], recency(corpus, instance["example"]))
        tally["entering"][instance["entering"]] += instance["weight"]
        tally["leaving"][instance["leaving"]] += instance["weight"]
        for rank in range(MAX_EXAMPLES):
            held = tally["best"][rank]
            if index != NOWHERE and (
                held == NOWHERE or instances[index]["weight"] > instances[held]["weight"]
            ):
                tally["best"][rank], index = index, held


@kernel
def _write_targets(corpus: View, copies: Ints, instances: Array, table: RuleTable) -> Floats:
    """Fill in the rules' targets. Returns how often the corpus has each one's rarer part."""
    target, counts, filled = corpus.target, np.empty(len(instances), np.float32), 0
    for index in range(len(instances)):
        instance, rule = instances[index], table.rules[index]
        base = target.starts[instance["example"]]
        low, high = base + instance["low"], base + instance["high"]
        hole = (base + instance["hole_low"], base + instance["hole_high"])
        hole = hole if rule["slot_count"] else (high, high)
        rule["first"] = filled
        for place in range(low, high):
            if hole[0] < place < hole[1]:
                continue
            symbol, word = table.symbols[filled], target.words[place]
            filled += 1
            if place == hole[0]:
                symbol["number"], symbol["source"], symbol["place"] = FIRST_SLOT, NOWHERE, NOWHERE
                continue
            source = source_token(target, instance, place)
            if is_mask(word) and source != NOWHERE and stand_in(copies[source]) == word:
                word = copies[source]
            symbol["number"], symbol["source"], symbol["place"] = word, source, place
            rule["features"][Feature.INSERTED.value] += source == NOWHERE
        rule["last"] = filled
        before = find(target.words, target.suffixes, target.words[low : hole[0]])
        after = find(target.words, target.suffixes, target.words[hole[1] : high])
        counts[index] = min(before[1] - before[0], after[1] - after[0])
    return counts
