"""bkb.toml: a workspace's languages, memories, glossaries and excludes."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from bkb.errors import BkbError
from bkb.formats.units import Glossary
from bkb.text.languages import Language, parse_language

FILE_NAME = "bkb.toml"
MAX_PENALTY = 100

_SETTINGS = {"source": str, "target": list, "memories": list, "glossaries": list, "exclude": list}
_MEMORY_SETTINGS = {"path": str, "original": str, "lines": bool, "penalty": int}
_GLOSSARY_SETTINGS = {"path": str, "sheet": str, "columns": list}
_TYPE_NAMES = {str: "text in quotes", int: "a whole number", list: "a list", bool: "true or false"}


class Source(NamedTuple):
    """A file or folder to learn from, and how."""

    path: Path
    original: Path | None = None  # the text that `path` translates
    penalty: int = 0
    glossary: Glossary | None = None
    is_parallel: bool = False  # whether it does so line for line


class Config(NamedTuple):
    source: Language | None = None
    targets: tuple[Language, ...] = ()
    memories: tuple[Source, ...] = ()
    glossaries: tuple[Source, ...] = ()
    exclude: tuple[str, ...] = ()  # patterns as in .gitignore


def read_config(root: Path) -> Config:
    path = root / FILE_NAME
    try:
        return _config(tomllib.loads(path.read_text(encoding="utf-8-sig")), root)
    except FileNotFoundError:
        return Config()
    except OSError as error:
        raise BkbError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise BkbError(f"{path} is not in UTF-8. Save it in that encoding.") from error
    except UnicodeEncodeError as error:
        raise BkbError(f"{path} has a path that needs a UTF-8 locale. Set LANG to one.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = "Put text in straight quotes, and write paths with /."
        raise BkbError(f"{path} is not valid TOML: {error}. {hint}") from error
    except BkbError as error:
        raise BkbError(f"{path}: {error}") from error


def _config(table: dict[str, Any], root: Path) -> Config:
    table = _checked(table, _SETTINGS)
    return Config(
        parse_language(table["source"]) if "source" in table else None,
        tuple(map(parse_language, _texts(table, "target"))),
        tuple(_memory(entry, root) for entry in table.get("memories", ())),
        tuple(_glossary(entry, root) for entry in table.get("glossaries", ())),
        tuple(_texts(table, "exclude")),
    )


def _memory(entry: object, root: Path) -> Source:
    table = _entry(entry, _MEMORY_SETTINGS)
    if not 0 <= (penalty := table.get("penalty", 0)) <= MAX_PENALTY:
        raise BkbError(f"the penalty of {table['path']} must be from 0 to {MAX_PENALTY}.")
    original = _path(root, table["original"]) if "original" in table else None
    return Source(_path(root, table["path"]), original, penalty, None, table.get("lines", False))


def _glossary(entry: object, root: Path) -> Source:
    table = _entry(entry, _GLOSSARY_SETTINGS)
    columns = None
    if "columns" in table:
        if len(table["columns"]) != 2:
            raise BkbError(f'{table["path"]} needs two columns, such as ["A", "C"].')
        columns = str(table["columns"][0]), str(table["columns"][1])
    return Source(_path(root, table["path"]), glossary=Glossary(table.get("sheet"), columns))


def _entry(entry: object, settings: Mapping[str, type]) -> dict[str, Any]:
    table = entry if isinstance(entry, dict) else {"path": entry}
    if "path" not in table:
        raise BkbError('each memory and glossary needs a path, such as path = "work.tmx".')
    return _checked(table, settings)


def _checked(table: dict[str, Any], settings: Mapping[str, type]) -> dict[str, Any]:
    """The table, with a list around each single value that stands for one."""
    checked = {}
    for name, value in table.items():
        if name not in settings:
            raise BkbError(f"there is no setting {name!r} here. Use {', '.join(settings)}.")
        if settings[name] is list and isinstance(value, str | dict):
            value = [value]
        if type(value) is not settings[name]:
            raise BkbError(f"{name} must be {_TYPE_NAMES[settings[name]]}, not {value!r}.")
        checked[name] = value
    return checked


def _texts(table: dict[str, Any], name: str) -> list[str]:
    texts: list[str] = table.get(name, [])
    if not all(isinstance(text, str) for text in texts):
        raise BkbError(f"each item of {name} must be {_TYPE_NAMES[str]}.")
    return texts


def _path(root: Path, text: str) -> Path:
    if not text or min(text) < " ":  # as when TOML takes the \t of "old\terms.csv" for a tab
        raise BkbError(f"{text!r} is not a path. Write paths with /.")
    return (root / os.path.expanduser(text.replace("\\", "/"))).resolve()  # noqa: PTH111
