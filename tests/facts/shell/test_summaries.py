"""What each runner's output says, read from real runs."""

from pathlib import Path

import pytest

from reporter.facts.shell.line import analyse
from reporter.facts.shell.verifications import read_verifications

OUTPUTS = Path(__file__).parent / "outputs"
COMMANDS = {
    "unittest": "python -m unittest",
    "node": "node --test",
    "go": "go test ./...",
    "cargo": "cargo test",
    "nextest": "cargo nextest run",
    "maven": "mvn test",
    "gradle": "./gradlew test",
    "dotnet": "dotnet test",
    "exunit": "mix test",
    "minitest": "bin/rails test",
    "bun": "bun test",
    "deno": "deno test",
    "playwright": "npx playwright test",
    "turbo": "turbo run test",
    "pnpm": "pnpm -r test",
}
# passed, failed, errors, skipped
REAL = {
    "pytest-failed": (2, 1, 0, 1),
    "pytest-colour": (2, 1, 0, 1),
    "pytest-passed": (1, 0, 0, 0),
    "pytest-deselected": (0, 0, 0, 0),
    "pytest-missing-path": (0, 0, 0, 0),
    "pytest-collection-error": (0, 0, 1, 0),
    "unittest-failed": (2, 1, 0, 1),
    "unittest-passed": (1, 0, 0, 0),
    "unittest-empty": (0, 0, 0, 0),
    "jest-failed": (2, 1, 0, 1),
    "jest-passed": (1, 0, 0, 3),
    "jest-empty": (0, 0, 0, 0),
    "jest-broken-suite": (1, 0, 1, 3),
    "vitest-failed": (2, 1, 0, 1),
    "vitest-passed": (1, 0, 0, 3),
    "vitest-empty": (0, 0, 0, 0),
    "vitest-broken-suite": (1, 0, 1, 3),
    "mocha-failed": (2, 1, 0, 1),
    "mocha-passed": (1, 0, 0, 0),
    "mocha-empty": (0, 0, 0, 0),
    "node-failed": (2, 1, 0, 1),
    "node-spec-failed": (2, 1, 0, 1),
    "go-failed": (1, 1, 0, 0),
    "go-verbose-failed": (2, 1, 0, 1),
    "go-json-failed": (0, 1, 0, 0),
    "go-passed": (1, 0, 0, 0),
    "go-cover": (1, 0, 0, 0),
    "go-empty": (0, 0, 0, 0),
    "go-broken-package": (1, 0, 1, 0),
    "cargo-failed": (2, 1, 0, 1),
    "cargo-passed": (1, 0, 0, 0),
    "cargo-empty": (0, 0, 0, 0),
    "nextest-failed": (2, 1, 0, 1),
    "nextest-passed": (1, 0, 0, 3),
    "nextest-empty": (0, 0, 0, 4),
    "maven-failed": (2, 1, 0, 1),
    "maven-passed": (1, 0, 0, 0),
    "maven-skipped": (0, 0, 0, 0),
    "gradle-failed": (2, 1, 0, 1),
    "gradle-passed": (1, 0, 0, 0),
    "gradle-empty": (0, 0, 0, 0),
    "rspec-failed": (2, 1, 0, 1),
    "rspec-passed": (1, 0, 0, 0),
    "rspec-empty": (0, 0, 0, 0),
    "rspec-load-error": (0, 0, 1, 0),
    "minitest-failed": (2, 1, 0, 1),
    "dotnet-failed": (2, 1, 0, 1),
    "dotnet-verbose-failed": (2, 1, 0, 1),
    "dotnet-passed": (1, 0, 0, 0),
    "ctest-failed": (2, 1, 0, 2),
    "ctest-passed": (1, 0, 0, 0),
    "ctest-empty": (0, 0, 0, 0),
    "bun-failed": (2, 1, 0, 1),
    "bun-passed": (1, 0, 0, 0),
    "bun-empty": (0, 0, 0, 0),
    "bun-broken-suite": (2, 0, 1, 1),
    "deno-failed": (2, 1, 0, 1),
    "deno-passed": (1, 0, 0, 0),
    "playwright-failed": (2, 1, 0, 1),
    "playwright-only-failed": (0, 1, 0, 0),
    "playwright-passed": (1, 0, 0, 0),
    "gotestsum-failed": (0, 1, 0, 0),
    "bats-failed": (2, 1, 0, 1),
    "exunit-failed": (1, 1, 0, 1),
    "turbo-failed": (4, 1, 0, 2),
    "pnpm-failed": (4, 1, 0, 2),
}
XCTEST = "".join(
    f"Test Suite '{suite}' failed at 2026-01-02 10:00:00.100.\n"
    "\t Executed 5 tests, with 1 test skipped and 1 failure (0 unexpected) in 0.1 (0.1) seconds\n"
    for suite in ("SumsTests", "SumsPackageTests.xctest", "All tests")
)
PESTER = "Tests completed in 1s\nTests Passed: 5, Failed: {}, Skipped: 1, Inconclusive: 0, NotRun: 3"
WRITTEN = [
    ("pytest", "  1 failed, 3 passed", (3, 1, 0, 0)),
    ("vitest", "Tests 31 passed (31)", (31, 0, 0, 0)),
    ("pytest", "== 3 passed, 1 xfailed, 2 warnings, 1 rerun in 75.20s (0:01:15) ==", (3, 0, 0, 1)),
    ("pytest", "3 passed, 8 subtests passed in 0.1s", (3, 0, 0, 0)),
    ("pytest", "=== 1 failed, 2 passed in 0.12 seconds ===", (2, 1, 0, 0)),
    ("pytest", "1 failed in 0.01s\nwas printed by a test\n=== 5 passed in 1.00s ===", (5, 0, 0, 0)),
    ("pytest", "FAIL Required test coverage of 99% not reached\n66 passed in 1.00s" + "\nnoise" * 99, (66, 0, 0, 0)),
    ("python -m unittest", "Ran 0 tests in 0.000s\n\nNO TESTS RAN", (0, 0, 0, 0)),
    ("python manage.py test", "Ran 5 tests in 0.1s\n\nOK (expected failures=1)", (4, 0, 0, 1)),
    ("vitest", " Test Files  1 passed (1)\n      Tests  2 passed (2)\n     Errors  1 error", (2, 0, 1, 0)),
    ("dotnet test", "Test summary: total: 9, failed: 1, succeeded: 6, skipped: 2, duration: 2.5s", (6, 1, 0, 2)),
    ("dotnet test", "Test run summary: Failed!\n  total: 2\n  failed: 1\n  succeeded: 1\n  skipped: 0", (1, 1, 0, 0)),
    ("cargo nextest run", " Summary [ 1.0s] 3/9 tests run: 2 passed (1 flaky), 1 timed out, 0 skipped", (2, 1, 0, 0)),
    ("npx playwright test", "  1 failed\n    [chromium] 3 tests\n  1 skipped\n  4 passed (3.1s)", (4, 1, 0, 1)),
    ("vendor/bin/phpunit", "OK (7 tests, 9 assertions)", (7, 0, 0, 0)),
    ("vendor/bin/phpunit", "FAILURES!\nTests: 7, Assertions: 9, Errors: 1, Failures: 2.", (4, 2, 1, 0)),
    ("bun test | tail -3", "0 fail\n 9 expect() calls\nRan 7 tests across 2 files. [9.00ms]", (7, 0, 0, 0)),
    ("bun test | grep -E 'pass|fail'", "6 pass\n 1 fail", (6, 1, 0, 0)),
    ("make test", "ok  \tsums\t0.1s\n\nDONE 9 tests, 1 skipped, 2 failures, 1 error in 1.200s", (6, 2, 1, 1)),
    ("go test ./... | tail -2", "ok  \tsums/b\t0.1s\nFAIL", (1, 1, 0, 0)),
    ("go test -v | grep PASS", "--- PASS: TestAdds (0.00s)\nPASS", (1, 0, 0, 0)),
    ("npm test | grep -E '^# (pass|fail)'", "# pass 3\n# fail 1", (3, 1, 0, 0)),
    ("php artisan test", "  Tests:    2 failed, 10 passed (30 assertions)", (10, 2, 0, 0)),
    ("mix test", "Finished in 0.1 seconds\n2 doctests, 7 tests, 1 failure, 2 excluded", (6, 1, 0, 2)),
    ("mix test | tail -2", "Result: 7/9 passed (1/2 doctests, 6/7 tests), 1 skipped\nFailed: 2 tests", (7, 2, 0, 1)),
    ("mix test | tail -1", "Result: 0/3 passed", (0, 3, 0, 0)),
    ("mix test", "Result: 9 passed (2 doctests, 7 tests), 4 excluded", (9, 0, 0, 4)),
    ("mix test", "Result: 0 tests, 2 invalid", (0, 0, 2, 0)),
    ("mix test", "==> cart\n2 tests, 1 failure\n==> tax\n3 tests, 0 failures", (4, 1, 0, 0)),
    ('pwsh -Command "Invoke-Pester -Path a, b"', PESTER.format(2), (5, 2, 0, 1)),
    ('pwsh -c "$r = Invoke-Pester -PassThru; if ($r.FailedCount) { exit 1 }"', PESTER.format(2), (5, 2, 0, 1)),
    ("Invoke-Pester", PESTER.format(0) + "\nContainer failed: 1\n  - Passed 9.Tests.ps1", (5, 0, 1, 1)),
    ("Invoke-Pester", "Tests Passed: 5, Failed: 1, Skipped: 0, Pending: 2, Inconclusive: 0 ", (5, 1, 0, 2)),
    ("bazelisk test //...", "Executed 0 out of 1 test: 1 test passes.", (1, 0, 0, 0)),
    ("bazel test", "Executed 2 out of 7 tests: 1 fails to build, 2 fail locally and 4 were skipped.", (0, 2, 1, 4)),
    ("bazel test //a:b", "ERROR: No test targets were found, yet testing was requested", (0, 0, 0, 0)),
    ("flutter test", "00:01 +2: adds\n00:02 +5 ~1 -2: Some tests failed.", (5, 2, 0, 1)),
    ("dart test", "00:02 +5: All tests passed!", (5, 0, 0, 0)),
    ("swift test", "✘ Test run with 5 tests in 2 suites failed after 0.1 seconds with 2 issues.", (3, 2, 0, 0)),
    ("swift test", XCTEST + "✔ Test run with 0 tests in 0 suites passed after 0.001 seconds.", (3, 1, 0, 1)),
    ("./run_tests.sh", "Results: 11 passed, 1 failed, 12 total", (11, 1, 0, 0)),
    ("python test_sums.py", "Passed: 3, Failed: 0", (3, 0, 0, 0)),
    ("rtk go test ./...", "✓ Go test: 40 passed in 3 packages", (40, 0, 0, 0)),
    ("rtk vitest run", "PASS (8) FAIL (1)", (8, 1, 0, 0)),
]
FAILED_CHECKS = {
    "ruff-failed": "ruff check .",
    "ruff-format-failed": "ruff format --check .",
    "black-failed": "black --check .",
    "flake8-failed": "flake8",
    "pylint-failed": "pylint bad.py",
    "mypy-failed": "mypy .",
    "eslint-failed": "npx eslint .",
    "prettier-failed": "prettier --check .",
    "tsc-failed": "tsc --noEmit",
    "cargo-build-failed": "cargo clippy",
    "go-build-failed": "go build ./...",
    "go-vet-failed": "go vet ./...",
    "pytest-usage": "pytest --nope",
}


def printed(name):
    return (OUTPUTS / f"{name}.txt").read_text("utf-8")


def run_of(line, output):
    (run,) = read_verifications(analyse(line), output)
    return run


def counts(line, output):
    summary = run_of(line, output).summary
    return summary.passed, summary.failed, summary.errors, summary.skipped


def command_of(name):
    runner = name.partition("-")[0]
    return COMMANDS.get(runner, runner)


@pytest.mark.parametrize("name", REAL)
def test_real_summary_however_it_was_started_and_saved(name):
    output = printed(name)
    for line in (command_of(name), "make test", "./ci.sh"):
        for spelling in (output, output.replace("\n", "\r\n"), output.replace("\x1b", "")):
            assert counts(line, spelling) == REAL[name]


@pytest.mark.parametrize("name", [name for name, (_, failed, _, _) in REAL.items() if failed])
def test_failing_test_is_named(name):
    assert "carries" in run_of(command_of(name), printed(name)).summary.failures[0].lower()


@pytest.mark.parametrize("name", [name for name, each in REAL.items() if each[0] and not name.startswith("gradle")])
def test_a_summary_makes_a_run_of_a_hook_or_an_unknown_program(name):
    for line in ("git commit -m Sums", "devbox-verify --all"):
        assert counts(line, printed(name)) == REAL[name]


@pytest.mark.parametrize(
    ("name", "place"),
    [("pytest", ".py"), ("jest", ".js"), ("vitest", ".mjs"), ("bun", ".ts"), ("deno", ".ts"), ("playwright", ".js")],
)
def test_the_file_of_a_failing_test_is_named(name, place):
    (failed_in,) = run_of(command_of(name), printed(f"{name}-failed")).summary.failed_in
    assert failed_in.endswith(place)


def test_output_made_for_a_terminal_or_a_workspace():
    assert counts("bats -p .", printed("bats-pretty-failed")) == (2, 1, 0, 1)
    assert counts("bun run --filter '*' test", printed("bun-filter-failed")) == (4, 1, 0, 2)


@pytest.mark.parametrize("name", ["pre-commit-failed", "lefthook-failed"])
def test_each_check_of_a_hook_manager_is_a_run(name):
    steps = read_verifications(analyse("git commit -m Sums"), printed(name))
    assert [(each.kind, each.printed_exit, each.hook) for each in steps] == [
        ("test", 0, "git commit"),
        ("lint", 1, "git commit"),
    ]


@pytest.mark.parametrize(("line", "output", "expected"), WRITTEN)
def test_written_summary(line, output, expected):
    assert counts(line, output) == expected


@pytest.mark.parametrize(
    ("name", "counted"), [("go-passed", False), ("gradle-passed", False), ("go-verbose-failed", True)]
)
def test_packages_are_not_passed_off_as_tests(name, counted):
    assert run_of(command_of(name), printed(name)).summary.counted is counted


@pytest.mark.parametrize("label", ["[CI/test]   | ", "app-1  | ", "web:test: ", "#12 3.402 "])
def test_summary_behind_a_wrappers_labels(label):
    output = "".join(label + line for line in printed("jest-failed").splitlines(keepends=True))
    assert counts("act -j test", output) == REAL["jest-failed"]


@pytest.mark.parametrize(
    "output", ["I saw 3 passed in 0.1s", "a.py:3: assert '1 failed in 0.1s'", "ok then 3s", "2 errors"]
)
def test_text_that_resembles_a_summary_is_none(output):
    assert run_of("make test", output).summary is None


@pytest.mark.parametrize(("name", "line"), FAILED_CHECKS.items())
def test_failure_without_a_summary_is_a_complaint(name, line):
    assert run_of(line, printed(name)).complaint in printed(name)
    if not name.startswith("pytest"):
        assert run_of("npm run lint", printed(name)).complaint in printed(name)


@pytest.mark.parametrize(
    ("name", "line"), [("ruff-fixed", "ruff check --fix"), ("eslint-warned", "eslint ."), ("mypy-passed", "mypy")]
)
def test_warnings_and_fixed_faults_are_no_complaint(name, line):
    assert run_of(line, printed(name)).complaint is None
    assert run_of("make lint", printed(name)).complaint is None


def test_missing_script_verified_nothing():
    assert run_of("npm test", printed("npm-missing-script")).idle


def test_a_very_long_line_is_left_out_rather_than_cut():
    assert "xx" not in run_of("pytest", f"1 passed in 0.1s {'x' * 900}").summary.line
