import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from shared.arrays import distinct, leading


@given(st.lists(st.integers(-3, 9)))
def test_distinct_values_come_once_and_in_order(values):
    assert distinct(np.array(values, np.int32)).tolist() == sorted(set(values))


@given(st.lists(st.integers(-9, 9)), st.integers(0, 6), st.integers(-9, 9))
def test_the_leading_values_beat_the_floor_and_all_that_are_left_out(values, count, floor):
    expected = [at for at, value in enumerate(values) if value > floor and sum(v >= value for v in values) <= count]
    assert leading(np.array(values), count, floor).tolist() == expected
