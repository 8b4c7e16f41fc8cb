"""Figures beside their goals, printed as Markdown tables while they are measured."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple, TypeVar

import numpy as np

Item = TypeVar("Item")
Clock = Callable[[], float]


class Report:
    missed = 0

    def section(self, name: str, part: str) -> "Report":
        print(f"\n## {name}: {part}\n\n| Work | Figure | Goal |\n|---|---|---|", flush=True)
        return self

    def figure(
        self,
        work: str,
        value: float,
        unit: str = "",
        *,
        most: float | None = None,
        least: float | None = None,
    ) -> None:
        goal = ""
        if most is not None:
            goal = f"≤ {most:g}" + self._verdict(value <= most)
        if least is not None:
            goal = f"≥ {least:g}" + self._verdict(value >= least)
        number = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        print(f"| {work} | {number} {unit} | {goal} |", flush=True)

    def latency(self, work: str, seconds: Sequence[float], most: float | None = None) -> None:
        unit = f"ms (median {milliseconds(seconds, 50):.3g}, n = {len(seconds):,})"
        self.figure(f"{work}, p95", milliseconds(seconds, 95), unit, most=most)

    def _verdict(self, is_met: bool) -> str:
        self.missed += not is_met
        return "" if is_met else " **missed**"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def milliseconds(seconds: Sequence[float], percentile: float) -> float:
    return 1000 * float(np.percentile(seconds, percentile))


def timed(work: Callable[[Item], object], items: Iterable[Item], now: Clock) -> list[float]:
    """Seconds for each item."""
    seconds = []
    for item in items:
        start = now()
        work(item)
        seconds.append(now() - start)
    return seconds


def cpu_clock(process: int) -> Clock:
    """What C's clock_getcpuclockid gives on Linux."""
    return partial(time.clock_gettime, ~process << 3 | 2)


def run(
    *command: object,
    lines: Iterable[str] = (),
    may_fail: bool = False,
) -> Cost:
    """What a command costs, with these lines as its input."""
    words = list(map(str, command))
    with TemporaryFile() as given, TemporaryFile() as errors:
        given.write("".join(f"{line}\n" for line in lines).encode())
        given.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(words, stdin=given, stdout=subprocess.DEVNULL, stderr=errors)
        # A child's own account of its peak starts from the size of its parent.
        peak = 0.0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peak = max(peak, megabytes(process.pid, "VmHWM"))
            time.sleep(0.01)
        seconds, (_, process.returncode, usage) = time.perf_counter() - start, ended
        if process.returncode and not may_fail:
            errors.seek(0)
            sys.exit(f"{' '.join(words)} failed: {errors.read().decode()}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, peak)


def megabytes(process: int, field: str) -> float:
    """VmRSS is a process's memory now, and VmHWM its peak. One that is ending has neither."""
    _, _, rest = Path(f"/proc/{process}/status").read_text().partition(f"{field}:")
    return int(rest.split()[0]) / 1024 if rest else 0
