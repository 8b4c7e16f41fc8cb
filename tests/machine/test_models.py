"""Converting and running models, in this process."""

import json
import os
import pickle
import shutil
import sys
from collections import OrderedDict
from io import BytesIO
from types import ModuleType
from unittest.mock import patch
from zipfile import ZipFile

import pytest
from safetensors.numpy import load_file

from bkb.errors import BkbError
from bkb.machine.hypothesis import Request
from bkb.machine.installing import installed
from bkb.machine.model import Model
from bkb.machine.prompts import marian_prompt
from bkb.machine.status import State
from bkb.text.languages import parse_pair
from tests.machine.tiny import make_marian


def load(folder, source="en", target="de"):
    return Model(installed(str(folder), lambda _: None), parse_pair(source, target))


def best(model, source, typed=""):
    return " ".join(token.text for token in model.answer(Request(source, typed))[0].tokens)


def states_on_installing(folder):
    told = []
    installed(str(folder), told.append)
    return [status.state for status in told]


def save_as_pytorch(arrays, path, *, zipped):
    """Both of PyTorch's layouts. The pickle names things in modules that need not be installed."""
    torch, utils = ModuleType("torch"), ModuleType("torch._utils")
    torch.FloatStorage = type("FloatStorage", (), {"__module__": "torch"})
    utils._rebuild_tensor_v2 = type("_rebuild_tensor_v2", (), {"__module__": "torch._utils"})

    class Tensor(str):
        def __reduce__(self):
            array = arrays[self]
            strides = tuple(stride // array.itemsize for stride in array.strides)
            return utils._rebuild_tensor_v2, (Storage(self), 0, array.shape, strides, False, {})

    class Storage(str):
        pass

    class Pickler(pickle.Pickler):
        def persistent_id(self, found):
            if isinstance(found, Storage):
                return "storage", torch.FloatStorage, str(found), "cpu", arrays[found].size
            return None

    index = BytesIO()
    with patch.dict(sys.modules, {"torch": torch, "torch._utils": utils}):
        Pickler(index, 2).dump(OrderedDict((name, Tensor(name)) for name in arrays))
    if zipped:
        with ZipFile(path, "w") as archive:
            archive.writestr("archive/data.pkl", index.getvalue())
            for name, array in arrays.items():
                archive.writestr(f"archive/data/{name}", array.tobytes())
    else:
        headers = [pickle.dumps(each, 2) for each in (0x1950A86A20F9469CFC6C, 1001, {})]
        data = [array.size.to_bytes(8, "little") + array.tobytes() for array in arrays.values()]
        path.write_bytes(b"".join([*headers, index.getvalue(), pickle.dumps([*arrays], 2), *data]))


@pytest.fixture
def copy(marian, tmp_path):
    return shutil.copytree(marian, tmp_path / "copy")


def test_each_sentence_is_translated_with_its_links(marian):
    (first, *_) = load(marian).answer(Request("Feed the giraffe. Count the owls."))
    assert [token.text for token in first.tokens] == [
        *("Füttere", "die", "Giraffe", "."),
        *("Zähle", "die", "Eulen", "."),
    ]
    assert first.attention.argmax(axis=0).tolist() == list(range(8))


def test_what_the_model_cannot_read_is_kept_from_it(marian):
    translated = best(load(marian), "Feed <b>{name}</b> the € Ωμέγα now.")
    assert translated == "Füttere {name} die Ωμέγα sofort ."


def test_the_model_goes_on_in_the_sentence_being_typed(marian):
    model, source = load(marian), "Feed the giraffe. Count the owls."
    assert best(model, source, "Zähle die") == "Giraffe ."
    assert best(model, source, "Füttere die Giraffe. Zähle") == "die Eulen ."


@pytest.mark.parametrize("source", ["", "<br/> 12 ...", "Feed " * 500])
def test_no_words_and_too_many_get_no_translation(marian, source):
    assert load(marian).answer(Request(source)) == ()


def test_a_folder_is_converted_once_and_again_when_it_changes(copy):
    assert states_on_installing(copy) == [State.CONVERTING]
    assert states_on_installing(copy) == []
    os.utime(copy / "model.safetensors", (1, 1))
    assert states_on_installing(copy) == [State.CONVERTING]


def test_a_converted_folder_is_used_as_it_is(marian, tmp_path):
    folder = shutil.copytree(installed(str(marian), lambda _: None), tmp_path / "ready")
    assert installed(str(folder), pytest.fail) == folder.resolve()
    assert best(load(folder), "Feed the owls.") == "Füttere die Eulen ."


@pytest.mark.parametrize("zipped", [True, False])
def test_pytorch_checkpoints_need_no_pytorch(copy, zipped):
    save_as_pytorch(
        load_file(copy / "model.safetensors"), copy / "pytorch_model.bin", zipped=zipped
    )
    (copy / "model.safetensors").unlink()
    assert best(load(copy), "Feed the owls.") == "Füttere die Eulen ."


def test_code_in_a_checkpoint_is_never_run(copy, tmp_path):
    class Code:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (copy / "model.safetensors").unlink()
    (copy / "pytorch_model.bin").write_bytes(pickle.dumps(Code()))
    with pytest.raises(BkbError, match="runs no model's code"):
        load(copy)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("model.safetensors", None, "no model.safetensors or pytorch_model.bin"),
        ("model.safetensors", "version https://git-lfs", "damaged"),
        ("source.spm", None, "no source.spm"),
        ("config.json", "{", "config.json is damaged"),
        ("config.json", json.dumps({"model_type": "custom"}), "only Marian"),
    ],
)
def test_a_faulty_model_is_refused_and_leaves_nothing(copy, assets, name, content, reason):
    (copy / name).write_text(content) if content else (copy / name).unlink()
    before = set(assets.rglob("*.json"))
    with pytest.raises(BkbError, match=reason):
        load(copy)
    assert set(assets.rglob("*.json")) == before


def test_other_languages_are_refused(marian):
    assert best(load(marian, "en-GB", "de-CH"), "Feed the owls.") == "Füttere die Eulen ."
    for languages in (("en", "fr"), ("it", "de")):
        with pytest.raises(BkbError, match="does not translate from"):
            load(marian, *languages)


def test_a_model_with_several_targets_is_told_which(tmp_path):
    pieces = [">>cmn_Hans<<", ">>cmn_Hant<<", ">>zsm_Latn<<"]
    folder = installed(str(make_marian(tmp_path / "many", pieces, "mul")), lambda _: None)
    told = [marian_prompt(folder, parse_pair("en", code)) for code in ("zh", "zh-TW", "ms")]
    assert told == [[piece] for piece in pieces]
    with pytest.raises(BkbError, match="from en to de"):
        load(folder)


def test_t5_is_downloaded_and_translates():
    told = []
    folder = installed("google-t5/t5-small", told.append)
    assert {status.state for status in told} == {State.DOWNLOADING, State.CONVERTING}
    assert installed("google-t5/t5-small", pytest.fail) == folder
    model, request = load(folder, target="fr"), Request("The red car is in {folder}.")
    answer = model.answer(request)
    assert [token.text for token in answer[0].tokens[:3]] == ["La", "voiture", "rouge"]
    assert answer[0].attention.argmax(axis=0)[:3].tolist() == [0, 2, 1]
    assert "{folder}" in [token.text for token in answer[0].tokens]
    assert [each.tokens for each in model.answer(request)] == [each.tokens for each in answer]
    with pytest.raises(BkbError, match="from en to ms"):
        load(folder, target="ms")
