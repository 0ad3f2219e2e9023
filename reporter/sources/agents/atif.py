"""Trajectories in ATIF, Harbor's interchange format. It has no notion of a command, so tools are known by name."""

import re
from collections import defaultdict
from collections.abc import Iterator

from reporter.model.session import Session
from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.claude.results import command_result
from reporter.sources.agents.codex.calls import call_of
from reporter.sources.agents.codex.results import result_of
from reporter.sources.agents.edits import tool_edit
from reporter.sources.agents.rows import text_arguments, text_of
from reporter.sources.agents.sessions import SessionInfo, SessionReader
from reporter.sources.agents.transcript import COMPACTED, Transcript
from reporter.sources.json_text import Row, json_object, label
from reporter.sources.source import Source

_NEWEST_VERSION = (1, 8)
_VERSION = re.compile(r"ATIF-v(\d{1,4})\.(\d{1,4})")
_SHELL_TOOLS = {"bash_command", "Bash", "bash", "execute_bash", "run_shell_command"}
_CODEX_TOOLS = {"shell", "shell_command", "exec_command", "apply_patch"}
_EDIT_TOOLS = {"Edit", "MultiEdit", "Write", "NotebookEdit", "edit", "write", "write_file", "replace"}
_EDITORS = {"str_replace_editor", "str_replace_based_edit_tool", "file_editor"}
# mini-swe-agent opens a result with the code, and OpenHands closes it with one.
_OPENING_CODE = re.compile(r'\s*(?:<returncode>|\{\s*"returncode": |Exit code )(-?\d{1,10})\b')
_CLOSING_CODE = re.compile(r"\[(?:The command completed|Command finished) with exit code (-?\d{1,10})\.?\]\s*$")


class _AtifTrajectory:
    def __init__(self, source: Source, document: Row, pointer: str, info: SessionInfo) -> None:
        agent = document["agent"]
        session = Session(
            ref=source.ref(pointer=pointer or None),
            id=info.id,
            parent=info.parent,
            runtime=agent["name"],
            version=None if agent.get("version") == "unknown" else agent.get("version"),
        )
        self._source, self._document, self._pointer = source, document, pointer
        self._transcript = Transcript(source, session)

    def read(self) -> None:
        source, transcript, session = self._source, self._transcript, self._transcript.session
        for index, step in enumerate(self._document["steps"]):
            with source.reading(ref := source.ref(pointer=f"{self._pointer}/steps/{index}")):
                if not step.get("is_copied_context"):
                    # Claude Code dates its rows out of order, and so do trajectories made from them.
                    transcript.row(ref, step.get("timestamp"), in_order=session.runtime != "claude-code")
                    self._step(step)
        if not any(isinstance(step, dict) and step.get("metrics") for step in self._document["steps"]):
            with source.reading(source.ref(pointer=f"{self._pointer}/final_metrics")):
                totals = self._document.get("final_metrics") or {}
                self._usage({key.removeprefix("total_"): value for key, value in totals.items()})
        transcript.close()
        source.note_version(session.ref, session.runtime.lower(), session.version)
        if self._document.get("continued_trajectory_ref"):
            source.limit("An ATIF trajectory goes on in another file, which counts only if it is among the sources.")

    def _step(self, step: Row) -> None:
        results = (step.get("observation") or {}).get("results") or []
        if any(ref.get("trajectory_path") for result in results for ref in result.get("subagent_trajectory_ref") or ()):
            self._source.limit(
                "An ATIF trajectory names sub-agents' files, which count only if they are among the sources."
            )
        match step["source"]:
            case "user":
                self._transcript.prompt(text_of(step["message"]))
            case "agent":
                self._agent_step(step, results)
            case "system":
                if "context_management" in (step.get("extra") or {}):
                    self._transcript.incident(COMPACTED)
            case other:
                self._source.note_unknown(f"step from {other}")

    def _agent_step(self, step: Row, results: list[Row]) -> None:
        transcript, calls, extra = self._transcript, step.get("tool_calls") or [], step.get("extra") or {}
        transcript.model(step.get("model_name") or self._document["agent"].get("model_name"))
        transcript.cwd = text_arguments(extra).get("cwd", transcript.cwd)
        transcript.say(self._said(text_of(step.get("message"))))
        answers = defaultdict(list)
        for result in results:
            answers[result.get("source_call_id")].append(result)
        unnamed = answers[None]
        for index, call in enumerate(calls):
            name = call["tool_call_id"]
            self._call(name, call["function_name"], call.get("arguments"))
            if own := answers[name] or (unnamed[index : index + 1] if len(unnamed) == len(calls) else []):
                transcript.result(name, _result(call["function_name"], own, extra if len(calls) == 1 else {}))
            elif unnamed:  # One screen answers all the calls. It is kept once, with the last.
                screen = _text(unnamed) if index == len(calls) - 1 else ""
                transcript.result(name, ToolResult(screen, state="unknown", partial=True))
        self._usage(step.get("metrics") or {})

    def _usage(self, metrics: Row) -> None:
        """`prompt_tokens` includes the cache. What was written to it has no field, but a usual name under `extra`."""
        prompt, read, extra = metrics.get("prompt_tokens"), metrics.get("cached_tokens"), metrics.get("extra") or {}
        written = extra.get("cache_creation_input_tokens", extra.get("total_cache_creation_input_tokens"))
        self._transcript.usage(
            input_tokens=prompt and max(0, prompt - (read or 0) - (written or 0)),
            cache_read_tokens=read,
            cache_write_tokens=written,
            output_tokens=metrics.get("completion_tokens"),
            cost_usd=metrics.get("cost_usd"),
        )

    def _said(self, message: str) -> str:
        """Terminus can keep its raw reply, a JSON object of prose and keystrokes, in place of tool calls."""
        reply = json_object(message)
        if not {"analysis", "commands"} <= reply.keys():
            return message
        self._source.limit(
            "An ATIF trajectory has commands only inside the agent's replies, where they are not counted."
        )
        return "\n".join(filter(None, map(text_arguments(reply).get, ("analysis", "plan"))))

    def _call(self, call: str, name: str, arguments: object) -> None:
        transcript, given = self._transcript, text_arguments(arguments)
        command = given.get("command", given.get("keystrokes"))
        path = given.get("file_path") or given.get("path") or given.get("filePath") or given.get("notebook_path")
        if name in _CODEX_TOOLS:
            native = call_of({"type": "function_call", "name": name, "arguments": arguments})
            if native.command is None:
                transcript.tool(call, native.name, edits=native.patches)
            else:
                transcript.command(call, native.command, native.cwd)
        elif name in _SHELL_TOOLS and command is not None:
            transcript.command(call, command.removesuffix("\n"))
        else:
            edits = name in _EDIT_TOOLS or (name in _EDITORS and command != "view")
            transcript.tool(call, name, path, [tool_edit(path, arguments)] if path and edits else [])
            if name == "finish":
                transcript.say(given.get("message", ""))


def _text(results: list[Row]) -> str:
    return "\n".join(text_of(result.get("content")) for result in results)


def _result(tool: str, results: list[Row], step_extra: Row) -> ToolResult:
    text, extra = _text(results), step_extra | (results[0].get("extra") or {})
    flag = extra.get("tool_result_is_error", (extra.get("tool_result_metadata") or {}).get("is_error"))
    if tool in _CODEX_TOOLS:
        return result_of(text)
    if tool == "Bash" and (flag is not None or text.startswith("Exit code ")):
        return command_result(text, flag is None or bool(flag), {})
    if tool not in _SHELL_TOOLS:
        return ToolResult(text, failed=bool(flag) or (tool in _EDITORS and text.startswith("ERROR")))
    code = _OPENING_CODE.match(text) or _CLOSING_CODE.search(text[-80:])
    if code and int(code[1]) >= 0:  # OpenHands gives -1 for a command that is still running.
        return ToolResult(text, int(code[1]))
    return ToolResult(text, failed=bool(flag), state="exited" if flag else "unknown")


def _trajectories(source: Source) -> Iterator[tuple[Row, str, SessionInfo]]:
    """The document and those embedded in it. They may share a `session_id`, but each gets an id of its own."""
    waiting: list[tuple[Row, str, str | None]] = [(source.mapping, "", None)]
    taken = set()
    while waiting:
        document, pointer, parent = waiting.pop()
        key = document.get("session_id")
        name = document.get("trajectory_id") or key or source.name
        name = f"{name}#{pointer}" if name in taken else name
        taken.add(name)
        yield document, pointer, SessionInfo(name, None if key == name else key, parent)
        children = list(enumerate(document.get("subagent_trajectories") or ()))
        waiting += [(child, f"{pointer}/subagent_trajectories/{index}", name) for index, child in reversed(children)]


def _read(source: Source) -> None:
    version = _VERSION.match(source.mapping["schema_version"])
    if not version or (int(version[1]), int(version[2])) > _NEWEST_VERSION:
        source.note_newer(label(source.mapping["schema_version"]))
    source.limit(
        "ATIF has no field for an exit code or a file change. They are known only where a tool's text gives them."
    )
    for document, pointer, info in _trajectories(source):
        with source.reading(source.ref(pointer=pointer or None)):
            _AtifTrajectory(source, document, pointer, info).read()


READER = SessionReader(
    "ATIF trajectory",
    lambda source: source.mapping["schema_version"].startswith("ATIF-") and "steps" in source.mapping,
    _read,
    holds=lambda source: (info for _, _, info in _trajectories(source)),
)
