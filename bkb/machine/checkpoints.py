"""Read a model's weights as arrays, without PyTorch and without running any of its code.

Most OPUS-MT models come only as pytorch_model.bin. That is a pickle, which could name any function
to call. Here it can name only the stand-ins of `_ALLOWED`, and they merely note where tensors lie.
"""

import pickle
from collections import OrderedDict
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple
from zipfile import ZipFile, is_zipfile

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from bkb.errors import BkbError

Weights = dict[str, NDArray[np.float32]]

FILES = ("model.safetensors", "pytorch_model.bin")  # the better one first

_HEADERS = 3  # pickles before the tensors, in a file from before PyTorch 1.6


class _Storage(NamedTuple):
    dtype: str
    key: str


class _Tensor(NamedTuple):
    storage: _Storage
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]


_ALLOWED = {
    ("collections", "OrderedDict"): OrderedDict,
    ("torch._utils", "_rebuild_tensor_v2"): lambda *arguments: _Tensor(*arguments[:4]),
    ("torch", "FloatStorage"): "<f4",
    ("torch", "HalfStorage"): "<f2",
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _ALLOWED:
            raise BkbError(f"its weights ask for {module}.{name}, and bkb runs no model's code.")
        return _ALLOWED[module, name]

    def persistent_load(self, identity: Any) -> _Storage:
        return _Storage(*identity[1:3])


def read_weights(path: Path) -> Weights:
    if path.name == FILES[0]:
        arrays = load_file(path)
    else:
        tensors, data = _read_archive(path) if is_zipfile(path) else _read_stream(path)
        arrays = {name: _array(each, data[each.storage.key]) for name, each in tensors.items()}
    return {name: array.astype(np.float32) for name, array in arrays.items()}


def _read_archive(path: Path) -> tuple[dict[str, _Tensor], dict[str, bytes]]:
    with ZipFile(path) as archive:
        members = {PurePosixPath(name).name: name for name in archive.namelist()}
        with archive.open(members["data.pkl"]) as index:
            tensors = _unpickled(index)
        keys = {tensor.storage.key for tensor in tensors.values()}
        return tensors, {key: archive.read(members[key]) for key in keys}


def _read_stream(path: Path) -> tuple[dict[str, _Tensor], dict[str, bytes]]:
    with path.open("rb") as file:
        *_, tensors, keys = (_unpickled(file) for _ in range(_HEADERS + 2))
        widths = {key: np.dtype(dtype).itemsize for (dtype, key), *_ in tensors.values()}
        # Each storage starts with the count of its numbers.
        data = {
            key: file.read(int.from_bytes(file.read(8), "little") * widths[key]) for key in keys
        }
    return tensors, data


def _unpickled(file: IO[bytes]) -> Any:
    return _Unpickler(file).load()


def _array(tensor: _Tensor, data: bytes) -> NDArray[Any]:
    """numpy refuses a shape that reaches past the data."""
    width = np.dtype(tensor.storage.dtype).itemsize
    strides = [stride * width for stride in tensor.strides]
    return np.ndarray(tensor.shape, tensor.storage.dtype, data, tensor.offset * width, strides)
