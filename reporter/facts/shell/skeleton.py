"""Lifts here-documents and long quoted strings out of a script before it is parsed.

They hold nearly all of a long line's bytes and none of its structure, so the limit on length need not count them.
The grammar also loses its way when more commands follow a here-document's marker on the same line.
"""

import re

MARK = "\ue000"
_LONG_SCRIPT = 200
_LONG_STRING = 24
_PLACEHOLDER = re.compile(f"'{MARK}([0-9]+)'")
_IN_CODE = re.compile(
    r"""\\.|<<<|\$'(?>(?:[^'\\]++|\\.)*)'?|'[^']*+'?|"(?>(?:[^"\\`$]++|\\.|\$(?!\())*)"|(?<![^\s;])\#[^\n]*+|["()\n]"""
    r"""|<<-?[ \t]*+(?P<marker>'[^'\n]++'|"[^"\n]++"|\\?[A-Za-z_][\w.-]*+)""",
    re.DOTALL,
)
_IN_STRING = re.compile(r"""\\.|"|\$\(""", re.DOTALL)
_PIPE_OR_END = re.compile(
    r"""\\.|'[^']*+'|"(?>(?:[^"\\]++|\\.)*)"|\|\||(?P<pipe>\|)|(?P<end>(?:(?<![^\s;])\#[^\n]*+)?\n)""", re.DOTALL
)
_NEEDS_NO_SEMICOLON = re.compile(r"(?:[&;(){]|(?<![^\s;])(?:then|do|else|in))\Z")


def with_semicolons(script: str) -> str:
    """After a pipeline of three commands the grammar takes the next lines for arguments, unless a `;` ends it."""
    pieces, copied, pipes = [], 0, 0
    for token in _PIPE_OR_END.finditer(script):
        pipes += token.lastgroup == "pipe"
        if token.lastgroup == "end":
            line = script[copied : token.start()].rstrip()
            if not line.endswith("|"):
                ends = pipes > 1 and not _NEEDS_NO_SEMICOLON.search(line[-6:])
                pieces += [script[copied : token.start()], ";" if ends else "", token[0]]
                copied, pipes = token.end(), 0
    return "".join(pieces) + script[copied:]


class Skeleton:
    """This is a script in which a short quoted placeholder stands for each lifted text.

    A here-document reads `<'…'`.
    """

    def __init__(self, script: str) -> None:
        self.script = script.replace(MARK, "\ufffd")
        self.position = self.copied = 0
        self.pieces: list[str] = []
        self.lifted: list[str] = []
        self.nesting = ["("]
        self.awaited: list[tuple[str, int]] = []
        if "<<" in script or len(script) >= _LONG_SCRIPT:
            self._lift()
        self.text = "".join(self.pieces) + self.script[self.copied :]

    def restore(self, piece: str) -> str:
        return _PLACEHOLDER.sub(lambda found: self.lifted[int(found[1])], piece)

    def _lift(self) -> None:
        while token := (_IN_STRING if self.nesting[-1] == '"' else _IN_CODE).search(self.script, self.position):
            self.position = token.end()
            if token.lastgroup == "marker":
                self.awaited.append((token["marker"].strip("'\"\\"), len(self.lifted)))
                self._replace(token, "<", "''")
            elif token[0] == "\n":
                self._lift_bodies()
            elif len(token[0]) > _LONG_STRING and token[0][0] != "#":
                self._replace(token, "", token[0])
            else:
                self._track_nesting(token[0])

    def _track_nesting(self, token: str) -> None:
        closer = '"' if self.nesting[-1] == '"' else ")"
        if token == closer and len(self.nesting) > 1:
            self.nesting.pop()
        elif token in {'"', "(", "$("}:
            self.nesting.append(token)

    def _replace(self, token: re.Match[str], operator: str, text: str) -> None:
        self.pieces.append(f"{self.script[self.copied : token.start()]}{operator}'{MARK}{len(self.lifted)}'")
        self.lifted.append(text)
        self.copied = token.end()

    def _lift_bodies(self) -> None:
        self.pieces.append(self.script[self.copied : self.position])
        for marker, index in self.awaited:
            self.lifted[index] = "'" + self._read_until(marker).replace("'", "'\\''") + "'"
        self.awaited.clear()
        self.copied = self.position

    def _read_until(self, marker: str) -> str:
        start = self.position
        while (end := self.script.find("\n", self.position)) >= 0:
            line_start, self.position = self.position, end + 1
            if self.script[line_start:end].strip() == marker:
                return self.script[start:line_start]
        self.position = len(self.script)
        return self.script[start:].removesuffix(marker)
