"""Small English-German workspaces."""

import os
import time
from itertools import product

from bkb.bank import Bank, Order, Workspace
from bkb.text.languages import parse_pair

LANGUAGES = parse_pair("en", "de")

_VERBS = {"Open": "Öffne", "Close": "Schließe", "Print": "Drucke", "Save": "Speichere"}
_ADJECTIVES = {"new": "neue", "old": "alte", "small": "kleine", "empty": "leere"}
_NOUNS = {"file": "Datei", "list": "Liste", "page": "Seite", "table": "Tabelle"}

PAIRS = [
    (
        f"{verb} the {adjective} {noun}.",
        f"{_VERBS[verb]} die {_ADJECTIVES[adjective]} {_NOUNS[noun]}.",
    )
    for verb, adjective, noun in product(_VERBS, _ADJECTIVES, _NOUNS)
]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")
    # File systems stamp with a coarse clock, which can be behind a confirmation just made.
    os.utime(path, (time.time(), time.time()))
    return path


def tmx(path, pairs, source="en", target="de"):
    """A pair may have a year as its third item."""
    units = "".join(
        "<tu{}>".format(f' changedate="{year[0]}0101T000000Z"' if year else "")
        + f'<tuv xml:lang="{source}"><seg>{one}</seg></tuv>'
        + f'<tuv xml:lang="{target}"><seg>{other}</seg></tuv></tu>\n'
        for one, other, *year in pairs
    )
    return write(
        path, f'<tmx version="1.4"><header srclang="{source}"/><body>\n{units}</body></tmx>'
    )


def po(path, pairs, language="de"):
    """Entry n, from 0, has its msgid on line 4 + 3n."""
    entries = "".join(f'\nmsgid "{source}"\nmsgstr "{target}"\n' for source, target in pairs)
    return write(path, f'msgid ""\nmsgstr "Language: {language}\\n"\n{entries}')


def own_bank(root, languages=LANGUAGES):
    return Bank.create(Workspace(root).bank_folder(languages), languages)


def built(root, pairs=PAIRS):
    bank = own_bank(root)
    bank.build(Order([tmx(root / "memory.tmx", pairs)]))
    return bank


def pairs_of(bank):
    """What the record holds, having checked that the index shows the same."""
    recorded = [(example.source, example.target) for example in bank.examples()]
    with bank.knowledge() as knowledge:
        corpus = knowledge.corpus
        shown = (number for number in range(len(corpus)) if not corpus.view.hidden[number])
        indexed = [(corpus.source.text(number), corpus.target.text(number)) for number in shown]
    assert sorted(indexed) == sorted(recorded)
    return recorded


def best(bank, source):
    """The translation of the best full match, if there is one."""
    return next((match.example.target for match in bank.match(source, minimum=100)), None)
