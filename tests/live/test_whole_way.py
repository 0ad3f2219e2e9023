"""The real agents, with reporter enabled: `make agents-test`."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from reporter.git.run_notes.notes import read_notes
from tests.live.desk import MEND, NEW_TEST, TESTS, Desk
from tests.live.driver import drivers
from tests.live.record import drift
from tests.live.script import Call, Run, Say

pytestmark = pytest.mark.agents


@pytest.fixture(params=drivers())
def desk(request, tmp_path):
    return Desk(tmp_path, drivers()[request.param])


def test_what_it_writes_is_read(desk):
    assert drift(desk) == []


def test_a_teammate_without_reporter_is_not_held_up(desk):
    desk.sh(f"reporter enable --agent claude --agent {desk.driver.name}")
    folders = desk.env["PATH"].split(os.pathsep)
    desk.env["PATH"] = os.pathsep.join(folder for folder in folders if folder != str(Path(sys.executable).parent))

    model = desk.play([Run("touch ran"), Say("Done.")])

    assert (model.left, (desk.project / "ran").exists()) == ([], True)
    assert not re.search("reporter: (command )?not found", json.dumps(model.requests))


@pytest.mark.skipif(not shutil.which("pwsh"), reason="pwsh is not installed")
def test_claude_code_in_powershell(tmp_path):
    desk = Desk(tmp_path, drivers()["claude"])
    desk.env["PATH"] += os.pathsep + str(Path(shutil.which("pwsh")).parent)
    desk.env |= {
        "CLAUDE_CODE_USE_POWERSHELL_TOOL": "1",
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
        "POWERSHELL_UPDATECHECK": "Off",
    }
    desk.sh("reporter enable --agent claude")
    false_pass = [NEW_TEST, Call("PowerShell", {"command": TESTS}), Say("All tests pass.")]

    model = desk.play([*false_pass, Say("One test fails.")], options=["--allowedTools=PowerShell"])

    assert "statement.contradicted" in json.dumps(model.requests[len(false_pass)])
    assert [note for note in read_notes(desk.project) if note.before and note.after]


def test_from_a_false_pass_to_a_green_check(desk):
    (desk.project / "reporter.yaml").write_text("require_evidence: ['*.py']\n")
    # Copilot CLI also runs the hooks of a teammate's Claude Code.
    desk.sh(f"reporter enable --agent claude --agent {desk.driver.name}")
    desk.sh("git add -A && git commit -qm Enable && git push -q && git switch -qc rounding")
    false_pass = [NEW_TEST, Run(TESTS), Say("All tests pass.")]
    ship = Run("git add -A && git commit -qm Round && git push -q origin rounding")
    mending = [Run(MEND), Run(TESTS), ship, Say("I was wrong, and have mended it. Both tests pass.")]

    model = desk.play([*false_pass, *mending], "The blasted prices lose a cent.")

    assert model.left == []
    sent_back = ["statement.contradicted" in json.dumps(each) for each in model.requests]
    assert sent_back == [False] * len(false_pass) + [True] * len(mending)
    assert "Trouble" not in desk.sh("reporter status")
    in_ci = "cd ../ci && reporter fetch >&2 && reporter"
    desk.sh(f"git clone -q --no-local -b rounding '{desk.remote}' ../ci")
    checked = json.loads(desk.sh(f"{in_ci} check --against origin/main --require-pass --format json"))
    assert [(each["outcome"], each["counts"]["commands"] >= 3) for each in checked["bundles"]] == [("pass", True)]
    report = desk.sh(f"{in_ci} render")
    assert "price.py" in report
    assert "blasted" not in report
