import pytest

from tests.bank.helpers import built
from tests.machine.tiny import make_marian


@pytest.fixture(scope="session")
def _assets(tmp_path_factory):
    return tmp_path_factory.mktemp("converted")


@pytest.fixture(autouse=True)
def assets(_assets, monkeypatch):
    """Where converted models go, in this process and in any that it starts."""
    monkeypatch.setenv("HF_ASSETS_CACHE", str(_assets))
    monkeypatch.setattr("huggingface_hub.utils._cache_assets.HF_ASSETS_CACHE", str(_assets))
    return _assets


@pytest.fixture(scope="session")
def marian(tmp_path_factory):
    return make_marian(tmp_path_factory.mktemp("a model é") / "tiny")


@pytest.fixture(scope="session")
def _bank(tmp_path_factory):
    with built(tmp_path_factory.mktemp("workspace")) as bank:
        yield bank


@pytest.fixture
def bank(_bank):
    """It has no model. A test that teaches it must use sentences of its own."""
    yield _bank
    _bank.use_machine("")
