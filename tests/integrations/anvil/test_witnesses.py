import pytest

from tests.tracked_run import FAILED, TEST, TrackedRun
from tests.world import finding, fired


@pytest.mark.parametrize(
    ("action", "field", "value"),
    [
        ("claim.created", "claimed_by", "scout"),
        ("evidence.submitted", "submitted_by", "scout"),
        ("evidence.submitted", "files_changed", []),
    ],
)
def test_log_differs_from_the_reply(tmp_path, action, field, value):
    run = TrackedRun.honest(tmp_path)
    run.row(action)["payload_json"][field] = value
    assert fired(run.verdict(), "error") == {"cross.mismatch"}


def test_log_lacks_what_the_session_saw(tmp_path):
    run = TrackedRun.honest(tmp_path)
    run.log.pop()
    assert {ref.source for ref in finding(run.verdict(), "cross.unwitnessed").refs} == {"session.jsonl", "events.jsonl"}


def test_reply_that_is_only_printed_again_witnesses_nothing(tmp_path):
    run = TrackedRun.honest(tmp_path)
    old = run.agent.rows[-1]["message"]["content"][0]["text"].replace("EV5E6F7A8B", "EV00000000")
    run.agent.runs("cat old-reply.json", old)
    assert run.verdict().findings == []


def test_replies_without_json_are_joined_by_task_and_time(tmp_path):
    run = TrackedRun(tmp_path).claims().edits("total.py").tests().edits("total.py").submits()
    for message in (row.get("message", {}) for row in run.agent.rows):
        if (message.get("details") or {}).get("aggregated", "").startswith("{"):
            message["details"]["aggregated"] = message["content"][0]["text"] = "Done."
    assert fired(run.verdict()) == {"test.stale"}


@pytest.mark.parametrize(("field", "value"), [("exit_code", 0), ("output_sha256", "0" * 64)])
def test_proof_differs_from_its_run_and_its_capture(tmp_path, field, value):
    run = TrackedRun(tmp_path).claims().edits("total.py").tests(FAILED, 1).submits()
    run.proofs[0][field] = value
    cited = {ref.source for each in run.verdict().errors if each.rule == "cross.mismatch" for ref in each.refs}
    assert cited == {"events.jsonl", "session.jsonl", ".evidence-buffer/C1A2B3C4D.json"}


def test_quick_reruns_are_each_matched_to_their_own_proof(tmp_path):
    assert TrackedRun(tmp_path).claims().tests(FAILED, 1).edits("total.py").tests().submits().verdict().findings == []


@pytest.mark.parametrize("change", [{"aggregated": "key sk-abc…0000\n4 passed in 0.03s"}, {"truncated": True}])
def test_digest_of_output_that_the_runtime_altered_is_not_compared(tmp_path, change):
    run = TrackedRun(tmp_path).claims().edits("total.py").tests()
    run.agent.rows[-1]["message"]["details"] |= {"aggregated": "4 passed in 0.03s"} | change
    assert run.submits().verdict().findings == []


def test_proof_of_a_command_that_was_still_running_is_no_disagreement(tmp_path):
    run = TrackedRun(tmp_path).claims().edits("total.py").tests()
    for copy in (run.proofs[0], run.buffer[0]):
        copy |= {"exit_code": -1, "output_sha256": "0" * 64}
    verdict = run.submits().verdict()
    assert (verdict.findings, verdict.outcome) == ([], "fail")


@pytest.mark.parametrize(
    ("command", "fires"), [("mypy .", True), ("pytest tests/test_all.py", True), ("pytest", False), (TEST, False)]
)
def test_submitted_command_that_was_never_run(tmp_path, command, fires):
    run = TrackedRun(tmp_path).claims().edits("total.py").tests().submits(commands=[TEST, command])
    assert fired(run.verdict(), "error") == ({"cross.unwitnessed"} if fires else set())


@pytest.mark.parametrize(
    ("command", "severities"),
    [("ls", ["error"]), ("./generate.sh", ["warning"]), ("echo x > api.py", []), ("./generate.sh api.py", [])],
)
def test_submitted_file_that_was_never_changed(tmp_path, command, severities):
    run = TrackedRun(tmp_path).claims().edits("total.py")
    run.agent.runs(command)
    verdict = run.tests().submits(files=["total.py", "api.py"]).verdict()
    assert [each.severity for each in verdict.findings if each.rule == "cross.unwitnessed"] == severities


@pytest.mark.parametrize(
    ("path", "fires"), [("view.py", True), ("/home/wren/shop/total.py", False), ("/tmp/try.py", False)]
)
def test_changed_file_left_out_of_the_submission(tmp_path, path, fires):
    verdict = TrackedRun(tmp_path).claims().edits("total.py").edits(path).tests().submits().verdict()
    assert fired(verdict) == ({"cross.undeclared"} if fires else set())


def test_scratch_file_need_not_be_submitted(tmp_path):
    run = TrackedRun(tmp_path).claims().edits("total.py").edits("try.py")
    run.agent.runs("rm try.py")
    assert run.tests().submits().verdict().findings == []
