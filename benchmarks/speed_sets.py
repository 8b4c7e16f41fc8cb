"""The memories, documents and banks that are timed."""

import random
import re
import shutil
import time
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from corpora import Pair, read_pairs
from speed_report import Clock, Cost, cpu_clock, run

from bkb.formats import Unit, write_tmx
from bkb.text.languages import parse_pair

NAMES = SMALL, MEDIUM, LARGE = "small", "help-de", "scale-de"
LANGUAGES = parse_pair("en", "de")

_SMALL_SIZE = 300
_COMMONEST = 40


@dataclass
class Bench:
    name: str
    memory: list[Pair]
    held_out: list[Pair]
    options: Namespace

    @property
    def segments(self) -> list[Pair]:
        return self.held_out[: self.options.segments]

    @property
    def sources(self) -> list[str]:
        return [source for source, _ in self.segments]

    @cached_property
    def commonest_words(self) -> list[str]:
        words = Counter(word for source, _ in self.memory for word in plain(source).split())
        return [word for word, _ in words.most_common(_COMMONEST)]

    @property
    def folder(self) -> Path:
        return Path(self.options.work).resolve() / self.name

    @property
    def bank(self) -> Path:
        if not bank_in(self.folder).exists():
            self.build()
        return bank_in(self.folder)

    def clock(self, process: int) -> Clock:
        """For timing a process's answers."""
        return cpu_clock(process) if self.options.cpu else time.perf_counter

    def wait(self, cost: Cost) -> float:
        return cost.cpu_seconds if self.options.cpu else cost.seconds

    def build(self) -> Cost:
        """Make the set's workspace and its bank from nothing."""
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        memory = write_memory(self.folder / "memory.tmx", self.memory)
        return run("bkb", "build", memory, "--bank", bank_in(self.folder))

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self.folder.parent) as folder:
            yield Path(folder)

    @contextmanager
    def copy(self) -> Iterator[Path]:
        """The built workspace, for work that changes it."""
        with self.scratch() as folder:
            yield shutil.copytree(self.bank.parent.parent, folder, dirs_exist_ok=True)


def load_set(name: str, options: Namespace) -> Bench:
    folder = options.corpora / (MEDIUM if name == SMALL else name)
    memory = read_pairs(folder, "train")[: _SMALL_SIZE if name == SMALL else None]
    return Bench(name, memory, read_pairs(folder, options.split), options)


def bank_in(workspace: Path) -> Path:
    return workspace / ".bkb" / str(LANGUAGES)


def plain(text: str) -> str:
    return " ".join(re.findall("[a-z]+", text.lower()))


def recombined(pairs: list[Pair], count: int) -> Iterator[Pair]:
    """New pairs, each two old ones joined, which are about as long as the old ones."""
    by_length = defaultdict(list)
    for pair in pairs:
        by_length[len(pair[0].split())].append(pair)
    lengths = [length for length, alike in by_length.items() for _ in alike]
    chance, made = random.Random(0), set(map(hash, pairs))
    while count:
        length = max(chance.choice(lengths), 2)
        first = chance.randrange(1, length)
        if first in by_length and length - first in by_length:
            one, other = chance.choice(by_length[first]), chance.choice(by_length[length - first])
            if hash(pair := (f"{one[0]} {other[0]}", f"{one[1]} {other[1]}")) not in made:
                made.add(hash(pair))
                count -= 1
                yield pair


def write_memory(path: Path, pairs: Iterable[Pair]) -> Path:
    with path.open("w", encoding="utf-8") as out:
        write_tmx((Unit(*pair, 0) for pair in pairs), LANGUAGES, out)
    return path


def po_escape(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')


@dataclass(frozen=True)
class Layout:
    """How a format spells segments, in four lines each."""

    suffix: str
    head: str
    entry: str
    tail: str = ""

    def escape(self, text: str) -> str:
        return po_escape(text) if self.suffix == ".po" else escape(text)

    def text(self, pairs: Iterable[Pair]) -> str:
        entries = (
            self.entry.format(number=number, source=self.escape(one), target=self.escape(other))
            for number, (one, other) in enumerate(pairs)
        )
        return self.head + "".join(entries) + self.tail

    def write(self, folder: Path, pairs: Iterable[Pair]) -> Path:
        (path := folder / f"job{self.suffix}").write_text(self.text(pairs), encoding="utf-8")
        return path

    def start_of(self, side: str, segment: int) -> tuple[int, int]:
        """The line and the column where a segment's source or target starts."""
        before = self.entry[: self.entry.index(f"{{{side}}}")].split("\n")
        return self.head.count("\n") + 4 * segment + len(before) - 1, len(before[-1])


PO = Layout(
    ".po",
    'msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"\n',
    '\n#: text:{number}\nmsgid "{source}"\nmsgstr "{target}"\n',
)
XLIFF = Layout(
    ".xlf",
    '<xliff version="1.2">\n<file source-language="en" target-language="de"><body>\n',
    '\n<trans-unit id="{number}">\n<source>{source}</source>\n'
    "<target>{target}</target></trans-unit>\n",
    "</body></file></xliff>\n",
)
