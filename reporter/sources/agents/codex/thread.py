"""The items of one Codex session. Each is read once, although events and compactions repeat them."""

import json
import re
from html import unescape

from reporter.model.session import Session
from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.codex.calls import CodexCall, call_of
from reporter.sources.agents.codex.events import LoggedWork
from reporter.sources.agents.codex.results import event_result, output_text, result_of
from reporter.sources.agents.codex.scripts import SCRIPT, Scripts
from reporter.sources.agents.rows import text_of
from reporter.sources.agents.transcript import COMPACTED, Transcript
from reporter.sources.json_text import Row
from reporter.sources.source import Source

_CALLS = {"function_call", "custom_tool_call", "local_shell_call"}
_OUTPUTS = {"function_call_output", "custom_tool_call_output"}
_QUIET = {
    "additional_tools", "agent_message", "compaction", "compaction_summary", "compaction_trigger",
    "configuration_update", "context_compaction", "dynamic_tools_updated", "ghost_snapshot", "image_generation_call",
    "inter_agent_communication", "inter_agent_communication_metadata", "realtime_item", "reasoning",
    "security_risk_score", "token_usage_record", "tool_search_call", "tool_search_output", "web_search_call",
    "world_state",
}  # fmt: skip
# The user's own command is also a message, and a poll's event repeats that of its command.
_NO_COMMAND_OF_ITS_OWN = {"user_shell", "unified_exec_interaction"}
_TOKENS = ("input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens")
# Codex puts its own instructions into user messages, each as one element or under this heading.
_INJECTED = re.compile(
    r"""\s*(?:\#\ AGENTS\.md\ instructions | </?image\b | <(?:\w{1,30}_(?:instructions|context|notification)
    | turn_aborted | skill | recommended_plugins)>)""",
    re.VERBOSE,
)
_HOOK_FEEDBACK = re.compile(r"\s*<hook_prompt\b[^>]*>")
_TIMING = re.compile(r"\AWall time: [^\n]*\nOutput:\n?")
CWD_TAG = re.compile(r"<cwd>([^<\n]+)</cwd>")
_TYPED_COMMAND = "<user_shell_command>\n<command>\n"


class Thread:
    """The rows of one session."""

    def __init__(self, source: Source, session: Session, *, logs_all: bool = False) -> None:
        """With `logs_all`, each command and patch has an event."""
        self.transcript = Transcript(source, session)
        self.tokens: dict[str, int] = {}
        self.inherited_tokens: dict[str, int] = {}
        self.continues = False
        """Its history is in another file."""
        self._calls: dict[str, CodexCall] = {}
        self._ends: dict[str, ToolResult] = {}
        self._processes: dict[str, str] = {}
        self._known: set[str] = set()
        self._interrupted: set[str] = set()
        self._failed_tools: set[str] = set()
        self._logs_all, self._turn = logs_all, 0
        self._scripts, self._logged = Scripts(self.transcript, logs_all=logs_all), LoggedWork(self.transcript)

    def read(self, kind: str, item: Row) -> None:
        if kind == "message":
            self._message(item)
        elif kind == "custom_tool_call" and item["name"] == SCRIPT:
            self._scripts.begin(item["call_id"], item["input"])
        elif kind in _CALLS:
            self._call(item.get("call_id") or item["id"], call_of(item))
        elif kind in _OUTPUTS:
            self._output(item["call_id"], output_text(item["output"]))
        elif kind == "event_msg":
            self._event(item)
        elif kind == "turn_context":
            self.transcript.model(item.get("model"))
            self._move_to(item.get("cwd"))
        elif kind == "compacted":
            self.transcript.incident(COMPACTED)
        elif kind not in _QUIET:
            self.transcript.source.note_unknown(kind)

    def close(self) -> None:
        transcript, inherited = self.transcript, self.inherited_tokens
        self._scripts.close()
        for call, result in self._ends.items():
            transcript.result(call, result)
        if self.tokens:  # Its input includes the cache.
            given, read, written, output = (max(0, self.tokens[key] - inherited.get(key, 0)) for key in _TOKENS)
            fresh = max(0, given - read - written)
            transcript.usage(
                input_tokens=fresh, cache_read_tokens=read, cache_write_tokens=written, output_tokens=output
            )
        transcript.close()

    def _move_to(self, cwd: object) -> None:
        if isinstance(cwd, str):
            self.transcript.cwd = cwd
            self.transcript.session.cwd = self.transcript.session.cwd or cwd

    def _message(self, item: Row) -> None:
        if item["role"] == "assistant":
            self.transcript.say(text_of(item["content"]))
        elif item["role"] == "user":
            content = item["content"]
            texts = [content] if isinstance(content, str) else [text_of([block]) for block in content]
            if typed := "\n".join(filter(self._is_prompt, texts)):
                self.transcript.prompt(typed)
                self._turn = self.transcript.mark()

    def _is_prompt(self, text: str) -> bool:
        """Take in what Codex itself wrote as the user. Whatever is left is a prompt."""
        if text.startswith(_TYPED_COMMAND):
            command, _, result = text.removeprefix(_TYPED_COMMAND).partition("\n</command>\n<result>\n")
            self.transcript.command("typed", command, by="user")
            self.transcript.result("typed", result_of(result.rpartition("\n</result>")[0]))
            return False
        if feedback := _HOOK_FEEDBACK.match(text):
            self.transcript.feedback(unescape(text[feedback.end() :].rstrip().removesuffix("</hook_prompt>")))
            return False
        if text.startswith("<environment_context>") and (cwd := CWD_TAG.search(text)):
            self._move_to(cwd[1])
        return not _INJECTED.match(text)

    def _call(self, name: str, call: CodexCall) -> None:
        if self._calls.get(name) == call:
            return
        self._calls[name] = call
        self._known.add(name)
        if call.polls:
            self._scripts.wait(name, call.polls)
            if call.interrupts:
                self._interrupted.add(call.polls)
        elif call.patches and self._logs_all:
            self._logged.leave_gap()
        if call.command is not None:
            self.transcript.command(name, call.command, call.cwd)
        else:
            self.transcript.tool(
                name, call.name, call.target or call.polls, call.patches, call.cwd, arguments=call.arguments
            )

    def _output(self, name: str, text: str) -> None:
        call = self._calls.pop(name, None)
        if call and call.command is None:
            self._tool_output(name, call, text)
        if self._scripts.output(name, text) or (call and call.command is None):
            return
        result, end = result_of(text), self._ends.pop(name, None)
        if end and (result.exit_code is None or result.partial):
            result = end
        if result.handle:
            self._processes[name] = result.handle
        self.transcript.result(name, result)

    def _tool_output(self, name: str, call: CodexCall, text: str) -> None:
        if call.name == "wait" or not (call.polls or call.patches):
            self.transcript.result(name, ToolResult(_TIMING.sub("", text), failed=name in self._failed_tools))
            return
        result = result_of(text)
        if call.polls and result.state != "unknown":
            self.transcript.poll(call.polls, self._unless_interrupted(call.polls, result), appends=True)
            failed = False
        else:  # A patch that took effect has exit code 0 or says so. Why one did not is free text.
            silent = result.state == "unknown" and not result.output.startswith("Success")
            failed = result.failed or silent
        self.transcript.result(name, ToolResult(failed=failed))

    def _event(self, event: Row) -> None:
        """Most events repeat an item. These say something more."""
        match event["type"]:
            case "token_count" if event.get("info"):
                self._count_tokens(event["info"])
            case "task_started":
                self.transcript.begin_turn()
            case "exec_command_end":
                self._command_ended(event["call_id"], event)
            case "item_completed" if event["item"].get("type") == "CommandExecution":
                self._command_ended(event["item"]["id"], event["item"], event.get("started_at_ms"))
            case "patch_apply_end":
                self._patch_ended(event["call_id"], event)
            case "item_completed" if event["item"].get("type") == "FileChange":
                self._patch_ended(event["item"]["id"], event["item"])
            case "mcp_tool_call_end":
                self._tool_ended(event["call_id"], event["invocation"], event["result"].get("Ok"))
            case "item_completed" if event["item"].get("type") == "McpToolCall":
                self._tool_ended(event["item"]["id"], event["item"], event["item"].get("result"))
            case _:
                self._notice(event)

    def _notice(self, event: Row) -> None:
        match event["type"]:
            case "thread_name_updated":
                self.transcript.title(event.get("thread_name"))
            case "undo_completed" if event.get("success"):  # Unlike a rollback, it puts the files back.
                self.transcript.rewind(self._turn)
            case "turn_aborted":
                self.transcript.incident(f"The turn was aborted: {event.get('reason') or 'no cause was recorded'}.")
            case "thread_rolled_back":
                self.transcript.incident("The conversation was rolled back. What had run is still counted.")
            case "error":
                self.transcript.incident(f"The runtime reported an error: {event.get('message')}")

    def _count_tokens(self, info: Row) -> None:
        total, last = info["total_token_usage"], info.get("last_token_usage")
        tokens = {key: int(total.get(key) or 0) for key in _TOKENS}
        if self.continues and last and not self.tokens:  # The count goes on from the history's.
            self.inherited_tokens = {key: tokens[key] - int(last.get(key) or 0) for key in _TOKENS}
        self.tokens = tokens

    def _command_ended(self, name: str, event: Row, started_ms: object = None) -> None:
        process = f"Process {event.get('process_id')}"
        if handle := self._processes.pop(name, process if process in self._scripts.running else None):
            self._scripts.running.discard(handle)
            self.transcript.poll(handle, self._unless_interrupted(handle, event_result(event)), whole=True)
        elif name in self._calls and self._calls[name].command is not None:
            self._ends[name] = event_result(event)
        elif event.get("source") not in _NO_COMMAND_OF_ITS_OWN and self._is_from_a_script(name):
            self._scripts.logged(patch=False)
            self._logged.command(name, event, started_ms)

    def _patch_ended(self, name: str, event: Row) -> None:
        if self._is_from_a_script(name):
            self._scripts.logged(patch=True)
            self._logged.patch(name, event)

    def _tool_ended(self, name: str, asked: Row, reply: Row | None) -> None:
        """Only its event says that an MCP tool failed."""
        result = ToolResult(json.dumps(reply), failed=not reply or bool(reply.get("isError")))
        if self._is_from_a_script(name):
            self._logged.tool(name, asked, result)
        elif result.failed:
            self._failed_tools.add(name)

    def _is_from_a_script(self, name: str) -> bool:
        """Its events have ids of their own, which no call has."""
        is_new = name not in self._known
        self._known.add(name)
        return is_new and (self._logs_all or self._scripts.any_ran)

    def _unless_interrupted(self, handle: str, result: ToolResult) -> ToolResult:
        if handle in self._interrupted and result.exit_code:
            result.state = "interrupted"
        return result
