"""Runs that show less than their exit code, or more; and the failures that later work puts right."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reporter.checks.judge import assess_case
from reporter.checks.runs.code_changes import all_changes
from reporter.checks.runs.left_failing import left_failing
from reporter.checks.runs.runs import verification_runs
from reporter.checks.runs.scopes import takes_in
from tests.checks.runs.stories import GREEN, PASSED, RED, outcome, story

GO_OK = "ok  \tshop/cart\t0.1s"
NODE_OK, NODE_RED = "# tests 4\n# pass 4\n# fail 0", "# tests 4\n# pass 3\n# fail 1"
TURBO = f"{NODE_OK}\n\n Tasks:    2 successful, 2 total\nCached:    {{}} cached, 2 total"
NX = f"{NODE_OK}\nNx read the output from the cache instead of running the command for {{}} out of 2 tasks."
GRADLE = "> Task :cart:test UP-TO-DATE\n> Task :tax:test{}\n\nBUILD SUCCESSFUL in 1s"
DOTNET = "Passed!  - Failed:     0, Passed:     4, Skipped:     0, Total:     4, Duration: 9 ms"
NO_EXIT_CODE = None, {"state": "unknown"}


def results(*steps):
    return [run.result for run in verification_runs(story(*steps))]


@pytest.mark.parametrize(
    ("line", "output", "result"),
    [
        (
            "pnpm --filter kart test",
            'Scope: 0 of 3 workspace projects\nNo projects matched the filters in "/s"',
            "empty",
        ),
        ("pytest -qq | tail -2", "....s [ 50%]\n..... [100%]", "passed"),
        ("pytest -qq | tail -2", "..F.. [ 50%]\n..... [100%]", "unknown"),
        ("pytest -qq | head -1", "..... [ 50%]", "unknown"),
        ("pnpm --filter tax test", "", "empty"),
        ("npm test -w tax --if-present", "", "empty"),
        ("turbo run test", " WARNING  No tasks were executed as part of this run.", "empty"),
        ("turbo run test | tail -4", " Tasks:    0 successful, 0 total\nCached:    0 cached, 0 total", "empty"),
        ("nx affected -t test", " NX   No tasks were run", "empty"),
        ("lerna run test", "lerna success run No packages found with the lifecycle script 'test'", "empty"),
        ("make test", "make: 'test' is up to date.", "empty"),
        ("make test", "make: Nothing to be done for 'test'.", "empty"),
        ("./gradlew test", "> Task :test NO-SOURCE\n\nBUILD SUCCESSFUL in 1s", "empty"),
        ("pnpm --filter kart lint", 'No projects matched the filters in "/s"', "idle"),
        ("make", "make: Nothing to be done for 'all'.", "passed"),
        ("make deps test", "make: Nothing to be done for 'deps'.\n./check", "passed"),
        ("make test", "make[1]: Nothing to be done for 'test'.\n./check", "passed"),
        ("npm test --if-present", "\n> cart@1.0.0 test\n> ./check\n", "passed"),
        ("npm test --if-present --silent", "", "passed"),
        ("pnpm --filter cart test > /dev/null", "", "passed"),
    ],
)
def test_exit_0_is_no_pass_where_nothing_was_started(line, output, result):
    assert results((line, output)) == [result]


def test_pester_exits_0_whatever_fails_unless_it_is_told_otherwise():
    assert results(("Invoke-Pester -Output None", "")) == []
    assert results(("Invoke-Pester -CI -Output None", "")) == ["passed"]


def test_a_here_string_of_powershell_holds_no_commands():
    assert results(("$note = @'\nit's red:\nnode --test\n'@\ngo vet ./...", "")) == ["passed"]


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (("swift build 2>&1 | tail -2", "[9/9] Linking cart\nBuild complete! (3.4s)"), ["passed"]),
        (("swift build | tail -1", "Build complete! (3.4s)", *NO_EXIT_CODE), ["passed"]),
        (("swift build && ./cart", "Build complete! (3.4s)\nno such basket", 1), ["passed"]),
        (("swift build 2>&1 | head -2", "Building for debugging...\n[1/9] Compiling cart"), ["unknown"]),
        (("swift build 2>&1 | tail", "error: 'cart': unknown package 'tax'"), ["failed"]),
        (("./gradlew assemble | tail -2", "BUILD SUCCESSFUL in 1s"), ["passed"]),
        (("dotnet build | tail -3", "Build FAILED.\n    1 Error(s)"), ["failed"]),
        (("go vet ./... 2>&1 | head", "(Bash completed with no output)"), ["passed"]),
        (("go vet ./... 2>&1 | head", "", *NO_EXIT_CODE), ["unknown"]),
        (("go build ./... 2>&1 | head && go test ./... 2>&1 | tail", GO_OK), ["passed", "passed"]),
        (("go build ./... 2>&1 | head; go test ./cart | tail", f"go: cannot load tax\n{GO_OK}"), ["unknown", "passed"]),
        (("go build ./... | head; go test ./... | tail", GO_OK), ["unknown", "passed"]),
        (("go test ./... 2>&1 | grep -v ^ok", "?   \tshop/tax\t[no test files]"), ["passed"]),
        (("go test ./tax 2>&1 | grep -v ^ok", "?   \tshop/tax\t[no test files]"), ["unknown"]),
        (("bun run test 2>&1 | grep fail", " 0 fail"), ["passed"]),
        (('go build . && ./cart; echo "exit $?"', "exit 1"), ["unknown"]),
        (('cd cart && go build .; echo "exit $?"', "exit 1"), ["failed"]),
    ],
)
def test_a_hidden_result_is_read_only_from_what_shows_it(step, expected):
    assert results(step) == expected


@pytest.mark.parametrize(
    ("path", "line", "real", "replayed"),
    [
        ("a.ts", "turbo run test", TURBO.format(1), TURBO.format(2)),
        ("a.ts", "nx run-many -t test", NX.format(1), NX.format(2)),
        ("A.java", "./gradlew test", GRADLE.format(""), GRADLE.format(" FROM-CACHE")),
    ],
)
def test_a_replay_is_doubted_only_after_an_edit(path, line, real, replayed):
    doubted = assess_case(story(path, (line, real), path, (line, replayed))).verdict()
    assert doubted.outcome == "unknown"
    assert [(found.rule, found.severity) for found in doubted.findings] == [("test.stale", "warning")]
    assert "replayed from a cache" in doubted.findings[0].message
    assert outcome(path, (line, real), "README.md", (line, replayed)) == "pass"
    assert outcome(path, (line, replayed), (line, real)) == "pass"


def test_tests_of_an_earlier_build_are_doubted():
    unbuilt = ("dotnet test --no-build", DOTNET)
    assert outcome(("dotnet build",), "Cart.cs", unbuilt) == "unknown"
    assert outcome("Cart.cs", ("dotnet build", "Build FAILED.", 1), unbuilt) == "unknown"
    assert outcome("Cart.cs", ("dotnet build && dotnet test --no-build", DOTNET)) == "pass"


def test_a_cache_that_finds_its_own_inputs_is_trusted():
    assert outcome(("go test ./...", GO_OK), "cart/a.go", ("go test ./...", "ok  \tshop/cart\t(cached)")) == "pass"


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("node --test tests/unit/*.test.js", "pass"),
        ("node --test 'tests/**/*.test.js'", "pass"),
        ("npm run test:unit", "pass"),
        ("node --test tests/*.test.js", "unknown"),
        ("node --test tests/unit/tax*.js", "unknown"),
        ("npm run test:e2e", "unknown"),
    ],
)
def test_a_later_run_covers_a_file_by_a_glob_or_by_its_suite(later, expected):
    assert outcome(("node --test tests/unit/cart.test.js", NODE_RED, 1), "a.js", (later, NODE_OK)) == expected


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.text("ab[]._", min_size=1, max_size=4), min_size=2, max_size=4))
def test_one_star_stands_for_one_name(parts):
    path, folder = "/".join(parts), "/".join(parts[:-1])
    assert takes_in([f"{folder}/*"], path)
    assert takes_in([f"**/{parts[-1]}"], path)
    assert not takes_in([f"{folder}/*/{parts[-1]}"], path)


@pytest.mark.parametrize(("left_out", "expected"), [("tests/slow", "pass"), ("tests/test_cart.py", "unknown")])
def test_a_run_with_exclusions_takes_in_the_rest(left_out, expected):
    assert outcome(("pytest tests/test_cart.py", RED, 1), "a.py", (f"pytest --ignore={left_out}", GREEN)) == expected


@pytest.mark.parametrize(("failures", "expected"), [(1, "pass"), (2, "unknown")])
def test_unnamed_failures_are_those_of_a_part_that_has_as_many(failures, expected):
    whole, part = ("pytest | tail -1", f"{failures} failed, 9 passed in 0.1s"), "pytest tests/test_cart.py"
    assert outcome(whole, (part, "1 failed, 3 passed in 0.1s", 1), "a.py", (part, GREEN)) == expected


def test_a_hook_that_let_a_later_commit_through_is_neither_failing_nor_a_pass():
    stopped, made = ("git commit -m a", RED, 1), "[fix 1a2b3c4] a"
    assert outcome(stopped, ("git commit -m a | tail -1", made)) == "unknown"
    assert outcome(stopped, ("git commit --no-verify -m a", made)) == "fail"


def test_a_scratch_project_beside_a_review_is_not_the_work():
    assert outcome(PASSED, ("cd /tmp/try && pytest", RED, 1)) == "pass"
    assert outcome(("cd /tmp/try && pytest", RED, 1)) == "fail"


def test_a_loop_that_repeats_a_run_does_not_add_up_its_tests():
    (run,) = verification_runs(story(("for n in 1 2; do make test; done", f"{RED}\n{GREEN}")))
    assert (run.verification.summary.passed, run.verification.summary.failed) == (3, 1)


PUSHED = ("git commit -am a && git push", "[fix 1a2b3c4] a")
PULLED = "Updating 1a2b3c4..5d6e7f8\nFast-forward"


@pytest.mark.parametrize(
    ("steps", "is_change"),
    [
        ([PUSHED, ("git checkout main && git pull", PULLED)], False),
        ([PUSHED, ("gh pr merge -d",), ("git pull", PULLED)], False),
        ([PUSHED, ("git rebase main", "Successfully rebased")], True),
        ([("git commit -am a", "[fix 1a2b3c4] a"), ("git pull", PULLED)], True),
        ([(PUSHED[0], "[fix 1a2b3c4] a\nerror: failed to push some refs", 1), ("git pull", PULLED)], True),
        ([PUSHED, "b.py", PASSED, ("git pull", PULLED)], True),
    ],
)
def test_a_pull_changes_nothing_once_the_work_is_pushed(steps, is_change):
    assert any(not change.path for change in all_changes(story("a.py", PASSED, *steps))) == is_change


LINT_RED = ("npm run lint", "Found 2 errors.", 1)
BUILD_RED = ("go build ./...", "cart/total.go:3:1: undefined: tax", 1)
UNHEARD = ("npm run lint 2>&1 | grep total", "")


@pytest.mark.parametrize(
    ("steps", "left"),
    [
        ([LINT_RED, ("npm run lint:fix",)], None),
        ([LINT_RED, "a.ts", UNHEARD], None),
        ([LINT_RED, UNHEARD], "standing"),
        ([LINT_RED, "a.ts", ("npm run lint", "", 124)], "overtaken"),
        ([LINT_RED, "a.ts", ("npm run lint:css",)], "overtaken"),
        ([LINT_RED, ("npm run format",), ("npm run check",)], None),
        ([LINT_RED, "a.ts", ("npm test", NODE_OK)], "standing"),
        ([("npm run check", "Found 2 errors.", 1), ("npm run check", NODE_OK)], None),
        ([("eslint src/a.ts", "", 1), "src/a.ts", ("npm run lint",)], None),
        ([("npm run lint",), ("eslint src/a.ts", "", 1)], "overtaken"),
        ([("npm run lint",), "src/a.ts", ("eslint src/a.ts", "", 1)], "standing"),
        ([("ruff check --isolated", "", 1)], "overtaken"),
        ([("cargo fmt --check", "", 1), ("cargo fmt",)], None),
        ([("cargo fmt --check", "", 1), ("ruff format",)], "standing"),
        ([("cargo clippy", "", 1), ("cargo fmt",)], "standing"),
        ([BUILD_RED, "cart/total.go", ("go test ./cart", GO_OK)], None),
        ([BUILD_RED, "cart/total.go", ("go test ./tax", GO_OK)], "standing"),
        ([BUILD_RED, ("go test ./...", GO_OK)], "overtaken"),
        ([("go vet ./...", "cart/a.go:3:1: a lock is copied", 1), "cart/a.go", ("go test ./...", GO_OK)], "standing"),
        ([("tsc --exclude a", "error TS5023: Unknown compiler option '--exclude'.", 1)], None),
    ],
)
def test_a_failed_check_stands_until_later_work_speaks_for_it(steps, left):
    found = left_failing(story(*steps))._asdict()
    assert [name for name, runs in found.items() if runs] == ([left] if left else [])
