import hashlib
import os
import subprocess
from datetime import timedelta

import pytest

from reporter.collect.inputs.latest import find_latest
from reporter.model.errors import ReporterError
from tests.agents import Claude, Codex, Store, run_events
from tests.world import START, Agent, write_lines


@pytest.fixture
def home(tmp_path):
    return tmp_path.resolve() / "home"


@pytest.fixture
def project(home):
    (home / "my shop" / ".git").mkdir(parents=True)
    (home / "my shop" / "src").mkdir()
    return home / "my shop"


def on(day):
    return START - timedelta(days=400 - day)


def claude(state, cwd, day, name="claude"):
    return Claude(name, str(cwd), on(day)).says("Done.").save(state / "projects" / "-shop")


def codex(state, cwd, day, name="codex", **header):
    return Codex(name, str(cwd), on(day), **header).says("Done.").save(state / "sessions" / "2025" / "06" / "01")


def openclaw(state, cwd, day):
    return Agent(str(cwd), "claw", on(day)).says("Done.").save(state / "agents" / "main" / "sessions", "claw.jsonl")


def store(state, cwd, day):
    made = Store(state).add(Agent(str(cwd), "stored", on(day)))
    return made.add(Agent("/elsewhere", "other", on(day + 9)), "agent:main:other").path


AGENTS = {claude: ".claude", codex: ".codex", openclaw: ".openclaw", store: ".openclaw"}


@pytest.mark.parametrize("newest", AGENTS)
def test_newest_session_of_the_project_from_a_subfolder(home, project, newest):
    paths = {write: write(home / folder, project, 2 if write is newest else 1) for write, folder in AGENTS.items()}
    claude(home / ".claude", f"{project}-two", 5, "neighbour")
    latest = find_latest(project / "src", home, {})
    assert (latest.inputs, latest.session) == ([paths[newest]], "stored" if newest is store else None)
    assert str(paths[newest]) in latest.description


@pytest.mark.parametrize(
    ("write", "variable", "value", "folder"),
    [
        (claude, "CLAUDE_CONFIG_DIR", "~/moved", "moved"),
        (codex, "CODEX_HOME", "~/moved", "moved"),
        (store, "OPENCLAW_STATE_DIR", "~/moved", "moved"),
        (openclaw, "OPENCLAW_HOME", "~/moved", "moved/.openclaw"),
        (openclaw, "OPENCLAW_PROFILE", "work", ".openclaw-work"),
    ],
)
def test_homes_move_with_their_variables(home, project, write, variable, value, folder):
    path = write(home / folder, project, 1)
    assert find_latest(project, home, {variable: value}).inputs == [path]
    with pytest.raises(ReporterError, match=r"my shop was found in .*\.openclaw.*\.claude.*\.codex"):
        find_latest(project, home, {})


def test_touched_idle_and_damaged_files_do_not_win(home, project):
    wanted = claude(home / ".claude", project, 2)
    os.utime(wanted, (on(3).timestamp(),) * 2)
    claude(home / ".claude", project, 1, "retitled")
    Claude("idle", str(project), on(9)).hears("/clear").save(wanted.parent)
    (wanted.parent / "damaged.jsonl").write_bytes(b"\xff{\n[]\n")
    assert find_latest(project, home, {}).inputs == [wanted]


def test_claude_code_brings_its_own_sub_agents(home, project):
    main = claude(home / ".claude", project, 1)
    helper = Claude("claude", str(project), on(2), isSidechain=True).says("Done.")
    files = [helper.save(main.parent, "agent-a.jsonl"), helper.save(main.parent / "claude/subagents", "agent-b.jsonl")]
    Claude("another", str(project), on(3), isSidechain=True).says("Done.").save(main.parent, "agent-c.jsonl")
    assert find_latest(project, home, {}).inputs == [main, *files]


def test_codex_brings_its_sub_agents_and_theirs(home, project):
    family = [("top", None), ("child", "top"), ("grandchild", "child"), ("stranger", "unknown")]
    paths = [codex(home / ".codex", project, day, name, parent_thread_id=up) for day, (name, up) in enumerate(family)]
    assert find_latest(project, home, {}).inputs == paths[:3]


def test_openclaw_brings_its_trajectory(home, project):
    session = openclaw(home / ".openclaw", project, 1)
    trajectory = write_lines(session.with_name("claw.trajectory.jsonl"), run_events())
    assert find_latest(project, home, {}).inputs == [session, trajectory]


def test_project_without_git_begins_where_a_session_did_but_never_at_home(home):
    (folder := home / "plain" / "src").mkdir(parents=True)
    claude(home / ".claude", home, 2, "at-home")
    wanted = claude(home / ".claude", folder.parent, 1)
    assert find_latest(folder, home, {}).inputs == [wanted]


def test_anvil_state_under_home_in_the_project_or_where_it_is_said(home, project):
    claude(home / ".claude", project, 1)
    assert "no Anvil state" in find_latest(project, home, {}).description
    workspace = home / ".anvil/workspaces" / f"my-shop-{hashlib.sha256(bytes(project)).hexdigest()[:8]}"
    settings = {workspace: {}, project: {"ANVIL_STATE_LAYOUT": "local"}, home / "set": {"ANVIL_ROOT": "~/set"}}
    logs = [write_lines(base / ".anvil" / "events.jsonl", []) for base in settings]
    assert [find_latest(project / "src", home, each).inputs[-1] for each in settings.values()] == logs


def test_worktree_shares_the_anvil_state_of_its_repository(home, project):
    (tree := home / "tree").mkdir()
    (tree / ".git").write_text(f"gitdir: {project}/.git/worktrees/tree\n")
    claude(home / ".claude", tree, 1)
    workspace = home / ".anvil/workspaces" / f"my-shop-{hashlib.sha256(bytes(project)).hexdigest()[:8]}"
    log = write_lines(workspace / ".anvil" / "events.jsonl", [])
    assert find_latest(tree, home, {}).inputs[-1] == log


def git(folder, *lines):
    for line in lines:
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        subprocess.run(["git", *identity, *line.split()], cwd=folder, check=True, capture_output=True)


@pytest.fixture
def repository(home):
    (folder := home / "shop").mkdir(parents=True)
    git(folder, "init -b main", "commit --allow-empty -m Start")
    return folder


def working(home, cwd, day, name, branch="main", file="a.py"):
    session = Claude(name, str(cwd), on(day), gitBranch=branch)
    return session.uses("Write", {"file_path": str(cwd / file)}).save(home / ".claude/projects/-shop")


def test_later_chat_that_did_no_work_is_passed_over_and_named(home, project):
    wanted = working(home, project, 1, "work")
    working(home, project, 2, "planning", file=home / ".claude/plans/p.md")
    Claude("chat", str(project), on(3)).runs("git log").runs("reporter report --latest").save(wanted.parent)
    latest = find_latest(project, home, {"CLAUDE_CODE_SESSION_ID": "chat"})
    assert latest.inputs == [wanted]
    assert "session chat is newer, but it changed no file and ran no check" in latest.description


@pytest.mark.parametrize("work", ["pytest", "sed -i s/a/b/ a.py", "sub-agent"])
def test_checks_shell_edits_and_a_sub_agents_edits_are_work(home, project, work):
    folder = working(home, project, 1, "older").parent
    wanted = Claude("newer", str(project), on(2)).runs(work).save(folder)
    if work == "sub-agent":
        helper = Claude("newer", str(project), on(2), isSidechain=True).uses("Write", {"file_path": "a.py"})
        helper.save(folder / "newer/subagents", "agent-a.jsonl")
    assert find_latest(project, home, {}).inputs[0] == wanted


def test_session_that_runs_the_command_wins_if_it_did_work(home, project):
    wanted, other = working(home, project, 1, "mine"), working(home, project, 2, "other")
    assert find_latest(project, home, {"CLAUDE_CODE_SESSION_ID": "mine"}).inputs == [wanted]
    assert find_latest(project, home, {}).inputs == [other]


def test_this_branchs_session_wins_over_a_newer_of_another(home, repository):
    git(repository, "switch -c cents")
    before_the_branch = working(home, repository, 2, "hotfix")
    assert find_latest(repository, home, {}).inputs == [before_the_branch]
    wanted = working(home, repository, 1, "ours", "cents")
    latest = find_latest(repository, home, {})
    assert latest.inputs == [wanted]
    assert "hotfix is newer, but it was on the branch main" in latest.description


def test_trunk_takes_a_branchs_session_once_it_is_merged(home, repository):
    git(repository, "switch -c cents", "commit --allow-empty -m Cents", "switch main")
    on_main, on_branch = working(home, repository, 1, "old"), working(home, repository, 2, "new", "cents")
    assert find_latest(repository, home, {}).inputs == [on_main]
    git(repository, "merge cents")
    assert find_latest(repository, home, {}).inputs == [on_branch]


@pytest.mark.parametrize("place", ["../other", ".claude/worktrees/other"])
def test_another_branchs_worktree_counts_only_if_there_is_nothing_here(home, repository, place):
    git(repository, f"worktree add -b other {place}")
    tree = (repository / place).resolve()
    theirs = working(home, tree, 2, "theirs", "other")
    assert find_latest(repository, home, {}).inputs == [theirs]
    ours = working(home, repository, 1, "ours")
    assert [find_latest(each, home, {}).inputs for each in (repository, tree)] == [[ours], [theirs]]


def test_codex_session_in_a_worktree_of_its_own_is_found(home, repository):
    git(repository, "worktree add --detach ../.codex/worktrees/c5/shop")
    working(home, repository, 1, "older")
    session = Codex("codex", str(home / ".codex/worktrees/c5/shop"), on(2), git={"commit_hash": "1a"}).runs("pytest")
    wanted = session.save(home / ".codex/sessions")
    assert find_latest(repository, home, {}).inputs == [wanted]


def test_one_agents_damaged_store_hides_no_other(home, project):
    database = home / ".local/share/opencode/opencode.db"
    database.parent.mkdir(parents=True)
    database.write_bytes(b"SQLite format 3\0" + b"\xff" * 200)
    session = claude(home / ".claude", project, 1)
    found = find_latest(project, home, {})
    assert (found.inputs, "OpenCode were passed over" in found.description) == ([session], True)
