"""The banks in use: opened when they are first needed, and built one at a time."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bkb.assist.job import Job
from bkb.assist.reports import summary_of, what_was_learned
from bkb.bank import Bank, BuildCancelledError, BuildProcess, Order, Progress, Report
from bkb.errors import BkbError
from bkb.store.record import is_bank
from bkb_lsp.editor import Editor, ProgressBar
from bkb_lsp.engine import Engine
from bkb_lsp.machines import Machines
from bkb_lsp.patterns import mine

_BURST = 1.5  # seconds of quiet that end a burst of changes on disk


@dataclass
class _Held:
    bank: asyncio.Future[Bank]
    is_entered: bool = False
    version: int = 0  # of the bank, when the editor was last told of it
    is_ready: asyncio.Event = field(default_factory=asyncio.Event)
    is_behind: bool = False
    sources: frozenset[Path] = frozenset()  # as of its last build


class Banks:
    def __init__(
        self,
        engine: Engine,
        editor: Editor,
        machines: Machines,
        on_change: Callable[[Bank], None],
        on_built: Callable[[Report], None],
    ) -> None:
        self.builds_by_itself = True
        self.is_trusted = False
        self.machines = machines
        self._engine, self._editor = engine, editor
        self._on_change, self._on_built = on_change, on_built
        self._held: dict[Path, _Held] = {}
        self._turn = asyncio.Lock()

    async def existing(self, job: Job) -> Bank | None:
        """The job's bank if it has one. Merely looking at a file leaves nothing on disk."""
        is_there = job.bank_folder in self._held or is_bank(job.bank_folder)
        return await self._opened(self._hold(job)) if is_there else None

    async def entered(self, job: Job) -> Bank:
        """The bank of a job that is being worked on. The first call starts a build."""
        held = self._hold(job)
        bank = await self._opened(held)
        if not held.is_entered:
            held.is_entered = True
            self._editor.spawn(("first build", bank.folder), self._bring_up(bank, held.is_ready))
        return bank

    async def ready(self, job: Job) -> Bank:
        """Likewise, but a bank that has never been built is waited for."""
        bank = await self.entered(job)
        await self._held[job.bank_folder].is_ready.wait()
        return bank

    def catch_up(self, changed: Sequence[Path], roots: Collection[Path]) -> None:
        """Files of some workspaces have changed. Rebuild the banks at work, once that stops."""
        for folder, held in self._held.items():
            is_fed = folder.parent.parent in roots or not held.sources.isdisjoint(changed)
            if is_fed and held.is_entered and self.builds_by_itself:
                held.is_behind = True
                self._editor.spawn("burst", self._after_burst())

    async def build(
        self, bank: Bank, add: Sequence[Path] = (), remove: Sequence[Path] = ()
    ) -> Report | None:
        """None if the translator cancels it. The bank goes on answering meanwhile."""
        order = Order(add=add, remove=remove, trusted=self.is_trusted)
        title = f"Building {bank.languages.source} → {bank.languages.target}"
        async with self._turn, self._editor.progress(title, cancellable=True) as bar:
            try:
                report = await self._run(bank, order, bar)
            except BuildCancelledError:
                return None
        for source in report.sources:
            self._editor.log(f"{source.path}: {summary_of(source)}")
            if source.problem:
                self._editor.warn_once(source.problem)
        self._held[bank.folder].sources = frozenset(source.path for source in report.sources)
        await self._look_again(bank)
        self._on_built(report)
        return report

    async def announce(self, bank: Bank, report: Report | None) -> None:
        if report:
            is_empty = not any(await self._engine.start(lambda: bank.size))
            self._editor.tell(what_was_learned(report, bank.languages, is_empty=is_empty))

    async def _run(self, bank: Bank, order: Order, bar: ProgressBar) -> Report:
        loop, process, stage = asyncio.get_running_loop(), BuildProcess(bank.folder, order), None
        bar.cancellation.add_done_callback(lambda _: process.cancel())

        def show(step: Progress) -> None:
            nonlocal stage
            bar.report(f"{step.stage} {step.detail}".strip(), step.done)
            if stage != (stage := step.stage):  # the last one may have published something
                self._editor.spawn(object(), self._look_again(bank))

        def relay(step: Progress) -> None:
            loop.call_soon_threadsafe(show, step)

        try:
            return await asyncio.to_thread(process.wait, relay)
        finally:
            process.cancel()

    def _hold(self, job: Job) -> _Held:
        if job.bank_folder not in self._held:
            opening = self._engine.start(self._open, job, asyncio.get_running_loop())
            self._held[job.bank_folder] = _Held(opening)
        return self._held[job.bank_folder]

    def _open(self, job: Job, loop: asyncio.AbstractEventLoop) -> Bank:
        bank = Bank.create(job.bank_folder, job.languages)
        self.machines.attach(bank, loop)
        return bank

    async def _opened(self, held: _Held) -> Bank:
        try:
            return held.bank.result() if held.bank.done() else await asyncio.shield(held.bank)
        except BkbError:  # the next request tries again, as the user may have mended it by then
            self._held = {folder: each for folder, each in self._held.items() if each is not held}
            raise

    async def _look_again(self, bank: Bank) -> None:
        held = self._held[bank.folder]
        version, is_ready = await self._engine.start(
            lambda: (bank.version, any(bank.size) and bank.is_linked)
        )
        if is_ready:
            held.is_ready.set()
            self._editor.spawn(("patterns", bank.folder), mine(bank))
        if held.version != version:
            held.version = version
            self._on_change(bank)

    async def _bring_up(self, bank: Bank, is_ready: asyncio.Event) -> None:
        try:
            await self._look_again(bank)
            is_new = not is_ready.is_set()
            if self.builds_by_itself:
                if is_new:  # on a first run, this and the build compile side by side
                    self._editor.spawn("warm up", self._engine.in_a_pause(bank.warm_up))
                report = await self.build(bank)
                await self.announce(bank, report if is_new else None)
        finally:
            is_ready.set()

    async def _after_burst(self) -> None:
        await asyncio.sleep(_BURST)
        async with self._turn:  # so that however many bursts come during a build, one more follows
            for held in (held for held in self._held.values() if held.is_behind):
                held.is_behind = False
                self._editor.spawn(object(), self.build(held.bank.result()))
