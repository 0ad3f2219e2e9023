from datetime import timedelta

import pytest

from reporter import api
from reporter.model.capture import Capture
from tests.workers import CLI_ERROR, WORKER, capture, exec_envelope, judge, records, version
from tests.world import PROJECT, START, Agent

BUILD = ["./build.sh", "--release"]


def stopped(argv, state):
    return capture(argv, code=None, state=state)


@pytest.mark.parametrize(
    ("captures", "outcome"),
    [
        ([capture(BUILD)], "pass"),
        ([capture(["ruff", "check", "."])], "pass"),
        ([capture(BUILD, code=3)], "fail"),
        ([capture(BUILD, second=60), capture(BUILD, code=3)], "pass"),
        ([capture(BUILD), capture(BUILD, code=3, second=60)], "fail"),
        ([capture(BUILD, code=3), capture(["./deploy.sh"], second=60)], "fail"),
        ([stopped(BUILD, "timeout")], "fail"),
        ([stopped(["pytest"], "refused")], "fail"),
        ([stopped(BUILD, "interrupted"), capture(["./deploy.sh"])], "unknown"),
        ([capture(["sh", "-c", "ruff check . || true"])], "unknown"),
        ([capture(["openclaw", "plugins", "inspect", "gone", "--json"], CLI_ERROR, 1)], "fail"),
        ([capture(WORKER, "Segmentation fault")], "unknown"),
        ([stopped(WORKER, "timeout"), capture([*WORKER, "--timeout", "900"], exec_envelope(), second=60)], "pass"),
        ([capture(WORKER, exec_envelope()), capture([*WORKER, "--timeout", "1"], code=137, second=60)], "fail"),
        ([version(), capture(BUILD)], "pass"),
    ],
)
def test_last_run_of_each_command_counts(tmp_path, captures, outcome):
    assert judge(tmp_path, *captures).outcome == outcome


@pytest.mark.parametrize(
    "line", ["node -v", "git log -1", "pip list", "ls -l", "env", "openclaw plugins list --json", "pytest --version"]
)
def test_a_probe_completes_nothing(tmp_path, line):
    assert judge(tmp_path, capture(line.split()), capture(["sh", "-c", f"{line} | head -3"])).outcome == "unknown"


def test_capture_is_a_command_whose_output_is_read(tmp_path):
    found = records(tmp_path, capture(["pytest", "-k", "a b"], "3 passed in 0.01s\n"), version())
    test_run = found.commands[0]
    assert (test_run.by, test_run.text, test_run.verifications[0].summary.passed) == ("capture", "pytest -k 'a b'", 3)
    assert [(each.tool, each.version) for each in found.versions] == [("openclaw", "2026.9.6")]


def test_names_and_secret_variables_of_the_capturing_machine_are_masked(tmp_path):
    password = "-".join(["plain", "garden", "words"])
    recorded = {"user": "wren", "host": "finch-04", "env": {"DB_PASSWORD": password, "TZ": "UTC", "UNSET": None}}
    found = records(tmp_path, capture(BUILD, f"wren@finch-04 logs in with {password}", **recorded))
    assert not [word for word in ("wren", "finch-04", password) if word in found.model_dump_json()]
    assert found.commands[0].env["TZ"] == "UTC"


def test_capture_without_its_command_is_damaged(tmp_path):
    assert [each.reason for each in records(tmp_path, capture([])).damage] == ["its argv has an unexpected form"]


@pytest.mark.parametrize(("project", "outcome"), [(PROJECT, "pass"), ("/home/wren/gateway", "unknown")])
def test_a_capture_speaks_only_for_its_own_project(tmp_path, project, outcome):
    ending = {"started_at": START + timedelta(minutes=5), "ended_at": START + timedelta(minutes=6), "state": "exited"}
    run = Capture(argv=["pytest"], cwd=project, stdout="6 passed in 0.1s", exit_code=0, **ending)
    (tmp_path / "tests.json").write_text(run.model_dump_json())
    bundle = api.collect(Agent().edits("cart.py").says("Done.").save(tmp_path), tmp_path / "tests.json")
    assert api.check(bundle).outcome == outcome
    assert ("Not counted: 1 test run in another project" in api.render(bundle)) == (outcome == "unknown")
