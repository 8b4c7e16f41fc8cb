"""Time every feature through Python, the command line and the server, on banks of three sizes.

    python benchmarks/speed.py CORPORA [--sets small help-de scale-de] [--only server ...]

CORPORA holds the sets help-de and scale-de (see corpora.py); `small` is the first 300 pairs of
help-de. Each row gives a figure, and its goal where it has one. The exit status says whether all
goals were met. It runs on Linux, with `bkb` and `bkb-lsp` on PATH. It wants an idle machine, or
else --cpu.
"""

import argparse
import sys
from pathlib import Path

from speed_builds import time_builds, time_first_run, time_tenfold
from speed_commands import time_commands
from speed_python import time_python
from speed_report import Report
from speed_server import (
    first_sitting,
    time_creep,
    time_editor_builds,
    time_large_files,
    time_server,
)
from speed_sets import LARGE, MEDIUM, NAMES, load_set

PARTS = {
    "builds": time_builds,
    "python": time_python,
    "commands": time_commands,
    "server": time_server,
    "large-files": time_large_files,
    "editor-builds": time_editor_builds,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    option = parser.add_argument
    option("corpora", type=Path)
    option("--sets", nargs="+", choices=NAMES, default=NAMES)
    option("--only", nargs="*", choices=PARTS, default=PARTS, help="with no part, only the extras")
    option("--split", choices=["dev", "test"], default="test")
    option("--segments", type=int, default=100, help="how many to work on for each figure")
    option("--work", type=Path, default=Path("build/speed"), help="banks are kept here for reuse")
    option("--cpu", action="store_true", help="count CPU time for waits too, on a busy machine")
    option("--eflomal", action="store_true", help="compare builds with eflomal-align, on PATH")
    option("--first-run", action="store_true", help="also time the compiling of kernels")
    option("--creep", type=int, nargs="?", const=5000, metavar="N", help="also confirm N segments")
    option("--tenfold", action="store_true", help=f"also build ten times {LARGE}, synthetically")
    options = parser.parse_args()

    report = Report()
    first_sitting(load_set(MEDIUM, options))  # so that nothing else waits for kernels
    for name in options.sets:
        bench = load_set(name, options)
        for part in options.only:
            PARTS[part](bench, report.section(name, part))
        if options.creep:
            time_creep(bench, options.creep, report.section(name, "creep"))
    if options.first_run:
        time_first_run(load_set(MEDIUM, options), report.section(MEDIUM, "first run"))
    if options.tenfold:
        time_tenfold(load_set(LARGE, options), report.section(LARGE, "ten times (synthetic)"))
    sys.exit(f"Goals missed: {report.missed}" if report.missed else None)


if __name__ == "__main__":
    main()
