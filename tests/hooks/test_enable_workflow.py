"""Which workflow `enable` writes, where, and whose action it names."""

import json
import os
import re
from importlib.metadata import PathDistribution

import pytest

from reporter.workflows.enable import action_source
from reporter.workflows.enable.workflow_text import evidence_workflow
from tests.git_world import Repo

COMMIT = "c" * 40
GITHUB, WORKFLOW = "git@github.com:example/shop.git", ".github/workflows/reporter.yml"
LONG_AGO = "2020-01-01T00:00:00Z"


@pytest.fixture
def install(home, monkeypatch):
    """Leaves the note of where reporter came from, as pip and uv do."""
    folder = home / "evidence_reporter.dist-info"
    folder.mkdir()
    (folder / "RECORD").write_text("")
    monkeypatch.setattr(action_source, "distribution", lambda _: PathDistribution(folder))

    def note(url, commit=None, **more):
        (folder / "RECORD").write_text(f"{folder.name}/direct_url.json,,\n")
        noted = {"url": url, **({"vcs_info": {"vcs": "git", "commit_id": commit}} if commit else {}), **more}
        (folder / "direct_url.json").write_text(json.dumps(noted))
        return folder / "direct_url.json"

    return note


@pytest.fixture
def enable(cli, repo, install):
    def run(*options, remote=GITHUB):
        if not repo.git("remote"):
            repo.git("remote", "add", "origin", remote)
        return cli("enable", "--agent", "claude", *options)

    return run


@pytest.fixture
def clone(home, monkeypatch):
    """A clone of reporter, whose one commit was pushed long ago."""
    with monkeypatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", LONG_AGO)
        clone = Repo(home / "my reporter").commit({"action.yml": ""})
    clone.git("remote", "add", "origin", "git@github.com:example/reporter.git")
    clone.git("update-ref", "refs/remotes/origin/main", "HEAD")
    return clone


def used(repo):
    """The actions in each workflow, but for actions/checkout."""
    texts = {file.relative_to(repo.root).as_posix(): file.read_text() for file in repo.root.glob(".*/workflows/*")}
    found = {name: set(re.findall(r"uses: (?!actions/)(\S+)", text)) for name, text in texts.items()}
    return {name: " ".join(actions) for name, actions in found.items() if actions}


@pytest.mark.parametrize(
    ("source", "remote", "folder", "place"),
    [
        ("https://me:word@github.com/example/tools.git", GITHUB, ".github", "example/tools"),
        ("ssh://git@ssh.github.com:443/example/tools", "github-work:example/shop", ".github", "example/tools"),
        ("git@github.com.work:example/tools", "git@github.com.work:example/shop", ".github", "example/tools"),
        ("https://github.corp.test/a/tools", "git@GitHub.corp.test:a/shop.git", ".github", "a/tools"),
        ("https://github.com/a/tools", "https://codeberg.org/a/shop", ".forgejo", "https://github.com/a/tools"),
        ("ssh://git@gitea.test:2222/a/tools.git", "git@gitea.test:a/shop", ".gitea", "https://gitea.test/a/tools"),
        ("http://a.test:81/git/a/tools", "http://gitea.test/a/shop", ".gitea", "http://a.test:81/git/a/tools"),
    ],
)
def test_the_workflow_names_the_commit_that_was_installed(cli, repo, install, enable, source, remote, folder, place):
    install(source, COMMIT)
    assert enable(remote=remote).code == 0
    assert used(repo) == {f"{folder}/workflows/reporter.yml": f"{place}@{COMMIT}"}
    pins = re.findall(r"uses: \S+@(\S+)", (repo.root / folder / "workflows/reporter.yml").read_text())
    assert {len(pin) for pin in pins} == {40}
    cli("disable")
    assert not repo.git("status", "--short")


@pytest.mark.parametrize(
    ("source", "commit", "cause"),
    [
        (None, None, "not installed from a git URL"),
        ("file:///gone/evidence_reporter.whl", None, "not installed from a git URL"),
        ("https://github.com/example/reporter/archive/main.zip", None, "not installed from a git URL"),
        ("ssh://git@forge-work/example/reporter", COMMIT, "not installed from a git URL"),
        ("https://github.com.test/example/reporter", COMMIT, "installed from github.com.test"),
        ("https://forge.test/example/reporter", COMMIT, "installed from forge.test"),
        ("https://github.corp.test/example/reporter", COMMIT, "installed from github.corp.test"),
    ],
)
def test_without_a_source_no_workflow_is_written_and_an_option_mends_that(repo, install, enable, source, commit, cause):
    if source:
        install(source, commit)
    done = enable()
    assert (done.code, used(repo), cause in done.out, "--action" in done.out) == (0, {}, True, True)
    enable("--action", f"example/tools@{COMMIT}")
    assert used(repo) == {WORKFLOW: f"example/tools@{COMMIT}"}
    assert "--action" not in enable().out


@pytest.mark.parametrize("how", ["folder", "editable", "git URL"])
def test_a_local_clone_gives_its_remote_and_the_commit_that_it_had_then(repo, install, enable, clone, how):
    then = clone.git("rev-parse", "HEAD")
    note = install(clone.root.as_uri(), then if how == "git URL" else None, dir_info={"editable": how == "editable"})
    os.utime(note, (1_700_000_000,) * 2)
    now = clone.commit({"action.yml": "# Pulled since\n"}).git("rev-parse", "HEAD")
    clone.git("update-ref", "refs/remotes/origin/main", "HEAD")
    enable()
    assert used(repo) == {WORKFLOW: f"example/reporter@{now if how == 'editable' else then}"}


def test_a_commit_that_no_forge_has_is_not_named(repo, install, enable, clone):
    clone.commit({"action.yml": "# Mine\n"})
    install(clone.root.as_uri())
    assert ("was never pushed" in enable().out, used(repo)) == (True, {})
    clone.git("remote", "add", "mine", "https://github.com/me/reporter")
    clone.git("update-ref", "refs/remotes/mine/work", "HEAD")
    enable()
    assert used(repo) == {WORKFLOW: f"me/reporter@{clone.git('rev-parse', 'HEAD')}"}


def test_a_clone_with_no_forge_and_a_copy_inside_another_repository(repo, install, enable, clone):
    install(clone.write({"vendor/action.yml": ""}).root.joinpath("vendor").as_uri())
    assert "not installed from a git URL" in enable().out
    clone.git("remote", "set-url", "origin", repo.root)
    install(clone.root.as_uri())
    assert ("has no remote on a forge" in enable().out, used(repo)) == (True, {})


@pytest.mark.parametrize(
    ("folders", "options", "chosen"),
    [
        ([], [], None),
        ([".github"], [], None),
        ([], ["--forge", "Gitea"], ".gitea"),
        ([".github"], ["--forge", "gitea"], ".github"),
        ([".github", ".gitea"], [], ".gitea"),
        ([".gitea"], ["--forge", "forgejo"], ".gitea"),
        ([".forgejo", ".gitea"], [], ".forgejo"),
    ],
)
def test_the_workflow_joins_those_that_the_forge_already_reads(repo, install, enable, folders, options, chosen):
    install("https://git.test/tools/reporter", COMMIT)
    repo.write({f"{folder}/workflows/lint.yml": "" for folder in folders})
    said = enable(*options, remote="git@git.test:example/shop.git").out
    expected = {f"{chosen}/workflows/reporter.yml": f"https://git.test/tools/reporter@{COMMIT}"} if chosen else {}
    assert (used(repo), "--forge" in said) == (expected, not chosen)


def test_only_the_chosen_remote_tells_the_forge(repo, enable):
    repo.git("remote", "add", "origin", "git@git.test:example/shop.git")
    repo.git("remote", "add", "mirror", GITHUB)
    assert ("--forge" in enable().out, used(repo)) == (True, {})
    repo.write({".gitea/workflows/lint.yml": ""})
    enable("--remote", "mirror", "--action", "example/tools@abc")
    assert used(repo) == {WORKFLOW: "example/tools@abc"}


@pytest.mark.parametrize(
    "action", ["a/b/c@d", "reporter", "example/reporter", "a/b@c\nrun: x", "a b/c@d", "https://a.test/b/c@d"]
)
def test_a_bad_action_changes_nothing(repo, enable, action):
    assert (enable("--action", action).code, repo.git("status", "--short")) == (2, "")


def test_only_the_option_moves_the_pin_and_it_does_so_in_every_workflow(cli, repo, install, enable):
    enable("--action", "example/tools@old")
    repo.write({".github/workflows/test.yml": "steps:\r\n  - uses: example/tools@old\r\n"})
    install("https://github.com/example/tools", COMMIT)
    enable()
    assert set(used(repo).values()) == {"example/tools@old"}
    enable("--action", "https://github.com/example/tools@new")
    assert list(used(repo).values()) == ["example/tools@new"] * 2
    assert "test.yml still runs reporter" in cli("disable").out
    assert list(used(repo)) == [".github/workflows/test.yml"]


def test_a_new_pin_replaces_each_old_one_and_leaves_other_actions(repo, enable):
    enable("--action", "example/tools@old")
    edited = (repo.root / WORKFLOW).read_text().replace("@old", "@older", 1) + "      - uses: example/notify@v1\n"
    repo.write({WORKFLOW: edited})
    enable("--action", "example/tools@new")
    assert (repo.root / WORKFLOW).read_text() == re.sub("@old(er)?", "@new", edited)


@pytest.mark.parametrize(("line", "is_written"), [("# Later: reporter check", True), ("run: reporter check", False)])
def test_a_workflow_that_runs_the_check_by_hand_is_enough(repo, enable, line, is_written):
    repo.write({".github/workflows/test.yml": f"steps:\n  - name: Check\n    {line}\n"})
    enable("--action", "example/tools@abc")
    assert (repo.root / WORKFLOW).exists() == is_written


def test_a_committed_placeholder_is_replaced_or_else_warned_of(cli, repo, install, enable):
    repo.commit({WORKFLOW: evidence_workflow("OWNER/reporter@v0.2.0", "main")})
    assert f"Delete {WORKFLOW}" in enable().out
    assert "a stranger's action" in cli("status").out
    install("https://github.com/example/reporter", COMMIT)
    assert ("Delete" in enable().out, used(repo)) == (False, {WORKFLOW: f"example/reporter@{COMMIT}"})
    assert "a stranger's action" not in cli("status").out


def test_an_edited_workflow_is_the_users(cli, repo, enable):
    enable("--action", "example/reporter@abc")
    edited = repo.write({WORKFLOW: (repo.root / WORKFLOW).read_text() + "# Mine\n"}).root.joinpath(WORKFLOW).read_text()
    enable()
    assert "still runs reporter" in cli("disable").out
    assert (repo.root / WORKFLOW).read_text() == edited


def test_another_workflow_of_the_same_name_is_left_alone(repo, enable):
    repo.write({WORKFLOW: "name: Results\nsteps:\n  - uses: example/test-reporter@v2\n"})
    assert "Rename that" in enable("--action", "example/reporter@abc").out
    assert used(repo) == {WORKFLOW: "example/test-reporter@v2"}
