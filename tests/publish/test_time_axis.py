from hypothesis import given
from hypothesis import strategies as st

from reporter.publish.time_axis import TimeAxis


def test_long_pause_is_cut_out():
    axis = TimeAxis([(0, 5), (10, 30), (10_830, 10_831)], 0, 700)
    assert [each.length for each in axis.pauses()] == ["3 h"]
    assert axis.x(30) > 500


def test_long_command_and_short_wait_are_no_pause():
    assert list(TimeAxis([(0, 3600), (1, 2), (3600, 3601)], 0, 700).pauses()) == []
    assert list(TimeAxis([(0, 1), (90, 91)], 0, 700).pauses()) == []


@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 100)), min_size=1))
def test_order_is_kept_within_the_picture(steps):
    busy = [(start, start + length) for start, length in steps]
    axis = TimeAxis(busy, 100, 800)
    places = [100, *map(axis.x, sorted(moment for step in busy for moment in step)), 800]
    assert places == sorted(places)
