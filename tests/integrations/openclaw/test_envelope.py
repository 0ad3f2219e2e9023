import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.integrations.openclaw.readers.envelope import READER
from reporter.sources.source import Source
from tests.workers import (
    CLI_ERROR,
    CUT_SHORT,
    REPLY,
    RUN_ID,
    STAND_IN,
    WORKER,
    capture,
    exec_envelope,
    gateway_envelope,
    records,
)
from tests.world import SESSION_ID, verdict_of


def test_final_text_is_also_a_statement_of_its_session(tmp_path):
    (statement,) = records(tmp_path, exec_envelope()).statements
    assert (statement.speaker, statement.session, statement.text) == ("envelope", SESSION_ID, REPLY)
    assert statement.ref.pointer == "/final"


def test_the_runtimes_stand_in_is_nobodys_statement(tmp_path):
    assert records(tmp_path, exec_envelope(STAND_IN)).statements == []


@pytest.mark.parametrize("document", [exec_envelope(REPLY, CUT_SHORT), gateway_envelope(REPLY, "⚠️ `sleep` failed")])
def test_the_runtimes_warning_is_not_part_of_the_reply(tmp_path, document):
    (envelope,) = records(tmp_path, document).envelopes
    assert (envelope.final, envelope.copies_differ) == (REPLY, [])


def test_a_reply_of_the_models_may_begin_with_a_warning_sign(tmp_path):
    (envelope,) = records(tmp_path, gateway_envelope("⚠️ I could not finish.")).envelopes
    assert (envelope.final, envelope.copies_differ) == ("⚠️ I could not finish.", [])


@pytest.mark.parametrize("place", ["agent:smith:main", "/srv/state/agents/smith/sessions/1.jsonl"])
def test_gateway_names_its_run_and_agent(tmp_path, place):
    (envelope,) = records(tmp_path, gateway_envelope(sessionFile=place)).envelopes
    assert (envelope.run, envelope.agent) == (RUN_ID, "smith")


def test_total_of_only_the_last_call_is_not_taken_for_the_turns(tmp_path):
    (envelope,) = records(tmp_path, gateway_envelope(usage={"input": 900, "output": 40, "total": 310})).envelopes
    assert (envelope.usage.input_tokens, envelope.usage.total_tokens) == (900, None)


@pytest.mark.parametrize(("meta", "success"), [({}, True), ({"aborted": True}, False)])
def test_local_turn_has_no_status(tmp_path, meta, success):
    (envelope,) = records(tmp_path, gateway_envelope(meta=meta)["result"]).envelopes
    assert (envelope.shape, envelope.final, envelope.reports_success) == ("local", REPLY, success)


@pytest.mark.parametrize(
    ("argv", "turns"),
    [
        (WORKER, 1),
        (["openclaw", "--profile", "work", "agent", "--json"], 1),
        (["./worker.sh"], 1),
        (["openclaw", "plugins", "inspect", "agent", "--json"], 0),
        (["sh", "-c", "cd /srv && openclaw plugins list --json"], 0),
    ],
)
def test_cli_error_is_a_failed_turn_unless_argv_shows_otherwise(tmp_path, argv, turns):
    assert len(records(tmp_path, capture(argv, CLI_ERROR, 1)).envelopes) == turns


def test_envelope_among_other_output(tmp_path):
    printed = f"starting\n{json.dumps(exec_envelope(), indent=2)}\nexit=0\n"
    assert [each.final for each in records(tmp_path, capture(WORKER, printed)).envelopes] == [REPLY]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_windows_saves_it(tmp_path, encoding):
    file = tmp_path / "out.txt"
    file.write_bytes(json.dumps(exec_envelope(), indent=2).replace("\n", "\r\n").encode(encoding))
    assert verdict_of(file).outcome == "pass"


@pytest.mark.parametrize("document", [{"ok": True, "status": "ok"}, {"runId": "1", "status": "done"}, {"payloads": []}])
def test_lookalikes_are_not_claimed(document):
    assert not READER.knows(Source("x", json.dumps(document).encode(), None))


@pytest.mark.parametrize("fault", [{"ok": "true"}, {"model": "m" * 50_000}], ids=["ok as text", "endless name"])
def test_wrong_form_is_damage_and_never_a_pass(tmp_path, fault):
    found = records(tmp_path, exec_envelope(**fault))
    assert (len(found.damage), found.envelopes) == (1, [])


class Collected(list):
    def add(self, record, raw=None):
        self.append(type(record).__name__)


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["text", "meta", "input"]), inner),
    max_leaves=4,
)


@given(st.sampled_from(["ok", "final", "payloads", "usage", "error", "model", "toolSummary"]), ANY_JSON)
def test_any_value_gives_an_envelope_or_damage(key, value):
    found = Collected()
    READER.run(Source("x", json.dumps(exec_envelope(**{key: value})).encode(), found))
    assert ("Envelope" in found) != ("Damage" in found)
