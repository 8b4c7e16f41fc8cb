"""How often the checks cry wolf, and how many planted faults they catch.

    python benchmarks/checks.py CORPORA [SET...] --split test --cache build/training

Every warning or error on a published reference counts as false, although some are right. A fault is
caught if it brings a warning or an error that the reference did not get. Without --cache
no bank is learned, and omissions are not checked.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from corpora import learned, read_pairs

from bkb.checks import Severity, check_segment
from bkb.formats import Passage, Segment, State
from bkb.text.languages import parse_pair

# Faults are planted by patterns of their own, so that a gap in the tokenizer shows as a miss.
PLANTED = {
    "placeholder": re.compile(r"%(?:\d\$)?l{0,2}[sdiuS]|%[A-Z]{4,}|\{ ?\$?\w+ ?\}|\$\[\w+\]"),
    "tag": re.compile(r"</\w+>|<\w+ ?/>|<(\w+)(?: [^<>]*)?>(?=.*</\1>)"),
    "number": re.compile(r"(?<![0-9A-Za-z%${#_])[0-9]+(?![0-9$}])"),
}
CLAUSE_END = re.compile(r"(?<=[,;.:])\s+|(?<=[，。、；])")
LEAST_OMITTED = 0.25  # of the translation's characters


def plant(kind: str, source: str, target: str, chance: random.Random) -> str | None:
    """Drop, double or alter something that the reference carries over from its source."""
    if kind == "omission":
        return omit_clause(target, chance)
    shared = {found[0] for found in PLANTED[kind].finditer(source)}
    places = [found for found in PLANTED[kind].finditer(target) if found[0] in shared]
    if not places:
        return None
    found = chance.choice(places)
    faults = ["", f"{found[0]} {found[0]}", altered(found[0], chance)]
    return target[: found.start()] + chance.choice(faults) + target[found.end() :]


def altered(text: str, chance: random.Random) -> str:
    if text.isdigit():
        return str(int(text) + chance.randint(1, 9))
    last = [
        found.start()
        for found in re.finditer(r"\w", text.split(" ")[0] if text[0] == "<" else text)
    ][-1]
    return text[:last] + ("x" if text[last] != "x" else "y") + text[last + 1 :]


def omit_clause(target: str, chance: random.Random) -> str | None:
    clauses = [clause for clause in CLAUSE_END.split(target) if clause]
    shares = {clause: len(clause) / len(target) for clause in clauses}
    long = [clause for clause in clauses if LEAST_OMITTED <= shares[clause] <= 1 - LEAST_OMITTED]
    return target.replace(chance.choice(long), "", 1).strip() if long else None


def checker(folder: Path, cache: Path | None) -> Callable[[str, str], Counter[tuple[str, str]]]:
    languages = parse_pair("en", folder.name.split("-")[1])
    knowledge = learned(folder, cache) if cache else None

    def check(source: str, target: str) -> Counter[tuple[str, str]]:
        sides = (Passage(text, 0, len(text)) for text in (source, target))
        findings = check_segment(Segment(*sides, State.TRANSLATED), languages, knowledge)
        return Counter(
            (finding.code.split("-")[0], finding.message)
            for finding in findings
            if finding.severity is not Severity.HINT
        )

    return check


def measure(folder: Path, options: argparse.Namespace) -> Counter[str]:
    check, chance, counts = checker(folder, options.cache), random.Random(1), Counter[str]()

    def tally(key: str, is_so: bool) -> None:
        counts.update({key: is_so, f"{key} of": 1})

    for source, target in read_pairs(folder, options.split):
        clean = check(source, target)
        tally("warned", bool(clean))
        if options.cache:
            tally("false omission", any(code == "omission" for code, _ in clean))
        if options.show and clean:
            print("WARNED", *clean, source, target, sep="\n    ")
        for kind in [*PLANTED, *["omission"] * bool(options.cache)]:
            if faulty := plant(kind, source, target, chance):
                codes = {code for code, _ in check(source, faulty) - clean}
                is_caught = kind in codes if kind == "omission" else bool(codes - {"omission"})
                tally(kind, is_caught)
                if options.show and not is_caught and kind != "omission":
                    print(f"MISSED {kind}", source, faulty, sep="\n    ")
    return counts


def row(name: str, counts: Counter[str]) -> str:
    cells = [
        f"{key} {counts[key] / total:.1%} of {total}"
        for key in ("warned", *PLANTED, "omission", "false omission")
        if (total := counts[f"{key} of"])
    ]
    return f"{name:12} {', '.join(cells)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--cache", type=Path, help="where learned banks are kept")
    parser.add_argument("--show", action="store_true", help="print each warning and each miss")
    options = parser.parse_args()
    total = Counter[str]()
    for name in options.sets or sorted(path.name for path in options.corpora.glob("*-*")):
        counts = measure(options.corpora / name, options)
        print(row(name, counts), flush=True)
        total += counts
    print(row("all", total))


if __name__ == "__main__":
    main()
