"""bkb align"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from bkb.cli.progress import progress_display
from bkb.cli.streams import counted, shown, warn
from bkb.errors import BkbError

if TYPE_CHECKING:
    from bkb.align.links import Sentences
    from bkb.text.languages import Language, LanguagePair

_BETWEEN_SPACES = re.compile(r"[^ \t]+")
_UNDECODED = re.compile("[\udc80-\udcff]")


def align(
    source_file: Annotated[Path, Argument(metavar="SOURCE", help="A text, one segment a line.")],
    target_file: Annotated[Path, Argument(metavar="TARGET", help="Its translation, line by line.")],
    source: Annotated[str, Option(help="The source language.")],
    target: Annotated[str, Option(help="The target language.")],
    tokenized: Annotated[
        bool, Option("--tokenized", help="Words are what spaces separate.")
    ] = False,
    glossary: Annotated[list[Path] | None, Option(help="A file of terms. May be repeated.")] = None,
) -> None:
    """Print each line's word links, as source-target positions counted from 0."""
    from bkb.align.words import link_corpus
    from bkb.text.languages import parse_pair

    languages = parse_pair(source, target)
    terms = [term for path in glossary or () for term in _terms(path, languages)]
    sources, targets = _parallel_lines(source_file, target_file)
    with progress_display() as show:
        links, _ = link_corpus(
            _sentences(source_file, sources, languages.source, tokenized),
            _sentences(target_file, targets, languages.target, tokenized),
            languages,
            terms,
            lambda done: show(("Linking words", done, "")),
        )
    for pair in range(len(sources)):
        print(" ".join([f"{i}-{j}" for i, j, _ in links.of_pair(pair)]))


def _terms(path: Path, languages: "LanguagePair") -> Iterator[tuple[str, str]]:
    from bkb.formats import Glossary, Notice, Skipped, Unit, read_units

    for item in read_units(path, languages, Glossary()):
        if isinstance(item, Unit):
            yield item.source, item.target
        elif isinstance(item, Skipped):
            warn(f"{shown(path)}:{item.line}: skipped: {item.reason}")
        elif isinstance(item, Notice):
            warn(f"{shown(path)}:{item.line}: {item.message}")


def _parallel_lines(source_file: Path, target_file: Path) -> tuple[list[str], list[str]]:
    """Blank lines at the end of one file need no counterpart."""
    sources, targets = _lines(source_file), _lines(target_file)
    common = min(len(sources), len(targets))
    if any(map(str.strip, sources[common:] + targets[common:])):
        raise BkbError(
            f"{source_file} has {counted(len(sources), 'line')} but {target_file} has "
            f"{len(targets):,}. Give each source line exactly one target line."
        )
    return sources + [""] * (len(targets) - common), targets + [""] * (len(sources) - common)


def _lines(path: Path) -> list[str]:
    from bkb.formats.parallel import read_lines

    lines = list(read_lines(path))
    for number, line in enumerate(lines, start=1):
        if _UNDECODED.search(line):
            raise BkbError(f"{path}:{number}: the line is not valid UTF-8. Save the file as UTF-8.")
    return lines


def _sentences(path: Path, lines: list[str], language: "Language", tokenized: bool) -> "Sentences":
    from bkb.align.grids import MAX_TOKENS
    from bkb.align.numbering import numbered
    from bkb.text.tokens import split, without_gap

    def words_of(number: int, line: str) -> list[str]:
        if tokenized:
            words = _BETWEEN_SPACES.findall(line)
        else:
            words = [without_gap(piece) for piece in split(line, language)]
        if len(words) <= MAX_TOKENS:
            return words
        warn(f"{shown(path)}:{number}: over {MAX_TOKENS} tokens, so not linked. Split the line.")
        return []

    return numbered((words_of(*line) for line in enumerate(lines, start=1)), language)
