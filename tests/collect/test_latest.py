import hashlib
import os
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
