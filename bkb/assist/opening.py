"""Working out what an open file is: its format, its languages, its original and its bank."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from bkb.assist.job import Job
from bkb.assist.prose import open_prose
from bkb.bank import RuleKind, Workspace
from bkb.errors import BkbError
from bkb.formats import Declared, is_document, open_document
from bkb.formats.prose import is_prose
from bkb.learn.documents import find_source, language_in_name
from bkb.store.record import Record
from bkb.text.languages import Language, LanguagePair


class NoLanguagesError(BkbError):
    """A bilingual file that does not say its languages, in a workspace that does not either."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path.name} does not say which languages it holds. "
            'Name them in bkb.toml, such as source = "en" and target = "de".'
        )


@dataclass(frozen=True)
class Setting:
    """What the editor has said about where it works."""

    folders: Sequence[Path] = ()
    bank: Path | None = None  # in place of each workspace's own
    without: frozenset[RuleKind] = frozenset()

    def workspace_of(self, path: Path) -> Workspace:
        around = (folder for folder in self.folders if path.is_relative_to(folder))
        return Workspace.owning(path, max(around, default=path.parent))


def open_job(path: Path, text: str, setting: Setting, read: Callable[[Path], str]) -> Job | None:
    """None for a file that is no translation. `read` gives another file's present text."""
    workspace = setting.workspace_of(path)
    original = None
    if is_document(path):
        document = open_document(path, text)
        declared = workspace.languages_in(path, document)
        languages = _pair(path, *known_languages(declared, workspace, setting))
        if len(document.languages.targets) != 1 or document.languages.source != languages.source:
            document = open_document(path, text, languages)
    elif is_prose(path) and (target := language_in_name(path)):
        source, _ = known_languages(Declared.of(None, target), workspace, setting)
        if not (found := find_source(path, source)):
            return None
        original, languages = found[0], LanguagePair(found[1], target)
        document = open_prose(path, read(original), text, languages)
    else:
        return None
    folder = setting.bank or workspace.bank_folder(languages)
    return Job(path, document, languages, folder, setting.without, original)


def known_languages(
    declared: Declared, workspace: Workspace, setting: Setting
) -> tuple[Language | None, Language | None]:
    """The file's word comes first, then that of bkb.toml, then that of the only bank that fits."""
    if setting.bank:
        with closing(Record(setting.bank)) as record:
            return record.languages
    config = workspace.config
    source = (None if declared.source_is_assumed else declared.source) or config.source
    wanted = (each for each in declared.targets if any(map(each.is_like, config.targets)))
    target = next(wanted, declared.target) or _only(config.targets)
    if source is None or target is None:
        fitting = [pair for pair in workspace.banks() if target in (None, pair.target)]
        source = source or _only([pair.source for pair in fitting])
        target = target or _only([pair.target for pair in fitting])
    return source or declared.source, target


def _only(languages: Sequence[Language]) -> Language | None:
    return languages[0] if len(set(languages)) == 1 else None


def _pair(path: Path, source: Language | None, target: Language | None) -> LanguagePair:
    if source is None or target is None:
        raise NoLanguagesError(path)
    return LanguagePair(source, target)
