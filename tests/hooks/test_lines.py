import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.facts.shell.line import analyse
from reporter.facts.shell.tools import TOOLS
from reporter.workflows.hook.lines import guess, shows_a_summary

RUNS = [
    "python -B -m pytest -q",
    "CI=1 uv run --with x pytest 2>&1 | tail -5",
    "sed -i s/a/b/ cart.py && npm test",
    "npm t",
    "make",
    "./run_tests.sh",
    "if ruff check .; then echo fine; fi",
    "bash -lc 'git diff; go test ./...'",
    "cat > a.py <<'EOF'\nit's\nEOF\npytest",
    'echo "$(pytest -q)"',
    "./gradlew :app:integrationTest",
]
NO_RUNS = [
    "ls tests",
    "cat tests/test_cart.py | grep 'a|pytest'",
    "git diff -- tests && git commit -m 'Make the tests pass'",
    "cat > Makefile <<EOF\nall:\n\tpytest\nEOF",
    "test -f build/out && echo built",
    "python manage.py migrate",
    "gh pr create --body 'The tests pass'",
]


@pytest.mark.parametrize("line", RUNS)
def test_a_run(line):
    assert guess(line, "/shop").likely == ["/shop"]


@pytest.mark.parametrize("line", NO_RUNS)
def test_no_run(line):
    assert not guess(line, "/shop").likely


def test_it_misses_no_tool_that_the_collector_knows():
    lines = [" ".join([name, *tool.needs.split()[:1]]) for name, tool in TOOLS.items()]
    certain = [line for line in lines if any(not call.run.tentative for call in analyse(line).runs)]
    assert len(certain) > 50
    assert [line for line in certain if not guess(line, "/shop").likely] == []


@pytest.mark.parametrize(
    ("line", "folders"),
    [
        ("cd ../other && pytest", ["/other"]),
        ("(cd '/a b' && pytest); mypy", ["/a b", "/shop"]),
        ("make -C /other test", ["/other"]),
        ("Set-Location -Path web; npm test", ["/shop/web"]),
        ("sh -c 'cd web && npm test'", ["/shop/web"]),
    ],
)
def test_where_it_runs(line, folders):
    assert guess(line, "/shop").likely == folders


def test_a_wrapper_or_a_commit_hook_may_run_tests_and_a_reader_may_not():
    lines = ["./go.sh", "git commit -am Mend", "cat old.log", "git log"]
    assert [guess(line, "/shop").possible for line in lines] == [["/shop"], ["/shop"], [], []]


def test_background():
    lines = ["pytest > out.log 2>&1 &", "pytest &> out.log", "pytest & wait", "mypy && pytest 2>&1"]
    assert guess("(pytest) &", "/").background
    assert not guess("& pytest; & 'C:\\bin\\mypy.exe'", "/").background
    assert [guess(line, "/").background for line in lines] == [True, False, False, False]


@pytest.mark.parametrize(
    "output",
    ["\x1b[32m2\x1b[0m passed in 1s", "Ran 3 tests in 1s", "ok  \tshop\t0.1s", "# pass 4", "pytest....Passed"],
)
def test_a_summary(output):
    assert shows_a_summary(output)
    assert not shows_a_summary("[main 5f0c2f0] Mend\n 2 files changed")


@given(st.lists(st.sampled_from([*"'\"\\()&;|\n ~$\0", "cd", "<<", "EOF", "sh", "-c", "-C", "pytest", "A=", " "])))
def test_any_text_gets_an_answer(parts):
    line = "".join(parts)
    assert "pytest" in line or not guess(line, "/shop").likely
