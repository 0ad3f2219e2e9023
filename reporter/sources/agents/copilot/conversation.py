"""Reads the events of one agent in a Copilot CLI session: the main one, or a sub-agent."""

import re
from collections import Counter

from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.copilot.hooks import SHELLS
from reporter.sources.agents.copilot.results import LOGS, command_result, notified_result, result_text
from reporter.sources.agents.edits import FileEdit, hunks, patch_edits, tool_edit
from reporter.sources.agents.rows import text_arguments
from reporter.sources.agents.transcript import Transcript
from reporter.sources.json_text import Row, as_object, json_object

_SHELL_TOOLS = {*SHELLS, "local_shell"}
_POLL_TOOLS = {f"{verb}_{shell}" for verb in ("read", "write", "stop") for shell in SHELLS}
_EDIT_TOOLS = {"edit", "create", "str_replace", "insert"}
_TARGET_KEYS = ("path", "shellId", "agent_type", "skill")
_LINE_NUMBER = re.compile(r"^\d+\. ", re.MULTILINE)
_PROMPT_SOURCES = ("user", "agent-", "command", "schedule")


class CopilotConversation:
    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.tokens: Counter[str] = Counter()
        self._open: dict[str, tuple[str, str]] = {}
        """This holds each call's tool, with its command or target."""
        self._reasons: list[str] = []

    def hear(self, message: Row) -> None:
        text = message["content"]
        if any(reason in text for reason in self._reasons):
            self._reasons.clear()
            self.transcript.feedback(text)
        elif (message.get("source") or "user").startswith(_PROMPT_SOURCES) and not message.get(
            "isAutopilotContinuation"
        ):
            self.transcript.prompt(text)

    def hook_ended(self, hook: Row) -> None:
        """The reason of one that sends the agent back comes next, as a user's message."""
        output = as_object(hook.get("output"))
        if output.get("decision") == "block" and isinstance(reason := output.get("reason"), str) and reason.strip():
            self._reasons = [*self._reasons[-9:], reason.strip()]

    def start(self, call: Row, *, by_user: bool = False) -> None:
        name, tool, arguments = call["toolCallId"], call["toolName"], call.get("arguments")
        if name in self._open and self._open[name][0] == "shell" and not by_user:
            return  # A user's own command is announced twice.
        given = text_arguments(json_object(arguments))
        if tool in _SHELL_TOOLS and "command" in given:
            self._open[name] = "shell", given["command"]
            shell = tool if tool in SHELLS else None
            self.transcript.command(name, given["command"], by="user" if by_user else "agent", shell=shell)
            return
        target = next(filter(None, map(given.get, _TARGET_KEYS)), "")
        if tool == "str_replace_editor" and "command" in given:
            tool = given["command"]
        self._open[name] = tool, target
        self.transcript.tool(name, tool, target or None, _edits(tool, target, arguments, given), arguments=arguments)

    def complete(self, completion: Row) -> None:
        transcript, name, succeeded = self.transcript, completion["toolCallId"], completion.get("success")
        tool, target = self._open.pop(name, ("shell", ""))
        if tool == "shell":
            transcript.result(name, result := command_result(completion))
            if result.exit_code == 0 and not result.partial and (shown := LOGS.shown_by(target)):
                transcript.show_log(shown[0], result.output, whole=shown[1])
            return
        diff = as_object(completion.get("result")).get("detailedContent") if tool in _EDIT_TOOLS else None
        transcript.result(
            name, ToolResult(result_text(completion), failed=not succeeded, hunks=hunks(diff or "") or None)
        )
        if succeeded and tool in _POLL_TOOLS:
            news = ToolResult(state="interrupted") if tool.startswith("stop_") else command_result(completion)
            transcript.poll(target, news)
        elif succeeded and tool == "view" and (log := LOGS.named_in(target)):
            transcript.show_log(log, _LINE_NUMBER.sub("", result_text(completion)), whole=False)

    def notified(self, notice: Row) -> None:
        if notice.get("type") in {"shell_completed", "shell_detached_completed"}:
            self.transcript.poll(notice["shellId"], notified_result(notice))

    def close(self) -> None:
        self.transcript.usage(**self.tokens)
        self.transcript.close()


def _edits(tool: str, path: str, arguments: object, given: dict[str, str]) -> list[FileEdit]:
    if tool == "apply_patch":
        return patch_edits(given.get("input") or given.get("patch") or str(arguments))
    return [tool_edit(path, given)] if path and tool in _EDIT_TOOLS else []
