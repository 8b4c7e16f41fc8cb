"""The wait for numba: announced on a first run, and never longer than it must be."""

import gc
import logging
from typing import Any

from numba.core import caching, codegen, compiler, event
from numba.core.runtime import rtsys

# Says once that kernels are being compiled. Unless a program listens, that goes to standard error.
compiler_log = logging.getLogger(__package__)


class QuickCache(caching.FunctionCache):  # type: ignore[misc]
    """numba's own would first import its whole compiler, which a cached kernel does without."""

    def load_overload(self, signature: Any, target: Any) -> Any:
        rtsys.initialize(target)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, target)


class CompilerForLinking(compiler.Compiler):  # type: ignore[misc]
    """For a function that runs only as a part of the kernels that call it."""

    def __init__(self, typing: Any, target: Any, _library: None, *others: Any) -> None:
        super().__init__(typing, target, _LinkedOnly(target.codegen(), "inner"), *others)


class _LinkedOnly(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Each caller optimizes its own copy, and turns that into machine code. This need not."""

    def _optimize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # sets the callers' copy aside
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "internal"
        passes, builder = self._codegen._module_pass_manager(opt=0)
        passes.add_global_dead_code_eliminate_pass()
        passes.run(self._final_module, builder)


class _Watcher(event.Listener):  # type: ignore[misc]
    """Compiling makes millions of objects, and collecting them meanwhile would add a tenth."""

    def __init__(self) -> None:
        self._has_spoken = False
        self._was_collecting: list[bool] = []  # a kernel is compiled within its caller

    def on_start(self, _: event.Event) -> None:
        self._was_collecting.append(gc.isenabled())
        gc.disable()
        if not self._has_spoken:
            self._has_spoken = True
            compiler_log.warning("Compiling for this computer, which is needed only once...")

    def on_end(self, _: event.Event) -> None:
        if self._was_collecting.pop():
            gc.enable()


event.register("numba:compile", _Watcher())
