"""Mine a bank's verb patterns in a process of its own. It can be stopped at any moment."""

import asyncio
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE

from bkb.bank import Bank
from bkb.errors import BkbError
from bkb.structure.parser import can_parse

_SETTLING = 3  # seconds after a build, in which the first segment is prepared undisturbed
_NICENESS = 15
_COMMAND = ("-P", "-c", f"from {__name__} import serve; serve()")


async def mine(bank: Bank) -> None:
    """Without the parser there is nothing to do. Hovers and drafts use each batch as it comes."""
    if not any(map(can_parse, bank.languages)):
        return
    await asyncio.sleep(_SETTLING)
    process = await asyncio.create_subprocess_exec(
        sys.executable, *_COMMAND, bank.folder, stdin=DEVNULL, stdout=PIPE, stderr=PIPE
    )
    try:
        _, errors = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
    if process.returncode:
        reason = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise BkbError(f"Verb patterns could not be mined. {reason}")


def serve() -> None:
    """The other end. Printing its progress fails once the server has gone, which ends it."""
    if sys.platform != "win32":
        os.nice(_NICENESS)
    try:
        with Bank.open(sys.argv[1]) as bank:
            bank.mine_patterns(lambda done: print(done, flush=True))
    except BkbError as error:
        sys.exit(str(error))
