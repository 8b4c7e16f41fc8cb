"""A build in a process of its own, so that the caller's threads never wait for it."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from logging import LogRecord
from pathlib import Path

from bkb.errors import BkbError
from bkb.learn.plan import Order
from bkb.learn.progress import OnProgress, Progress, Report, Stage, quietly

# The build yields to the editor. On Windows that is asked for at the start, as is having no window.
_NICENESS = 10
if sys.platform == "win32":
    _FLAGS = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
else:
    _FLAGS = 0
# -P keeps the working folder, which may be anybody's, out of the module search path.
_COMMAND = ("-P", "-c", f"from {__name__} import serve; serve()")


class BuildCancelledError(Exception):
    pass


class BuildProcess:
    """Starts at once. Killing it at any moment is safe, so that is how it is cancelled."""

    def __init__(self, folder: Path, order: Order) -> None:
        self._is_cancelled = False
        self._job = pickle.dumps((folder, order))
        self._process = subprocess.Popen(
            [sys.executable, *_COMMAND],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            creationflags=_FLAGS,
        )

    def wait(self, progress: OnProgress = quietly) -> Report:
        """Relay its progress until it ends. Raises BkbError or BuildCancelledError."""
        with self._process as process:
            try:
                return self._converse(progress)
            except (EOFError, pickle.UnpicklingError) as error:
                if self._is_cancelled:
                    raise BuildCancelledError from None
                raise BkbError("The build stopped unexpectedly. The bank is intact.") from error
            finally:
                process.kill()

    def cancel(self) -> None:
        """Any thread may call this."""
        self._is_cancelled = True
        self._process.kill()

    def _converse(self, progress: OnProgress) -> Report:
        assert self._process.stdin and self._process.stdout
        # If it has ended, Windows reports no broken pipe but an invalid argument. Reading tells.
        with suppress(OSError), self._process.stdin as job:
            job.write(self._job)
        while not isinstance(message := pickle.load(self._process.stdout), Report):
            if isinstance(message, BkbError):
                raise message
            progress(message)
        return message


def serve() -> None:
    """The other end: a job comes on standard input, and messages go to standard output."""
    from bkb.kernels import compiler_log
    from bkb.learn.build import build

    out, sys.stdout = sys.stdout.buffer, sys.stderr

    def send(message: object) -> None:
        pickle.dump(message, out)
        out.flush()

    def send_instead(_: LogRecord) -> bool:
        send(Progress(Stage.COMPILING))
        return False

    compiler_log.addFilter(send_instead)
    if sys.platform != "win32":
        os.nice(_NICENESS)
    with suppress(BrokenPipeError, EOFError):  # the caller has gone
        try:
            send(build(*pickle.load(sys.stdin.buffer), send))  # type: ignore[call-arg]
        except BkbError as error:
            send(error)
