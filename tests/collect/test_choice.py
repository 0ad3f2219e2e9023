import sqlite3
from contextlib import closing

import pytest

from reporter import api
from reporter.model.errors import ReporterError
from tests.agents import Claude, Codex, Store, run_events
from tests.world import SESSION_ID, Agent, write_json, write_lines


def collected(folder, session=None):
    return api.collect(folder, session=session).evidence.records


def commands(folder, session=None):
    return sorted(each.text for each in collected(folder, session).commands)


@pytest.fixture
def loose(tmp_path):
    for name in ("old", "new"):
        Agent(session=name).runs(f"echo {name}").save(tmp_path, f"{name}.jsonl")
        write_lines(tmp_path / f"{name}.trajectory.jsonl", run_events(f"run-{name}", name))
    write_json(tmp_path / "sessions.json", {"agent:main:shop": {"sessionId": "new"}})
    Claude().runs("echo claude").save(tmp_path)
    Claude(isSidechain=True, agentId="a1").runs("echo helper").save(tmp_path / SESSION_ID, "agent-a1.jsonl")
    Codex("thread").runs("echo codex").save(tmp_path)
    return tmp_path


def test_loose_files_are_all_read_unless_one_is_chosen(loose):
    assert len(commands(loose)) == 5
    assert commands(loose, "thread") == ["echo codex"]
    assert commands(loose, SESSION_ID) == ["echo claude", "echo helper"]


def test_key_chooses_its_current_session_and_only_that_sessions_runs(loose):
    records = collected(loose, "agent:main:shop")
    assert ([each.text for each in records.commands], [each.id for each in records.runs]) == (["echo new"], ["run-new"])
    assert [each.name for each in records.skipped] == ["other sessions"]


def test_choice_that_nothing_matches_is_refused(loose):
    with pytest.raises(ReporterError, match=r"(?s)`thraed`.*Did you mean `thread`.*agent:main:shop \(new\)"):
        collected(loose, "thraed")


def test_choice_among_no_sessions_is_refused(tmp_path):
    (tmp_path / "version.txt").write_text("OpenClaw 2026.9.6\n")
    with pytest.raises(ReporterError, match="no session to choose"):
        collected(tmp_path, "any")


def test_archives_and_other_agents_are_not_mixed_in(tmp_path):
    store = Store(tmp_path).add(Agent(session="live").runs("echo live"))
    store.add_deleted(Agent(session="gone").runs("echo gone"), "agent:main:scratch")
    Store(tmp_path, agent="scout").add(Agent(session="far").runs("echo far"), "agent:scout:main")
    assert commands(tmp_path, "agent:main:shop") == ["echo live"]
    assert commands(tmp_path, "agent:main:scratch") == ["echo gone"]


def test_foreign_database_is_skipped_in_a_folder_and_refused_by_name(tmp_path):
    Agent().save(tmp_path)
    with closing(sqlite3.connect(tmp_path / "state.db")) as database:
        database.execute("CREATE TABLE tasks (id)")
    assert [each.name for each in collected(tmp_path).skipped] == ["state.db"]
    with pytest.raises(ReporterError, match="SQLite database with no session or run"):
        collected(tmp_path / "state.db")
