"""Copilot CLI gives its hooks no call id, and denies a command if the hook before it exits with an error."""

import json

from reporter.sources.agents.hooks import AgentHooks, Payload, ShellEvent, TurnEnd, hook_command, hook_settings

SHELLS = ("bash", "powershell")
_COMMAND, _MATCHER = hook_command("copilot"), "|".join(SHELLS)


def _calls(seconds: int) -> Payload:
    return {"type": "command", "bash": _COMMAND, "timeoutSec": seconds, "powershell": _COMMAND}


def _event(payload: Payload) -> ShellEvent | TurnEnd | None:
    """A payload does not name its event."""
    session, cwd = payload["sessionId"], payload["cwd"]
    if "stopReason" in payload:
        end = TurnEnd(session, cwd, payload.get("transcriptPath"), continued=payload.get("stop_hook_active"))
        return None if payload.get("agentId") else end  # A sub-agent's end is no turn's.
    if payload.get("toolName") not in SHELLS:
        return None
    asked = json.loads(given) if isinstance(given := payload["toolArgs"], str) else given
    output = payload.get("toolResult", {}).get("textResultForLlm", "")
    return ShellEvent(
        "after" if "toolResult" in payload else "before",
        session,
        cwd,
        asked.get("command", ""),
        output=output,
        background=asked.get("mode") == "async" or " is still running after " in output.rpartition("\n")[2],
    )


HOOKS = AgentHooks(
    name="copilot",
    title="Copilot CLI",
    home=".copilot",
    file=".github/hooks/reporter.json",
    settings={"version": 1} | hook_settings(_calls, _MATCHER, ["preToolUse", "postToolUse"], "agentStop"),
    event=_event,
    tell=None,
    advice="Copilot CLI runs a project's hooks only in a folder that you trust.",
    renewed={"matcher": ("bash", _MATCHER), "powershell": (None, _COMMAND)},
)
