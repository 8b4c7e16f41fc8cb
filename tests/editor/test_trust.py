"""A workspace from someone else, in real VS Code, before it is trusted and after."""

import json

from playwright.sync_api import expect

from tests.bank.helpers import tmx, write
from tests.editor.vscode import FIRST_RUN, running_vscode

PENUTUP = "Tutup penutup sehingga berbunyi klik."


def test_its_model_and_outside_memories_wait_for_trust(workspace, tmp_path):
    outside = tmx(tmp_path / "outside.tmx", [("Feed the cat.", "Beri kucing makan.")], target="ms")
    write(workspace / "bkb.toml", f'memories = [".", "{outside.as_posix()}"]')
    settings = workspace / ".vscode" / "settings.json"
    write(settings, json.dumps({"bkb.engine": str(tmp_path / "no model")}))
    write(workspace / "JOB.CSV", "en,ms\nClose the lid until it clicks.,\n")

    with running_vscode(workspace, tmp_path / "home", options=()) as code:
        code.open("JOB.CSV")
        code.press("ArrowDown", "End")
        code.expect_ghost(PENUTUP, FIRST_RUN)
        code.notified("outside the workspace")
        expect(code.status).to_contain_text("300 examples")
        expect(code.status).not_to_contain_text("model")

        code.command("Manage Workspace Trust")
        code.page.get_by_role("button", name="Trust", exact=True).first.click()
        code.press("Escape")
        code.open("JOB.CSV")
        expect(code.status).to_contain_text("301 examples")
        expect(code.status).to_contain_text("model failed")

        # The cursor stays where it is, and the new server has to be told of it.
        write(settings, json.dumps({"bkb.engine": str(tmp_path / "no other")}))
        code.notified("no other")
        code.expect_ghost(PENUTUP)

        tmx(workspace / "NEW.TMX", [("Feed the dog.", "Beri anjing makan.")], target="ms")
        expect(code.status).to_contain_text("302 examples")
