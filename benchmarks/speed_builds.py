"""Whole builds, rebuilds, the first run after installing, and a memory of ten times the size."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from unittest.mock import patch

from speed_report import Cost, Report, milliseconds, run
from speed_server import FIRST_MEMORY, first_sitting, key_seconds
from speed_sets import LARGE, MEDIUM, Bench, bank_in, recombined, write_memory


def time_builds(bench: Bench, report: Report) -> None:
    is_large = bench.name == LARGE
    full = bench.build()
    report.figure("whole build", full.seconds, "s")
    report.figure("whole build, CPU", full.cpu_seconds, "s")
    report.figure("cores used", full.cpu_seconds / full.seconds)
    report.figure("peak memory", full.megabytes, "MB", most=2000 if is_large else None)
    size = sum(path.stat().st_size for path in bank_in(bench.folder).iterdir()) / 2**20
    report.figure("bank on disk", size, "MB", most=60 if bench.name == MEDIUM else None)
    if bench.options.eflomal:
        ratio = full.cpu_seconds / _eflomal(bench).cpu_seconds
        report.figure("CPU against eflomal's", ratio, "times", most=1.5 if is_large else 2)

    with bench.copy() as folder:
        rebuild = "bkb", "build", "--bank", bank_in(folder)
        report.figure("rebuild, nothing changed", bench.wait(run(*rebuild)), "s", most=2)
        revised = [(source, f"Nun {target}") for source, target in bench.memory[::100]]
        added = run(*rebuild, write_memory(folder / "new.tmx", revised))
    with bench.copy() as folder:
        memory = bench.memory.copy()
        memory[::100] = revised
        edited = write_memory(folder / "memory.tmx", memory)
        changed = run("bkb", "build", edited, "--bank", bank_in(folder))
    for work, cost in ("1% added in a new file", added), ("1% changed in the one file", changed):
        share, unit = 100 * cost.cpu_seconds / full.cpu_seconds, "% of a whole build's CPU"
        report.figure(f"rebuild, {work}", bench.wait(cost), "s")
        report.figure(f"rebuild, {work}", share, unit, most=10 if is_large else None)


def time_first_run(bench: Bench, report: Report) -> None:
    """Each way of starting with no kernel compiled, less the same with all of them."""

    def compiling(start: Callable[[Bench], list[float]]) -> list[float]:
        with bench.scratch() as folder, patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder)):
            return [cold - warm for cold, warm in zip(start(bench), start(bench), strict=True)]

    report.figure("compiling for a build and drafts", sum(compiling(_first_drafts)), "s", most=30)
    until_ghost_text, later = compiling(first_sitting)
    report.figure("compiling in the editor, until ghost text", until_ghost_text, "s", most=30)
    report.figure("compiling in the editor, to confirm and look up", later, "s")


def _first_drafts(bench: Bench) -> list[float]:
    small = replace(bench, name="first-drafts", memory=bench.memory[:FIRST_MEMORY])
    costs = small.build(), run("bkb", "translate", "--bank", small.bank, lines=small.sources)
    return [cost.seconds for cost in costs]


def time_tenfold(bench: Bench, report: Report) -> None:
    usual = bench.build()
    memory = [*bench.memory, *recombined(bench.memory, 9 * len(bench.memory))]
    tenfold = replace(bench, name="tenfold", memory=memory)
    large = tenfold.build()
    report.figure("pairs", len(memory))
    report.figure("whole build", large.seconds, "s")
    report.figure("whole build, CPU", large.cpu_seconds, "s")
    report.figure("growth of its time", large.seconds / usual.seconds, "times", most=12)
    report.figure("growth of its CPU", large.cpu_seconds / usual.cpu_seconds, "times", most=12)
    report.figure("peak memory", large.megabytes, "MB", most=8000)
    before, after = (milliseconds(key_seconds(each), 95) for each in (bench, tenfold))
    report.figure("a key, p95", after, "ms")
    report.figure("growth of that", after / before, "times", most=2)


def _eflomal(bench: Bench) -> Cost:
    with bench.scratch() as folder:
        for side, name in enumerate("st"):
            lines = (" ".join(re.findall(r"\w+|\S", pair[side].lower())) for pair in bench.memory)
            (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        options = (part for name in "stfr" for part in (f"-{name}", folder / name))
        return run("eflomal-align", *options)
