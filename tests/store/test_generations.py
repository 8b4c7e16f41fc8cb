import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bkb.store.generations import map_generation, write_generation
from bkb.store.record import Record, create_record
from tests.bank.helpers import LANGUAGES


@given(st.lists(st.tuples(st.integers(0, 40_000), st.booleans()), max_size=4))
def test_dropping_mapped_arrays_loses_no_change_to_those_still_viewed(tmp_path_factory, plan):
    create_record(folder := tmp_path_factory.mktemp("bank"), LANGUAGES)
    record = Record(folder)
    zeros = {str(number): np.zeros(size, np.uint8) for number, (size, _) in enumerate(plan)}
    arrays = list(map_generation(record, write_generation(record, zeros, 0)).values())
    record.close()
    for number in range(len(arrays)):
        arrays[number][:] = 1
    views = [array[:] for array, (_, is_kept) in zip(arrays, plan, strict=True) if is_kept]
    del arrays
    assert all(view.all() for view in views)
