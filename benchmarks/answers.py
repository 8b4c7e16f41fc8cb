"""A local model's answers, kept on disk, since they take far longer than all else in training."""

import pickle
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from corpora import Pair, read_pairs

from bkb.machine.hypothesis import Consult, Hypotheses, Request
from bkb.machine.installing import installed
from bkb.machine.model import Model
from bkb.text.languages import LanguagePair

MODEL = "google-t5/t5-small"
_MOST_SEGMENTS = 500


def documents(folder: Path) -> tuple[list[Pair], list[Pair]]:
    """Two stretches of a set's dev split to train on. Its start is left for checking the result."""
    dev = read_pairs(folder, "dev")
    taken = dev[len(dev) // 5 :][:_MOST_SEGMENTS]
    return taken[: len(taken) // 2], taken[len(taken) // 2 :]


def remembered(languages: LanguagePair, cache: Path) -> Consult:
    folder = cache / "answers"
    folder.mkdir(parents=True, exist_ok=True)

    def consult(request: Request) -> Hypotheses:
        key = sha256(f"{languages} {request.source} {request.typed}".encode()).hexdigest()
        if not (path := folder / f"{key}.pickle").exists():
            path.write_bytes(pickle.dumps(_model(languages).answer(request)))
        return pickle.loads(path.read_bytes())

    return consult


@lru_cache
def _model(languages: LanguagePair) -> Model:
    return Model(installed(MODEL, lambda _: None), languages)
