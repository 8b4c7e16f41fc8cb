"""The one thread that calls the bank, in order. What the translator waits for goes first."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import monotonic
from typing import ParamSpec, TypeVar

from numba.core import event

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_PAUSE = 0.2  # seconds without a key or a request, after which background work may start
_SLICE = 0.004  # seconds; a key that comes during background work waits about this long


class Engine(event.Listener):  # type: ignore[misc]
    def __init__(self, on_compiling: Callable[[asyncio.Future[object]], None]) -> None:
        """`on_compiling` hears of each call that has to compile kernels, as on a first run."""
        self._thread = ThreadPoolExecutor(1, "engine")
        self._on_compiling = on_compiling
        self._notice: Callable[[], object] | None = None
        self._last_busy = 0.0
        self.has_worked = asyncio.Event()
        event.register("numba:compile", self)

    def hold_back(self) -> None:
        """The translator is at work, so background work must wait."""
        self._last_busy = monotonic()

    def start(
        self, work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> asyncio.Future[Result]:
        """Queue a call at once, behind all that were started before."""
        loop = asyncio.get_running_loop()
        self.has_worked.set()

        def call() -> Result:
            self._notice = partial(loop.call_soon_threadsafe, lambda: self._on_compiling(result))  # type: ignore[arg-type]
            return work(*args, **kwargs)

        result = loop.run_in_executor(self._thread, call)
        return result

    async def run(
        self, work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        self.hold_back()
        try:
            return await self.start(work, *args, **kwargs)
        finally:
            self.hold_back()

    async def pause(self, seconds: float = _PAUSE) -> None:
        while (wait := self._last_busy + seconds - monotonic()) > 0:
            await asyncio.sleep(wait)

    async def in_a_pause(
        self, work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        await self.pause()
        return await self.start(work, *args, **kwargs)

    async def in_slices(self, steps: Iterator[Result]) -> AsyncIterator[Result]:
        """Work through a long task in the translator's pauses, giving way between its steps."""
        while done := await self.in_a_pause(_slice, steps):
            for result in done:
                yield result

    async def finish_in_pauses(self, steps: Iterator[None]) -> None:
        async for _ in self.in_slices(steps):
            pass

    async def finish_soon(self, steps: Iterator[None]) -> None:
        """Without waiting for a pause. Other calls still come in between the steps."""
        while await self.run(_slice, steps):
            pass

    def on_start(self, _: event.Event) -> None:
        if notice := self._notice:
            self._notice = None
            notice()

    def on_end(self, _: event.Event) -> None:
        """One call compiles many kernels, so it is the end of the call that counts."""


def _slice(steps: Iterator[Result]) -> list[Result]:
    done, deadline = [], monotonic() + _SLICE
    for result in steps:
        done.append(result)
        if monotonic() > deadline:
            break
    return done
