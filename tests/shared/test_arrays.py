import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from shared.arrays import distinct


@given(st.lists(st.integers(-3, 9)))
def test_distinct_values_come_once_and_in_order(values):
    assert distinct(np.array(values, np.int32)).tolist() == sorted(set(values))
