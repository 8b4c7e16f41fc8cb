"""A model at work in a process of its own, so that it can neither hold up nor crash its caller."""

import pickle
import subprocess
import sys
from collections import OrderedDict, deque
from contextlib import suppress
from threading import Condition, Thread
from typing import IO

from bkb.machine.hypothesis import Hypotheses, Request
from bkb.machine.status import OnStatus, State, Status
from bkb.text.languages import LanguagePair

# -P keeps the working folder, which may be anybody's, out of the module search path.
_COMMAND = ("-P", "-c", "from bkb.machine.worker import serve; serve()")
_MOST_REMEMBERED = 1000
_MOST_WAITING = 16
_MOST_TYPED = 2  # after the words typed, and after the word on offer


class Machine:
    """Any thread may call any method. Answers are kept in memory only."""

    def __init__(self, name: str, languages: LanguagePair, on_status: OnStatus) -> None:
        """`on_status` is called on another thread. `name` may hold {source} and {target}."""
        for side, language in languages._asdict().items():
            name = name.replace(f"{{{side}}}", language.code)
        self.status = Status(State.LOADING)
        self._on_status = on_status
        self._changed = Condition()
        self._answers = OrderedDict[Request, Hypotheses]()
        self._waiting = deque[Request]()  # the first is being worked on, or soon will be
        self._is_closed = False
        self._process = subprocess.Popen(
            [sys.executable, *_COMMAND], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._thread = Thread(target=self._run, args=(name, languages), daemon=True)
        self._thread.start()

    def answer(self, request: Request, seconds: float | None = 0) -> Hypotheses | None:
        """Put a request before all others. None if the answer has not come in so many seconds.

        A model that has failed answers at once, with nothing.
        """

        def is_settled() -> bool:
            if request in self._answers or self._is_closed:
                return True
            if request not in self._waiting:
                self._ask_first(request)
            return False

        with self._changed:
            if request in self._waiting:
                self._waiting.remove(request)
            self._changed.wait_for(is_settled, seconds)
            if request in self._answers:
                self._answers.move_to_end(request)
            return self._answers.get(request, () if self._is_closed else None)

    def ask_ahead(self, request: Request) -> None:
        """Have a request answered when there is nothing else to do."""
        with self._changed:
            is_new = request not in self._answers and request not in self._waiting
            if is_new and len(self._waiting) < _MOST_WAITING:
                self._waiting.append(request)
                self._changed.notify_all()

    def close(self) -> None:
        self._stop()
        self._thread.join()

    def _ask_first(self, request: Request) -> None:
        """Of the continuations, only the latest are of any use."""
        waiting = [request, *self._waiting]
        stale = [each for each in waiting if each.typed][_MOST_TYPED:]
        self._waiting = deque([each for each in waiting if each not in stale][:_MOST_WAITING])
        self._changed.notify_all()

    def _run(self, name: str, languages: LanguagePair) -> None:
        with suppress(OSError), self._process as process:
            assert process.stdin and process.stdout
            try:
                _send((name, languages), process.stdin)
                self._converse(process.stdin, process.stdout)
            except (EOFError, OSError, pickle.UnpicklingError):
                if not self._is_closed:
                    self._tell(Status(State.FAILED, None, f"{name}: it stopped unexpectedly."))
            finally:
                self._stop()

    def _converse(self, requests: IO[bytes], messages: IO[bytes]) -> None:
        while self.status.state.is_starting:
            self._tell(pickle.load(messages))
        while self.status.state is State.READY and (request := self._next()):
            _send(request, requests)
            if isinstance(message := pickle.load(messages), Status):
                self._tell(message)
            else:
                self._keep(request, message)

    def _next(self) -> Request | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._is_closed)
            return None if self._is_closed else self._waiting[0]

    def _keep(self, request: Request, answer: Hypotheses) -> None:
        with self._changed:
            self._answers[request] = answer
            if len(self._answers) > _MOST_REMEMBERED:
                self._answers.popitem(last=False)
            if request in self._waiting:
                self._waiting.remove(request)
            self._changed.notify_all()

    def _tell(self, status: Status) -> None:
        self.status = status
        self._on_status(status)

    def _stop(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
        self._process.kill()


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()
