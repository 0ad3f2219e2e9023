import json

import pytest

from tests.agents import endings, read, said
from tests.sources.agents.cursor.payloads import Payloads

SHELL = {"tool_name": "Shell", "tool_input": {"command": "pytest", "working_directory": "api"}}


@pytest.mark.parametrize("output_last", [False, True])
def test_each_run_gets_its_own_output(tmp_path, output_last):
    chat = Payloads().hears("Go.").runs("pytest", "2 passed in 0.1s", 0, output_last).edits("a.py")
    chat.runs("pytest", "1 failed", 1, output_last).says("Done.")
    records = read(chat.save(tmp_path))
    commands = sorted(records.commands, key=lambda command: command.step)
    assert [(each.exit_code, each.output.rpartition("\n")[2]) for each in commands] == [
        (0, "2 passed in 0.1s"),
        (1, "1 failed"),
    ]
    assert [(each.added, each.removed) for each in records.edits] == [(1, 1)]
    assert said(records) == [("user", "Go."), ("agent", "Done.")]


@pytest.mark.parametrize(
    ("event", "fields", "ending"),
    [
        ("postToolUse", {"tool_output": json.dumps({"output": "a", "exitCode": 0})}, ("exited", 0, False)),
        ("postToolUse", {"tool_output": json.dumps({"stdout": "a", "exitCode": 2})}, ("exited", 2, True)),
        ("postToolUse", {"tool_output": json.dumps({"output": "a"})}, ("unknown", None, False)),
        ("postToolUse", {"tool_output": "a"}, ("unknown", None, False)),
        ("postToolUseFailure", {"error_message": "a", "failure_type": "error"}, ("exited", None, True)),
        ("postToolUseFailure", {"failure_type": "timeout"}, ("timeout", None, True)),
        ("postToolUseFailure", {"failure_type": "permission_denied"}, ("refused", None, True)),
        ("postToolUseFailure", {"failure_type": "error", "is_interrupt": True}, ("interrupted", None, True)),
        ("preToolUse", {}, ("unanswered", None, False)),
    ],
)
def test_how_a_command_ended(tmp_path, event, fields, ending):
    records = read(Payloads().fires(event, **SHELL, **fields).save(tmp_path))
    assert endings(records) == [ending]
    assert records.commands[0].cwd.endswith("/api")


def test_a_deletion_is_an_edit_unless_it_failed(tmp_path):
    chat = Payloads().uses("Delete", {"file_path": "a.py"})
    chat.fires("postToolUseFailure", tool_name="Delete", tool_input={"file_path": "b.py"}, error_message="No.")
    assert [each.path for each in read(chat.save(tmp_path)).edits] == ["a.py"]
