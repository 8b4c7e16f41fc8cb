"""Reading two text files in which line n of one translates line n of the other."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from bkb.errors import BkbError
from bkb.formats.files import blaming, encoding_of, open_text
from bkb.formats.fitness import vetted
from bkb.formats.lines import BOM
from bkb.formats.units import Reading, Unit
from bkb.text.languages import LanguagePair


def read_parallel(source_path: Path, target_path: Path, languages: LanguagePair) -> Reading:
    source_count, target_count = _count_lines(source_path), _count_lines(target_path)
    if source_count != target_count:
        raise BkbError(
            f"{source_path} has {source_count} lines but {target_path} has {target_count}. "
            "Give each source line exactly one target line."
        )
    pairs = enumerate(
        zip_longest(read_lines(source_path), read_lines(target_path), fillvalue=""), start=1
    )
    units = (Unit(source, target, line) for line, (source, target) in pairs if source.strip())
    yield from vetted(units, languages)


def _count_lines(path: Path) -> int:
    """Blank lines at the end do not count."""
    return max((n for n, line in enumerate(read_lines(path), start=1) if line.strip()), default=0)


def read_lines(path: Path) -> Iterator[str]:
    with blaming(path), open_text(path, encoding_of(path)) as file:
        for line in file:
            yield line.removeprefix(BOM).rstrip("\r\n")
