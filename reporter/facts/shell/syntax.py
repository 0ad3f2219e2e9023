"""Parses a script into commands, pipelines and chains.

The grammar finds the commands, but binds `|`, `&&` and redirects differently from bash: it reads
`a && b 2>&1 | c` as `(a && b) | c`. So its tree is flattened to commands and operators, and grouped again here.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from reporter.facts.shell.skeleton import MARK, Skeleton, with_semicolons
from reporter.facts.shell.words import names, unquote

# The parser takes quadratic time on some scripts. Quoted text and here-documents do not count towards the length.
MAX_LENGTH = 10_000
MAX_PIPES = 300
MAX_DEPTH = 24

_PARSER = Parser(Language(tree_sitter_bash.language()))

BlockKind = Literal["subshell", "braces", "branch", "loop"]
_BLOCKS: dict[str, BlockKind] = {
    "subshell": "subshell",
    "compound_statement": "braces",
    "if_statement": "branch",
    "case_statement": "branch",
    "function_definition": "branch",
    "for_statement": "loop",
    "c_style_for_statement": "loop",
    "while_statement": "loop",
}
_COMMANDS = names("command declaration_command unset_command test_command variable_assignment variable_assignments")
_TRANSPARENT = names(
    "list pipeline redirected_statement negated_command do_group elif_clause else_clause case_item ERROR"
)
_OPERATORS = names("&& || | |& & !")
_REDIRECTS = names("file_redirect herestring_redirect")
_SUBSTITUTIONS = names("command_substitution process_substitution")
_WRITING = names("> >> &> &>> >| >&")


class UnreadableError(Exception):
    """The script is past a limit. Its line then counts as a possible edit, and as no run."""


@dataclass(slots=True)
class CommandNode:
    """This is a simple command or, with a `kind`, a block that holds a script."""

    words: list[str] = field(default_factory=list)
    assignments: list[str] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)
    redirects_stdout: bool = False
    merges_stderr: bool = False
    reads: list[str] = field(default_factory=list)
    stdin: str = ""
    substitutions: list["Script"] = field(default_factory=list)
    text: str = ""
    kind: BlockKind | None = None
    body: "Script" = field(default_factory=list)


@dataclass(slots=True)
class PipelineNode:
    commands: list[CommandNode]
    operator: str = ""
    """The `&&` or `||` before it."""
    negated: bool = False


@dataclass(slots=True)
class AndOrList:
    pipelines: list[PipelineNode]
    background: bool = False


Script = list[AndOrList]


def parse(script: str) -> Script:
    """Parse as much as makes sense of a script, which may have syntax errors."""
    skeleton = Skeleton(script)
    if len(skeleton.text) > MAX_LENGTH or skeleton.text.count("|") > MAX_PIPES:
        raise UnreadableError
    source = with_semicolons(skeleton.text).encode()
    return _Reader(skeleton, source).script(_PARSER.parse(source).root_node, 0)


def _flatten(nodes: list[Node], is_opened: Callable[[str], bool]) -> Iterator[Node]:
    """Yield the nodes in order, with its children in the place of each whose type is opened."""
    pending = nodes[::-1]
    while pending:
        node = pending.pop()
        if is_opened(node.type):
            pending += node.children[::-1]
        else:
            yield node


def _append(script: Script, command: CommandNode, operators: list[str]) -> None:
    operator = operators[0] if operators and script else ""
    if operator in {"|", "|&"}:
        script[-1].pipelines[-1].commands.append(command)
    elif operator in {"&&", "||"}:
        script[-1].pipelines.append(PipelineNode([command], operator, "!" in operators))
    else:
        script.append(AndOrList([PipelineNode([command], negated="!" in operators)]))


@dataclass(slots=True)
class _Reader:
    skeleton: Skeleton
    source: bytes

    def script(self, parent: Node, depth: int) -> Script:
        if depth > MAX_DEPTH:
            raise UnreadableError
        script: Script = []
        operators: list[str] = []
        end = 0
        for node in _flatten(parent.children, lambda kind: kind in _TRANSPARENT):
            kind = node.type
            if kind == "&" and script:
                script[-1].background = True
            elif kind in _OPERATORS:
                operators.append(kind)
            elif kind in _REDIRECTS and script and not self.source[end : node.start_byte].strip(b" \t"):
                self._redirect(script[-1].pipelines[-1].commands[-1], node, depth)
            elif kind in _COMMANDS or kind in _BLOCKS or kind in _REDIRECTS:
                _append(script, self._command(node, depth), operators)
                operators = []
            end = node.end_byte
        return script

    def _command(self, node: Node, depth: int) -> CommandNode:
        if node.type in _BLOCKS:
            return CommandNode(kind=_BLOCKS[node.type], body=self.script(node, depth + 1))
        command = CommandNode(text=self._text(node))
        for part in [node] if node.type == "variable_assignment" or node.type in _REDIRECTS else node.children:
            kind = part.type
            if kind in _REDIRECTS:
                self._redirect(command, part, depth)
            elif kind == "subshell":  # time (…)
                return self._command(part, depth)
            elif kind == "variable_assignment" and not command.words:
                command.assignments.append(self._word(command, part, depth))
            else:
                command.words.append(self._word(command, part, depth))
        return command

    def _redirect(self, command: CommandNode, node: Node, depth: int) -> None:
        parts = [part for part in node.children if part.type != "file_descriptor"]
        if len(parts) < 2:
            return
        operator = parts[0].type
        target, *words = (self._word(command, part, depth) for part in parts[1:])
        command.words += words
        command.merges_stderr |= operator.startswith("&>") or (operator, target) == (">&", "1")
        if operator in _WRITING and not (operator == ">&" and target.isdigit()):
            command.writes.append(target)
            command.redirects_stdout |= not self.source.startswith(b"2", node.start_byte)
        elif operator == "<<<" or self.source.startswith(f"<'{MARK}".encode(), parts[0].start_byte):
            command.stdin = target
        elif operator == "<":
            command.reads.append(target)

    def _word(self, command: CommandNode, node: Node, depth: int) -> str:
        for substitution in _flatten([node], lambda kind: kind not in _SUBSTITUTIONS):
            command.substitutions.append(self.script(substitution, depth + 1))
        return unquote(self._text(node))

    def _text(self, node: Node) -> str:
        return self.skeleton.restore(self.source[node.start_byte : node.end_byte].decode(errors="replace"))
