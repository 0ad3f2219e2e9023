import json

import pytest
import zstandard

from reporter.integrations.openclaw.readers import store as openclaw_store
from reporter.model.errors import ReporterError
from tests.agents import Store, as_lines, limits, read, run_events
from tests.world import SESSION_ID, Agent

LONG = "gauge\n" * 300


def work(session=SESSION_ID):
    return Agent(session=session).runs(f"echo {session}", LONG)


@pytest.mark.parametrize("schema", [19, 21, 23])
def test_session_of_each_schema(tmp_path, schema):
    store = Store(tmp_path, schema).add(work(), runs=run_events()).insert("auth_profile_store", "CREDENTIAL")
    records = read(store.path)
    (session,), (command,) = records.sessions, records.commands
    assert (session.id, session.key, session.agent, session.version) == (
        SESSION_ID,
        "agent:main:shop",
        "main",
        "2026.9.6",
    )
    assert (command.output, command.result_ref.row) == (LONG, "transcript_events/5f1c2a90/3")
    assert [each.id for each in records.runs] == ["run-1"]
    assert "schema" not in limits(records)
    assert "CREDENTIAL" not in records.model_dump_json()


def test_version_of_the_store_counts_only_where_no_run_gives_one(tmp_path):
    assert [each.version for each in read(Store(tmp_path / "a").add(work()).path).versions] == ["2026.9.9"]
    logged = Store(tmp_path / "b").add(work(), runs=run_events())
    assert [each.version for each in read(logged.path).versions] == ["2026.9.6"]


def test_newer_schema_is_read_as_far_as_it_goes(tmp_path):
    store = Store(tmp_path, 31).add(work()).execute("DROP TABLE session_windows")
    records = read(store.execute("ALTER TABLE transcript_events RENAME event_zstd TO event_brotli").path)
    assert "schema 31, which is newer" in limits(records)
    assert ([each.state for each in records.commands], len(records.damage)) == (["unanswered"], 1)


def test_several_sessions_need_a_choice(tmp_path):
    store = Store(tmp_path).add(work("one"), "agent:main:tides").add(work("two"), "agent:main:slow")
    assert [read(store.path, name).sessions[0].id for name in ("agent:main:tides", "two")] == ["one", "two"]
    with pytest.raises(ReporterError, match=r"(?s)2 sessions.*agent:main:tides \(one.*agent:main:slow \(two"):
        read(store.path)
    with pytest.raises(ReporterError, match="Did you mean `agent:main:tides`"):
        read(store.path, "agent:main:tidse")


def test_key_means_its_current_session_with_that_sessions_sub_agents(tmp_path):
    store = (
        Store(tmp_path).add(work("old")).add(work("helper-1").says("Hi."), "agent:main:sub:1", (), "agent:main:shop")
    )
    store.add(work("new").says("A.").says("B."))
    store.add(work("helper-2").says("A.").says("B.").says("C."), "agent:main:sub:2", (), "agent:main:shop")
    sessions = read(store.path, "agent:main:shop").sessions
    assert [(each.id, each.parent) for each in sessions] == [("new", None), ("helper-2", "new")]


def test_digest_covers_the_sessions_rows_alone(tmp_path):
    store = Store(tmp_path).add(work("one"), "agent:main:one")
    (before,) = read(store.path, "one").sources
    assert before.rows == "transcript_events 0 to 3 of session one"
    assert read(store.add(work("two"), "agent:main:two").path, "one").sources == [before]
    store.execute("UPDATE transcript_events SET event_json = replace(event_json, 'echo', 'true')")
    assert read(store.path, "one").sources[0].sha256 != before.sha256


def test_deleted_session_is_read_only_when_it_is_asked_for(tmp_path):
    store = Store(tmp_path).add(work()).add_deleted(work("gone"), "agent:main:scratch")
    assert [each.id for each in read(store.path).sessions] == [SESSION_ID]
    records = read(store.path, "agent:main:scratch")
    assert ([each.text for each in records.commands], records.seals[0].intact) == (["echo gone"], True)
    store.execute("UPDATE session_transcript_archives SET archive_blob = ?", as_lines(work("gone").says("Hi.").rows))
    assert not read(store.path, "gone").seals[0].intact


def test_session_in_cold_storage_is_not_taken_for_empty(tmp_path):
    store = Store(tmp_path).add(work()).execute("DELETE FROM transcript_events")
    store.insert("session_transcript_cold_archives", SESSION_ID, "ab.jsonl.zst", None, None)
    records = read(store.path)
    assert ("sessions/cold/ab.jsonl.zst" in limits(records), records.sessions) == (True, [])
    rows = [{"kind": "event", "row": {"event_json": json.dumps(row)}} for row in work().rows]
    store.execute("UPDATE session_transcript_cold_archives SET archive_blob = ?", zstandard.compress(as_lines(rows)))
    assert len(read(store.path).commands) == 1


@pytest.mark.parametrize(
    ("blob", "reason"),
    [
        (b"not zstd", "damaged"),
        (zstandard.compress(bytes(1 << 20)), "over the limit"),
        (zstandard.compress(b"{"), "JSON"),
    ],
    ids=["garbage", "bomb", "torn"],
)
def test_bad_compressed_row_is_damage_and_reading_goes_on(tmp_path, monkeypatch, blob, reason):
    monkeypatch.setattr(openclaw_store, "MAX_LINE_BYTES", 1 << 16)
    store = Store(tmp_path).add(work().says("Done."))
    records = read(store.execute("UPDATE transcript_events SET event_zstd = ? WHERE seq = 3", blob).path)
    assert [(each.ref.row[-2:], reason in each.reason) for each in records.damage] == [("/3", True)]
    assert records.statements[-1].text == "Done."
