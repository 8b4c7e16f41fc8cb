"""A document to look at, with its languages, and the bank for them if there is one."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bkb.cli.banks import narrowed, open_bank, workspace_of
from bkb.errors import BkbError

if TYPE_CHECKING:
    from bkb.bank import Bank
    from bkb.formats import Declared, Document
    from bkb.text.languages import LanguagePair


class Job(NamedTuple):
    document: "Document"
    languages: "LanguagePair"
    bank: "Bank | None"


@contextmanager
def open_job(
    file: Path,
    folder: Path | None,
    source: str | None,
    target: str | None,
    *,
    may_be_source: bool = False,
) -> Iterator[Job]:
    """A Markdown or text file is read beside its source, or if it `may_be_source`, as one."""
    from bkb.formats import is_document, is_memory, load_document
    from bkb.formats.prose import is_prose

    source, target = _codes(file, folder, source, target)
    with bank_if_any(folder, source, target, file) as bank:
        languages = languages_of(file, bank, source, target)
        if is_prose(file):
            document = _prose(file, languages, bank, may_be_source=may_be_source)
        elif is_memory(file) and not is_document(file):
            raise BkbError(f"{file} can only be learned from. Give a PO, XLIFF, TSV or CSV file.")
        else:
            document = load_document(file, languages).document
        yield Job(document, languages, bank)


@contextmanager
def bank_if_any(
    folder: Path | None, source: str | None, target: str | None, file: Path
) -> Iterator["Bank | None"]:
    is_there = folder or narrowed(list(workspace_of(file).banks()), source, target)
    with open_bank(folder, source, target, file) if is_there else nullcontext() as bank:
        yield bank


def languages_of(
    file: Path, bank: "Bank | None", source: str | None, target: str | None
) -> "LanguagePair":
    """The bank's, or else those given. A source that nothing names is taken to be English."""
    from bkb.text.languages import parse_pair

    if bank:
        return bank.languages
    if not target:
        raise BkbError(f"{file} does not say which language it is in. Give --source and --target.")
    return parse_pair(source or "en", target)


def declared_in(file: Path) -> "Declared":
    from bkb.formats import declared_languages, is_table, load_document

    declared = declared_languages(file)
    if is_table(file) and declared.source:
        return workspace_of(file).languages_in(file, load_document(file).document)
    return declared


def _codes(
    file: Path, folder: Path | None, source: str | None, target: str | None
) -> tuple[str | None, str | None]:
    """The codes that were given, and for the others those that the file declares."""
    from bkb.formats import is_table
    from bkb.formats.files import blaming
    from bkb.formats.prose import is_prose

    with blaming(file):
        file.stat()
    if is_prose(file):
        from bkb.learn.documents import language_in_name

        own = language_in_name(file)
        is_translation = own and own.code != (source or "en").partition("-")[0]
        return source, target or (str(own) if is_translation else None)
    if is_table(file) and folder:  # the bank says which column is which
        return source, target
    declared = declared_in(file)
    if declared.source and not declared.source_is_assumed:
        source = source or declared.source.tag
    return source, target or (declared.targets[0].tag if len(declared.targets) == 1 else None)


def _prose(
    file: Path, languages: "LanguagePair", bank: "Bank | None", *, may_be_source: bool
) -> "Document":
    from bkb.assist.prose import open_prose
    from bkb.formats.prose import read_text
    from bkb.learn.documents import find_source, translations_of

    found = find_source(file, languages.source)
    if not found and not may_be_source:
        raise BkbError(f"{file} has no source beside it. Name them like a.en.md and a.de.md.")
    texts = (read_text(found[0]), read_text(file)) if found else (read_text(file), "")
    with bank.knowledge() if bank else nullcontext() as knowledge:
        lexicon = partial(translations_of, knowledge.corpus) if knowledge else None
        return open_prose(file, *texts, languages, lexicon)
