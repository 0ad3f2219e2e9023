"""Reads the messages of a Gemini CLI session.

One is written again as its calls end, and again when the history is restated, by then with its output masked. So each
text, count of tokens, call and result is taken the first time that it is seen.
"""

from collections.abc import Iterator

from reporter.model.base import Ref
from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.edits import hunks, tool_edit
from reporter.sources.agents.gemini.hooks import SHELL_TOOL
from reporter.sources.agents.gemini.results import command_result, listed_results, tool_text, typed_command
from reporter.sources.agents.hooks import FEEDBACK_MARK
from reporter.sources.agents.rows import text_arguments
from reporter.sources.agents.transcript import COMPACTED, INTERRUPTED, Transcript
from reporter.sources.json_text import Row, as_object

_EDIT_TOOLS = {"write_file", "replace"}
_TARGET_KEYS = ("file_path", "absolute_path", "dir_path", "path", "agent_name")
_ENDED = {"success", "error", "cancelled"}
_NOT_TYPED = (
    "<session_context>", "<hook_context>", "This is the Gemini CLI. We are setting up", "System: Please continue",
    "Background execution update:", "Here is the user's editor context", "Here is a summary of changes in the user's",
)  # fmt: skip
_ATTACHED = "\n--- Content from referenced files ---"
_DELEGATED = "A Gemini CLI sub-agent's steps are in its own file, and count only if that is among the sources."
_SENT_BACK = "Agent execution blocked: "


class GeminiConversation:
    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self._marks: dict[str, int] = {}
        self._taken: set[tuple[str, ...]] = set()
        self._open: dict[str, Row] = {}
        self._heard: set[int] = set()
        self._compacted, self._last_notice = False, ""

    def read_row(self, ref: Ref, row: Row) -> None:
        """Read a line of a file of lines, which may also be a rewind or a patch."""
        transcript = self.transcript
        if "$rewindTo" in row:
            transcript.row(ref)
            if row["$rewindTo"] in self._marks:  # The file does not say whether the user kept the edits.
                transcript.rewind(self._marks[row["$rewindTo"]])
        elif "$set" in row or "projectHash" in row:
            fields = row.get("$set", row)
            transcript.title(fields.get("summary"))
            for message in fields.get("messages", ()):
                self.read(ref, message, restated=True)
        elif "type" in row:
            self.read(ref, row)
        elif "$patch" not in row:  # A patch changes what the model is shown of the past, not what happened.
            transcript.source.note_unknown(next(iter(row)))

    def read(self, ref: Ref, message: Row, *, restated: bool = False) -> None:
        transcript, name = self.transcript, message.get("id") or str(ref)
        is_new = name not in self._marks
        transcript.row(ref, message.get("timestamp"), in_order=is_new and not restated)
        self._marks.setdefault(name, transcript.mark())
        if message["type"] == "gemini":
            self._compacted &= not (is_new and message.get("model"))
            self._reply(ref, name, message)
        elif is_new and message["type"] == "user":
            self._user(message)
        elif is_new:
            self._notice(message["type"], _text_in(message.get("content")))

    def _first_time(self, *what: str) -> bool:
        if what in self._taken:
            return False
        self._taken.add(what)
        return True

    def _reply(self, ref: Ref, name: str, message: Row) -> None:
        transcript, content, calls = self.transcript, message.get("content"), message.get("toolCalls") or ()
        if isinstance(content, list) and not (calls or message.get("model")):
            return  # History, under a new id.
        transcript.model(message.get("model"))
        if (text := _text_in(content)) and self._first_time(name, "text"):
            transcript.say(text)
        if (tokens := message.get("tokens")) and self._first_time(name, "tokens"):
            sent, cached, tool, output, thoughts = (
                tokens.get(key) or 0 for key in ("input", "cached", "tool", "output", "thoughts")
            )
            transcript.usage(
                input_tokens=sent + tool - cached, cache_read_tokens=cached, output_tokens=output + thoughts
            )
        for call in calls:
            if self._first_time(name, "call", call["id"]):
                transcript.row(ref, message.get("timestamp"), in_order=False)
                self._call(call)
            if call.get("status") in _ENDED and call["id"] in self._open:
                transcript.row(ref, call.get("timestamp"), in_order=False)
                response = dict(_responses(call.get("result"), call["id"])).get(call["id"], {})
                self._result(call["id"], response, call["status"], call.get("resultDisplay"))

    def _call(self, call: Row) -> None:
        transcript, tool, given = self.transcript, call["name"], text_arguments(call.get("args"))
        self._open[call["id"]] = call
        if _is_command(call):
            cwd = transcript.folder_at(given.get("dir_path") or given.get("directory"))
            transcript.command(call["id"], given["command"], cwd)
            return
        target = next(filter(None, map(given.get, _TARGET_KEYS)), None)
        if tool == "invoke_agent" or "agentId" in call:
            transcript.source.limit(_DELEGATED)
        edits = [tool_edit(target, given)] if target and tool in _EDIT_TOOLS else []
        transcript.tool(call["id"], tool, target, edits, arguments=call.get("args"))

    def _result(self, name: str, response: Row, status: str, shown: object) -> None:
        transcript, call = self.transcript, self._open.pop(name)
        text = "\n".join(piece for piece in (response.get("error"), response.get("output")) if isinstance(piece, str))
        if _is_command(call):
            transcript.result(name, command_result(text, status, shown))
            return
        diff = as_object(shown).get("fileDiff")
        changed = hunks(diff) if diff else None
        transcript.result(name, ToolResult(tool_text(text), failed=status != "success", hunks=changed))
        if status == "success" and call["name"] == "list_background_processes":
            for process, result in listed_results(text):
                transcript.poll(process, result)
        elif status == "success" and call["name"] == "read_background_output":
            heading, _, log = text.partition("\n")
            transcript.show_log(str(call["args"]["pid"]), log, whole=heading.startswith("Full Log"))

    def _user(self, message: Row) -> None:
        transcript, content = self.transcript, message["content"]
        if responses := list(_responses(content)):
            for call, response in responses:
                if call in self._open:
                    self._result(call, response, "error" if "error" in response else "success", None)
            return
        text = _text_in(content).partition(_ATTACHED)[0]
        if "<state_snapshot>" in text and text.rstrip().endswith("</state_snapshot>"):
            self._compacted = True
            transcript.incident(COMPACTED)
        elif self._last_notice == _SENT_BACK + text.strip() or text.startswith(FEEDBACK_MARK):
            transcript.feedback(text.removeprefix(FEEDBACK_MARK))
        elif text and text != "Please continue." and not (self._compacted and hash(text) in self._heard):
            self._heard.add(hash(text))
            self._typed(text)

    def _typed(self, text: str) -> None:
        if typed := typed_command(text):
            self.transcript.command("typed", typed[0], by="user")
            self.transcript.result("typed", typed[1])
        else:
            self.transcript.prompt(text)

    def _notice(self, kind: str, text: str) -> None:
        self._last_notice = text.strip()
        if text.startswith(_SENT_BACK):
            return
        if kind == "error":
            self.transcript.incident(f"The runtime reported an error: {text}")
        elif kind not in {"info", "warning"}:
            self.transcript.source.note_unknown(kind)
        elif text == "Request cancelled.":
            self.transcript.incident(INTERRUPTED)


def _text_in(content: str | Row | list[str | Row] | None) -> str:
    """Return what was typed or said: no thought, and nothing that the runtime added."""
    parts: list[str | Row] = content if isinstance(content, list) else [content or ""]
    texts = (part if isinstance(part, str) else "" if part.get("thought") else part.get("text", "") for part in parts)
    return "\n".join(text for text in texts if text and not text.startswith(_NOT_TYPED))


def _is_command(call: Row) -> bool:
    return call["name"] == SHELL_TOOL and "command" in text_arguments(call.get("args"))


def _responses(content: object, unnamed: str = "") -> Iterator[tuple[str, Row]]:
    """Pair each call's id with its response. A restated result holds those of all the calls of its reply."""
    for part in content if isinstance(content, list) else [content]:
        if found := as_object(part).get("functionResponse"):
            yield found.get("id") or unnamed, found["response"]
