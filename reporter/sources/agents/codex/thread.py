"""The items of one Codex session. Each is read once, although events and compactions repeat them."""

import re
from html import unescape

from reporter.model.session import Session
from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.codex.calls import SCRIPT, CodexCall, call_of, command_call
from reporter.sources.agents.codex.results import event_result, in_sequence, output_text, result_of
from reporter.sources.agents.rows import text_of
from reporter.sources.agents.transcript import Transcript
from reporter.sources.json_text import Row
from reporter.sources.source import Source

_CALLS = {"function_call", "custom_tool_call", "local_shell_call"}
_OUTPUTS = {"function_call_output", "custom_tool_call_output"}
_QUIET = {
    "compaction", "compaction_summary", "context_compaction", "ghost_snapshot", "image_generation_call", "reasoning",
    "tool_search_call", "tool_search_output", "web_search_call", "world_state",
}  # fmt: skip
_TOKENS = ("input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens")
# Codex puts its own instructions into user messages, each as one element or under this heading.
_INJECTED = re.compile(
    r"""\s*(?:\#\ AGENTS\.md\ instructions | </?image\b | <(?:\w{1,30}_(?:instructions|context|notification)
    | turn_aborted | skill | recommended_plugins)>)""",
    re.VERBOSE,
)
_HOOK_FEEDBACK = re.compile(r"\s*<hook_prompt\b[^>]*>")
CWD_TAG = re.compile(r"<cwd>([^<\n]+)</cwd>")
_TYPED_COMMAND = "<user_shell_command>\n<command>\n"


class Thread:
    """The rows of one session."""

    def __init__(self, source: Source, session: Session) -> None:
        self.transcript = Transcript(source, session)
        self.tokens: dict[str, int] = {}
        self.inherited_tokens: dict[str, int] = {}
        self._calls: dict[str, CodexCall] = {}
        self._ends: dict[str, ToolResult] = {}
        self._processes: dict[str, str] = {}
        self._scripts_by_part: dict[str, list[tuple[str, list[str], dict[str, ToolResult]]]] = {}
        self._ran_scripts = False

    def read(self, kind: str, item: Row) -> None:
        if kind == "message":
            self._message(item)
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
            self.transcript.incident("The runtime compacted the conversation.")
        elif kind not in _QUIET:
            self.transcript.unknown(kind)

    def close(self) -> None:
        transcript = self.transcript
        for call, result in self._ends.items():
            transcript.result(call, result)
        if self.tokens:  # Its input includes the cache.
            given, read, written, output = (max(0, self.tokens[k] - self.inherited_tokens.get(k, 0)) for k in _TOKENS)
            fresh = max(0, given - read - written)
            transcript.usage(
                input_tokens=fresh, cache_read_tokens=read, cache_write_tokens=written, output_tokens=output
            )
        transcript.close()
        if self._ran_scripts:
            transcript.source.limit(
                "Codex ran commands from scripts. A script counts as one command, "
                "and has an exit code only if one was logged or printed."
            )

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
        parts, ended = list(dict.fromkeys(call.parts)), dict[str, ToolResult]()
        for part in parts:
            self._scripts_by_part.setdefault(part, []).append((name, parts, ended))
        if call.command is not None:
            self.transcript.command(name, call.command, call.cwd, patches=call.patches)
        else:
            self.transcript.tool(name, call.name, call.target or call.polls, call.patches, call.cwd)

    def _output(self, name: str, text: str) -> None:
        call = self._calls.pop(name, None)
        if call and call.command is None:
            self._tool_output(name, call, text)
            return
        result, end = result_of(text), self._ends.pop(name, None)
        if end and (result.exit_code is None or result.partial):
            result = end
        if result.handle:
            self._processes[name] = result.handle
        self._ran_scripts |= bool(call and call.name == SCRIPT)
        self.transcript.result(name, result)

    def _tool_output(self, name: str, call: CodexCall, text: str) -> None:
        if not (call.polls or call.patches):
            self.transcript.result(name, ToolResult(text))
            return
        result = result_of(text)
        if call.polls and (result.state != "unknown" or call.name != "write_stdin"):
            self.transcript.poll(call.polls, result, appends=True)
            failed = False
        else:  # A patch that took effect has exit code 0 or says so. Why one did not is free text.
            silent = result.state == "unknown" and call.name != SCRIPT and not result.output.startswith("Success")
            failed = result.failed or silent
        self.transcript.result(name, ToolResult(failed=failed))

    def _event(self, event: Row) -> None:
        """Most events repeat an item. These say something more."""
        match event["type"]:
            case "token_count" if event.get("info"):
                total = event["info"]["total_token_usage"]
                self.tokens = {key: int(total.get(key) or 0) for key in _TOKENS}
            case "exec_command_end":
                self._command_ended(event["call_id"], event)
            case "item_completed" if event["item"].get("type") == "CommandExecution":
                self._command_ended(event["item"]["id"], event["item"])
            case "turn_aborted":
                self.transcript.incident(f"The turn was aborted: {event.get('reason') or 'no cause was recorded'}.")
            case "thread_rolled_back":
                self.transcript.incident("The conversation was rolled back. What had run is still counted.")
            case "error":
                self.transcript.incident(f"The runtime reported an error: {event.get('message')}")

    def _command_ended(self, name: str, event: Row) -> None:
        result = event_result(event)
        if name not in self._calls and name not in self._processes:
            self._part_ended(command_call("shell", event.get("command")).command, result)
        else:
            self._ended(name, result)

    def _part_ended(self, command: str | None, result: ToolResult) -> None:
        """A script's commands end under ids of their own, so their text says which script they belong to."""
        if command is None or not (scripts := self._scripts_by_part.get(command)):
            return
        name, parts, ended = scripts.pop()
        ended[command] = result
        if len(ended) == len(parts):
            self._ended(name, in_sequence([ended[each] for each in parts]))

    def _ended(self, name: str, result: ToolResult) -> None:
        if handle := self._processes.pop(name, None):
            self.transcript.poll(handle, result, whole=True)
        elif name in self._calls and self._calls[name].command is not None:
            self._ends[name] = result
