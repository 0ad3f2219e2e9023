from datetime import UTC, datetime

from reporter.model.base import Ref
from reporter.model.order import in_order, last, not_after, steady_clock
from reporter.model.session import Step


def at(seconds):
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


def step(source, number, seconds):
    return Step(ref=Ref(source=source), step=number, at=at(seconds))


def test_within_a_source_the_place_decides_and_between_sources_the_time():
    first, second, elsewhere = step("a", 1, 90), step("a", 2, 10), step("b", 9, 50)
    assert not_after(first, second)
    assert not not_after(second, first)
    assert not_after(elsewhere, first)
    assert last([first, second]) is second
    assert last([first, elsewhere, second]) is elsewhere
    assert last([]) is None


def test_a_steady_clock_never_runs_backwards_and_fills_gaps():
    assert steady_clock([at(each) for each in (None, 20, 10, None, 30)]) == [20, 20, 20, 20, 30]
    assert steady_clock([None, None]) == [0, 0]


def test_clocks_may_differ_by_the_tolerance():
    assert in_order(at(12), at(10), 2)
    assert not in_order(at(13), at(10), 2)
