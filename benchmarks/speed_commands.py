"""Each command, from its start to its end."""

from collections.abc import Sequence
from pathlib import Path

from corpora import Pair
from speed_report import Report, run
from speed_sets import MEDIUM, PO, XLIFF, Bench, bank_in

_TRIES = 3  # of a quick command, whose best time counts
_MOSES = 16  # CPU milliseconds for a segment of help-de


def time_commands(bench: Bench, report: Report) -> None:
    with bench.copy() as folder:
        bank = "--bank", bank_in(folder)
        first, many = bench.sources[:1], [source for source, _ in bench.held_out]
        report.figure("--help", _quickest(bench, "--help"), "s", most=0.3)
        for command, goal in ("match", 1.5), ("translate", None):
            one = _quickest(bench, command, *bank, lines=first)
            report.figure(f"{command}, one line", one, "s", most=goal)
            cpu = 1000 * run("bkb", command, *bank, lines=many).cpu_seconds / len(many)
            most = _MOSES if (command, bench.name) == ("translate", MEDIUM) else None
            report.figure(f"{command}, {len(many):,} lines", cpu, "CPU ms a line", most=most)
        for command in ["search", bench.commonest_words[0]], ["show", 1]:
            report.figure(command[0], _quickest(bench, *command, *bank), "s")
        for command in ["export", "--format", "tmx"], ["templates"], ["evaluate"]:
            report.figure(command[0], bench.wait(run("bkb", *command, *bank)), "s")
        for pairs in bench.held_out[:10], bench.held_out:
            _time_files(bench, folder, pairs, report)


def _time_files(bench: Bench, folder: Path, pairs: list[Pair], report: Report) -> None:
    def time(work: str, *arguments: object) -> None:
        # A check fails when it finds a fault.
        cost = run("bkb", *arguments, may_fail=arguments[0] == "check")
        report.figure(f"{work}, {len(pairs):,} segments", bench.wait(cost), "s")

    bank = "--bank", bank_in(folder)
    for layout in PO, XLIFF:
        job = layout.write(folder, [(source, "") for source, _ in pairs])
        time(f"translate {job.name}", "translate", job, *bank)
    time("analyze", "analyze", job, *bank)
    time("check", "check", PO.write(folder, pairs), *bank)
    sides = folder / "text.en.txt", folder / "text.de.txt"
    for path, lines in zip(sides, zip(*pairs, strict=True), strict=True):
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    time("align", "align", *sides, "--source", "en", "--target", "de")
    time("pair", "pair", *sides, "--lines", *bank)


def _quickest(bench: Bench, *arguments: object, lines: Sequence[str] = ()) -> float:
    return min(bench.wait(run("bkb", *arguments, lines=lines)) for _ in range(_TRIES))
