import pytest

from reporter.checks.runs.runs import _result
from reporter.collect.commands import Examiner
from tests.agents import Claude, Codex, endings, read

WINDOWS = "C:\\work\\shop"
NOT_FOUND = "pytest: The term 'pytest' is not recognized as a name of a cmdlet, function, script file, or program."
DOUBTFUL = [
    "if (Test-Path tests) { pytest }",
    "try { npm test } catch {}; npm run build",
    "<# pytest #>",
    "pytest; exit",
    "'pytest'",
    "$line = 'pytest'",
    "Start-Process pytest -Wait",
    "Invoke-Pester -Output None",
    "set -e; pytest; echo done",
]
PLAIN = [
    "npm test",
    "Set-Location web; $env:CI = 'true'; npx jest@29 2>&1",
    'pytest -k "a and (b or c)"; exit $LASTEXITCODE',
    "& 'C:\\Program Files (x86)\\Python\\python.exe' -m pytest",
    "ruff check . && mypy .",
]


def in_powershell(folder, line, output="", failed=False):
    return read(Claude(cwd=WINDOWS).uses("PowerShell", {"command": line}, output, failed).save(folder))


def results(records):
    (command,) = records.commands
    list(Examiner(()).examine(command))
    return [_result(command, run) for run in command.verifications]


@pytest.mark.parametrize("line", DOUBTFUL)
def test_exit_code_0_is_no_pass_where_the_shells_differ(tmp_path, line):
    records = in_powershell(tmp_path, line)
    assert endings(records) == [("unknown", None, False)]
    assert "passed" not in results(records)


@pytest.mark.parametrize("line", PLAIN)
def test_a_plain_line_is_read_as_in_bash(tmp_path, line):
    assert set(results(in_powershell(tmp_path, line))) == {"passed"}


def test_a_program_that_never_started_leaves_an_earlier_exit_code(tmp_path):
    assert "passed" not in results(in_powershell(tmp_path, "git status; pytest", NOT_FOUND))


def test_a_summary_and_a_failure_speak_on_any_line(tmp_path):
    line = "pytest; if ($LASTEXITCODE -ne 0) { exit 1 }"
    assert results(in_powershell(tmp_path, line, "2 passed in 0.01s")) == ["passed"]
    assert endings(in_powershell(tmp_path, line, "Exit code 1\n", failed=True)) == [("exited", 1, True)]


@pytest.mark.parametrize(
    ("line", "scope"),
    [
        ("pytest -q `\r\n  tests\\a.py `\r\n  -k total", ("", ["tests/a.py"], True)),
        ("Push-Location web; pytest; Pop-Location", ("web", [], False)),
        ("set-location web; pytest", ("web", [], False)),
        ("Push-Location web; Pop-Location; pytest", ("", [], False)),
    ],
)
def test_a_part_does_not_pass_for_the_whole(tmp_path, line, scope):
    records = in_powershell(tmp_path, line, "2 passed in 0.01s")
    assert results(records) == ["passed"]
    (run,) = records.commands[0].verifications
    assert (run.directory, run.paths, bool(run.filters)) == scope


def test_which_shell_ran_it(tmp_path):
    line = "(cd web && npm test)"
    sessions = [Claude(cwd=WINDOWS).runs(line), Codex().runs(line), Codex(cwd=WINDOWS).runs(line)]
    assert [read(session.save(tmp_path)).commands[0].exit_code for session in sessions] == [0, 0, None]
