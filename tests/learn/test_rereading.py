"""A changed memory is read only where it has changed, and gives what a first reading would."""

import sqlite3
from contextlib import closing
from random import Random

import pytest

from bkb.bank import Order, Place
from bkb.formats import tmx as tmx_format
from tests.bank.helpers import PAIRS, built, own_bank, pairs_of, tmx, write

ODD = [("Yes", ""), ("Ring\x07 it", "Läute"), ("<ph>%s</ph> left", "<ph>%s</ph> übrig")]


def read(bank, units):
    memory = tmx(bank.folder.parent.parent / "memory.tmx", units)
    (source,) = bank.build(Order([memory])).sources
    found = [(*each.unit(), each.standing) for each in bank.examples()]
    return source.tally, sorted(found)


@pytest.mark.parametrize("seed", range(3))
def test_an_edited_memory_gives_what_it_would_give_a_new_bank(tmp_path, seed):
    random = Random(seed)
    pool = [(*pair, *year) for pair in PAIRS[:8] + ODD for year in ([], [2010], [2020])]
    with own_bank(tmp_path / "old") as old:
        for version in range(4):
            units = random.choices(pool, k=30)
            with own_bank(tmp_path / str(version)) as new:
                assert read(old, units) == read(new, units)


def test_only_the_changed_units_are_parsed(tmp_path, monkeypatch):
    parsed, segment = [], tmx_format._segment
    with built(tmp_path) as bank:
        monkeypatch.setattr(tmx_format, "_segment", lambda raw: parsed.append(raw) or segment(raw))
        read(bank, [("Yes", "Ja"), *PAIRS])
    assert parsed == ["<seg>Yes</seg>", "<seg>Ja</seg>"]


def test_an_unchanged_unit_is_read_again_when_its_file_becomes_a_glossary(tmp_path):
    with built(tmp_path) as bank:
        bank.build(Order(glossaries=[tmp_path / "memory.tmx"]))
        assert bank.size == (0, len(PAIRS))


def test_an_unchanged_unit_is_withheld_once_its_segment_is_typed_in(tmp_path):
    with built(tmp_path) as bank:
        memory = tmp_path / "memory.tmx"
        bank.withhold(PAIRS[0][0], Place(memory))
        write(memory, memory.read_text(encoding="utf-8") + "\n")
        bank.build()
        assert pairs_of(bank) == PAIRS[1:]


def test_a_record_of_the_first_format_opens_and_builds(tmp_path):
    built(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / ".bkb/en-de/record.sqlite")) as sql:
        sql.executescript("ALTER TABLE occurrences DROP digest; PRAGMA user_version = 1")
    with own_bank(tmp_path) as bank:
        bank.confirm("Yes", "Ja")
        for first in 1, 2:
            read(bank, PAIRS[first:])
            assert pairs_of(bank) == [*PAIRS[first:], ("Yes", "Ja")]
