"""The size limit, made small, which takes the server's open files in this process."""

import pytest
from lsprotocol import types as lsp

from bkb.assist.opening import Setting
from bkb.errors import BkbError
from bkb_lsp.files import Files
from bkb_lsp.positions import UNITS
from tests.server.client import catalog

LIMIT = 1000
SMALL, LARGE = catalog(("Ant", "")), catalog(("Ant" * LIMIT, ""))


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.setattr("bkb.formats.editing.MAX_DOCUMENT_CHARACTERS", LIMIT)
    return Files(Setting([tmp_path]), UNITS[lsp.PositionEncodingKind.Utf16])


def test_an_oversized_document_is_refused_until_it_is_cut_down(files, tmp_path):
    file = files.open(lsp.TextDocumentItem((tmp_path / "a.po").as_uri(), "", 1, LARGE))
    with pytest.raises(BkbError, match=r"a\.po: a document over \d+ MB"):
        file.snapshot()
    files.edit(file, lsp.TextDocumentContentChangeWholeDocument(SMALL))
    files.interpret(file)
    assert file.snapshot().job.document[0].source.text == "Ant"
