"""The language server. It converts positions in, asks `bkb.assist`, and converts the answer out."""

import sys

# While a long call holds the interpreter, a message would wait this long at each change of thread.
_SWITCH_INTERVAL = 0.001  # seconds


def main() -> None:
    from bkb_lsp.routes import create_server

    protocol, sys.stdout = sys.stdout.buffer, sys.stderr  # no stray print may reach the editor
    sys.setswitchinterval(_SWITCH_INTERVAL)
    create_server().start_io(sys.stdin.buffer, protocol)
