"""The local model of each bank: kept ahead of the cursor, and never waited for by a keystroke."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from bkb.assist import ghost
from bkb.assist.job import Job, Spot
from bkb.bank import Bank, RuleKind
from bkb.machine.status import State, Status
from bkb_lsp.editor import Editor
from bkb_lsp.engine import Engine

_PATIENCE = 10  # seconds for a segment, after which the model counts as slow
_GLANCE = 0.5  # seconds; a thread that waits for the model cannot be cancelled sooner
_SLOW = Status(State.SLOW, None, "suggestions come from the bank until it answers.")


class Machines:
    def __init__(self, engine: Engine, editor: Editor, on_change: Callable[[Bank], None]) -> None:
        self.name = ""
        self._engine, self._editor, self._on_change = engine, editor, on_change
        self._statuses: dict[Path, Status] = {}
        self._following: tuple[Path, str] | None = None

    def status(self, job: Job) -> dict[str, str] | None:
        status = self._statuses.get(job.bank_folder)
        return status and {"state": status.state.name.lower(), "message": str(status)}

    def attach(self, bank: Bank, loop: asyncio.AbstractEventLoop) -> None:
        """For the engine's thread."""

        def relay(status: Status) -> None:
            loop.call_soon_threadsafe(self._note, bank, status)

        if self.name:
            bank.use_machine(self.name, relay, waits=False)

    def follow(self, bank: Bank, spot: Spot) -> None:
        """The cursor is here. Whenever the model answers, the segment is prepared again."""
        place = bank.folder, spot.segment.source.text
        if self._serves(spot.job) and not spot.segment.fault and place != self._following:
            self._following = place
            self._editor.spawn("follow the model", self._follow(bank, spot))

    async def wait(self, bank: Bank, job: Job, source: str) -> bool:
        """Give the model some time for a segment. Whether it needed any, and then answered."""
        is_busy = self._serves(job) and not bank.await_machine(source, 0)
        return is_busy and await _answers_in_time(bank, source)

    def _serves(self, job: Job) -> bool:
        return bool(self.name) and RuleKind.MACHINE not in job.without

    async def _follow(self, bank: Bank, spot: Spot) -> None:
        source = spot.segment.source.text
        if bank.folder not in self._statuses:
            self._statuses[bank.folder] = Status(State.LOADING)
            self._on_change(bank)
        bank.ask_machine(source)
        await self._engine.start(ghost.ask_ahead, bank, spot)
        while not await _answers_in_time(bank, source):
            self._shift(bank, State.READY, _SLOW)
        self._shift(bank, State.SLOW, Status(State.READY))
        await self._engine.in_a_pause(ghost.prepare, bank, spot)

    def _shift(self, bank: Bank, old: State, new: Status) -> None:
        if self._statuses[bank.folder].state is old:
            self._note(bank, new)

    def _note(self, bank: Bank, status: Status) -> None:
        last = self._statuses.get(bank.folder, Status(State.LOADING))
        self._statuses[bank.folder] = status
        if status.state is State.FAILED:
            self._editor.warn_once(f"{status} Suggestions come from the bank alone.")
        if last.state is State.LOADING and status.state.is_starting:
            self._editor.spawn(("model", bank.folder), self._show_progress(bank.folder))
        if status.state is not last.state:
            self._on_change(bank)

    async def _show_progress(self, folder: Path) -> None:
        async with self._editor.progress("Setting up the model") as progress:
            while (status := self._statuses[folder]).state.is_starting:
                progress.report(status.state, status.done)
                await asyncio.sleep(_GLANCE)


async def _answers_in_time(bank: Bank, source: str) -> bool:
    for _ in range(round(_PATIENCE / _GLANCE)):
        if await asyncio.to_thread(bank.await_machine, source, _GLANCE):
            return True
    return False
