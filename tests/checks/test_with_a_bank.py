from pathlib import Path

import pytest

import bkb
from bkb.bank import Bank, Order
from bkb.checks import check_segment
from bkb.formats import Passage, Segment, State


def findings(bank, source, target, protected=()):
    sides = (Passage(text, 0, len(text)) for text in (source, target))
    segment = Segment(*sides, State.TRANSLATED, protected=protected)
    with bank.knowledge() as knowledge:
        found = check_segment(segment, bank.languages, knowledge)
    return [(finding.code, source[finding.start : finding.stop]) for finding in found]


@pytest.mark.parametrize(
    ("code", "term", "right", "wrong"),
    [
        ("ru", "красная кнопка", "Нажмите красную кнопку", "Нажмите красную клавишу"),
        ("de", "roter Knopf", "Die roten Startknöpfe drücken", "Die roten Tasten drücken"),
        ("ko", "빨간 버튼", "빨간 버튼을 누르세요", "빨간 키를 누르세요"),
        ("ja", "赤いボタン", "赤いボタンを押す", "赤いキーを押す"),
    ],
)
def test_a_term_is_wanted_in_any_inflection(tmp_path, code, term, right, wrong):
    with Bank.create(tmp_path / "bank", ("en", code)) as bank:
        bank.add_term("red button", term)
        assert findings(bank, "Press the red buttons", right) == []
        assert findings(bank, "Press the red buttons", wrong) == [("term", "red buttons")]


def test_a_clause_that_was_left_out_is_marked(tmp_path):
    source = "Close the lid and clean the control panel with a damp cloth."
    whole = "Tutup penutup dan bersihkan panel kawalan dengan kain lembap."
    with Bank.create(tmp_path / "bank", ("en", "ms")) as bank:
        bank.build(Order(add=[Path(bkb.__file__).parent / "sample" / "memory.tmx"]))
        assert findings(bank, source, whole) == []
        ((code, marked),) = findings(bank, source, "Tutup penutup.")
    assert code == "omission"
    assert "clean the control panel" in marked
    assert "lid" not in marked


def test_a_protected_word_needs_no_term(tmp_path):
    with Bank.create(tmp_path / "bank", ("en", "de")) as bank:
        bank.add_term("page", "Blatt")
        assert findings(bank, "the page", "die page") == [("term", "page")]
        assert findings(bank, "the page", "die page", protected=((4, 8),)) == []
