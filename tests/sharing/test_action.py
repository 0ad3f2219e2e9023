"""The action's scripts in what only GitHub does, and in mishaps. `make forge-test` takes the usual route."""

import base64
import shutil

import pytest

from tests.forge import FAILED, FIX
from tests.sharing.github import ACTION, BOT, MARKER, Runner, serving

pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")

LINES = [f"line{number} = 0\n" for number in range(12)]


@pytest.fixture
def runner(forge):
    with serving() as api:
        yield Runner(forge, api)


@pytest.fixture
def guest(forge):
    return forge.clone(of=forge.fork()).branch().commit(FIX)


def bodies(runner):
    return [each["body"] for each in runner.api.comments]


def script(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"#!/bin/sh\n{text}\n")
    file.chmod(0o755)
    return str(file)


def test_the_comment_links_to_the_whole_report(forge, author, runner):
    author.tested().share()
    runner.api.add_comment({"type": "User", "login": "someone"}, MARKER)
    done = runner.run(forge.clone("feature"), "pull_request", runner.open_pull_request(author))
    assert (done.returncode, done.outputs) == (0, "exit-code=0\n")
    theirs, ours = bodies(runner)
    assert (theirs, ours.startswith(MARKER), "/owner/shop/actions/runs/42/attempts/1)" in ours) == (MARKER, True, True)
    assert (done.summary.startswith(ours), "\n# Work\n" in done.summary) == (True, True)


@pytest.mark.parametrize(("token", "user"), [("writes", BOT), ("personal", {"type": "User", "login": "keeper"})])
def test_its_own_comment_is_updated_in_place(forge, author, runner, token, user):
    for _ in range(120):
        runner.api.add_comment(BOT, "Coverage")
    runner.api.add_comment(user, f"{MARKER}\nOld")
    done = runner.run(author, "pull_request", runner.open_pull_request(author), token=token)
    assert (done.returncode, len(bodies(runner)), "is absent" in bodies(runner)[-1]) == (1, 121, True)


def test_a_branch_with_nothing_to_check_gets_no_comment(forge, runner):
    author = forge.clone().branch().commit({"README.md": "# Better\n"})
    assert (runner.run(author, "pull_request", runner.open_pull_request(author)).returncode, bodies(runner)) == (0, [])


@pytest.mark.parametrize("name", ["pull_request", "merge_group"])
def test_the_bases_change_to_the_same_file_is_not_stale(forge, runner, name):
    forge.clone().commit({"src/cart.py": "".join(LINES)}).git("push", "-q")
    author = forge.clone().branch().commit({"src/cart.py": "".join([*LINES, "last = 1\n"])})
    author.tested().share()
    merge = forge.clone().commit({"src/cart.py": "".join(["first = 1\n", *LINES])})
    merge.git("push", "-q")
    merge.git("merge", "-q", "--no-edit", "origin/feature")
    merge.git("push", "-q", "origin", "HEAD:refs/heads/trial")
    event = runner.open_pull_request(author)
    if name == "merge_group":
        event = {name: {"head_ref": f"refs/heads/gh-readonly-queue/main/pr-7-{'a' * 40}"}}
    workspace = forge.clone("trial", "--depth=1")
    assert runner.run(workspace, name, event, **{"require-pass": "true"}).returncode == 0
    assert (workspace.git("rev-parse", "HEAD"), workspace.git("status", "-s")) == (merge.git("rev-parse", "HEAD"), "")
    assert len(workspace.git("worktree", "list").splitlines()) == 1


@pytest.mark.parametrize("stored", [False, True])
def test_evidence_that_the_job_made_of_the_trial_merge_counts(forge, author, runner, stored):
    author.push()
    workspace = forge.clone()
    workspace.git("switch", "-q", "--detach")
    workspace.git("merge", "-q", "--no-ff", "--no-edit", "origin/feature")
    workspace.tested().report() if stored else workspace.evidence()
    assert runner.run(workspace, "pull_request", runner.open_pull_request(author)).returncode == 0


def test_a_token_that_cannot_comment_changes_no_verdict(forge, guest, runner):
    guest.tested().share()
    done = runner.run(forge.clone(), "pull_request", runner.open_pull_request(guest, "guest/shop"), token="reads")
    assert (done.returncode, "::notice" in done.stdout, "2 tests passed" in done.summary) == (0, True, True)


@pytest.mark.parametrize("source", ["guest/shop", "private/shop", ""])
def test_a_fork_that_is_gone_or_private_is_said_to_be_unread(forge, runner, source):
    guest = forge.clone(of=forge.fork()).branch().commit({"tools/build.py": "steps = 1\n"})
    event = runner.open_pull_request(guest, source)
    if not source:
        event["pull_request"]["head"]["repo"] = None
    done = runner.run(forge.clone(), "pull_request_target", event)
    is_read = source == "guest/shop"
    assert (done.returncode, "repo.unread" not in done.summary, not bodies(runner)) == (0, is_read, is_read)


def test_pull_request_target_checks_the_fork_as_data(forge, guest, runner):
    ran, private = forge.folder / "ran", forge.folder / "private.json"
    private.write_text('{"format": 77}')
    for name in ("sitecustomize.py", "json.py", "reporter/__init__.py"):
        guest.write({name: f"open({str(ran)!r}, 'w')\n"})
    script(guest.root / ".hooks/post-checkout", f"touch {ran}")
    guest.commit({"reporter.yaml": "{}\n"}).tested(FAILED).share()
    workspace = forge.clone()
    workspace.git("config", "core.hooksPath", ".hooks")
    event = runner.open_pull_request(guest, "guest/shop")
    done = runner.run(workspace, "pull_request_target", event, **{"require-pass": "true"})
    assert (done.returncode, "outcome is fail" in bodies(runner)[0]) == (1, True)

    (guest.root / "evidence/link").mkdir(parents=True)
    (guest.root / "evidence/link/bundle.json").symlink_to(private)
    done = runner.run(workspace, "pull_request_target", runner.open_pull_request(guest.commit(), "guest/shop"))
    assert (done.returncode, "not valid JSON" in done.stderr, ran.exists()) == (2, True, False)
    assert "did not run" in bodies(runner)[0]


@pytest.mark.parametrize("mishap", ["exit 2", "crash", "install", "python", "input"])
def test_a_check_that_did_not_run_replaces_the_green_comment(forge, author, runner, mishap):
    runner.api.add_comment(BOT, f"{MARKER}\n✅ Consistent")
    if mishap == "crash":
        runner.steps["install"]["outputs"]["reporter"] = script(forge.folder / "bin/reporter", '[ "$1" = fetch ]')
    if mishap in ("install", "python"):
        runner.steps = {} if mishap == "python" else {"python": runner.steps["python"]}
    inputs = {"exit 2": {"against": "nowhere"}, "input": {"strict": "ture"}}.get(mishap, {})
    done = runner.run(author, "pull_request", runner.open_pull_request(author), **inputs)
    (body,) = bodies(runner)
    assert (done.returncode, done.outputs, "did not run" in done.summary) == (2, "exit-code=2\n", True)
    assert (body.startswith(MARKER), "did not run" in body, "✅" in body) == (True, True, False)
    assert all(each.get("continue-on-error") for each in ACTION["runs"]["steps"][:-1])


def test_in_a_container(forge, author, runner):
    """Its Python finds its library only by LD_LIBRARY_PATH, and its workspace belongs to someone else."""
    author.tested().share()
    real = runner.steps["python"]["outputs"]["python-path"]
    needs = f'[ "${{LD_LIBRARY_PATH%%:*}}" -ef {forge.folder}/tool/lib ] || exit 127\nexec {real} "$@"'
    (forge.folder / "tool/lib").mkdir(parents=True)
    runner.steps["python"]["outputs"]["python-path"] = script(forge.folder / "tool/bin/python", needs)
    (forge.folder / "settings").write_text(f"[safe]\ndirectory = {forge.origin}\n")
    env = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1", "GIT_CONFIG_GLOBAL": str(forge.folder / "settings")}
    done = runner.run(forge.clone(), "pull_request", runner.open_pull_request(author), env=env)
    assert (done.returncode, len(bodies(runner))) == (0, 1)


def test_git_sends_the_jobs_token_once_and_only_to_the_jobs_server(author, runner):
    server = runner.api.url.removesuffix("/api/v3")
    author.git("remote", "set-url", "origin", f"{server}/owner/shop.git")
    runner.run(author, "push", {})
    assert runner.api.authorizations == [None]
    author.git("config", f"http.{server}/.extraheader", "AUTHORIZATION: basic left-by-checkout")
    runner.run(author, "push", {}, env={"GITHUB_SERVER_URL": server})
    assert runner.api.authorizations[1] == [f"basic {base64.b64encode(b'x-access-token:reads').decode()}"]


def test_only_a_merged_forks_evidence_is_adopted(forge, guest, runner):
    entry = guest.tested().share()
    pull = runner.open_pull_request(guest, "guest/shop")["pull_request"]
    merge = forge.clone()
    event = {"before": merge.git("rev-parse", "HEAD")}
    merge.git("fetch", "-q", "origin", "refs/pull/7/head")
    merge.git("merge", "-q", "--squash", "--no-commit", "FETCH_HEAD")
    merge.commit().git("push", "-q")
    pull["merge_commit_sha"] = merge.git("rev-parse", "HEAD")
    assert (runner.run(forge.clone(), "push", event, adopt="true").returncode, forge.held()) == (0, set())
    pull["merged_at"] = "2026-07-05T09:00:00Z"
    assert (runner.run(forge.clone(), "push", event, adopt="true").returncode, forge.held()) == (0, {entry.id})


def test_inputs_stay_data(author, runner):
    name = "--strict $(touch written) *"
    author.evidence()
    (author.root / "evidence").rename(author.root / name)
    done = runner.run(author, "push", {}, paths=f"\n{name}\r\n", **{"require-pass": "true"})
    assert (done.returncode, f"{name}/totals" in done.stdout, bodies(runner)) == (1, True, [])
    assert not (author.root / "written").exists()
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])
