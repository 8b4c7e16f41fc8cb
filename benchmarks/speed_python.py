"""Each method of `Bank`, after one call that loads its kernels."""

import os
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from speed_report import Report, timed
from speed_sets import LARGE, Bench, bank_in, plain

from bkb import Bank

Item = TypeVar("Item")

_KEYS = 20  # typed into each segment


def time_python(bench: Bench, report: Report) -> None:
    def each(
        work: str, call: Callable[[Item], object], items: Sequence[Item], most: float | None = None
    ) -> None:
        call(items[0])
        report.latency(work, timed(call, items[1:], bench.clock(os.getpid())), most)

    with bench.copy() as folder:
        each("open", lambda path: Bank.open(path).close(), [bank_in(folder)] * 4)
        with Bank.open(bank_in(folder)) as bank:
            each("match", bank.match, bench.sources)
            _against_a_scan(bench, bank, report)
            each("search, the commonest words", bank.search, bench.commonest_words, 30)
            each("search, whole segments", bank.search, bench.sources, 30)
            each("terms", bank.terms_in, bench.sources)
            each("draft", bank.translate, bench.sources)
            targets = [target for _, target in bench.segments]
            each("draft in reverse", bank.reversed().translate, targets)
            each("five drafts", lambda text: bank.translate(text, alternatives=5), bench.sources)
            each("prepare", bank.prepare, bench.sources, 100)
            report.latency("ghost text", _typing(bench, bank), 10)
            each("word links", lambda pair: bank.links(*pair), bench.segments)
            short = [pair for pair in bench.segments if len("".join(pair)) < 400]
            each("structure", lambda pair: bank.structure(*pair), short)
            each("confirm", lambda pair: bank.confirm(*pair), bench.segments, 50)
            each("forget", bank.forget, range(1, len(bench.segments) + 1))


def _typing(bench: Bench, bank: Bank) -> list[float]:
    seconds = []
    for source, target in bench.segments:
        bank.prepare(source)
        typed = (target[:end] for end in range(min(len(target), _KEYS)))
        seconds += timed(partial(bank.ghost_text, source), typed, bench.clock(os.getpid()))
    return seconds


def _against_a_scan(bench: Bench, bank: Bank, report: Report) -> None:
    """RapidFuzz is quickest on strings, so each word becomes one character for it."""
    characters: dict[str, str] = {}

    def encoded(text: str) -> str:
        words = plain(text).split()
        return "".join(characters.setdefault(word, chr(len(characters))) for word in words)

    memory = list(dict.fromkeys(encoded(source) for source, _ in bench.memory))
    queries = [query for query in map(plain, bench.sources) if query]
    start = time.process_time()
    for query in queries:
        scorer = Levenshtein.normalized_similarity
        process.extractOne(encoded(query), memory, scorer=scorer, score_cutoff=0.5)
    middle = time.process_time()
    for query in queries:
        bank.match(query, limit=1)
    speedup = (middle - start) / (time.process_time() - middle)
    least = 50 if bench.name == LARGE else None
    report.figure("best match, against a RapidFuzz scan", speedup, "times as fast", least=least)
