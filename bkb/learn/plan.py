"""Which files a build reads: those named now, those remembered, and those in bkb.toml."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from bkb.errors import BkbError
from bkb.formats import Declared, Glossary, is_memory
from bkb.learn.config import FILE_NAME, Config, Source, read_config
from bkb.learn.discovery import files_in, headers, in_languages, patterns
from bkb.store.readings import Request, Role, published_readings, requests
from bkb.store.record import Record
from bkb.text.languages import LanguagePair


class Order(NamedTuple):
    """What to change in the list of sources that a bank remembers."""

    add: Sequence[Path] = ()  # files and folders
    glossaries: Sequence[Path] = ()
    parallel: Sequence[tuple[Path, Path]] = ()  # a text and its translation, line for line
    remove: Sequence[Path] = ()
    trusted: bool = True  # whether files outside the workspace may be read

    def check(self) -> None:
        """Refuse paths that cannot be sources."""
        for path in (*self.add, *self.glossaries, *chain(*self.parallel)):
            if not path.exists():
                raise BkbError(f"{path} does not exist. Check the path.")
            if not (path.is_file() or path.is_dir()):
                raise BkbError(f"{path} cannot be read twice, as a source must. Save it as a file.")


class Plan(NamedTuple):
    requests: list[Request]
    sources: list[Source]  # files, some of which may be missing
    barred: set[Path]  # of those, the ones that need trust


def plan(record: Record, order: Order) -> Plan:
    order.check()
    config = read_config(record.workspace) if record.workspace else Config()
    known = {reading.path: reading.tally.pairs for reading in published_readings(record)}
    asked = _updated(requests(record), order, config, known)
    if record.workspace and all(each.role is Role.GLOSSARY for each in asked):
        asked.insert(0, Request(record.workspace, Role.WORKSPACE))
    listed = [*config.memories, *config.glossaries]
    named = [_source(each) for each in asked if each.role in (Role.MEMORY, Role.GLOSSARY)]
    searched = [each.path for each in asked if each.role is Role.WORKSPACE and not config.memories]
    given = [*map(Source, searched), *named, *listed]

    barred = {each.path for each in given if not order.trusted and _is_outside(each, record.root)}
    allowed = [each for each in given if each.path not in barred]
    found = _files(allowed, searched, known, record.languages)
    for path in filter(known.get, known):  # what has gone missing keeps its pairs
        owners = [each for each in given if path.is_relative_to(each.path)]
        if owners and path not in found and (owners[-1].path in barred or not path.exists()):
            found[path] = owners[-1]._replace(path=path)
    found |= {path: Source(path) for path in barred if not any(_under(found, path))}

    unwanted = _unwanted(found, asked, config, record.workspace) - {each.path for each in given}
    sources = [found[path] for path in sorted(found.keys() - unwanted)]
    return Plan(asked, sources, {file for path in barred for file in _under(found, path)})


def _updated(
    asked: list[Request], order: Order, config: Config, known: Collection[Path]
) -> list[Request]:
    for path in map(Path.resolve, order.remove):
        if any(each.path == path for each in (*config.memories, *config.glossaries)):
            raise BkbError(f"{FILE_NAME} lists {path}. Take it out of that file, and build again.")
        if not any(_under([*known, *(each.path for each in asked)], path)):
            raise BkbError(f"{path} is not a source of this bank. `bkb build` lists them.")
        asked = [each for each in asked if not each.path.is_relative_to(path)]
        asked.append(Request(path, Role.REMOVED))
    added = [
        *(Request(path.resolve(), Role.MEMORY) for path in order.add),
        *(Request(path.resolve(), Role.GLOSSARY) for path in order.glossaries),
        *(Request(one.resolve(), Role.MEMORY, other.resolve()) for other, one in order.parallel),
    ]
    return list({each.path: each for each in (*asked, *added)}.values())


def _source(request: Request) -> Source:
    glossary = Glossary() if request.role is Role.GLOSSARY else None
    return Source(request.path, request.original, 0, glossary, request.original is not None)


def _is_outside(source: Source, root: Path | None) -> bool:
    paths = source.path, source.original or source.path
    return root is None or not all(path.resolve().is_relative_to(root) for path in paths)


def _under(paths: Iterable[Path], folder: Path) -> Iterator[Path]:
    return (path for path in paths if path.is_relative_to(folder))


def _files(
    given: Sequence[Source],
    searched: Collection[Path],
    known: Collection[Path],
    languages: LanguagePair,
) -> dict[Path, Source]:
    """Folders opened, and documents paired. What names a file most closely says how to read it."""
    found: dict[Path, Source] = {}
    loose: dict[Path, Source] = {}
    for source in sorted(given, key=lambda each: len(each.path.parts)):
        if source.path.is_dir():
            files = list(files_in(source.path))
            declared = headers(files)
            chosen = in_languages(declared, languages)
            # A table that names no language may be anything; a known file may have been damaged.
            silent = (path for path, header in declared.items() if header == Declared())
            chosen += [path for path in silent if source.path not in searched or path in known]
            found |= {path: source._replace(path=path) for path in chosen}
            loose |= {path: source for path in files if not is_memory(path)}
        else:
            found[source.path] = source
            if not (is_memory(source.path) or source.glossary or source.original):
                loose[source.path] = source
    for original, translation in _paired(loose, languages):
        found.pop(original, None)
        found[translation] = loose[translation]._replace(path=translation, original=original)
    return found


def _paired(paths: Collection[Path], languages: LanguagePair) -> Iterable[tuple[Path, Path]]:
    if len(paths) < 2:
        return ()
    from bkb.learn.documents import find_document_pairs

    return find_document_pairs(paths, languages)


def _unwanted(
    files: Collection[Path], asked: Sequence[Request], config: Config, workspace: Path | None
) -> set[Path]:
    unwanted: set[Path] = set()
    for request in asked:  # in the order made, so that a part of a removed folder can come back
        if request.role is Role.REMOVED:
            unwanted.update(_under(files, request.path))
        elif request.role is not Role.WORKSPACE:
            unwanted.difference_update(_under(files, request.path))
    if workspace and config.exclude:
        excluded = patterns(config.exclude).match_file
        inside = _under(files, workspace)
        unwanted.update(path for path in inside if excluded(path.relative_to(workspace)))
    return unwanted
