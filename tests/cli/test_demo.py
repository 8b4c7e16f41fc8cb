import os

import pytest

from tests.bank.helpers import write
from tests.cli.helpers import bkb


@pytest.mark.skipif(os.name == "nt", reason="its stand-in for VS Code is a shell script")
def test_the_demo_prints_drafts_with_examples_and_opens_the_sample(tmp_path, monkeypatch):
    calls, sample = tmp_path / "calls", tmp_path.resolve() / "sample"
    code = write(tmp_path / "bin" / "code", f'#!/bin/sh\necho "$@" >> "{calls}"\n')
    code.chmod(0o755)
    monkeypatch.setenv("PATH", str(code.parent))
    shown = bkb(["demo", str(sample)]).text
    assert (
        "Close the lid until it clicks.\n→ Tutup penutup sehingga berbunyi klik.\n    line" in shown
    )
    assert calls.read_text().endswith(f"{sample} {sample / 'chapter.po'}\n")


def test_the_demo_leaves_a_folder_in_use_alone(tmp_path):
    mine = write(tmp_path / "chapter.po", "mine")
    assert "in use" in bkb(["demo", str(tmp_path)]).errors
    assert mine.read_text() == "mine"
