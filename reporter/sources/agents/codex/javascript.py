"""What a script of Codex's code mode spells out. It is never run, so little is sure."""

import re
from dataclasses import dataclass

from reporter.sources.agents.edits import FileEdit, patch_edits

_JS_STRING = r""""(?>(?:[^"\\\n]++|\\.)*)"|'(?>(?:[^'\\\n]++|\\.)*)'|`(?>(?:[^`\\]++|\\.)*)`"""
# An unclosed quote takes the rest of its line, so that no text is scanned twice.
_JS_TOKEN = re.compile(rf"""//[^\n]*|({_JS_STRING})|([\w$]+|[:+?]|=>|&&|\|\|)|["'][^\n]*|`.*""", re.DOTALL)
_JS_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)", re.DOTALL)
_JS_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_CONTROL_FLOW = {"if", "for", "while", "do", "switch", "function", "return", "catch", "exit", "?", "=>", "&&", "||"}
_RUNNERS = {"exec_command", "shell_command"}


@dataclass(frozen=True)
class ScriptText:
    runs_commands: bool
    commands: list[str]
    """Empty unless each is a plain string, and runs exactly once."""
    folder: str | None
    patches: list[FileEdit]
    """Empty unless each is sure to be applied."""
    polls: str | None
    """The one process that it asks after."""


def read_script(script: str) -> ScriptText:
    found = [(literal, word) for literal, word in _JS_TOKEN.findall(script) if literal or word]
    words = [word for _, word in found]
    tokens = [_js_text(literal) if literal else word for literal, word in found]

    def spelt_out(key: str) -> list[str]:
        """The values of a property, where they are plain strings or numbers."""
        keyed = (at for at in range(2, len(tokens)) if words[at - 1] == ":" and tokens[at - 2] == key)
        return [tokens[at] for at in keyed if _is_plain(*found[at]) and words[at + 1 : at + 2] != ["+"]]

    def calls_of(tools: set[str]) -> list[int]:
        return [at for at in range(1, len(words)) if words[at] in tools and words[at - 1] == "tools"]

    def are_sure(calls: list[int]) -> bool:
        return bool(calls) and _CONTROL_FLOW.isdisjoint(words[: calls[-1]])

    runs, commands = calls_of(_RUNNERS), spelt_out("cmd") or spelt_out("command")
    folders, polled = spelt_out("workdir"), set(spelt_out("session_id")) if "write_stdin" in words else set()
    in_one_folder = not folders or (len(set(folders)) == 1 and len(folders) == len(runs))
    patch = "\n".join(token for token in tokens if "*** " in token)
    return ScriptText(
        runs_commands=bool(runs),
        commands=commands if are_sure(runs) and len(commands) == len(runs) else [],
        folder=folders[0] if folders and in_one_folder else None,
        patches=patch_edits(patch) if are_sure(calls_of({"apply_patch"})) else [],
        polls=f"Process {polled.pop()}" if len(polled) == 1 else None,
    )


def _is_plain(literal: str, word: str) -> bool:
    return word.isdigit() or (bool(literal) and not (literal[0] == "`" and "${" in literal))


def _js_text(literal: str) -> str:
    def unescaped(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else _JS_CONTROLS.get(code, code)

    return _JS_ESCAPE.sub(unescaped, literal[1:-1])
