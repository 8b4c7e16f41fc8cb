"""bkb demo"""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from bkb.cli.progress import progress_display
from bkb.cli.streams import counted, say, warn
from bkb.errors import BkbError

if TYPE_CHECKING:
    from bkb.bank import Bank, Suggestion

_PACKAGE = Path(__file__).resolve().parent.parent
_EXTENSION = _PACKAGE.parent / "client-vscode" / "bkb.vsix"
_CHAPTER = "chapter.po"
_MOST_EXAMPLES = 3


def demo(
    folder: Annotated[Path | None, Argument(help="A new folder; else a temporary one.")] = None,
    editor: Annotated[
        bool, Option(help="Open the sample in VS Code, if `code` is on PATH.")
    ] = True,
) -> None:
    """Draft a sample chapter from a sample memory, and open it in VS Code."""
    from bkb.bank import Bank, Workspace
    from bkb.bank.drafting import draft_document, load_for
    from bkb.text.languages import parse_pair

    folder, languages = _copy_of_sample(folder), parse_pair("en", "ms")
    with Bank.create(Workspace(folder).bank_folder(languages), languages) as bank:
        with progress_display() as show:
            bank.build(progress=show)
            chapter = load_for(folder / _CHAPTER, languages)
            drafted = draft_document(chapter, bank.translate, show)
        print(f"English to Malay, from {counted(bank.size.examples, 'example')}:\n")
        for segment, (best, *_) in drafted.segments:
            _print_draft(bank, segment.source.text, best)
    say(f"The sample is in {folder}.")
    print(f'Open {_CHAPTER} there, and put the cursor in an empty msgstr "".', flush=True)
    if editor:
        _open_in_editor(folder)


def _copy_of_sample(folder: Path | None) -> Path:
    if folder and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BkbError(f"{folder} is in use. Name a new or empty folder.")
    folder = (folder or Path(tempfile.mkdtemp(prefix="bkb-demo-"))).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    for file in filter(Path.is_file, (_PACKAGE / "sample").iterdir()):
        shutil.copyfile(file, folder / file.name)
    return folder


def _print_draft(bank: "Bank", source: str, draft: "Suggestion") -> None:
    say(source)
    say(f"→ {draft.text}")
    longest_first = sorted(draft.pieces, key=lambda piece: sum(a - b for a, b in piece.target))
    ids = dict.fromkeys(piece.examples[0] for piece in longest_first if piece.examples)
    for example in filter(None, map(bank.example, list(ids)[:_MOST_EXAMPLES])):
        say(f"    line {example.line}: {example.source} → {example.target}")
    print()


def _open_in_editor(folder: Path) -> None:
    code = shutil.which("code")
    if code is None:
        warn("To see ghost text, install VS Code with `code` on PATH, and run this again.")
        return
    if _EXTENSION.is_file():
        subprocess.run([code, "--install-extension", _EXTENSION, "--force"], check=False)
    else:
        warn("The extension is not built here. If VS Code lacks it, run `python run.py demo`.")
    # The extension looks for bkb-lsp on PATH.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    subprocess.run([code, folder, folder / _CHAPTER], env=os.environ | {"PATH": path}, check=False)
