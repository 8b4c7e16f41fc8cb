"""The local model that BKB_ENGINE names."""

import os
from typing import TYPE_CHECKING

from bkb.cli.progress import progress_display
from bkb.cli.streams import warn
from bkb.machine.status import VARIABLE, State, Status

if TYPE_CHECKING:
    from bkb.bank import Bank, Reader


def start_machine(bank: "Bank", reader: "Reader") -> None:
    """Wait until the model is ready for the reader's direction. Work goes on if it fails."""
    if not (name := os.environ.get(VARIABLE, "").strip()):
        return
    with progress_display() as show:

        def tell(status: Status) -> None:
            if status.state is State.FAILED:
                warn(f"{status} Drafts come from the bank alone.")
            elif status.state.is_starting:
                show(status)

        bank.use_machine(name, tell)
        reader.await_machine("")
