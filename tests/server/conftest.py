"""One server and one bank serve most tests, so each test teaches it sentences of its own."""

import pytest

from tests.bank.helpers import PAIRS, tmx, write
from tests.server.client import catalog, running_editor

MEMORY = [
    *PAIRS,
    ('Say "yes" to Tom & Ann.', 'Sag "ja" zu Tom & Ann, bitte.'),
    ("Delete %s now.", "Lösche %s jetzt."),
    ("Beware *of* [this](command:x) thing", "Vorsicht ![vor](command:y) `dem` | Ding"),
]


@pytest.fixture(scope="session")
async def shared_editor(tmp_path_factory):
    root = tmp_path_factory.mktemp("a workspace é").resolve()
    tmx(root / "memory.tmx", [[text.replace("&", "&amp;") for text in pair] for pair in MEMORY])
    write(root / "glossary.tsv", "en\tde\nspreadsheet\tTabellenblatt\n")
    async with running_editor(root, markdown="vscode") as editor:
        await editor.open("first.po", catalog(("Open the page.", "$0"))).run("prepare")
        await editor.message("The bank for en → de")
        yield editor


@pytest.fixture
def editor(shared_editor):
    shared_editor.tidy()
    return shared_editor


@pytest.fixture
def po(editor, request):
    """Opens a catalog of the entries given, under a name that no other test has."""
    return lambda *entries: editor.open(f"{abs(hash(request.node))}.po", catalog(*entries))
