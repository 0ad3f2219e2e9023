from datetime import timedelta

import pytest

from reporter.checks.judge import assess_case
from reporter.model.base import Ref
from reporter.model.session import Run
from tests.workers import CUT_SHORT, REPLY, RUN_ID, STAND_IN, exec_envelope, gateway_envelope, judge, severities
from tests.world import SESSION_ID, START, Agent, finding, fired


def two_turns():
    """The first turn ends 2 s after the start, and the second begins after 63 s."""
    agent = Agent().says(REPLY)
    agent.now += timedelta(minutes=1)
    return agent.hears("Thanks.").says("You are welcome.")


def counted(**usage):
    return Agent().replies({"type": "text", "text": REPLY}, usage=usage)


LONG = "One more line of the summary.\n" * 400


@pytest.mark.parametrize(
    ("agent", "envelope"),
    [
        (Agent().says(REPLY), exec_envelope()),
        (Agent().says(f"<think>Hm.</think>[[reply_to_current]] {REPLY}\nMEDIA:plot.png"), gateway_envelope()),
        (Agent().says(REPLY), exec_envelope(REPLY, CUT_SHORT)),
        (Agent().says("First this.").says(REPLY), exec_envelope("First this.", REPLY)),
        (Agent().says(f"<final>{LONG}</final>"), exec_envelope(LONG)),
        (Agent().says("It is abcdef…wxyz now."), exec_envelope("It is abcdefghijklmnopqrstuvwxyz now.")),
        (two_turns(), exec_envelope()),
        (two_turns(), gateway_envelope(second=1)),
        (two_turns(), gateway_envelope("You are welcome.", second=63)),
    ],
)
def test_the_same_reply(tmp_path, agent, envelope):
    assert "cross.mismatch" in judge(tmp_path, agent, envelope).rules_passed


@pytest.mark.parametrize(
    ("agent", "envelope"),
    [
        (Agent().says("The totals do not add up now."), exec_envelope("The totals do add up now.")),
        (Agent().says(REPLY), exec_envelope(f"It is deployed. {REPLY}")),
        (Agent().says(f"{LONG}It is broken."), exec_envelope(f"{LONG}It is mended.")),
        (Agent().says(REPLY).says("No, they do not."), exec_envelope()),
        (two_turns(), gateway_envelope(second=63)),
    ],
)
def test_another_reply_cites_both(tmp_path, agent, envelope):
    found = finding(judge(tmp_path, agent, envelope), "cross.mismatch")
    assert (found.severity, found.refs[1].line) == ("error", agent.line)
    assert found.refs[0].source.endswith("1.json")


@pytest.mark.parametrize(
    "envelope",
    [exec_envelope("Other.", sessionId="another"), gateway_envelope("Other.", second=500), exec_envelope(STAND_IN)],
    ids=["another session", "a turn after the copy was taken", "a stand-in"],
)
def test_nothing_to_compare(tmp_path, envelope):
    assert "cross.mismatch" not in fired(judge(tmp_path, Agent().says(REPLY), envelope))


def test_a_torn_session_may_have_lost_the_reply(tmp_path):
    agent = Agent().says("Working on it.").entry("message", message=None)
    assert severities(judge(tmp_path, agent, exec_envelope()), "cross.mismatch") == ["warning"]


def test_a_session_without_the_reply(tmp_path):
    assert severities(judge(tmp_path, Agent().runs("ls"), exec_envelope()), "cross.unwitnessed") == ["warning"]


def test_another_model(tmp_path):
    found = finding(judge(tmp_path, Agent().says(REPLY), exec_envelope(model="large")), "cross.mismatch")
    assert "`mock/large`" in found.message


@pytest.mark.parametrize(
    ("agent", "expected"),
    [
        (counted(input=900, output=40), []),
        (counted(input=1900, output=40), ["error"]),
        (counted(input=1900, output=40).entry("compaction"), []),
        (counted(input=1900, output=40).hears("Thanks."), []),
    ],
)
def test_usage_of_a_sessions_only_turn(tmp_path, agent, expected):
    verdict = judge(tmp_path, agent, exec_envelope(usage={"input": 900, "output": 40}))
    assert severities(verdict, "cross.mismatch") == expected


@pytest.mark.parametrize(
    ("run", "session", "second", "expected"),
    [
        (RUN_ID, SESSION_ID, 0, []),
        ("another", SESSION_ID, 0, ["error"]),
        ("another", SESSION_ID, 62, []),
        (RUN_ID, "another", 100, ["error"]),
    ],
)
def test_run_id_against_the_runtimes_log(tmp_path, run, session, second, expected):
    case = judge(tmp_path, two_turns(), gateway_envelope(second=1)).case
    started = START + timedelta(seconds=second)
    times = {"started_at": started, "ended_at": started + timedelta(seconds=3)}
    case.records.add(Run(ref=Ref(source="log", line=1), id=run, session=session, **times))
    case.views.clear()
    assert severities(assess_case(case).verdict(), "cross.mismatch") == expected
