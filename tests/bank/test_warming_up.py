"""The editor warms the engine up for a new bank of any languages."""

import pytest

from bkb.bank import Bank
from bkb.text.languages import parse_pair


@pytest.mark.parametrize("pair", ["en-de", "de-en", "en-tr", "en-zh", "ja-en", "ar-fr", "th-ms"])
def test_warming_up_teaches_the_bank_nothing(tmp_path, pair):
    with Bank.create(tmp_path / "bank", parse_pair(*pair.split("-"))) as bank:
        bank.warm_up()
        assert bank.size == (0, 0)
        assert bank.translate("first second")[0].text == "first second"
