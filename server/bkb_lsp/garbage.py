"""A search of all objects for cycles stops the server for 100 ms, so it waits for a pause."""

import asyncio
import gc

from bkb_lsp.engine import Engine

_LONG_PAUSE = 10  # seconds
_AT_THE_LATEST = 1000  # collections of younger objects, in place of ten


async def collect_in_long_pauses(engine: Engine) -> None:
    """What it finds is little, but for the old index after a rebuild."""
    gc.set_threshold(*gc.get_threshold()[:2], _AT_THE_LATEST)
    while await engine.has_worked.wait():
        await asyncio.sleep(_LONG_PAUSE)
        await engine.pause(_LONG_PAUSE)
        engine.has_worked.clear()
        gc.collect()
