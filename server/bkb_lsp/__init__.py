"""The language server. It converts positions in, asks `bkb.assist`, and converts the answer out."""

import os
import sys

from bkb.threads import use_no_thread_pools

# While a long call holds the interpreter, a message would wait this long at each change of thread.
_SWITCH_INTERVAL = 0.001  # seconds


def main() -> None:
    use_no_thread_pools()
    from bkb_lsp.routes import create_server

    # The protocol gets the two streams to itself. No stray output can then reach the editor, and on
    # Windows no library that is being loaded waits for a read of standard input to end.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.setswitchinterval(_SWITCH_INTERVAL)
    server = create_server()
    server.start_io(incoming, outgoing)
    sys.exit(server.protocol.exit_code)
