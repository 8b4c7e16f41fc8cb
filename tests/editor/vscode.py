"""Real VS Code, as code-server in a headless Chromium, driven as a translator would."""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect, sync_playwright

VSIX = Path(__file__).parents[2] / "client-vscode" / "bkb.vsix"
PATIENCE = 45_000  # milliseconds; nothing waits this long unless it fails
FIRST_RUN = 600_000  # installing, compiling and building, on a busy machine
_GLANCE = 3_000
_GHOST = r"""[...document.querySelectorAll(".ghost-text-decoration")]
    .map(span => span.textContent).join("").replaceAll("\u00a0", " ")"""

SETTINGS = {
    "[xliff]": {"editor.wordWrap": "off"},  # the page holds wrapped lines in any order
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "editor.stickyScroll.enabled": False,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "workbench.editor.enablePreview": False,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
    "workbench.welcomePage.walkthroughs.openOnInstall": False,
}
SERVER_OPTIONS = (
    "--bind-addr=127.0.0.1:0",
    "--auth=none",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-getting-started-override",
    "--disable-proxy",
)


def program(name):
    found = shutil.which(name)
    assert found, f"{name} is not on PATH; .ci/run shows how to install it"
    return Path(found)


class VsCode:
    def __init__(self, page, workspace, home):
        self.page, self.workspace, self.home = page, workspace, home
        self.editor = page.locator(".editor-group-container.active")
        self.status = page.locator(".statusbar")
        self.notifications = page.locator(".notifications-toasts")
        self.hover = self.editor.locator(".monaco-hover:visible")
        self.ghost = self.editor.locator(".ghost-text-decoration")

    def configure(self, settings):
        write_settings(self.home, "User", SETTINGS | settings)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text, delay=30)

    def command(self, title):
        self._quick_open(f">{title}", title)

    def pick(self, typed, label=None, timeout=None):
        """Choose from the list at the top of the window."""
        self.page.locator(".quick-input-box input").fill(typed, timeout=timeout)
        rows = self.page.locator(".quick-input-list .monaco-list-row")
        rows.filter(has_text=label or typed).first.click(timeout=timeout)

    def _quick_open(self, typed, label):
        """The list has only what applied when it opened, and closes if a panel takes the focus."""
        for _ in range(PATIENCE // _GLANCE):
            self.press("F1")
            with suppress(PlaywrightTimeout):
                return self.pick(typed, label, _GLANCE)
            self.press("Escape")
        raise AssertionError(f"{label} is not on offer")

    def answer(self, question, text):
        expect(self.page.locator(".quick-input-widget")).to_contain_text(question)
        self.page.locator(".quick-input-box input").fill(text)
        self.press("Enter")

    def open(self, name):
        self._quick_open(name, name)
        expect(self.editor.locator(".tab.active")).to_contain_text(name)
        expect(self.editor.locator(".monaco-editor.focused")).to_be_visible()

    def go_to(self, line, column):
        self.press("Control+g")
        self.page.locator(".quick-input-box input").fill(f":{line}:{column}")
        self.press("Enter")
        self.expect_cursor(line, column)

    def expect_cursor(self, line, column):
        expect(self.status).to_contain_text(re.compile(rf"Ln {line}, Col {column}\b"))

    def expect_ghost(self, start, timeout=PATIENCE):
        self.page.wait_for_function(f"s => {_GHOST}.startsWith(s)", arg=start, timeout=timeout)

    def expect_other_ghost(self, old):
        self.page.wait_for_function(f"old => !['', old].includes({_GHOST})", arg=old)

    def ghost_text(self):
        return self.page.evaluate(_GHOST)

    def expect_text(self, text):
        expect(self.editor.locator(".view-lines").first).to_contain_text(text)

    def accept(self, whole):
        self.expect_ghost(whole)
        self.press("Tab")
        expect(self.ghost).to_have_count(0)

    def saved(self, name):
        self.press("Control+s")
        expect(self.editor.locator(".tab.active.dirty")).to_have_count(0)
        return (self.workspace / name).read_text(encoding="utf-8")

    def notified(self, message):
        toast = self.notifications.locator(".notification-toast").filter(has_text=message)
        expect(toast.first).to_be_visible()
        return toast.first

    def panel(self, selector):
        """The page of the webview that holds an element."""
        for _ in range(PATIENCE // 300):
            for frame in self.page.frames[1:]:
                if not frame.is_detached() and frame.locator(selector).count():
                    return frame
            self.page.wait_for_timeout(300)
        raise AssertionError(f"no panel holds {selector}")


def write_settings(home, scope, settings):
    path = home / "data" / scope / "settings.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(settings))


@contextmanager
def running_vscode(workspace, home, options=("--disable-workspace-trust",)):
    """VS Code with the packaged extension. It is told where the server is, and PATH has none."""
    write_settings(home, "User", SETTINGS)
    write_settings(home, "Machine", {"bkb.serverPath": str(program("bkb-lsp"))})
    with _code_server(home, options) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        page.goto(f"{address}?folder={quote(str(workspace))}", timeout=FIRST_RUN)
        page.locator(".explorer-folders-view .monaco-list-row").first.wait_for(timeout=FIRST_RUN)
        yield VsCode(page, workspace, home)
        browser.close()


@contextmanager
def _code_server(home, options):
    launcher = program("code-server")
    folders = [folder for folder in os.get_exec_path() if not shutil.which("bkb-lsp", path=folder)]
    environment = os.environ | {
        "PATH": os.pathsep.join([str(launcher.parent), *folders]),  # it needs its own Node.js
        "EXTENSIONS_GALLERY": "{}",
        "XDG_CONFIG_HOME": str(home / "config"),
        "XDG_DATA_HOME": str(home / "share"),
    }
    command = [launcher, "--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    subprocess.run([*command, "--install-extension", VSIX], env=environment, check=True)
    log = home / "code-server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [*command, *SERVER_OPTIONS, *options],
            env=environment,
            stdout=output,
            start_new_session=True,
        )
    try:
        yield _address(server, log)
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def _address(server, log):
    while not (found := re.search(r"listening on (http://127\.0\.0\.1:\d+/)", log.read_text())):
        try:
            raise AssertionError(f"code-server ended with {server.wait(0.2)}: {log.read_text()}")
        except subprocess.TimeoutExpired:
            continue
    return found[1]
