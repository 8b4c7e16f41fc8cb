"""Keep libraries from starting threads of their own, in the programs that bkb runs."""

import os


def use_no_thread_pools() -> None:
    """Call before numpy is imported. On arrays as small as ours, a pool mostly spins and waits."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")
