"""The action's script, run as GitHub would run it, against a stand-in for `gh`."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.git_world import Repo

ROOT = Path(__file__).parents[1]
ACTION = YAML(typ="safe").load(ROOT / "action.yml")
MARKER = "<!-- reporter: evidence -->"

GH = """#!/usr/bin/env bash
case "$*" in
  "api user "*) echo '{"message": "Resource not accessible by integration"}'; exit 1 ;;
  *--paginate*) jq -r "${@: -1}" "$RUNNER_TEMP/comments.json" ;;
  *) [[ $GH_TOKEN == writes ]] || exit 1
     echo "$4 $5" >>"$RUNNER_TEMP/calls"; cp "${7#body=@}" "$RUNNER_TEMP/body" ;;
esac
"""

pytestmark = pytest.mark.skipif(not (shutil.which("bash") and shutil.which("jq")), reason="needs bash and jq")


class Job:
    def __init__(self, tmp_path):
        self.temp = tmp_path / "runner"
        self.temp.mkdir()
        (self.temp / "gh").write_text(GH)
        (self.temp / "gh").chmod(0o755)
        self.repo = Repo(tmp_path / "checkout").commit({"reporter.yaml": "require_evidence: [src]\n"})
        self.repo.git("update-ref", "refs/remotes/origin/main", "main")

    def read(self, name):
        return (self.temp / name).read_text() if (self.temp / name).exists() else ""

    def run(self, comments=(), pull_request="7", **inputs):
        (self.temp / "comments.json").write_text(json.dumps(comments))
        inputs = {name: each["default"] for name, each in ACTION["inputs"].items()} | {"token": "writes"} | inputs
        context = {f"inputs.{name}": value for name, value in inputs.items()} | {
            "steps.install.outputs.reporter": shutil.which("reporter", path=Path(sys.executable).parent),
            "github.event.pull_request.number": pull_request,
        }
        step = ACTION["runs"]["steps"][-1]
        env = {name: context.get(value.strip("${ }"), "") for name, value in step["env"].items()} | {
            "PATH": f"{self.temp}{os.pathsep}{os.environ['PATH']}",
            "RUNNER_TEMP": str(self.temp),
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_BASE_REF": "main" if pull_request else "",
            "GITHUB_REPOSITORY": "owner/shop",
            "GITHUB_OUTPUT": str(self.temp / "output"),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
        }
        return subprocess.run(["bash", "-c", step["run"]], cwd=self.repo.root, env=env, capture_output=True, text=True)


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


def comment(number, kind, body):
    return {"id": number, "user": {"type": kind, "login": "someone"}, "body": body}


def test_a_passing_branch_gets_a_summary_and_a_comment(job):
    job.repo.commit({"src/cart.py": "total = 1\n"}).evidence().commit()
    done = job.run([comment(1, "User", MARKER)], leaks="false")
    assert (done.returncode, job.read("output")) == (0, "exit-code=0\n")
    assert job.read("calls") == "POST repos/owner/shop/issues/7/comments\n"
    assert job.read("body").startswith(MARKER)
    assert job.read("body") == job.read("summary")


def test_its_own_comment_is_updated_in_place(job):
    job.repo.commit({"src/cart.py": "total = 1\n"})
    done = job.run([comment(1, "Bot", "Coverage"), comment(2, "Bot", f"{MARKER}\nOld")])
    assert (done.returncode, job.read("calls")) == (1, "PATCH repos/owner/shop/issues/comments/2\n")
    assert "repo.missing" in job.read("body")


def test_a_branch_with_nothing_to_check_gets_no_comment(job):
    assert (job.run().returncode, job.read("calls")) == (0, "")


def test_a_fork_is_gated_without_a_comment(job):
    job.repo.commit({"src/cart.py": "total = 1\n"})
    done = job.run(token="reads")
    assert (done.returncode, "::notice" in done.stdout, "repo.missing" in job.read("summary")) == (1, True, True)
    job.repo.evidence().commit()
    assert job.run(token="reads", leaks="false").returncode == 0


def test_inputs_stay_data(job):
    name = "--strict $(touch written) *"
    job.repo.evidence()
    (job.repo.root / "evidence").rename(job.repo.root / name)
    done = job.run(pull_request="", paths=f"\n{name}\r\n", leaks="false", **{"require-pass": "true"})
    assert (done.returncode, f"{name}/totals" in done.stdout, job.read("calls")) == (1, True, "")
    assert not (job.repo.root / "written").exists()
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


def test_a_misspelt_switch_does_not_weaken_the_gate(job):
    assert job.run(strict="ture").returncode == 2


def test_the_hook_checks_bundles(cli, tmp_path):
    (hook,) = YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml")
    names = Repo(tmp_path).evidence(result="pass").commit().git("ls-files").split()
    done = cli(*hook["entry"].split()[1:], *(name for name in names if re.search(hook["files"], name)))
    assert (done.code, "result.mismatch" in done.out) == (1, True)
