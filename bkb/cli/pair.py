"""bkb pair"""

from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from bkb.cli.jobs import bank_if_any, languages_of
from bkb.cli.options import AsJson, BankFolder, SourceCode, TargetCode
from bkb.cli.streams import counted, print_json, print_line, warn

if TYPE_CHECKING:
    from bkb.formats.prose import Prose


def pair(
    source_file: Annotated[Path, Argument(metavar="SOURCE", help="A Markdown or text document.")],
    target_file: Annotated[Path, Argument(metavar="TARGET", help="Its translation.")],
    lines: Annotated[bool, Option("--lines", help="Take each line as a sentence.")] = False,
    as_json: AsJson = False,
    bank: BankFolder = None,
    source: SourceCode = None,
    target: TargetCode = None,
) -> None:
    """Pair the sentences of a document and its translation. A bank's words help, if it has one."""
    from bkb.align.pairing import pair_prose
    from bkb.formats.prose import Prose
    from bkb.learn.documents import language_in_name, translations_of

    files = source_file, target_file
    named = [language.tag if language else None for language in map(language_in_name, files)]
    source, target = source or named[0], target or named[1]
    with (
        bank_if_any(bank, source, target, target_file) as opened,
        opened.knowledge() if opened else nullcontext() as knowledge,
    ):
        languages = languages_of(target_file, opened, source, target)
        original, translation = map(Prose.load_lines if lines else Prose.load, files, languages)
        lexicon = partial(translations_of, knowledge.corpus) if knowledge else None
        beads = pair_prose(original, translation, lexicon)
    for bead in beads:
        texts = _text(original, bead.source), _text(translation, bead.target)
        if as_json:
            numbers = _lines(original, bead.source), _lines(translation, bead.target)
            keys = "source_lines", "target_lines", "source", "target"
            print_json(dict(zip(keys, (*numbers, *texts), strict=True)))
        else:
            print_line(*(text.replace("\t", " ") for text in texts))
    ours = len(original) - sum(len(bead.source) for bead in beads)
    theirs = len(translation) - sum(len(bead.target) for bead in beads)
    warn(
        f"{counted(len(beads), 'pair')}. Left out: {ours:,} source and {theirs:,} target sentences."
    )


def _text(prose: "Prose", sentences: range) -> str:
    """As the file spells it, on one line."""
    from bkb.formats.prose_inline import on_one_line

    start, stop = prose.span(sentences)
    return on_one_line(prose.text[start:stop])


def _lines(prose: "Prose", sentences: range) -> list[int]:
    """The lines that hold the sentences, from 0."""
    spans = (prose.span(range(sentence, sentence + 1)) for sentence in sentences)
    return sorted({n for a, b in spans for n in range(prose.line_at(a) - 1, prose.line_at(b))})
