from hypothesis import given, settings
from hypothesis import strategies as st

from reporter.facts.runners.formats import RUNNERS
from reporter.facts.runners.names import named_cases
from reporter.model.printed_names import Fit, Title, means
from reporter.model.verification import TestSummary as Summary
from reporter.model.verification import Verification

SEEDED = settings(derandomize=True, max_examples=100, deadline=None, database=None)
WORDS = st.lists(st.text("abcé01.(-", min_size=1, max_size=5), min_size=1, max_size=4).map(" ".join)
PIECES = [
    "\n",
    " ",
    "  ",
    "✓",
    "ok 1 - ",
    "a.py::b",
    " PASSED",
    "FAIL ",
    "a.js",
    " > ",
    "[",
    "running 1 test",
    "▶ ",
    "(",
]


def run_of(runner, **counts):
    return Verification(kind="test", tool=runner, text=runner, summary=Summary(runner=runner, **counts))


@SEEDED
@given(WORDS, WORDS, WORDS)
def test_a_title_fits_whatever_fills_its_placeholder(group, name, value):
    title = Title("a.test.js", [group], f"{name} %s end")
    assert title.fit(f"{group} {name} {value} end") == Fit.PLACEHOLDERS
    assert not title.fit(f"{group} {name} {value} ends")


@SEEDED
@given(st.lists(st.text("ab :-/.[", max_size=9), min_size=1, max_size=5, unique=True))
def test_pytests_ids_may_hold_anything(ids):
    names = [f"tests/test_a.py::test_b[{each}]" for each in ids]
    output = "".join(f"{name} PASSED [ 1%]\n" for name in names) + "".join(f"PASSED {name}\n" for name in names)
    named = named_cases(run_of("pytest", passed=len(names)), output, is_partial=False)
    assert named.is_whole
    assert [case.name for case in named.cases] == names
    assert all(means(name, "tests/test_a.py", [], "test_b") for name in names)
    assert not any(means(name, "tests/test_a.py", [], "test") for name in names)


@SEEDED
@given(st.sampled_from(sorted(RUNNERS)), st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_output_gives_a_failure_to_a_run_that_had_none(runner, output):
    named = named_cases(run_of(runner, passed=9), output, is_partial=False)
    assert not named or all(case.ending != "failed" for case in named.cases)


def test_an_example_that_does_not_compile_is_no_failure_of_its_file():
    output = "running 1 test\ntest src/a.rs - a (line 1) ... FAILED\nerror[E0425]: no `b`\n --> src/a.rs:2:1\n"
    (case,) = named_cases(run_of("cargo", failed=1), output, is_partial=False).cases
    assert (case.name, case.file) == ("src/a.rs - a (line 1)", "")
