"""The server, as a translator meets it: typing, hovering, large files, builds and long sittings."""

import random
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile

from corpora import Pair
from speed_editor import Editor
from speed_report import Report, megabytes, milliseconds
from speed_sets import PO, XLIFF, Bench, Layout, bank_in, recombined, write_memory

from bkb.learn.tuning import SMALLEST_BANK

FIRST_MEMORY = 2 * SMALLEST_BANK  # pairs; fewer would not be tuned

_KEYS = 20  # typed one by one into each segment; the rest is pasted
_SITTING = 5  # segments
_LARGE_FILE = 5_000_000  # bytes
_POLL = 0.2  # seconds
_NOISE = 1.1  # how far two timings of the same work may differ


def time_server(bench: Bench, report: Report) -> None:
    words = bench.commonest_words
    hovered = bench.held_out[-len(bench.segments) :]
    pairs = [*bench.segments, *((f"Now {word} here", "") for word in words), *hovered]
    with _editing(bench, PO, pairs) as editor:
        report.figure("ready after starting", editor.now() - editor.started, "s", most=3)
        half = len(bench.segments) // 2
        _translate(editor, pairs, range(1, half))
        report.latency("entering the next segment", editor.seconds.pop("prepare"), 100)
        rest = range(half, len(bench.segments))
        _translate(editor, pairs, random.Random(0).sample(rest, len(rest)))
        report.latency("entering a segment after a jump", editor.seconds["prepare"], 100)
        report.latency("a key", editor.seconds["key"], 10)
        report.figure("a key, p99", milliseconds(editor.seconds["key"], 99), "ms", most=30)
        report.latency("confirming", editor.seconds["confirm"], 50)
        for number, word in enumerate(words, len(bench.segments)):
            editor.go_to(number, "source", len("Now "))
            editor.ask("hover")
            editor.command("search", phrase=word)
        report.latency("hover, the commonest words", editor.seconds.pop("hover"), 30)
        report.latency("concordance, the commonest words", editor.seconds["search"], 30)
        for number in range(len(pairs) - len(hovered), len(pairs)):
            editor.go_to(number, "source", 1)
            editor.ask("hover")
        report.latency("hover in a source that is not entered", editor.seconds["hover"], 30)
        _time_features(editor, len(bench.segments), report)
        report.figure("peak memory", megabytes(editor.process.pid, "VmHWM"), "MB", most=600)


def time_large_files(bench: Bench, report: Report) -> None:
    count = len(bench.segments)
    for layout in PO, XLIFF:
        size = len(layout.text(bench.held_out).encode())
        done = list(recombined(bench.held_out, _LARGE_FILE * len(bench.held_out) // size))
        keys = []
        for around in [], done:
            middle = len(around) // 2
            with _editing(bench, PO if layout is XLIFF else XLIFF, bench.held_out[-1:]) as editor:
                start = editor.now()
                editor.open(layout, [*around[:middle], *_open(bench.segments), *around[middle:]])
                editor.go_to(middle)
                editor.command("prepare")
                seconds = editor.now() - start
                pairs = [*around[:middle], *bench.segments]
                _translate(editor, pairs, range(middle, middle + count))
                keys.append(milliseconds(editor.seconds["key"], 95))
        name = f"a 5 MB {layout.suffix} file"
        report.figure(f"opening {name}", seconds, "s", most=2)
        report.figure(
            f"a key in {name}, p95", keys[1], f"ms ({keys[0]:.3g} in a small one)", most=10
        )
        report.latency(f"confirming in {name}", editor.seconds["confirm"], 50)


def time_editor_builds(bench: Bench, report: Report) -> None:
    with bench.scratch() as folder:
        write_memory(folder / "memory.tmx", bench.memory)
        start = time.perf_counter()
        with Editor(bench, folder, None) as editor:
            editor.open(PO, _open(bench.segments))
            editor.go_to(0)
            editor.start_command("prepare")
            while not editor.command("search", phrase=bench.commonest_words[0]):
                time.sleep(_POLL)
            seconds = time.perf_counter() - start
    report.figure("first build, until the concordance answers", seconds, "s", most=20)

    with bench.scratch() as folder, _editing(bench, PO, bench.segments) as editor:
        # So many new pairs that all must be linked again.
        more = write_memory(folder / "more.tmx", recombined(bench.memory, len(bench.memory) // 5))
        rebuild = editor.start_command("rebuild", add=[str(more)])
        numbers = range(len(bench.segments))
        _translate(
            editor, bench.segments, takewhile(lambda _: not editor.is_answered(rebuild), numbers)
        )
        report.latency("a key during a rebuild", editor.seconds["key"], 30)
        report.latency("confirming during a rebuild", editor.seconds["confirm"])


def time_creep(bench: Bench, count: int, report: Report) -> None:
    """The same segments are typed, and never confirmed, after a tenth of a sitting and at its end.

    The sitting's own segments would not do: more and more of them have a close example.
    """
    probes, tenth = bench.segments, count // 10
    pairs = [*probes, *recombined(bench.held_out[len(probes) :], count)]
    numbers = range(len(probes), len(pairs))
    with _editing(bench, PO, pairs) as editor:
        marks = []
        for stretch in numbers[:tenth], numbers[tenth:]:
            _translate(editor, pairs, stretch, keys=3)
            confirming = milliseconds(editor.seconds["confirm"][-tenth // 2 :], 95)
            editor.seconds.clear()
            for number, (_, target) in enumerate(probes):
                _type(editor, number, target[:_KEYS])
                editor.erase(target[:_KEYS])
            times = {name: milliseconds(each, 95) for name, each in editor.seconds.items()}
            memory = megabytes(editor.process.pid, "VmRSS")
            marks.append({**times, "confirm": confirming, "memory": memory})
    for name in "key", "prepare", "confirm", "memory":
        early, late = (mark[name] for mark in marks)
        unit = f"times ({early:.3g} to {late:.3g} {'MB' if name == 'memory' else 'ms, p95'})"
        report.figure(f"{name} after {count:,} confirmations", late / early, unit, most=_NOISE)


def key_seconds(bench: Bench) -> list[float]:
    with _editing(bench, PO, bench.segments) as editor:
        _translate(editor, bench.segments, range(len(bench.segments)))
        return editor.seconds["key"]


def first_sitting(bench: Bench) -> list[float]:
    """Seconds until ghost text in a folder with no bank; then to confirm and look at a few."""
    with bench.scratch() as folder:
        write_memory(folder / "memory.tmx", bench.memory[:FIRST_MEMORY])
        with Editor(bench, folder, None) as editor:
            editor.open(PO, _open(bench.segments))
            editor.go_to(0)
            editor.command("prepare")
            editor.type("")
            ready = editor.now()
            _translate(editor, bench.segments, range(_SITTING))
            for feature in "hover", "completion":
                editor.ask(feature)
            editor.command("describe")
            return [ready - editor.started, editor.now() - ready]


@contextmanager
def _editing(bench: Bench, layout: Layout, pairs: list[Pair]) -> Iterator[Editor]:
    """An editor on a copy of the bank, once it has given ghost text."""
    with bench.copy() as folder, Editor(bench, folder, bank_in(folder)) as editor:
        editor.open(layout, _open(pairs))
        editor.go_to(0)
        editor.command("prepare")
        editor.type("")
        editor.seconds.clear()
        yield editor


def _open(pairs: Iterable[Pair]) -> list[Pair]:
    return [(source, "") for source, _ in pairs]


def _translate(
    editor: Editor, pairs: list[Pair], numbers: Iterable[int], keys: int = _KEYS
) -> None:
    for number in numbers:
        target = pairs[number][1]
        _type(editor, number, target[:keys])
        editor.type(target[keys:])
        editor.seconds["key"].pop()
        editor.command("confirm")


def _type(editor: Editor, number: int, text: str) -> None:
    editor.go_to(number)
    editor.command("prepare")
    for key in text:
        editor.type(key)


def _time_features(editor: Editor, count: int, report: Report) -> None:
    editor.seconds.clear()
    for number in range(1, count):
        editor.go_to(number, "target", 1)
        here = {"start": editor.position, "end": editor.position}
        page = {"start": {"line": 4 * number, "character": 0}, "end": editor.position}
        for feature in "hover", "documentHighlight", "definition", "completion":
            editor.ask(feature)
        editor.ask("references", context={"includeDeclaration": False})
        editor.ask("inlayHint", range=page)
        editor.ask("codeAction", range=here, context={"diagnostics": []})
        editor.command("describe")
    for name, seconds in editor.seconds.items():
        report.latency(f"{name} in a target", seconds, 30 if name == "hover" else None)
