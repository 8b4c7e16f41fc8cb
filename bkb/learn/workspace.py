"""The folder that owns a document, and its banks: one for each language pair."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bkb.formats import Declared, Document, is_table, open_document
from bkb.learn.config import FILE_NAME, Config, read_config
from bkb.store.record import BANKS_FOLDER, is_bank, languages_of
from bkb.text.languages import LanguagePair


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def owning(cls, path: Path, fallback: Path) -> "Workspace":
        """The nearest folder at or above a path that has a bkb.toml, else the fallback."""
        path = path.resolve()
        marked = (folder for folder in (path, *path.parents) if (folder / FILE_NAME).is_file())
        return cls(next(marked, fallback.resolve()))

    @cached_property
    def config(self) -> Config:
        return read_config(self.root)

    def banks(self) -> dict[LanguagePair, Path]:
        folders = filter(is_bank, sorted((self.root / BANKS_FOLDER).glob("*")))
        return {languages_of(folder): folder for folder in folders}

    def bank_folder(self, languages: LanguagePair) -> Path:
        """Where the pair's bank is or will be. Regions keep targets apart, but not sources."""
        folder = self.root / BANKS_FOLDER / str(languages)
        if is_bank(folder):
            return folder
        alike = (
            other
            for other in sorted(folder.parent.glob(f"*-{languages.target}"))
            if is_bank(other) and _serves(languages_of(other), languages)
        )
        return next(alike, folder)

    def languages_in(self, path: Path, document: Document) -> Declared:
        """Those that a document declares, but a table's target column may come first.

        That shows in its being mostly empty, or in the direction that this workspace works in.
        """
        declared = document.languages
        if not (is_table(path) and declared.source and declared.target):
            return declared
        back = LanguagePair(declared.target, declared.source)
        turned = open_document(path, document.text, back)
        is_usual = self._works_in(back) and not self._works_in(back.reversed())
        if len(turned) > 2 * len(document) or (is_usual and len(turned) >= len(document)):
            return turned.languages
        return declared

    def _works_in(self, languages: LanguagePair) -> bool:
        source = self.config.source
        return is_bank(self.bank_folder(languages)) or bool(
            source and source.is_like(languages.source)
        )


def _serves(bank: LanguagePair, wanted: LanguagePair) -> bool:
    return bank.target == wanted.target and bank.source.is_like(wanted.source)
