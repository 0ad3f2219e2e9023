"""How an agent calls reporter. A module named `hooks` that has an `AgentHooks` adds an agent to `enable` and `hook`.

Such a module is loaded on each of the agent's commands, so it imports only this one, `git.run_notes` and the
standard library.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

Payload = dict[str, Any]

COMMAND_SECONDS, TURN_SECONDS = 30, 120
"""How long an agent should wait for the hook on a command, and for that at the end of a turn."""
FEEDBACK_MARK = "Hook feedback:\n"
"""Some agents take a hook's reason for a user's message, and nothing else would tell it from one."""
SHELL_TOOLS = ("Bash", "PowerShell")
"""As Claude Code names them."""


class ShellEvent(NamedTuple):
    """A shell command is about to run, or has ended."""

    moment: Literal["before", "after"]
    session: str
    cwd: str
    line: str
    call: str | None = None
    """The tool call's id, as the session's reader gives it."""
    transcript: str | None = None
    output: str = ""
    background: bool = False


class TurnEnd(NamedTuple):
    """The agent is about to hand back to its user."""

    session: str
    cwd: str
    transcript: str | None
    """The session's file or database. Without it, the session is looked for in the agent's store."""
    closing: str | None = None
    """The closing message, which the transcript may not hold yet."""
    turn: str | None = None
    """An id that stays the same when a hook sends the agent back."""
    continued: bool | None = None
    """Whether a hook has sent it back in this turn, if the agent says."""


class AgentHooks(NamedTuple):
    name: str
    """As in `reporter hook NAME`. A user who has a program of this name has the agent."""
    title: str
    home: str
    """Its folder in the home of a user who has it."""
    file: str
    """Its settings, from the project's root."""
    settings: Payload | str
    """JSON to merge into the file, where each item of a list runs `command`; or the whole text of our own file."""
    event: Callable[[Payload], ShellEvent | TurnEnd | None]
    """Reads a payload, and may index into it freely."""
    send_back: Callable[[str], Payload] = lambda reason: {"decision": "block", "reason": reason}
    """What to print so that the agent goes on, with a reason for its model."""
    tell: Callable[[str], Payload] | None = lambda text: {"systemMessage": text}
    """What to print so that the user is shown a message."""
    advice: str = ""
    """What the user must do before the hooks run."""
    comments: bool = False
    """The agent allows comments in its settings."""
    runs_git_hooks: bool = True
    """If not, its own hooks share the report of a push."""
    renewed: Mapping[str, tuple[object, object]] = {}
    """For a key of a hook, the value that an earlier release wrote (None if it wrote none), and the present one."""
    own_command: str = ""
    """Its line, where `hook_command` will not do."""

    @property
    def command(self) -> str:
        return self.own_command or hook_command(self.name)


def path_from_url(path: str) -> str:
    """In a URL, a path on Windows has a slash before its drive: `/c:/shop`."""
    return path[1:] if path[:1] == "/" and path[2:3] == ":" else path


def hook_command(name: str) -> str:
    """Give a line that exits 0 in sh, PowerShell and cmd, even where reporter is missing or too old to know `hook`.

    It is committed, so every teammate's shell gets it, and Copilot CLI denies each command while it fails. sh and
    PowerShell end at the first `exit`. PowerShell heeds the `trap` wherever it stands, and so says nothing of a
    missing program. cmd knows neither `;` nor single quotes: it passes all up to the first `&` as arguments, which
    `hook` ignores. The three have no null device in common, and Windows PowerShell cannot parse `||`.
    """
    return f"reporter hook {name} ; exit 0 ; trap {{continue}} ; '& exit 0 &'"


def hook_settings(calls: Callable[[int], Payload], shell: str, events: Sequence[str], turn_event: str) -> Payload:
    """Hook into the `events` of the `shell` tool and the end of a turn. `calls` makes an entry with a timeout."""
    on_commands = {event: [{"matcher": shell} | calls(COMMAND_SECONDS)] for event in events}
    return {"hooks": on_commands | {turn_event: [calls(TURN_SECONDS)]}}


def common_settings(name: str, shell: str, *command_events: str) -> Payload:
    """These are settings in the form that Claude Code began, and other agents took up."""

    def calls(seconds: int) -> Payload:
        return {"hooks": [{"type": "command", "command": hook_command(name), "timeout": seconds}]}

    return hook_settings(calls, shell, command_events, "Stop")


def common_event(payload: Payload, turn_key: str) -> ShellEvent | TurnEnd | None:
    """Read a payload in that form."""
    event, transcript = payload["hook_event_name"], payload.get("transcript_path")
    session, cwd = payload.get("session_id", ""), payload.get("cwd", ".")
    if event == "Stop":
        closing, continued = payload.get("last_assistant_message"), payload.get("stop_hook_active")
        return TurnEnd(session, cwd, transcript, closing, payload.get(turn_key), continued)
    if event not in {"PreToolUse", "PostToolUse", "PostToolUseFailure"} or payload["tool_name"] not in SHELL_TOOLS:
        return None
    asked, result = payload["tool_input"], payload.get("tool_response") or payload.get("error") or {}
    result = {"stdout": result} if isinstance(result, str) else result
    return ShellEvent(
        "before" if event == "PreToolUse" else "after",
        session,
        cwd,
        asked["command"],
        payload.get("tool_use_id"),
        transcript,
        output=f"{result.get('stdout', '')}\n{result.get('stderr', '')}",
        background=bool(asked.get("run_in_background") or result.get("backgroundTaskId")),
    )
