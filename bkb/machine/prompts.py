"""How a model is told the languages, if it serves them at all."""

import json
from pathlib import Path
from typing import Any

import langcodes
from babel import Locale

from bkb.errors import BkbError
from bkb.machine.installing import ORIGINAL_CONFIG
from bkb.text.languages import Language, LanguagePair

_SAME_LANGUAGE = 9  # in langcodes' distances: they differ at most by region


def t5_prompt(folder: Path, languages: LanguagePair) -> str:
    tasks = _settings(folder / ORIGINAL_CONFIG).get("task_specific_params")
    if tasks and f"translation_{languages.source.code}_to_{languages.target.code}" not in tasks:
        raise _not_served(languages)
    source, target = (Locale("en").languages.get(each.code, each.code) for each in languages)
    return f"translate {source} to {target}:"


def marian_prompt(folder: Path, languages: LanguagePair) -> list[str]:
    """A model with several target languages is told which one by a piece such as >>fra<<."""
    settings = _settings(folder / "tokenizer_config.json")
    pieces = _settings(folder / "shared_vocabulary.json")
    targets = [piece[2:-2] for piece in pieces if piece.startswith(">>") and piece.endswith("<<")]
    if not _may_be(settings.get("source_lang"), languages.source):
        raise _not_served(languages)
    if not targets:
        if not _may_be(settings.get("target_lang"), languages.target):
            raise _not_served(languages)
        return []
    valid = [code for code in targets if langcodes.tag_is_valid(code)]
    closest = langcodes.closest_supported_match(languages.target.tag, valid, _SAME_LANGUAGE)
    if closest is None:
        raise _not_served(languages)
    return [f">>{closest}<<"]


def _settings(path: Path) -> Any:
    """A folder that its owner converted need not have the file."""
    return json.loads(path.read_bytes()) if path.exists() else {}


def _may_be(code: str | None, language: Language) -> bool:
    """Only a language with a code of two letters is surely no family, as roa and ROMANCE are."""
    if not code or not langcodes.tag_is_valid(code):
        return True
    named = langcodes.Language.get(code).prefer_macrolanguage().language or ""
    return len(named) != 2 or langcodes.tag_distance(language.code, named) <= _SAME_LANGUAGE


def _not_served(languages: LanguagePair) -> BkbError:
    return BkbError(f"it does not translate from {languages.source} to {languages.target}.")
