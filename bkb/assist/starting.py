"""Starting work: a catalog from a template, a translation beside its source, the languages."""

import re
from pathlib import Path

from bkb.assist.opening import Setting, known_languages
from bkb.bank import Workspace
from bkb.errors import BkbError
from bkb.formats import Declared, catalog_from_template, declared_languages, write_atomically
from bkb.formats.files import blaming
from bkb.formats.lines import BOM, line_end_of
from bkb.formats.pot import locale_name
from bkb.formats.prose import is_prose, read_text
from bkb.learn.config import FILE_NAME
from bkb.learn.documents import language_in_name
from bkb.text.languages import Language, LanguagePair

_ASSUMED_SOURCE = "en"


def guess_languages(path: Path, setting: Setting) -> tuple[Language | None, Language | None]:
    """What is known already of a file's languages, so that nobody is asked for it."""
    declared = Declared(language_in_name(path)) if is_prose(path) else declared_languages(path)
    return known_languages(declared, setting.workspace_of(path), setting)


def start_translation(path: Path, text: str, languages: LanguagePair, setting: Setting) -> Path:
    """Make the file that translates `path`, unless it is there already, and say where it is."""
    if languages.source == languages.target:
        raise BkbError(f"{path.name} is in {languages.source} already. Choose another language.")
    if path.suffix.lower() == ".pot":
        started = path.with_name(f"{locale_name(languages.target)}.po")
        if any(other != path for other in path.parent.glob("*.pot")):
            started = path.with_suffix(f".{started.name}")
        content = catalog_from_template(text, languages.target)
    elif is_prose(path):
        started, content = _translation_of(path, languages), ""
    else:
        raise BkbError("Open a .pot template, a Markdown file or a text file to translate first.")
    if not started.exists():
        with blaming(started):
            started.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(started, content.encode())
    if languages.source.tag != _ASSUMED_SOURCE:
        remember(setting.workspace_of(path), languages.source)
    return started


def remember(workspace: Workspace, source: Language, target: Language | None = None) -> None:
    """Put languages into bkb.toml, where it has none yet. The rest of that file stays as it is."""
    path, config = workspace.root / FILE_NAME, workspace.config
    lines = [] if config.source else [f'source = "{source}"']
    if target and not config.targets:
        lines.append(f'target = "{target}"')
    elif target and len(config.targets) > 1:
        raise BkbError(f"{path} has several targets. Name the file's own, as in a.en-de.tsv.")
    if lines:
        old = read_text(path).removeprefix(BOM) if path.exists() else ""
        write_atomically(path, line_end_of(old).join([*lines, old]).encode())


def _translation_of(path: Path, languages: LanguagePair) -> Path:
    """guide.de.md for guide.md and guide.en.md, and de/guide.md for en/guide.md."""
    source, target = languages
    named = language_in_name(path)
    if named is None and source.tag == _ASSUMED_SOURCE:
        return path.with_suffix(f".{target}{path.suffix}")
    code = str(named).replace("-", "[-_]")
    found = re.fullmatch(rf"(?i)(.*(?<![a-z])){code}([./\\].*)", str(path))
    if named is None or found is None:
        name = path.with_suffix(f".{source}{path.suffix}").name
        raise BkbError(f"Rename {path.name} to {name} first, so that its name gives its language.")
    return Path(f"{found[1]}{target}{found[2]}")
