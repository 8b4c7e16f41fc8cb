"""The two kinds of compiled function."""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast

import numba
from numba.core import types

from bkb.kernels.compiling import CompilerForLinking, QuickCache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"no_cfunc_wrapper": True, "error_model": "numpy"}
_FOR_PYTHON: dict[str, Any] = {**_OPTIONS, "nogil": True}
_FOR_KERNELS = {**_OPTIONS, "no_cpython_wrapper": True, "pipeline_class": CompilerForLinking}


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Other threads keep running during a call."""
    return cast(Function, _Compiled(function))


def inner(function: Function) -> Function:
    """A kernel that allocates nothing and returns no array, for use in hot loops.

    Without numba's runtime it counts no references, which would cost an atomic operation for each
    array in each argument at each call.
    """
    return cast(Function, _Compiled(function, _nrt=False))


class _Compiled:
    """An entry from Python takes longer to compile than a body, so each is made only if called."""

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        update_wrapper(self, function)
        self._function, self._options = function, options

    def __call__(self, *arguments: Any) -> Any:
        return self._entry(*arguments)

    @cached_property
    def _entry(self) -> Any:
        entry: Any = numba.njit(**_FOR_PYTHON, **self._options)(self._function)
        entry._cache = QuickCache(self._function)
        return entry

    @cached_property
    def _numba_type_(self) -> Any:
        """What another kernel calls. It is compiled once for all widths and values of integer."""
        body: Any = numba.njit(**_FOR_KERNELS, **self._options)(self._function)
        resolve = body.get_call_template
        body.get_call_template = lambda given, named: resolve(tuple(map(_widened, given)), named)
        self._body = body  # numba's types hold it only weakly
        return numba.typeof(body)


def _widened(given: Any) -> Any:
    plain = types.unliteral(given)
    if isinstance(plain, types.Integer) and plain.signed:
        return types.int64
    if isinstance(plain, types.BaseAnonymousTuple):
        return types.BaseTuple.from_types(tuple(map(_widened, plain)))
    return plain
