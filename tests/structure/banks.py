"""Tiny banks, and the optional parser."""

import pytest

from bkb.structure.parser import can_parse
from bkb.text.languages import parse_language
from tests.cli.helpers import bkb

needs_parser = pytest.mark.skipif(
    not can_parse(parse_language("en")), reason="the English parser is not installed"
)

FOUR_PAIRS = {
    "He picks the ball up.": "Dia kutip bola itu.",
    "The lamp is off.": "Lampu itu padam.",
    "The green signal turns on.": "Isyarat hijau itu bertukar.",
    "The old man drinks tea.": "Lelaki tua itu minum teh.",
}
THEIR_WORDS = (
    "he dia, pick kutip, ball bola, the itu, lamp lampu, off padam, green hijau, signal isyarat, "
    "turn bertukar, old tua, man lelaki, drink minum, tea teh"
)


def built(folder, pairs, words="", languages=("en", "ms")):
    """The folder of a bank with these pairs, and a glossary of "word translation, ..."."""
    terms = [entry.split(maxsplit=1) for entry in words.split(", ") if entry]
    for name, rows in ("memory.tsv", pairs.items()), ("terms.tsv", terms):
        lines = map("\t".join, [languages, *rows])
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
    glossary = ["--glossary", str(folder / "terms.tsv")] if terms else []
    result = bkb(
        [
            "build",
            str(folder / "memory.tsv"),
            *glossary,
            "--bank",
            str(folder / "bank"),
            "--source",
            languages[0],
            "--target",
            languages[1],
        ]
    )
    assert not result.code, result.errors
    return folder / "bank"
