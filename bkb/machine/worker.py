"""The model's process. Requests come on standard input, and messages go to standard output."""

import os
import pickle
import sys
from contextlib import suppress
from importlib.util import find_spec

from bkb.errors import BkbError
from bkb.machine.installing import installed
from bkb.machine.status import State, Status

_NICENESS = 5  # below the editor, and above a build
_LIBRARIES = ("ctranslate2", "huggingface_hub", "safetensors", "sentencepiece")


def serve() -> None:
    requests, out, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr

    def send(message: object) -> None:
        pickle.dump(message, out)
        out.flush()

    if sys.platform != "win32":
        os.nice(_NICENESS)
    os.environ |= {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_VERBOSITY": "error"}
    with suppress(BrokenPipeError, EOFError, KeyboardInterrupt):  # the caller has gone
        name, languages = pickle.load(requests)
        try:
            if not all(map(find_spec, _LIBRARIES)):
                raise BkbError("bkb was installed without its extra `machine`.")
            from bkb.machine.model import Model

            model = Model(installed(name, send), languages)
            send(Status(State.READY))
            while True:
                send(model.answer(pickle.load(requests)))
        except (BkbError, OSError, RuntimeError, ValueError) as error:
            send(Status(State.FAILED, None, f"{name}: {error}"))
