import shutil
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parents[2] / "bkb" / "sample"


@pytest.fixture(scope="session", autouse=True)
def no_parser():
    """A new user has none, and neither has the bundled server."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("BKB_PARSER", raising=False)
        yield


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """The shipped sample, in a folder whose name has a space and an accent."""
    return shutil.copytree(SAMPLE, tmp_path_factory.mktemp("editor") / "my résumé")
