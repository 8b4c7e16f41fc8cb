"""Threads of our own where they help, and none of the libraries'."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def meanwhile(work: Callable[[], object]) -> Iterator[None]:
    """Do some work on a second thread during the block. That pays if it is mostly in kernels."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(work)
        yield
        outcome.result()


def use_no_thread_pools() -> None:
    """Call before numpy is imported. On arrays as small as ours, a pool mostly spins and waits."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")
