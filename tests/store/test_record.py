import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from bkb.bank import Bank
from bkb.errors import BkbError
from tests.bank.helpers import LANGUAGES, write


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def check_refused(folder, complaint):
    before = contents(folder)
    with pytest.raises(BkbError, match=complaint):
        Bank.create(folder, LANGUAGES)
    assert contents(folder) == before


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    write(tmp_path / "thesis.txt", "mine")
    check_refused(tmp_path, "other files")


def test_another_programs_database_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "record.sqlite")) as sql:
        sql.execute("CREATE TABLE songs (title)")
    check_refused(tmp_path, "something other than a bank")


@pytest.mark.parametrize(
    "upgrade", ["PRAGMA user_version = 1000", "UPDATE generation SET format = 1000"]
)
def test_a_bank_from_a_newer_version_is_left_alone(tmp_path, upgrade):
    with Bank.create(tmp_path, LANGUAGES) as bank:
        bank.build()
    with closing(sqlite3.connect(tmp_path / "record.sqlite", isolation_level=None)) as sql:
        sql.execute(upgrade)
    check_refused(tmp_path, "newer")


def test_a_damaged_record_is_left_alone(tmp_path):
    write(tmp_path / "record.sqlite", "not a database " * 100)
    check_refused(tmp_path, "damaged")


def test_a_file_is_no_folder_for_a_bank(tmp_path):
    with pytest.raises(BkbError, match="folder"):
        Bank.create(write(tmp_path / "memory.tmx", ""), LANGUAGES)


def test_a_bank_of_other_languages_is_not_taken_for_the_one_wanted(tmp_path):
    Bank.create(tmp_path, ("en", "fr")).close()
    check_refused(tmp_path, "from en to fr")


def test_two_windows_can_start_one_bank_at_once(tmp_path):
    def confirm(number):
        with Bank.create(tmp_path / "bank", LANGUAGES) as bank:
            return bank.confirm(f"Step {number}", f"Schritt {number}")

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(confirm, range(4))) == [1, 2, 3, 4]
