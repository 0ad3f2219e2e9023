import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
HEAVY = {"typer", "pydantic", "importlib.metadata"}
WRITING_WING = {"reporter.collect", "reporter.sources", "reporter.facts", "reporter.redact", "filelock"}


def loaded_by(statement):
    script = f"import sys\nfrom reporter.cli.main import main\ntry: {statement}\nfinally: print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    return set(done.stdout.splitlines()[-1].split())


@pytest.mark.parametrize(
    ("statement", "needed", "spared"),
    [
        ("pass", "reporter.cli.main", HEAVY),
        ("main(['--help'])", "typer", {"pydantic"}),
        ("main(['check', 'evidence/weak-runner'])", "reporter.checks", WRITING_WING),
        ("import reporter.extensions as e; e.load('hooks')", "reporter.sources.agents.gemini.hooks", {"pydantic"}),
    ],
)
def test_only_what_a_command_needs_is_loaded(statement, needed, spared):
    assert loaded_by(statement) & {needed, *spared} == {needed}


def test_a_command_that_was_not_loaded_is_still_suggested(cli):
    done = cli("--verbose", "chek")
    assert done.code == 2
    assert "Did you mean 'check'" in done.err
