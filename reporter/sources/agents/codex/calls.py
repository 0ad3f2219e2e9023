"""Codex's tool calls, in each of the shapes that it has given them."""

import re
import shlex
from dataclasses import dataclass, field

from reporter.sources.agents.edits import FileEdit, patch_edits
from reporter.sources.agents.rows import text_arguments
from reporter.sources.json_text import Row, json_object

SCRIPT = "exec"
"""The tool that takes JavaScript."""

_COMMAND_KEYS = {"shell": "command", "container.exec": "command", "shell_command": "command", "exec_command": "cmd"}
_PATCH_PROGRAMS = ("apply_patch", "applypatch")
_SHELL = re.compile(r"(?:.*[/\\])?(?:(?:ba|z|da|k)?sh|pwsh|powershell)(?:\.exe)?")
_SCRIPT_FLAGS = {"-c", "-lc", "-Command"}

_JS_STRING = r""""(?>(?:[^"\\\n]++|\\.)*)"|'(?>(?:[^'\\\n]++|\\.)*)'|`(?>(?:[^`\\]++|\\.)*)`"""
# An unclosed quote takes the rest of its line, so that no text is scanned twice.
_JS_TOKEN = re.compile(rf"""//[^\n]*|({_JS_STRING})|([\w$]+|[:+])|["'][^\n]*|`.*""", re.DOTALL)
_JS_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)", re.DOTALL)
_JS_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}


@dataclass(slots=True)
class CodexCall:
    """What a call does: it runs `command`, asks after the process `polls`, or neither."""

    name: str
    command: str | None = None
    cwd: str | None = None
    polls: str | None = None
    target: str | None = None
    patches: list[FileEdit] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    """The commands that a script spells out."""


def call_of(item: Row) -> CodexCall:
    if item["type"] == "local_shell_call":
        return command_call("shell", item["action"]["command"], item["action"].get("working_directory"))
    name = item["name"]
    if item["type"] == "custom_tool_call":
        if name == SCRIPT:
            return _script(item["input"])
        return CodexCall(name, patches=patch_edits(item["input"]) if name == "apply_patch" else [])
    arguments = json_object(item["arguments"])
    given = text_arguments(arguments)
    if name in _COMMAND_KEYS:
        return command_call(name, arguments.get(_COMMAND_KEYS[name]), given.get("workdir"))
    if name == "write_stdin" and "session_id" in arguments:
        return CodexCall(name, polls=f"Process {arguments['session_id']}")
    if name == "wait" and "cell_id" in arguments:
        return CodexCall(name, polls=f"Script {arguments['cell_id']}")
    patches = patch_edits(given.get("input", "")) if name == "apply_patch" else []
    return CodexCall(name, target=given.get("path") or given.get("file_path"), patches=patches)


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


def _script(script: str) -> CodexCall:
    """JavaScript that calls the tools. It is never run, so only what it spells out is known."""
    found = [(literal, word) for literal, word in _JS_TOKEN.findall(script) if literal or word]
    tokens = [_js_text(literal) if literal else word for literal, word in found]

    def spelt_out(key: str) -> list[str]:
        """The values of a property, where they are plain strings or numbers."""
        keyed = (at for at in range(2, len(tokens)) if tokens[at - 2 : at] == [key, ":"])
        return [
            tokens[at] for at in keyed if (found[at][0] or tokens[at].isdigit()) and tokens[at + 1 : at + 2] != ["+"]
        ]

    patches = patch_edits("\n".join(tokens)) if "tools.apply_patch" in script else []
    if "tools.exec_command" in script or "tools.shell_command" in script:
        commands, folders = spelt_out("cmd") or spelt_out("command"), set(spelt_out("workdir"))
        # As a comment, a script that computes its command cannot be mistaken for shell.
        text = "\n".join(commands or (f"# {line}" for line in script.strip().split("\n")))
        return CodexCall(SCRIPT, text, folders.pop() if len(folders) == 1 else None, patches=patches, parts=commands)
    polled = spelt_out("session_id") if "tools.write_stdin" in script else []
    return CodexCall(SCRIPT, polls=f"Process {polled[0]}" if len(polled) == 1 else None, patches=patches)


def _js_text(literal: str) -> str:
    def unescaped(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else _JS_CONTROLS.get(code, code)

    return _JS_ESCAPE.sub(unescaped, literal[1:-1])
