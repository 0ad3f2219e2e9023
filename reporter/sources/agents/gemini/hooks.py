"""Gemini CLI gives its hooks no call id, and their timeouts are in milliseconds."""

from pathlib import Path

from reporter.sources.agents.hooks import (
    FEEDBACK_MARK,
    TURN_SECONDS,
    AgentHooks,
    Payload,
    ShellEvent,
    TurnEnd,
    hook_settings,
)

SHELL_TOOL = "run_shell_command"
_COMMAND = "reporter hook gemini 2>${null-/dev/null} ; exit 0 ; trap {continue} ; '& reporter hook gemini & exit 0 &'"
"""This is `hook_command` with stderr silenced, since Gemini CLI shows the user whatever a hook prints there.

The redirect's target is the null device in sh, an unset variable in PowerShell, and in cmd a folder that is not there.
"""
_MILLISECONDS = TURN_SECONDS * 1000


def _calls(_: int) -> Payload:
    """The hook after a push makes a report, so each has as long as the end of a turn."""
    return {"hooks": [{"name": "reporter", "type": "command", "command": _COMMAND, "timeout": _MILLISECONDS}]}


def _event(payload: Payload) -> ShellEvent | TurnEnd | None:
    event, session, cwd = payload["hook_event_name"], payload["session_id"], payload["cwd"]
    transcript = payload.get("transcript_path") or None
    if event == "AfterAgent":
        # `prompt_response` joins all that was said in the turn. The session already holds the closing message.
        return TurnEnd(session, cwd, transcript, continued=payload.get("stop_hook_active"))
    if event not in {"BeforeTool", "AfterTool"} or payload["tool_name"] != SHELL_TOOL:
        return None
    asked = payload["tool_input"]
    return ShellEvent(
        "before" if event == "BeforeTool" else "after",
        session,
        str(Path(cwd, asked.get("dir_path") or "")),
        asked.get("command", ""),
        transcript=transcript,
        output=str(payload.get("tool_response", {}).get("llmContent", "")).replace("Output: ", "", 1),
        background=bool(asked.get("is_background")),
    )


HOOKS = AgentHooks(
    name="gemini",
    title="Gemini CLI",
    home=".gemini",
    file=".gemini/settings.json",
    settings=hook_settings(_calls, f"^{SHELL_TOOL}$", ["BeforeTool", "AfterTool"], "AfterAgent"),
    own_command=_COMMAND,
    event=_event,
    send_back=lambda reason: {"decision": "deny", "reason": FEEDBACK_MARK + reason},
    advice="Gemini CLI runs a project's hooks only in a folder that you trust.",
    runs_git_hooks=False,
    comments=True,
    renewed={"timeout": (30_000, _MILLISECONDS)},
)
