"""Codex's tool calls, in each of the shapes that it has given them."""

import re
import shlex
from dataclasses import dataclass, field

from reporter.sources.agents.edits import FileEdit, patch_edits
from reporter.sources.agents.rows import text_arguments
from reporter.sources.json_text import Row, json_object

_COMMAND_KEYS = {"shell": "command", "container.exec": "command", "shell_command": "command", "exec_command": "cmd"}
_PATCH_PROGRAMS = ("apply_patch", "applypatch")
_SHELL = re.compile(r"(?:.*[/\\])?(?:(?:ba|z|da|k)?sh|pwsh|powershell)(?:\.exe)?")
_SCRIPT_FLAGS = {"-c", "-lc", "-Command"}


@dataclass(slots=True)
class CodexCall:
    """What a call does: it runs `command`, asks after the process `polls`, or neither."""

    name: str
    command: str | None = None
    cwd: str | None = None
    polls: str | None = None
    target: str | None = None
    patches: list[FileEdit] = field(default_factory=list)
    interrupts: bool = False
    """It sends Ctrl-C to the process that it asks after."""
    arguments: Row | None = None


def call_of(item: Row) -> CodexCall:
    if item["type"] == "local_shell_call":
        return command_call("shell", item["action"]["command"], item["action"].get("working_directory"))
    name = item["name"]
    if item["type"] == "custom_tool_call":
        return CodexCall(name, patches=patch_edits(item["input"]) if name == "apply_patch" else [])
    arguments = json_object(item["arguments"])
    given = text_arguments(arguments)
    if name in _COMMAND_KEYS:
        return command_call(name, arguments.get(_COMMAND_KEYS[name]), given.get("workdir"))
    if name == "write_stdin" and "session_id" in arguments:
        return CodexCall(name, polls=f"Process {arguments['session_id']}", interrupts="\x03" in given.get("chars", ""))
    if name == "wait" and "cell_id" in arguments:
        return CodexCall(name, polls=f"Script {arguments['cell_id']}")
    patches = patch_edits(given.get("input", "")) if name == "apply_patch" else []
    if (server := str(item.get("namespace"))).startswith("mcp__"):
        name = f"{server.rstrip('_')}__{name.lstrip('_')}"
    return CodexCall(name, target=given.get("path") or given.get("file_path"), patches=patches, arguments=arguments)


def command_call(name: str, words: object, cwd: str | None = None) -> CodexCall:
    match words:
        case str():
            return CodexCall(name, words, cwd)
        case [program, str(patch)] if program in _PATCH_PROGRAMS:
            return CodexCall("apply_patch", cwd=cwd, patches=patch_edits(patch))
        case [str(program), *_, str(flag), str(script)] if flag in _SCRIPT_FLAGS and _SHELL.fullmatch(program):
            return CodexCall(name, script, cwd)
        case list():
            return CodexCall(name, shlex.join(map(str, words)), cwd)
    return CodexCall(name)
