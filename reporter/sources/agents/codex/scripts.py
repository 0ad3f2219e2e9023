"""Code mode, in which one call is a script that may run any number of commands and patches.

Codex logs each of those as an event, and the events are read. Only where it logged none does the script's text count.
"""

import re
from dataclasses import dataclass, field
from functools import cached_property

from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.codex.javascript import ScriptText, read_script
from reporter.sources.agents.codex.results import in_sequence, printed_results, result_of
from reporter.sources.agents.edits import FileEdit
from reporter.sources.agents.transcript import Transcript
from reporter.sources.json_text import Row

SCRIPT = "exec"
"""The tool that takes JavaScript."""

_TOOLS_OF_COMMANDS = re.compile("exec_command|shell_command|write_stdin")


@dataclass
class _Script:
    call: str
    source: str
    place: Row
    printed: list[str] = field(default_factory=list)
    logged_commands: bool = False

    @cached_property
    def text(self) -> ScriptText:
        return read_script(self.source)


class Scripts:
    """Holds each script until it ends, when it is known whether its text is needed."""

    def __init__(self, transcript: Transcript, *, logs_all: bool) -> None:
        self._transcript, self._logs_all = transcript, logs_all
        self._open: dict[str, _Script] = {}
        """By the id of the call whose output is awaited or, between two such calls, by the name of the cell."""
        self.any_ran = self._logs_patches = False
        self.running: set[str] = set()
        """The processes that were recorded from a script's text, and whose end an event may yet tell."""

    def begin(self, call: str, source: str) -> None:
        if call not in self._open:
            self._open[call], self.any_ran = _Script(call, source, self._transcript.place()), True

    def wait(self, call: str, cell: str) -> None:
        if cell in self._open:
            self._open[call] = self._open.pop(cell)

    def logged(self, *, patch: bool) -> None:
        """An event names no script, so it counts for all that are under way."""
        self._logs_patches |= patch
        for script in self._open.values():
            script.logged_commands |= not patch

    def output(self, call: str, text: str) -> bool:
        """Take a call's output, if it is a script's."""
        if not (script := self._open.pop(call, None)):
            return False
        result = result_of(text)
        script.printed.append(result.output)
        if result.handle:
            self._open[result.handle] = script
        else:
            result.output = "".join(script.printed)
            self._record(script, result)
        return True

    def close(self) -> None:
        for key, script in self._open.items():
            self._record(script, None if key == script.call else ToolResult("".join(script.printed), state="running"))

    def _record(self, script: _Script, result: ToolResult | None) -> None:
        # An event is written when its command ends. One that was refused, or is still running, has none.
        all_logged = self._logs_all and result is not None and result.state not in ("refused", "running")
        patches = [] if self._logs_patches or all_logged else script.text.patches
        if script.logged_commands or not _TOOLS_OF_COMMANDS.search(script.source):
            self._as_tool(script, result, patches)
            return
        printed = printed_results(result.output) if result and result.state == "unknown" and not result.failed else []
        left_running = any(part.handle for part in printed) and script.text.commands
        if script.text.runs_commands and (left_running or not all_logged):
            self._as_commands(script, result, printed, patches)
            return
        self._as_tool(script, result, patches)
        if result and not all_logged and script.text.polls:
            # A script that names the process while it runs has, by its silence, said that it ended.
            is_over = ".session_id" in script.source
            news = (
                in_sequence(printed)
                if printed
                else ToolResult(result.output, state="unknown" if is_over else "running")
            )
            self._transcript.poll(script.text.polls, news, appends=True)

    def _as_tool(self, script: _Script, result: ToolResult | None, patches: list[FileEdit]) -> None:
        self._transcript.tool(script.call, SCRIPT, edits=patches, place=script.place)
        if result:
            self._transcript.result(script.call, ToolResult(result.output, failed=result.failed))

    def _as_commands(
        self, script: _Script, result: ToolResult | None, printed: list[ToolResult], patches: list[FileEdit]
    ) -> None:
        transcript, commands = self._transcript, script.text.commands
        if not (self._logs_all or transcript.inherited):
            transcript.source.limit(
                "Codex logged no events for some of its scripts. Their commands are known only where the script "
                "spells them out and is sure to run them, and their exit codes only where it printed them."
            )
        pairs: list[tuple[str, ToolResult | None]]
        if printed and len(commands) == 1:
            pairs = [(commands[0], in_sequence(printed))]
        elif printed and len(commands) == len(printed):
            pairs = list(zip(commands, printed, strict=True))
        else:  # As a comment, a script whose commands are unsure cannot be mistaken for shell.
            text = "\n".join(commands or (f"# {line}" for line in script.source.strip().split("\n")))
            pairs = [(text, ToolResult(in_sequence(printed).output, state="unknown") if printed else result)]
        for index, (text, own) in enumerate(pairs):
            place, changes = (None, []) if index else (script.place, patches)
            transcript.command(script.call, text, script.text.folder, patches=changes, place=place)
            if own:
                self.running.update(filter(None, [own.handle]))
                transcript.result(script.call, own)
        transcript.session.tool_calls -= len(pairs) - 1
