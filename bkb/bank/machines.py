"""A bank's local model: one process for each direction, started when it is first consulted."""

from threading import Lock
from time import monotonic

from bkb.machine.hypothesis import Hypotheses, Request
from bkb.machine.process import Machine
from bkb.machine.status import OnStatus
from bkb.text.languages import LanguagePair
from bkb.text.tokens import tokenize
from bkb.translate.parts import parts_of


class Machines:
    def __init__(self) -> None:
        self._name = ""
        self._running: dict[LanguagePair, Machine] = {}
        self._lock = Lock()

    def use(self, name: str, on_status: OnStatus, *, waits: bool) -> None:
        self.close()
        self._name, self._on_status, self._patience = name, on_status, None if waits else 0

    def consult(self, languages: LanguagePair, request: Request) -> Hypotheses | None:
        machine = self._machine(languages)
        return machine.answer(request, self._patience) if machine else ()

    def wait(self, languages: LanguagePair, source: str, seconds: float | None) -> bool:
        start = monotonic()
        if machine := self._machine(languages):
            for request in _requests(languages, source) or [Request("")]:
                if machine.answer(request, seconds and start + seconds - monotonic()) is None:
                    return False
        return True

    def ask_ahead(self, languages: LanguagePair, source: str) -> None:
        if machine := self._machine(languages):
            for request in _requests(languages, source):
                machine.ask_ahead(request)

    def close(self) -> None:
        with self._lock:
            self._name, running, self._running = "", self._running, {}
        for machine in running.values():
            machine.close()

    def _machine(self, languages: LanguagePair) -> Machine | None:
        with self._lock:
            if self._name and languages not in self._running:
                self._running[languages] = Machine(self._name, languages, self._on_status)
            return self._running.get(languages)


def _requests(languages: LanguagePair, source: str) -> list[Request]:
    parts = parts_of(source, tokenize(source, languages.source), languages.source)
    return [Request(source[part.start : part.end]) for part in parts]
