"""Which commands are runs, what they cover, and whose output is whose."""

import pytest

from reporter.facts.shell.line import analyse
from reporter.facts.shell.verifications import read_verifications

PASSED, FAILED = "3 passed in 0.10s\n", "1 failed, 2 passed in 0.10s\n"
DOC_TESTS = "   Doc-tests sums\n"


def cargo(passed):
    return f"test result: ok. {passed} passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s\n"


def runs(line, output="", test_commands=()):
    return read_verifications(analyse(line, test_commands), output)


def run_of(line, output="", test_commands=()):
    (run,) = runs(line, output, test_commands)
    return run


def results(line, output):
    return [run.summary and (run.summary.passed, run.summary.broken) for run in runs(line, output)]


@pytest.mark.parametrize(
    "line",
    [
        "uv run --with pytest-cov --python 3.12 pytest",
        "CI=1 timeout -s KILL 60 env -u X A=b nice -n 5 poetry run python3.12 -X dev -m pytest",
        "sudo -u ci .venv/bin/py.test",
        "python -mpytest",
        "coverage run --source app -m pytest",
        "conda run -n dev pytest",
        "bash -lc 'source .venv/bin/activate && pytest'",
        "bash <<'EOF'\npytest\nEOF",
        "cat > a.py <<EOF; pytest\nit's (\nEOF",
        "cat <<A <<-B\na\nA\n\tb\n\tB\npytest",
        "docker compose -f ci.yml run --rm -e A=1 app pytest",
        "ssh -p 22 box 'pytest'",
        "time (pytest)",
        "pytest \\\r\n  -q\r\n",
        "# it's a comment with <<EOF\npytest",
        r".venv\Scripts\python.exe -m pytest",
        r'& "C:\Program Files\Python\Python.EXE" -m pytest',
        "cmd /c py -3 -m pytest",
        'powershell -NoProfile -Command "pytest"',
    ],
)
def test_runner_is_found_inside_wrappers(line):
    run = run_of(line, PASSED)
    assert (run.tool, run.paths, run.summary.passed) == ("pytest", [], 3)


@pytest.mark.parametrize(
    "line",
    [
        'echo "next: pytest"',
        "pip install pytest",
        "python -m pip show pytest",
        "npm install -D jest",
        "which pytest",
        "command -v pytest",
        "grep -rn pytest .",
        "cat pytest.log",
        "test -f a",
        "ls # pytest",
        "cat > run.sh <<'EOF'\npytest\nEOF",
        "gh pr create --body \"$(cat <<'EOF'\nIt's done: `pytest`\npytest -q\nEOF\n)\"",
        "python show_log.py",
        "bash -n run_tests.sh",
    ],
)
def test_mention_is_no_run(line):
    assert runs(line, PASSED) == []


@pytest.mark.parametrize(
    ("line", "kind", "tool"),
    [
        ("npm run -s test -- --ci", "test", "npm test"),
        ("npm.cmd t", "test", "npm test"),
        ("pnpm -C web exec vitest run", "test", "vitest"),
        ("yarn jest", "test", "jest"),
        ("make -j 4 lint test", "test", "make test"),
        ("bash scripts/run_tests.sh", "test", "run_tests.sh"),
        ("tox -e py312", "test", "tox py312"),
        ("nox -s lint", "lint", "nox lint"),
        ("cargo +nightly test", "test", "cargo test"),
        ("./mvnw clean verify", "test", "mvn"),
        ("mvn package -DskipTests", "build", "mvn"),
        ("gradlew.bat build -x test", "build", "gradle"),
        ("npm run build:test", "build", "npm build:test"),
        ("npm run test:types", "typecheck", "npm test:types"),
        ("uvx ruff@0.9 check", "lint", "ruff check"),
        ("mkdocs build --strict", "build", "mkdocs build"),
    ],
)
def test_kind_and_tool(line, kind, tool):
    run = run_of(line)
    assert (run.kind, run.tool) == (kind, tool)


@pytest.mark.parametrize("line", ["./ci.sh", "just verify", "tox -e docs", "python test_a.py", "make clean-test"])
def test_unknown_task_is_a_run_only_with_a_summary(line):
    assert runs(line, "done") == []
    assert run_of(line, FAILED).summary.failed == 1


@pytest.mark.parametrize(
    ("line", "paths", "filters"),
    [
        ("pytest . -n 4 --cov app -p no:cacheprovider --tb short --plugin-option 30", [], []),
        ("pytest -xvk 'a and b' ./tests/ tests/a.py::T::t[1]", ["tests", "tests/a.py::T::t[1]"], ["-k a and b"]),
        ("pytest -kslow --lf --ignore=tests/e2e", [], ["-k slow", "--lf", "--ignore tests/e2e"]),
        (r"pytest tests\unit\test_a.py 2>&1 -q", ["tests/unit/test_a.py"], []),
        ("python -m unittest discover -s tests -v", ["tests"], []),
        ("go test -count 1 -tags e2e ./...", [], []),
        ("go test ./a/... ./b -run=TestX", ["a", "b"], ["-run TestX"]),
        ("cargo test -p core --features x adds -- --nocapture", [], ["-p core", "adds"]),
        ("npx vitest run src/a.test.ts -t adds --reporter dot", ["src/a.test.ts"], ["-t adds"]),
        ("npm test --silent -- a.test.ts", ["a.test.ts"], []),
        ("npm run test:unit -w web", [], ["-w web", "test:unit"]),
        ("npm run test:ci", [], []),
        ("pnpm --filter web test", [], ["--filter web"]),
        ("make test ARGS='-k slow tests/a.py'", ["tests/a.py"], ["-k slow"]),
        ("tox -e py312 -- tests/a.py", ["tests/a.py"], []),
        ("mvn -pl core test -Dtest=SumsTest", ["core"], ["-Dtest SumsTest"]),
        ("./gradlew :app:test --tests Sums", ["app"], ["--tests Sums"]),
        ("tsc -p tsconfig.json", [], []),
    ],
)
def test_scope(line, paths, filters):
    run = run_of(line)
    assert (run.paths, run.filters) == (paths, filters)


@pytest.mark.parametrize(
    ("line", "directory"),
    [
        ("cd a && cd ../b/c && pytest", "b/c"),
        ("(cd a && ls); pytest", ""),
        ("pushd a; popd; pytest", ""),
        ("cd a; cd /srv; pytest", "/srv"),
        ('cd "$HOME/my app" && pytest', "~/my app"),
        ("cd a && uv run --directory b pytest", "a/b"),
        ("npm --prefix web test", "web"),
        ("go -C core test", "core"),
        (r"cd /d C:\src\app && pytest", "C:/src/app"),
    ],
)
def test_directory(line, directory):
    assert run_of(line).directory == directory


STATUSES = {
    "own": [
        "cd a && pytest > log 2>&1",
        "ls; pytest",
        "pytest && echo ok",
        "set -euo pipefail\npytest | tail -3\necho done",
        "bash -o pipefail -c 'pytest | tee log'",
        "pytest || { echo no; exit 1; }; echo done",
        "pytest; code=$?; rm x; exit $code",
        "pytest | tail; exit ${PIPESTATUS[0]}",
        "out=$(pytest)",
    ],
    "shared": [
        "mkdir a && pytest",
        "pytest && git push",
        "set -e; pytest; git push",
        "set -o pipefail; pytest | grep x",
    ],
    "hidden": [
        "pytest || true",
        "cd a && pytest 2>&1 | tail",
        "pytest; ls",
        'pytest; echo "exit=$?"',
        "pytest && echo ok || echo no",
        "set -e; pytest && echo ok; ls",
        "set -e; set +e; pytest; ls",
        "set -o pipefail; bash -c 'pytest | tail'",
        "pytest <<EOF 2>&1 | tail\ny\nEOF",
        "pytest &",
        "! pytest",
        "echo $(pytest)",
        "if pytest; then ls; fi",
        "ls || pytest",
    ],
}


@pytest.mark.parametrize(("line", "status"), [(line, key) for key, lines in STATUSES.items() for line in lines])
def test_status(line, status):
    assert run_of(line).status == status


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("pytest --version", "pytest 9.2.0"),
        ("pytest --collect-only -q", "3 tests collected in 0.1s"),
        ("cargo test --no-run", ""),
        ("vitest list", ""),
        ("make -n test", "pytest"),
        ("python3 -m pytest || true", "/usr/bin/python3: No module named pytest"),
        ("pytest | tail", "bash: line 1: pytest: command not found"),
        ("uv run pytest", "zsh: command not found: uv"),
        ("uv run pytest", "error: Failed to spawn: `pytest`"),
        ("npm test", "sh: 1: jest: not found"),
        ("pytest", "'pytest' is not recognized as an internal or external command,"),
        ("./run_tests.sh", "bash: ./run_tests.sh: No such file or directory"),
        ("make test", "make: *** No rule to make target 'test'.  Stop."),
        ("cd a && pytest", "bash: line 1: cd: a: No such file or directory"),
    ],
)
def test_idle(line, output):
    assert run_of(line, output).idle


@pytest.mark.parametrize("output", ["E  ModuleNotFoundError: No module named 'app'", "sh: 1: convert: not found"])
def test_something_else_that_is_missing_leaves_a_run(output):
    assert not run_of("pytest", output).idle


def test_each_run_gets_its_own_summary():
    jest = "Tests:       5 passed, 5 total\n"
    assert results("pytest a; pytest b", FAILED + PASSED) == [(2, 1), (3, 0)]
    assert results("npm test && pytest", jest + PASSED) == [(5, 0), (3, 0)]
    assert results("make lint && make test", PASSED) == [None, (3, 0)]
    assert results("pytest a >/dev/null && pytest b", FAILED) == [None, (2, 1)]
    assert results("go test ./a; go test ./b", "ok  \tm/a\t0.1s\nFAIL\tm/b\t0.1s\n") == [(1, 0), (0, 1)]
    first, second = (f"    Finished x\n{cargo(passed)}{cargo(1)}" for passed in (4, 6))
    assert results("cargo test -p a && cargo test -p b", first + second) == [(5, 0), (7, 0)]


def test_summary_that_could_be_either_runs_is_nobodys():
    assert results("pytest a | grep x; pytest b | grep y", FAILED) == [None, None]


def test_summaries_of_one_task_add_up():
    summary = run_of("make test", FAILED + PASSED).summary
    assert (summary.passed, summary.failed, summary.parts) == (5, 1, [2, 3])
    assert results("for d in a b; do pytest $d; done", FAILED + PASSED) == [(5, 1)]
    assert results("tox", PASSED + PASSED) == [(3, 0)]


def test_tail_of_a_run_in_several_parts_is_no_count():
    assert run_of("cargo test | tail -3", DOC_TESTS + cargo(0)).summary is None
    assert run_of("go test ./... | tail -1", "?   \tm/c\t[no test files]").summary is None
    assert not run_of("cargo test | tail -3", cargo(2) + DOC_TESTS + cargo(1)).summary.counted
    assert run_of("cargo test | tee log", cargo(0)).summary.total == 0


def test_run_after_a_failure_in_a_chain_never_started():
    assert [run.idle for run in runs("ruff check && mypy && pytest", "Found 2 errors.")] == [False, True, True]
    assert [run.idle for run in runs("ruff check; mypy; pytest", "Found 2 errors.")] == [False, False, False]
    assert [run.idle for run in runs("pytest a && pytest b", FAILED)] == [False, True]


def test_complaint_goes_to_the_run_that_made_it():
    error = "a.ts(1,5): error TS2322: no"
    assert [run.complaint for run in runs("npm run lint && npm run build", error)] == [None, error]
    assert [run.complaint for run in runs("ruff check && pytest", "a.py:1:1: W291 x\n" + PASSED)] == [None, None]
    assert run_of("pytest | head -2", "tests/a.py::t FAILED [ 50%]").complaint == "tests/a.py::t FAILED [ 50%]"


def test_task_can_fail_after_its_tests_passed():
    failure = "make: *** [Makefile:2: test] Error 1"
    assert run_of("make test | tail", PASSED + failure).complaint == failure
    assert run_of("make test | tail", f"{failure}\n...\n{PASSED}").complaint is None


def test_printed_exit_code_is_read():
    lint, types = runs('ruff check; echo "exit=$?"; mypy | tail; echo "exit=${PIPESTATUS[0]}"', "exit=0\nexit=2\n")
    assert (lint.printed_exit, lint.complaint, types.printed_exit, types.complaint) == (0, None, 2, "exit=2")
    assert run_of("pytest | tail; echo $?", "0").printed_exit is None


def test_report_files_are_joined_to_the_directory():
    assert run_of("cd a && pytest --junitxml=out/j.xml").report_files == ["a/out/j.xml"]


@pytest.mark.parametrize("glob", ["./verify", "verify *", "ver*fy"])
def test_manifest_names_a_test_command(glob):
    assert runs("timeout 9 ./verify a.py") == []
    run = run_of("timeout 9 ./verify a.py", test_commands=(glob,))
    assert (run.kind, run.paths) == ("test", ["a.py"])
    assert runs("cat verify", test_commands=(glob,)) == []
