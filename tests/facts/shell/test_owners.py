"""A run is known by what it printed, and each part of an output goes to its owner or to nobody."""

import random

import pytest

from tests.facts.shell.test_verifications import FAILED, PASSED, results, run_of, runs

GO_OK = "ok  \tsums\t0.1s\n"


@pytest.mark.parametrize(
    ("line", "kind", "tool"),
    [
        ("fnm exec --using=22 -- corepack pnpm exec vitest run", "test", "vitest"),
        ("fnm exec --using=22 npm run lint", "lint", "npm lint"),
        ("mise exec node@22 -- npm test", "test", "npm test"),
        ("nix develop -c cargo clippy", "lint", "cargo clippy"),
        ("op run --env-file=.env -- go test ./...", "test", "go test"),
        ("rtk test bun run test", "test", "bun test"),
        ("rtk go vet ./...", "lint", "go vet"),
        ('"$PY" -m pytest', "test", "pytest"),
        ('RUN="uv run"; $RUN mypy', "typecheck", "mypy"),
        ("reporter capture -o out.json -- pytest", "test", "pytest"),
        ("pnpm node --run lint", "lint", "npm lint"),
        ("pixi run test", "test", "test"),
        ("npx nx run-many -t test", "test", "nx test"),
        ("deno task test", "test", "deno test"),
        ("go tool gotestsum", "test", "go test"),
        ("gosec ./...", "scan", "gosec"),
        ("npm audit", "scan", "npm audit"),
    ],
)
def test_a_known_command_inside_any_wrapper(line, kind, tool):
    run = run_of(line)
    assert (run.kind, run.tool) == (kind, tool)


@pytest.mark.parametrize(
    "line",
    [
        "nix-shell --run 'pytest -q'",
        "python tools/verify.py",
        "$RUNNER -q",
        "python -c 'import pytest; pytest.main()'",
        "git add -A && git commit -m 'Show the log' && git log --oneline -1",
        "git push && gh pr create --fill",
        "checkall > /tmp/out.log 2>&1; tail -1 /tmp/out.log",
    ],
)
def test_any_other_command_is_a_run_if_it_printed_a_summary(line):
    assert runs(line, "Done.") == []
    assert results(line, FAILED) == [(2, 1)]


@pytest.mark.parametrize(
    "line",
    [
        "tail -5 ci.log",
        "rg passed logs/",
        "sed -n 1,9p tests/fixture.txt",
        "git show HEAD:out.txt",
        "git log -1",
        "gh run view 7 --log-failed | cut -f3",
        "docker logs ci",
        "kubectl logs job/ci | tail",
        "curl -s localhost/log",
        "python summarise.py run.log",
        "python -c \"print(open('last').read())\"",
        "cat last | decolour",
        "./setup.sh && cat last.log",
        "setup; echo '1 failed, 2 passed in 0.10s'",
        "man pytest",
        "npm audit fix",
    ],
)
def test_stored_or_echoed_text_is_no_run(line):
    assert runs(line, FAILED) == []


def test_an_old_log_beside_a_run_is_not_its_output():
    assert results("pytest; cat old.log", PASSED + FAILED) == [(3, 0)]
    assert results("cat old.log; make test", FAILED + PASSED) == [(3, 0)]
    assert results("pytest > /dev/null; cat old.log", FAILED) == [None]


def test_a_summary_that_a_test_printed_is_not_the_runs():
    assert results("make test", f"    parse_test.go:9: input:\n        {FAILED}{GO_OK}") == [(1, 0)]


def test_a_hook_gets_the_summary_that_is_left():
    assert results("pytest a.py && git commit -m a", PASSED + FAILED) == [(3, 0), (2, 1)]
    assert results("pytest a.py && git commit -m a", PASSED) == [(3, 0)]
    assert [run.kind for run in runs("npm run lint && git commit -m a", PASSED)] == ["lint", "test"]
    assert run_of("git commit -m a", PASSED).status == "shared"


def test_echoed_headings_divide_the_output():
    line = "echo == a; pytest a 2>&1 | grep failed; echo == b; pytest b 2>&1 | grep failed"
    assert results(line, f"== a\n== b\n{FAILED}") == [None, (2, 1)]
    assert results(line.replace(" 2>&1", ""), f"== a\n== b\n{FAILED}") == [None, None]


def test_silence_behind_a_filter_that_lets_failures_through():
    assert run_of("go test ./... 2>&1 | grep -v '^ok\\|no test files' | head; echo end", "end").quiet
    for line in ("go test 2>&1 | grep Total", "go test | grep -v ^ok", "go test 2>&1 | grep -v FAIL"):
        assert not run_of(line, "").quiet
    assert not run_of("go test 2>&1 | grep -v ^ok", "signal: killed").quiet


@pytest.mark.parametrize(
    ("line", "output", "quiet"),
    [
        ("go build ./... 2>&1 | head", "", True),
        ("go build ./... | head", "", False),
        ("go build ./... 2>&1 | head &", "", False),
        ("npm run typecheck 2>&1 | tail", "> app@1 typecheck\n> tsc --noEmit", True),
        ("golangci-lint run | tail", "0 issues.", True),
        ("npm run lint 2>&1 | tail", "Something unheard of", False),
        ("pnpm test 2>&1 | tail -2", "   Start at  10:00:00\n   Duration  1.2s", True),
        ("pnpm test 2>&1 | tail -2", "   Duration  1.2s\n ELIFECYCLE  Test failed.", False),
        ("npm test 2>&1 | tail -2", "   Start at  10:00:00\n   Duration  1.2s", False),
        ("make test 2>&1 | head -2", "Running\nStill running", False),
        ("timeout 9 make test 2>&1 | tail -2", "Running\nStill running", False),
        ("go test ./... 2>&1 | tail -1", "?   \tsums/c\t[no test files]", True),
        ("pytest 2>&1 | tail -1", "", False),
        ("go test ./... 2>&1 | grep -E '^(FAIL|panic)'", "", True),
        ("npx mocha 2>&1 | grep FAIL", "", False),
        ("./gradlew test 2>&1 | tail -1", "4 actionable tasks: 1 executed", False),
        ("./gradlew test 2>&1 | tail -2", "BUILD SUCCESSFUL in 3s\n4 actionable tasks: 1 executed", True),
        ("./gradlew test 2>&1 | tail -2", "BUILD FAILED in 3s\n4 actionable tasks: 1 executed", False),
        ("bun test 2>&1 | tail -1", "Ran 4 tests across 1 file. [9.00ms]", False),
    ],
)
def test_a_hidden_run_passed_if_a_failure_would_have_shown(line, output, quiet):
    run = run_of(line, output)
    assert (run.quiet or run.clean) is quiet


@pytest.mark.parametrize(("output", "code"), [("good", 0), ("bad", 1), ("", None)])
def test_an_echoed_verdict_is_the_exit_code(output, code):
    assert run_of("pytest >/dev/null && echo good || echo bad", output).printed_exit == code
    assert run_of("pytest | grep x && echo good || echo bad", output).printed_exit is None


@pytest.mark.parametrize(
    ("line", "cut"),
    [
        ("pytest | tee log", False),
        ("pytest | tail -20", False),
        ("pytest | tail -1", True),
        ("pytest | grep passed", True),
        ("pytest > log; cat log", False),
        ("pytest > log; tail -n 1 log", True),
    ],
)
def test_cut_output_is_marked(line, cut):
    assert run_of(line, PASSED).cut is cut


def test_packages_that_head_cut_off_may_have_failed():
    assert results("go test ./... | head -2", GO_OK + GO_OK) == [None]
    assert results("go test ./... | head -9", GO_OK + GO_OK) == [(2, 0)]


def test_two_runs_of_one_package_take_a_line_each():
    assert results("go test -run A; go test -run B", f"{GO_OK}FAIL\tsums\t0.1s") == [(1, 0), (0, 1)]


def test_source_that_is_shown_beside_a_task_takes_nothing_from_it():
    assert results("pnpm check; sed -n 1,9p a.ts", PASSED) == [(3, 0)]
    assert results("python tool.py; cat test_parser.py", PASSED) == []


def test_a_hook_manager_that_is_started_by_hand():
    steps = runs("pre-commit run -a", "ruff.......Passed\npytest.....Failed")
    assert [(run.kind, run.printed_exit) for run in steps] == [("lint", None), ("lint", 0), ("test", 1)]


def test_options_that_ask_for_less():
    assert run_of("npm test -- -u").rewrites_snapshots == "-u"
    assert run_of("UPDATE_GOLDEN=1 go test").rewrites_snapshots == "UPDATE_GOLDEN=1"
    assert run_of("python -u -m pytest").rewrites_snapshots is None
    assert run_of("mocha -u tdd").rewrites_snapshots is None
    assert run_of("pytest --cov-fail-under 10").threshold == "--cov-fail-under=10"
    assert run_of("pytest --cov").threshold is None


def test_a_scan_behind_a_pipe_complains():
    assert run_of("npm audit | tail", "3 high severity vulnerabilities").complaint
    assert not run_of("npm audit | tail", "found 0 vulnerabilities").complaint
    assert run_of("gosec ./... | tail", "Summary:\n  Files  : 4\n  Issues : 2").complaint


def test_the_lines_after_a_long_pipeline_are_commands_of_their_own():
    generator = random.Random(4)
    shapes = ["pytest", "pytest 2>&1 | tail", "pytest 2>&1 | grep -v x | tail -8", "pytest | a | b | c # d"]
    shapes += ["if true; then\npytest | a | b\nfi", "pytest \\\n -q | a | b > log", "cd . && pytest | a | b"]
    shapes += ["pytest |\n a |\n b", "pytest | a | b &", "case x in a|b|c)\npytest;; esac", "pytest | a '|\n' | b;"]
    for _ in range(150):
        lines = generator.choices(shapes, k=generator.randint(2, 6))
        assert len(runs("\n".join(lines))) == len(lines), lines
