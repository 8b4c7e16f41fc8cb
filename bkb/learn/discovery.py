"""Finding the files of a language pair in a folder, from their names and headers alone."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import langcodes
from pathspec import GitIgnoreSpec
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from bkb.formats import Declared, declared_languages, is_memory
from bkb.formats.files import suffix_of
from bkb.learn.config import FILE_NAME
from bkb.text.languages import Language, LanguagePair, parse_language

_OTHERS_WORK = {"node_modules", "site-packages", "__pycache__"}
_ANOTHER_PROJECT = {FILE_NAME, "pyvenv.cfg"}

_Rules = tuple[tuple[Path, GitIgnoreSpec], ...]  # each with the folder that it is relative to


def files_in(folder: Path) -> Iterator[Path]:
    """Every file but the hidden, the ignored, the linked and those of another workspace."""
    pending: list[tuple[Path, _Rules]] = [(folder, _rules_above(folder))]
    while pending:
        parent, rules = pending.pop()
        entries = _entries(parent)
        if parent != folder and _ANOTHER_PROJECT & entries.keys():
            continue
        if ".gitignore" in entries:
            rules = (*rules, *_rules_of(parent))
        for name, entry in entries.items():
            if name.startswith((".", "~$")) or name in _OTHERS_WORK or entry.is_symlink():
                continue
            if _is_ignored(entry, rules):
                continue
            if entry.is_dir():
                pending.append((parent / name, rules))
            elif entry.is_file():
                yield parent / name


def headers(files: Collection[Path]) -> dict[Path, Declared]:
    """What each memory declares. A compiled catalog is passed over where its source is there."""
    catalogs = {path.with_suffix(".mo") for path in files if path.suffix == ".po"}
    memories = (path for path in files if is_memory(path) and path not in catalogs)
    return {path: declared_languages(path) for path in memories}


def in_languages(declared: dict[Path, Declared], languages: LanguagePair) -> list[Path]:
    """The files that offer the pair, in either direction."""
    offered = {path: _all_of(header) for path, header in declared.items()}
    targets = _serving(languages.target, offered)
    return [
        path
        for path, found in offered.items()
        if targets.intersection(found)
        and (any(map(languages.source.is_like, found)) or _source_is_open(declared[path], targets))
    ]


def pairs_in(files: Collection[Path], source: str | None, target: str | None) -> list[LanguagePair]:
    """The language pairs that memories offer, with codes filling in what they omit."""
    declared = headers(files)
    offered = {path: _all_of(header) for path, header in declared.items()}
    spellings_of = cache(partial(_serving, offered=offered))
    pairs: list[LanguagePair] = []
    # What a file states outweighs what is assumed of another.
    for header in sorted(declared.values(), key=lambda header: header.source_is_assumed):
        for pair in _pairs_of(header, source, target):
            if not any(_is_same(pair, known, spellings_of(pair.target)) for known in pairs):
                pairs.append(pair)
    return pairs


def patterns(lines: Iterable[str]) -> GitIgnoreSpec:
    """Patterns as in .gitignore. Like git, this passes over a malformed one."""
    valid: list[GitIgnoreSpecPattern] = []
    for line in lines:
        with suppress(ValueError):
            valid += GitIgnoreSpec.from_lines([line], backend="simple").patterns
    return GitIgnoreSpec(valid, backend="simple")


def _all_of(header: Declared) -> Sequence[Language]:
    return (header.source, *header.targets) if header.source else header.targets


def _pairs_of(header: Declared, source: str | None, target: str | None) -> list[LanguagePair]:
    one = parse_language(source) if source else None
    other = parse_language(target) if target else None
    if one and (header.source is None or header.source_is_assumed):
        header = header._replace(source=one)
    languages = _all_of(header)
    if other:  # the file may run the other way
        sources = [each for each in languages if not each.is_like(other)]
        is_there = len(sources) < len(languages) or not header.targets
        return [LanguagePair(each, other) for each in sources[:1] if is_there]
    first = one.closest(languages) if one else header.source
    return [LanguagePair(one or first, each) for each in languages if first and each != first]


def _is_same(pair: LanguagePair, known: LanguagePair, spellings: set[Language]) -> bool:
    if pair.source.is_like(known.source) and known.target in spellings:
        return True
    return pair.source.is_like(known.target) and pair.target.is_like(known.source)


def _source_is_open(header: Declared, targets: set[Language]) -> bool:
    return (header.source is None or header.source_is_assumed) and header.target in targets


def _serving(wanted: Language, offered: dict[Path, Sequence[Language]]) -> set[Language]:
    """The closest variety on offer, and those that merely spell it another way.

    A memory's de-DE serves beside de.po, but pt_BR.po beside pt.po shows that those two differ.
    """
    by_format = defaultdict[str, set[Language]](set)
    for path, found in offered.items():
        by_format[suffix_of(path)].update(filter(wanted.is_like, found))
    alike = set[Language]().union(*by_format.values())
    closest = wanted.closest(sorted(alike, key=str))
    if closest is None:
        return set()
    rivals = set[Language]().union(*(found for found in by_format.values() if closest in found))
    spellings = {other for other in alike - rivals if not (other.region and closest.region)}
    return spellings | {other for other in alike if _region(other) == _region(closest)}


def _region(language: Language) -> str | None:
    """Plain de is de-DE. Plain pt is Portugal's to some and Brazil's to others."""
    if language.region or language.code == "pt":
        return language.region
    return langcodes.Language.get(language.tag).maximize().territory


def _entries(folder: Path) -> dict[str, os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return {entry.name: entry for entry in entries}
    except OSError:
        return {}


def _rules_above(folder: Path) -> _Rules:
    """The repository's rules for a folder in it, unless they ignore it: it was asked for."""
    rules: _Rules = ()
    for parent in (folder, *folder.parents):
        if parent != folder:
            rules = (*_rules_of(parent), *rules)
        if (parent / ".git").exists():
            return () if _is_ignored(folder, rules) else rules
    return ()


def _rules_of(folder: Path) -> _Rules:
    try:
        text = (folder / ".gitignore").read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return ()
    return ((folder, patterns(text.splitlines())),)


def _is_ignored(entry: os.DirEntry[str] | Path, rules: _Rules) -> bool:
    for base, spec in reversed(rules):
        relative = os.fspath(entry)[len(str(base)) :] + ("/" if entry.is_dir() else "")
        if (verdict := spec.check_file(relative).include) is not None:
            return verdict
    return False
