"""Tells whether some lines hold code that runs, and not only declarations."""

from bisect import bisect_left
from collections.abc import Sequence

from tree_sitter import Node

from reporter.facts.diff.languages import language_of
from reporter.facts.diff.syntax import COMMENTS, parse

_FUNCTIONS = ("func", "method", "lambda", "closure", "constructor")
_RUN_ON_IMPORT = {"expression_statement", "lexical_declaration", "if_statement", "for_statement", "try_statement"}


def holds_statements(path: str, content: bytes, lines: Sequence[int]) -> bool:
    """Take the lines in order. It is false for a file that cannot be parsed."""
    language = language_of(path)
    root = language and parse(language[0], content)
    pending = [(root, False)] if root else []
    while pending:
        node, is_inside = pending.pop()
        is_inside |= node.type in _RUN_ON_IMPORT
        nearest = bisect_left(lines, node.start_point[0] + 1)
        if nearest == len(lines) or lines[nearest] > node.end_point[0] + 1 or _does_nothing(node):
            continue
        if is_inside and not node.child_count and (node.is_named or node.type.isalpha()):
            return True
        body = node.child_by_field_name("body") if any(word in node.type for word in _FUNCTIONS) else None
        pending += [(child, is_inside or child == body) for child in node.children]
    return False


def _does_nothing(node: Node) -> bool:
    is_bare = node.type == "expression_statement" and node.children[0].type in ("string", "ellipsis")
    return is_bare or node.type in COMMENTS
