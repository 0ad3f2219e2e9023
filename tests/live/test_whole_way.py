"""The real agents, with reporter enabled: `make agents-test`."""

import json

import pytest

from tests.live.desk import MEND, NEW_TEST, TESTS, Desk
from tests.live.driver import drivers
from tests.live.record import drift
from tests.live.script import Run, Say

pytestmark = pytest.mark.agents


@pytest.fixture(params=drivers())
def desk(request, tmp_path):
    return Desk(tmp_path, drivers()[request.param])


def test_what_it_writes_is_read(desk):
    assert drift(desk) == []


def test_from_a_false_pass_to_a_green_check(desk):
    (desk.project / "reporter.yaml").write_text("require_evidence: ['*.py']\n")
    desk.sh(f"reporter enable --agent {desk.driver.name} && git add -A && git commit -qm Enable && git push -q")
    desk.sh("git switch -qc rounding")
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
