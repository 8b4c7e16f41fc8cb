"""Headless Neovim, with the very set-up that the manual gives."""

import json
import os
import re
import subprocess
from pathlib import Path

from tests.editor.vscode import FIRST_RUN, program
from tests.server.client import catalog

MANUAL = Path(__file__).parents[2] / "docs" / "other-editors.md"
SESSION = Path(__file__).with_name("neovim.lua")


def test_neovim_gets_ghost_text_hovers_and_diagnostics(workspace, tmp_path):
    (setup,) = re.findall(r"(?s)```lua\n(.*?)```", MANUAL.read_text(encoding="utf-8"))
    (tmp_path / "init.lua").write_text(setup, encoding="utf-8")
    (workspace / ".git").mkdir()
    entries = ("Safety instructions", ""), ("Close the lid.", ""), ("Wait 5 s.", "Tunggu 6 s é.")
    text = catalog(*entries).replace("Language: de", "Language: ms")
    (workspace / "ms.po").write_text(text, encoding="utf-8")
    subprocess.run(
        [program("nvim"), "--headless", "-n", "-u", tmp_path / "init.lua", "ms.po", "-S", SESSION],
        cwd=workspace,
        env=os.environ
        | {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "STATE", "DATA")},
        stdin=subprocess.DEVNULL,
        timeout=FIRST_RUN / 1000,
        check=True,
    )
    seen = json.loads((workspace / "seen.json").read_text(encoding="utf-8"))
    assert seen["ghosts"] == ["Arahan keselamatan", "Tutup penutup."]
    assert seen["confirmed"] == 'msgstr "Arahan keselamatan"'
    assert "penutup" in seen["hover"] and "memory.tmx:" in seen["hover"]
    assert "“5”" in seen["diagnostic"]
