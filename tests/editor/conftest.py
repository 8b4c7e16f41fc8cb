import shutil
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parents[2] / "bkb" / "sample"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """The shipped sample, in a folder whose name has a space and an accent."""
    return shutil.copytree(SAMPLE, tmp_path_factory.mktemp("editor") / "my résumé")
