from hypothesis import settings

from bkb.threads import use_no_thread_pools

use_no_thread_pools()  # OpenMP's would also hang the tests that fork

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
