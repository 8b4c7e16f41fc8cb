"""How numba kernels are declared, and the arrays that they work on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bkb.kernels.bundles import bundle
from bkb.kernels.compiling import compiler_log
from bkb.kernels.decorators import inner, kernel

__all__ = [
    "Array",
    "Bytes",
    "Floats",
    "Ints",
    "Shorts",
    "bundle",
    "compiler_log",
    "inner",
    "kernel",
]

Array = NDArray[Any]
Bytes = NDArray[np.uint8]
Shorts = NDArray[np.int16]
Ints = NDArray[np.int32]
Floats = NDArray[np.float32]
