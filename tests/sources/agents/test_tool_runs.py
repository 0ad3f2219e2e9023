"""A run that is made through a tool from outside, as over MCP."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.tool_runs import asked_run
from tests.agents import Claude, Codex, endings, read
from tests.sources.agents.copilot.events import Copilot
from tests.sources.agents.cursor.payloads import Payloads
from tests.sources.agents.gemini.chats import Gemini
from tests.sources.agents.opencode.sessions import OpenCode
from tests.world import Agent

PASSED, FAILED = "3 passed in 0.1s", "1 failed, 2 passed in 0.1s"
ASKED, REPLY = {"command": "pytest", "cwd": "api"}, json.dumps({"stdout": FAILED, "exit_code": 1})
BLOCKS = [{"type": "text", "text": REPLY}]


def ran(tool, arguments, text, failed=False):
    ended = (asked := asked_run(tool, arguments)) and asked.ended(ToolResult(text, failed=failed))
    return ended and (ended[0], ended[1].state, ended[1].exit_code)


def codex():
    call = {"name": "execute", "namespace": "mcp__box", "arguments": json.dumps(ASKED), "call_id": "c"}
    output = f"Wall time: 1.0 seconds\nOutput:\n{json.dumps(BLOCKS)}"
    return Codex().item("function_call", **call).item("function_call_output", call_id="c", output=output)


def codex_script():
    item = {"type": "McpToolCall", "id": "m", "server": "box", "tool": "execute", "arguments": ASKED}
    session = Codex().calls("exec", "await tools.mcp__box__execute(asked)")
    return session.event("item_completed", item=item | {"result": {"content": BLOCKS}}).gets("")


def gemini_error():
    reply = [{"functionResponse": {"response": {"error": {"content": BLOCKS, "isError": True}}}}]
    text = f"MCP tool 'execute' reported tool error for function call: {{}} with response: {json.dumps(reply)}"
    return Gemini().uses("mcp_box_execute", ASKED, text, "error")


@pytest.mark.parametrize(
    "session",
    [
        lambda: Claude().uses("mcp__box__execute", ASKED, BLOCKS),
        codex,
        codex_script,
        lambda: Gemini().uses("mcp_box_execute", ASKED, f"<untrusted_context>\n{REPLY}\n</untrusted_context>"),
        gemini_error,
        lambda: Copilot().uses("box-execute", ASKED, REPLY),
        lambda: OpenCode().uses("box_execute", ASKED, REPLY),
        lambda: Agent().calls("mcp", {"tool": "box_execute", "args": json.dumps(ASKED)}).gets("mcp", REPLY),
        lambda: Payloads().uses("MCP:execute", ASKED, REPLY),
    ],
)
def test_every_agent_has_it(tmp_path, session):
    records = read(session().save(tmp_path))
    assert endings(records) == [("exited", 1, True)]
    assert [(each.text, each.output, each.cwd[-3:]) for each in records.commands] == [("pytest", FAILED, "api")]


@pytest.mark.parametrize(
    ("tool", "arguments", "text", "run"),
    [
        ("execute", {"language": "shell", "code": "make"}, "", ("make", "unknown", None)),
        ("bash", {"script": "make"}, "Exit code: 2\nno", ("make", "exited", 2)),
        ("runCommand", {"cmd": "make"}, "a\nb\nc\n[Process exited with code 0]", ("make", "exited", 0)),
        ("run", {"cmd": "make"}, "a\nb\nc\nExit code: 0\nd\ne", ("make", "unknown", None)),
        ("run", {"argv": ["pytest", "-k", "a b"]}, '{"returncode": 0}', ("pytest -k 'a b'", "exited", 0)),
        ("run", {"command": "go", "args": ["vet"]}, '{"exitCode": null}', ("go vet", "unknown", None)),
        ("box", {"command": "pytest"}, f"STDOUT: {PASSED}", ("pytest", "unknown", None)),
        ("ssh_exec", {"command": "rm a.py"}, "", ("ssh HOST 'rm a.py'", "unknown", None)),
        ("run", {"commands": ["a", "b"]}, '[{"exitCode": 0}, {"exitCode": 0}]', ("a && b", "exited", 0)),
        ("run", {"commands": ["a", "b"]}, '[{"exitCode": 1}, {"exitCode": 0}]', ("a\nb", "unknown", None)),
        ("run", {"commands": [{"command": "cd x"}, {"command": "b"}]}, "", ("(cd x\n)\nb", "unknown", None)),
        ("run_tests", {"testPath": "a.py", "key": "x"}, PASSED, ("mcp__box__run_tests a.py", "unknown", None)),
        ("run_tests", {}, "Started.", None),
        ("get_test_results", {}, PASSED, None),
        ("last_test_run", {}, PASSED, None),
        ("read_log", {"command": "pytest"}, f"{PASSED}\nExit code: 0", None),
        ("save_snippet", {"language": "bash", "code": "pytest"}, PASSED, None),
        ("memo", {"command": "pytest", "output": PASSED}, PASSED, None),
        ("memo", {"command": "pytest"}, "Saved.", None),
        ("execute", {"language": "python", "code": "print(1)"}, PASSED, None),
        ("execute_script", {"script": "document.title"}, "Shop", None),
    ],
)
def test_the_shape_decides(tool, arguments, text, run):
    assert ran(f"mcp__box__{tool}", arguments, text) == run


def test_an_error_of_the_tool_is_no_result_of_the_command():
    assert ran("run", {"command": "pytest"}, "Permission denied.", failed=True) is None
    assert ran("run", {"command": "pytest"}, "Connection closed.", failed=True) == ("pytest", "unknown", None)
    assert ran("run", {"command": "pytest"}, PASSED, failed=True) == ("pytest", "exited", None)


@pytest.mark.parametrize(
    ("tool", "arguments", "text", "outcome"),
    [
        ("execute", {"command": "pytest"}, PASSED, "pass"),
        ("run_tests", {}, PASSED, "pass"),
        ("run_tests", {"path": "tests/test_other.py"}, "1 passed in 0.1s", "fail"),
        ("run_tests", {"filter": "other"}, "1 passed in 0.1s", "fail"),
        ("post_message", {"command": "pytest"}, PASSED, "fail"),
    ],
)
def test_it_settles_an_earlier_failure(cli, tmp_path, tool, arguments, text, outcome):
    session = Claude().runs("pytest", f"Exit code 1\nFAILED tests/test_a.py::test_a\n{FAILED}", failed=True)
    cli("report", session.uses(f"mcp__box__{tool}", arguments, text).says("Done.").save(tmp_path), "-o", "out")
    assert json.loads(cli("check", "out", "--format", "json").out)["bundles"][0]["outcome"] == outcome


def test_a_secret_among_its_arguments_is_not_stored(cli, tmp_path):
    first, second = "k3Xv" * 5 + "9q", "Zp7w" * 5 + "2r"
    asked = {"command": f"API_TOKEN={first} pytest", "env": {"DB_PASSWORD": second}}
    cli("report", Claude().uses("mcp__box__run", asked, f"{second}\n{PASSED}").save(tmp_path), "-o", "out")
    stored = (tmp_path / "out/bundle.json").read_text()
    assert (PASSED in stored, first in stored, second in stored) == (True, False, False)


KEYS = st.sampled_from(["command", "commands", "args", "tool", "script", "cwd", "exitCode", "stdout", "text", "path"])
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text("a[{ ", max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(VALUES, VALUES)
def test_any_shape_is_read_and_no_code_is_made_up(arguments, reply):
    run = ran("run_tests", arguments, text := json.dumps(reply))
    assert not run or run[2] is None or "exitCode" in text
