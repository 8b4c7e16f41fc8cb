"""Which bank a command means."""

from pathlib import Path
from typing import TYPE_CHECKING

from bkb.cli.progress import progress_display
from bkb.cli.streams import warn
from bkb.errors import BkbError

if TYPE_CHECKING:
    from bkb.bank import Bank, Workspace
    from bkb.text.languages import Language, LanguagePair

_MOST_LISTED = 8


def open_bank(
    folder: Path | None, source: str | None, target: str | None, document: Path | None = None
) -> "Bank":
    """The bank in `folder`, or else the one for these languages in the document's workspace."""
    from bkb.bank import Bank

    with progress_display() as show:
        bank = Bank.open(folder or _own_bank(workspace_of(document), source, target), show)
    if not fits(bank.languages, source, target):
        bank.close()
        raise other_languages(bank.folder, bank.languages)
    if not bank.is_linked:
        warn("The bank's first build is unfinished, so only matches work. Run `bkb build`.")
    return bank


def workspace_of(document: Path | None = None) -> "Workspace":
    from bkb.bank import Workspace

    return Workspace.owning(document or Path.cwd(), Path.cwd())


def fits(languages: "LanguagePair", source: str | None, target: str | None) -> bool:
    """Whether a pair is like the codes that were given."""
    from bkb.text.languages import parse_language

    given = zip(languages, (source, target), strict=True)
    return all(language.is_like(parse_language(code)) for language, code in given if code)


def narrowed(
    pairs: "list[LanguagePair]", source: str | None, target: str | None
) -> "list[LanguagePair]":
    """The pairs that fit the codes. Of several regions of the target, the closest."""
    from bkb.text.languages import parse_language

    pairs = [pair for pair in pairs if fits(pair, source, target)]
    if target is None:
        return pairs
    closest: Language | None = parse_language(target).closest(pair.target for pair in pairs)
    return [pair for pair in pairs if pair.target == closest]


def other_languages(folder: Path, languages: "LanguagePair") -> BkbError:
    source, target = languages
    return BkbError(f"The bank in {folder} is from {source} to {target}. Name another with --bank.")


def several(what: str, pairs: "list[LanguagePair]") -> BkbError:
    listed = ", ".join(sorted(f"{source} to {target}" for source, target in pairs)[:_MOST_LISTED])
    more = ", and more" if len(pairs) > _MOST_LISTED else ""
    return BkbError(f"{what}: {listed}{more}. Choose with --source and --target.")


def _own_bank(workspace: "Workspace", source: str | None, target: str | None) -> Path:
    banks = workspace.banks()
    pairs = narrowed(list(banks), source, target)
    if not pairs:
        which = " for these languages" if banks else ""
        raise BkbError(f"{workspace.root} has no bank{which}. Run `bkb build`, or give --bank.")
    if len(pairs) > 1:
        raise several(f"{workspace.root} has several banks", pairs)
    return banks[pairs[0]]
