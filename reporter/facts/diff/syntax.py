"""Makes a parse without its comments, in which any node can be read as text that layout and quotes do not affect."""

import re
import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser, TreeCursor

from reporter.facts.diff.change import EXCERPT_LINES, excerpt, text_of
from reporter.model.limits import MAX_SOURCE_BYTES
from reporter.model.weakening import Excerpt

MAX_DEPTH = 150
STRINGS = frozenset({"string", "template_string", "string_literal", "raw_string_literal", "interpreted_string_literal"})
COMMENTS = frozenset({"comment", "line_comment", "block_comment", "line_continuation"})
_QUOTED = re.compile(r"""[A-Za-z]*#*("{3}|'{3}|["'`])(.*)\1#*""", re.DOTALL)
_TERM = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W\x00-\x7f]+")


class TooDeepError(Exception):
    """The source nests deeper than `MAX_DEPTH`."""


@cache
def _language(grammar: str) -> Language:
    module, _, function = grammar.partition(":")
    return Language(getattr(import_module(module), function or "language")())


def parse(grammar: str, data: bytes) -> Node | None:
    """Give the root of the parse, or None for a file that is too large or is not text."""
    if len(data) > MAX_SOURCE_BYTES or b"\0" in data:
        return None
    return Parser(_language(grammar)).parse(data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")).root_node


def terms_of(*words: str) -> frozenset[str]:
    """Take names and strings apart, so that `maxAge`, `MAX_AGES` and "max-age" are alike."""
    return frozenset(term.lower().removesuffix("s") or term for word in words for term in _TERM.findall(word))


class Syntax:
    """This is one node. It spans the tokens of its source from `low` up to `high`."""

    __slots__ = ("children", "end", "field", "high", "low", "parent", "previous", "source", "start", "type")

    def __init__(self, source: "ParsedFile", cursor: TreeCursor, parent: "Syntax | None", depth: int) -> None:
        node = cursor.node
        if node is None or depth > MAX_DEPTH:
            raise TooDeepError
        self.source, self.parent, self.type, self.field = source, parent, node.type, cursor.field_name
        self.start, self.end = node.start_byte, node.end_byte
        self.children: list[Syntax] = []
        self.previous: Syntax | None = parent.children[-1] if parent and parent.children else None
        self.low = len(source.tokens)
        if self.type not in STRINGS and cursor.goto_first_child():
            while child := cursor.node:
                if not child.is_named:
                    source.add_mark(child.type)
                elif child.type not in COMMENTS:
                    self.children.append(Syntax(source, cursor, self, depth + 1))
                if not cursor.goto_next_sibling():
                    break
            cursor.goto_parent()
        else:
            source.add_word((node.text or b"").decode(errors="replace"), self.type in STRINGS)
        self.high = len(source.tokens)

    def __getitem__(self, field: str) -> "Syntax | None":
        return next((child for child in self.children if child.field == field), None)

    def shape_of(self, field: str) -> str:
        child = self[field]
        return child.shape if child else ""

    def items(self, field: str) -> "list[Syntax]":
        child = self[field]
        return child.children if child else []

    @property
    def shape(self) -> str:
        """Give the code with no spaces but around keywords.

        A string stands as a checksum, so no pattern looks into it.
        """
        return "".join(self.source.tokens[self.low : self.high]).strip()

    @property
    def words(self) -> frozenset[str]:
        """Give its names and literals."""
        return frozenset(filter(None, self.source.words[self.low : self.high]))

    @property
    def value(self) -> str:
        """Give what a string says."""
        return self.source.words[self.low] if self.type in STRINGS else self.shape

    @property
    def excerpt(self) -> Excerpt:
        return self.lines(EXCERPT_LINES)

    def lines(self, most: int = MAX_SOURCE_BYTES) -> Excerpt:
        first, last = (bisect_right(self.source.breaks, at) for at in (self.start, self.end - 1))
        return excerpt(self.source.lines, first, last, most)

    def walk(self) -> "Iterator[Syntax]":
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))


class ParsedFile:
    def __init__(self, path: str, data: bytes, root: Node) -> None:
        self.path = path
        self.sound = not root.has_error
        self.lines = text_of(data).split("\n")
        plain = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        self.breaks = [0, *(found.end() for found in re.finditer(b"\n", plain))]
        self.tokens: list[str] = []
        self.words: list[str] = []
        self.root = Syntax(self, root.walk(), None, 0)
        self.uses = Counter(self.words)

    def add_mark(self, mark: str) -> None:
        if mark in (")", "]", "}") and self.tokens and self.tokens[-1] == ",":
            self.tokens[-1] = ""
        self.tokens.append(f" {mark} " if mark[:1].isalpha() else "" if mark == ";" else mark)
        self.words.append("")

    def add_word(self, word: str, is_string: bool) -> None:
        if is_string and (quoted := _QUOTED.fullmatch(word)):
            word = quoted[2].replace("\\'", "'").replace('\\"', '"')
        self.tokens.append(f'"{zlib.crc32(word.encode())}"' if is_string else word)
        self.words.append(word)
