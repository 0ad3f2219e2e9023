"""Cursor's hooks, as its documentation has them. Its own files hold no results, so the payloads are the session."""

import json
import time
from contextlib import suppress

from reporter.git.run_notes.recordings import record, recorded
from reporter.git.run_notes.worktree import enabled_worktree
from reporter.sources.agents.hooks import (
    COMMAND_SECONDS,
    FEEDBACK_MARK,
    TURN_SECONDS,
    AgentHooks,
    Payload,
    ShellEvent,
    TurnEnd,
    path_from_url,
)

_COMMAND = (
    r"eval 'reporter hook cursor ; exit 0 #& reporter hook cursor & exit 0 &'\'' ; "
    r"$input | reporter hook cursor ; exit 0 ; trap {continue} ; '\'"
)
"""Cursor appends the payload to the line as a here-document, which only the line's last command gets.

So for sh this is `hook_command` as one `eval`, all of it a comment from the `#` on. On Windows, Cursor pipes the
payload into a PowerShell block. There a backslash escapes no quote, and the line goes on after an `eval` that fails.
"""
_TOOLS = "^(Shell|Delete|Task|MCP:.*)$"
_MATCHERS = {"preToolUse": "^Shell$", "postToolUse": _TOOLS, "postToolUseFailure": _TOOLS}
_EVENTS = ("beforeSubmitPrompt", *_MATCHERS, "afterShellExecution", "afterFileEdit", "afterAgentResponse", "stop")
_NOT_KEPT = ("user_email", "transcript_path", "attachments", "agent_message")
_LOOKS_FOR_THE_REPLY, _SECONDS_BETWEEN = 15, 0.1


def folder_of(payload: Payload) -> str:
    """A command in the workspace's root has an empty `cwd`."""
    asked = given if isinstance(given := payload.get("tool_input"), dict) else {}
    named = asked.get("working_directory") or asked.get("cwd") or payload.get("cwd")
    return path_from_url(str(named or next(iter(payload.get("workspace_roots") or ()), "")))


def _event(payload: Payload) -> ShellEvent | TurnEnd | None:
    event, session, cwd = payload["hook_event_name"], payload["conversation_id"], folder_of(payload) or "."
    # A project's hooks run in its root, so a session stays in one place wherever its commands go.
    roots = map(path_from_url, [".", *payload.get("workspace_roots", ())])
    if not (worktree := next(filter(None, map(enabled_worktree, roots)), None)):
        return None
    with suppress(ValueError):  # So that long output is cut between its lines.
        payload |= {"tool_output": json.loads(payload.get("tool_output") or "")}
    if event == "stop":
        return _turn_end(payload, recorded(worktree, "cursor", session), worktree.root)
    file = record(worktree, "cursor", session, {key: payload[key] for key in payload if key not in _NOT_KEPT})
    if payload.get("tool_name") != "Shell":
        return None
    result = payload.get("tool_output") or payload.get("error_message") or ""
    printed = "\n".join(map(str, result.values())) if isinstance(result, dict) else str(result)
    line, call = payload["tool_input"]["command"], payload.get("tool_use_id")
    return ShellEvent("before" if event == "preToolUse" else "after", session, cwd, line, call, file, printed)


def _turn_end(stop: Payload, file: str, root: str) -> TurnEnd | None:
    """Cursor does not wait for the hook that is given the closing message, so this one may have to."""
    for _ in range(_LOOKS_FOR_THE_REPLY if stop.get("status", "completed") == "completed" else 0):
        with suppress(FileNotFoundError, IndexError, ValueError), open(file, "rb") as stream:  # noqa: PTH123
            rows = stream.readlines()
            if (last := json.loads(rows[-1]))["hook_event_name"] == "afterAgentResponse":
                prompts = (json.loads(row) for row in reversed(rows) if b'": "beforeSubmitPrompt"' in row)
                turn = next((row["timestamp"] for row in prompts if FEEDBACK_MARK not in row["prompt"]), None)
                continued = None if turn else bool(stop.get("loop_count"))  # The count may span several turns.
                return TurnEnd(stop["conversation_id"], root, file, last["text"], turn, continued)
        time.sleep(_SECONDS_BETWEEN)
    return None


def _entry(event: str) -> Payload:
    entry = {"command": _COMMAND, "timeout": TURN_SECONDS if event == "stop" else COMMAND_SECONDS}
    return entry | ({"matcher": _MATCHERS[event]} if event in _MATCHERS else {})


HOOKS = AgentHooks(
    name="cursor",
    title="Cursor",
    home=".cursor",
    file=".cursor/hooks.json",
    settings={"version": 1, "hooks": {event: [_entry(event)] for event in _EVENTS}},
    own_command=_COMMAND,
    event=_event,
    send_back=lambda reason: {"followup_message": FEEDBACK_MARK + reason},
    tell=None,
    advice="Cursor's hooks follow its documentation, and were not run against Cursor. They run only in a workspace "
    "that you trust, and keep its prompts, commands and output privately, under .git/reporter/.",
    comments=True,
)
