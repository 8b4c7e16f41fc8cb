"""Named arrays that grow at the end without being copied."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from bkb.kernels import Array, Bytes

Arrays = Mapping[str, Array]

_LEAST_ROOM, _MOST_ROOM = 2**8, 2**17


class Columns:
    """Saved with spare room, so that a copy-on-write mapping takes new pairs where it lies."""

    def __init__(self, types: Mapping[str, DTypeLike], saved: Arrays) -> None:
        self._buffers = {
            name: np.asarray(saved[name]) if saved else np.zeros(0, dtype)
            for name, dtype in types.items()
        }
        sizes = saved["sizes"].tolist() if saved else [0] * len(types)
        self._sizes = dict(zip(types, sizes, strict=True))

    def __getitem__(self, name: str) -> Array:
        return self._buffers[name][: self._sizes[name]]

    def extend(self, name: str, values: ArrayLike) -> None:
        size, added = self._sizes[name], np.asarray(values)
        needed = size + len(added)
        if needed > len(self._buffers[name]):
            room = min(max(needed // 32, _LEAST_ROOM), _MOST_ROOM)
            self._buffers[name] = np.pad(self[name], (0, len(added) + room))
        self._buffers[name][size:needed] = added
        self._sizes[name] = needed

    def arrays(self) -> dict[str, Array]:
        return {**self._buffers, "sizes": np.array(list(self._sizes.values()), np.int64)}


def nested(prefix: str, arrays: Arrays) -> dict[str, Array]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Arrays) -> dict[str, Array]:
    """The arrays that `nested` put under a prefix."""
    start = f"{prefix}."
    return {name[len(start) :]: array for name, array in arrays.items() if name.startswith(start)}


def json_to_array(value: object) -> Bytes:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def json_from_array(array: Bytes) -> Any:
    return json.loads(array.tobytes())
