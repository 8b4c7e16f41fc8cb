import pytest

from tests.translate.helpers import GAPPED, bank_of


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    """For tests that teach it nothing."""
    with bank_of(tmp_path_factory.mktemp("shared"), GAPPED) as made:
        yield made
