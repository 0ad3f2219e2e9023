"""The action with CI's own results and the pull request's description."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.forge import FIX
from tests.sharing.github import Runner, junit, serving

pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")

FALSE_CLAIM = "All 40 tests pass."
RELEASES = {"reporter.yaml": 'release_tags: "v*"\n'}


@pytest.fixture
def runner(forge):
    with serving() as api:
        yield Runner(forge, api)


def comment(runner):
    (only,) = runner.api.comments
    return only["body"]


def pushed(ref="refs/heads/main", before="0" * 40):
    return {"ref": ref, "before": before, "repository": {"default_branch": "main"}}


def trial_merge(forge, author):
    """The base has moved on, and the job has a shallow clone of the merge alone."""
    author.push()
    merge = forge.clone().commit({"src/tax.py": "rate = 2\n"})
    merge.git("push", "-q")
    merge.git("merge", "-q", "--no-edit", "origin/feature")
    merge.git("push", "-q", "-f", "origin", "HEAD:refs/heads/trial")
    workspace = forge.clone("trial", "--depth=1")
    workspace.git("switch", "-q", "--detach")
    workspace.git("branch", "-q", "-D", "trial")
    return workspace


@pytest.mark.parametrize(("failing", "code"), [(False, 0), (True, 1)])
def test_the_results_of_a_matrix_decide_on_the_trial_merge(forge, author, runner, failing, code):
    workspace = trial_merge(forge, author).write({"got/a/junit.xml": junit(), "got it/b.xml": junit(failing)})
    event, inputs = runner.open_pull_request(author), {"require-pass": "true"}
    done = runner.run(workspace, "pull_request", event, results="got\r\n\ngot it/*.xml\n", **inputs)
    assert (done.returncode, "test_total" in comment(runner), "tax.py" in done.summary) == (code, failing, False)


def test_the_authors_evidence_is_found_beside_the_results_of_the_trial_merge(forge, author, runner):
    entry = author.tested().share()
    workspace = trial_merge(forge, author).write({"junit.xml": junit()})
    done = runner.run(workspace, "pull_request", runner.open_pull_request(author), results="junit.xml", strict="true")
    assert (done.returncode, entry.name in done.stdout) == (0, True)


def test_what_the_tests_did_to_tracked_files_is_no_part_of_the_change(forge, author, runner):
    workspace = trial_merge(forge, author).write({"junit.xml": junit(), "tests/test_cart.py": "", "README.md": "Hi\n"})
    workspace.git("add", "README.md")
    before = workspace.git("status", "-s")
    done = runner.run(workspace, "pull_request", runner.open_pull_request(author), results="junit.xml", strict="true")
    assert (done.returncode, "README" in done.summary, workspace.git("status", "-s")) == (0, False, before)


@pytest.mark.parametrize("how", ["committed", "overwritten", "missing"])
def test_results_that_no_run_wrote_are_refused(forge, author, runner, how):
    workspace = trial_merge(forge, author.commit({} if how == "missing" else {"junit.xml": junit(how != "committed")}))
    workspace.write({"junit.xml": junit()} if how == "overwritten" else {})
    done = runner.run(workspace, "pull_request", runner.open_pull_request(author), results="junit.xml")
    assert (done.returncode, "did not run" in comment(runner)) == (2, True)


@pytest.mark.parametrize(("name", "branch"), [("pull_request_target", "feature"), ("pull_request", "main")])
def test_results_of_other_code_are_refused(forge, author, runner, name, branch):
    author.push()
    workspace = forge.clone(branch).write({"junit.xml": junit()})
    done = runner.run(workspace, name, runner.open_pull_request(author), results="junit.xml")
    assert (done.returncode, "results are of other code" in done.stdout) == (2, True)


@pytest.mark.parametrize("script", ["pass", "open('README.md', 'w')"])
def test_a_capture_counts_only_for_the_merge_that_it_saw(forge, author, runner, script):
    author.commit({"tests/test_cart.py": f"def test_total():\n    {script}\n    assert sum([1, 2]) == 3\n"})
    workspace, event = trial_merge(forge, author), runner.open_pull_request(author)
    command = [Path(sys.executable).with_name("reporter"), "capture", "--", sys.executable, "-m", "pytest", "-q"]
    subprocess.run(command, cwd=workspace.root, check=True)
    assert runner.run(workspace, "pull_request", event, **{"require-pass": "true"}).returncode == 0
    workspace.git("commit", "-q", "--allow-empty", "-m", "A later merge, in a clone that the runner kept")
    assert runner.run(workspace, "pull_request", event, **{"require-pass": "true"}).returncode == 1


@pytest.mark.parametrize("how", ["--no-ff", "--squash"])
def test_a_queues_commit_is_checked_against_the_request_ahead(forge, author, runner, how):
    author.push()
    queue = forge.clone().commit({"tests/test_cart.py": ""})
    event = {"head_ref": f"refs/heads/gh-readonly-queue/main/pr-7-{'a' * 40}", "base_sha": queue.git("rev-parse", "@")}
    queue.git("merge", "-q", how, "--no-commit", "origin/feature")
    queue.commit().git("push", "-q", "origin", "HEAD:refs/heads/queue")
    workspace = forge.clone("queue", "--depth=1").write({"junit.xml": junit()})

    def check(body, **env):
        runner.open_pull_request(author, body=body)
        return runner.run(workspace, "merge_group", {"merge_group": event}, results="junit.xml", strict="true", env=env)

    assert [check(body).returncode for body in ("All tests pass.", FALSE_CLAIM)] == [0, 1]
    if how == "--squash":
        assert "results are of other code" in check("", GITHUB_SHA="b" * 40).stdout


def test_an_edit_clears_a_finding_though_the_event_is_old(author, runner):
    body = f"{FALSE_CLAIM}\r\n\r\n$(touch written) `touch written` \ud800"
    event = json.loads(json.dumps(runner.open_pull_request(author.write({"junit.xml": junit()}), body=body)))
    assert runner.run(author, "pull_request", event, results="junit.xml").returncode == 1
    assert ("40 tests" in comment(runner), (author.root / "written").exists()) == (True, False)
    runner.api.pulls[7]["body"] = "All 2 tests pass."
    done = runner.run(author, "pull_request", event, results="junit.xml")
    assert (done.returncode, "40 tests" in comment(runner), "did not give" in done.stdout) == (0, False, False)

    runner.api.pulls.clear()
    done = runner.run(author, "pull_request", event, results="junit.xml")
    assert (done.returncode, "::warning title=reporter::The API did not give" in done.stdout) == (1, True)


@pytest.mark.parametrize(("state", "code"), [("open", 1), ("closed", 0)])
def test_the_description_is_checked_without_results_until_the_request_is_closed(author, runner, state, code):
    author.tested().share()
    event = runner.open_pull_request(author, body="Added `src/refund.py`.") | {"action": "edited"}
    event["pull_request"]["state"] = state
    done = runner.run(author, "pull_request", event, strict="true")
    assert (done.returncode, "refund.py" in done.summary, len(runner.api.comments)) == (code, bool(code), code)


def test_a_job_without_results_leaves_the_comment_of_one_with_them(author, runner):
    event = runner.open_pull_request(author)
    runner.run(author.write({"junit.xml": junit()}), "pull_request", event, results="junit.xml")
    informed, done = comment(runner), runner.run(author, "pull_request", event)
    assert (comment(runner), "is left to the job" in done.stdout) == (informed, True)
    (author.root / "junit.xml").unlink()
    runner.run(author, "pull_request", runner.open_pull_request(author.commit({"src/cart.py": "total = 2\n"})))
    assert comment(runner) != informed


@pytest.mark.parametrize(
    ("states", "job", "token", "source", "code", "said"),
    [
        (["completed"], "completed", "writes", "owner/shop", 0, "runs again"),
        (["in_progress", "completed"], "in_progress", "writes", "owner/shop", 0, "runs again"),
        (["in_progress"], None, "writes", "owner/shop", 0, "yet to start"),
        (["in_progress"], "queued", "writes", "owner/shop", 0, "yet to start"),
        (["completed"], None, "writes", "owner/shop", 0, "::warning title=reporter::No job"),
        (["completed"], "completed", "reads", "guest/shop", 0, "::warning title=reporter::A fork"),
        (["completed"], "completed", "reads", "owner/shop", 2, "`actions: write`"),
    ],
)
def test_an_edit_runs_only_the_job_with_the_results_again(author, runner, states, job, token, source, code, said):
    def run(number, workflow, states, *jobs):
        listed = [{"id": 10 * number + at, "name": name, "status": status} for at, (name, status) in enumerate(jobs)]
        return {"id": number, "workflow_id": workflow, "head_sha": head, "states": list(states), "jobs": listed}

    head, runner.steps["install"] = author.git("rev-parse", "HEAD"), {}
    runner.api.runs = [
        run(42, 2, ["in_progress"] * 2),
        run(9, 1, states, ("test", "completed"), *([("evidence", job)] if job else [])),
        run(8, 1, ["completed"] * 2, ("evidence", "completed")),
    ]
    event = runner.open_pull_request(author, source) | {"action": "edited"}
    done = runner.run(author, "pull_request", event, recheck="evidence", token=token)
    assert (done.returncode, said in done.stdout, runner.api.comments) == (code, True, [])
    assert runner.api.rerun == ([91] if said == "runs again" else [])


def release(forge, runner):
    return runner.run(forge.clone("v2", "--depth=1"), "push", pushed("refs/tags/v2"), release="v2")


@pytest.mark.parametrize("ref", ["refs/heads/main", "refs/tags/v2"])
def test_a_failing_run_is_stored_and_stops_the_release(forge, runner, ref):
    work = forge.clone().commit(RELEASES)
    work.git("tag", "v1")
    before = work.commit({"src/tax.py": "rate = 1\n"}).git("rev-parse", "HEAD")
    work.commit(FIX).git("tag", "-a", "-m", "Two", "v2")
    work.git("push", "-q", "origin", "main", "v1", "v2")
    workspace = forge.clone(ref.rpartition("/")[2], "--depth=1").write({"junit.xml": junit(True), "src/tax.py": ""})
    done = runner.run(workspace, "push", pushed(ref, before), results="junit.xml")
    assert (done.returncode, len(forge.held()), "v1" in done.stdout) == (0, 1, "tags" in ref)
    done = release(forge, runner)
    assert (done.returncode, "Can we ship? Yes" in done.summary) == (1, False)


def test_outside_a_push_the_results_decide_a_release_and_are_not_stored(forge, runner):
    work = forge.clone().commit(FIX | RELEASES)
    work.git("tag", "v2")
    work.git("push", "-q", "origin", "main", "v2")
    workspace = forge.clone("v2", "--depth=1").write({"junit.xml": junit()})
    done = runner.run(workspace, "workflow_dispatch", pushed("refs/tags/v2"), results="junit.xml", release="v2")
    assert (done.returncode, forge.held(), "Can we ship? Yes" in done.summary) == (0, set(), True)


def test_the_run_of_a_push_covers_its_change_in_a_later_release(forge, runner):
    work = forge.clone().commit(RELEASES)
    work.git("tag", "v1")
    before = work.git("rev-parse", "HEAD")
    work.commit(FIX).git("push", "-q", "origin", "main", "v1")
    workspace = forge.clone("main", "--depth=1").write({"junit.xml": junit()})
    runner.run(workspace, "push", pushed(before=before), results="junit.xml")
    work.commit({"src/tax.py": "rate = 1\n"}).git("tag", "v2")
    work.git("push", "-q", "origin", "main", "v2")
    assert "1 of 2 changes since `v1` blocks it" in release(forge, runner).summary


@pytest.mark.parametrize("settings", [RELEASES, {}])
def test_a_first_tag_is_stored_and_checked_in_one_step(forge, runner, settings):
    work = forge.clone().commit(FIX | settings)
    work.git("tag", "v2")
    work.git("push", "-q", "origin", "main", "v2")
    workspace = forge.clone("v2", "--depth=1").write({"junit.xml": junit()})
    done = runner.run(workspace, "push", pushed("refs/tags/v2"), results="junit.xml", release="v2" if settings else "")
    assert (done.returncode, len(forge.held()), "Can we ship? Yes" in done.summary) == (0, 1, bool(settings))


@pytest.mark.parametrize(
    ("change", "event", "stored"),
    [
        (FIX, pushed(), 1),
        (FIX, pushed(before="f" * 40), 1),
        ({}, pushed(), 0),
        (FIX, pushed("refs/heads/other"), 0),
    ],
    ids=["first", "forced", "no change", "another branch"],
)
def test_which_pushes_are_stored(forge, runner, change, event, stored):
    forge.clone().commit(change).git("push", "-q")
    workspace = forge.clone("main", "--depth=1").write({"junit.xml": junit()})
    done = runner.run(workspace, "push", event, results="junit.xml")
    assert (done.returncode, len(forge.held()), "::notice" in done.stdout) == (0, stored, not stored)


def test_a_run_that_cannot_be_stored_fails_the_step(forge, runner):
    work = forge.clone().commit(FIX)
    work.git("push", "-q")
    done = runner.run(work, "push", pushed(), results="junit.xml")
    assert (done.returncode, "leads to no test results" in done.stderr) == (2, True)
    (forge.origin / "hooks/pre-receive").write_text("#!/bin/sh\nexit 1\n")
    (forge.origin / "hooks/pre-receive").chmod(0o755)
    done = runner.run(work.write({"junit.xml": junit()}), "push", pushed(), results="junit.xml")
    assert (done.returncode, "`contents: write`" in done.stdout, forge.held()) == (2, True, set())
