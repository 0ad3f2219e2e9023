"""Makes a digest of a file's code that comments and layout do not affect."""

import hashlib
import re
from collections.abc import Iterator
from itertools import groupby

from tree_sitter import Node

from reporter.facts.diff.dialect import Dialect
from reporter.facts.diff.languages import language_of
from reporter.facts.diff.syntax import COMMENTS, STRINGS, parse

# Nodes whose parentheses say nothing that the tree does not.
_WRAPPERS = frozenset({"parenthesized_expression", "parenthesized_type", "formal_parameters", "required_parameter"})
_LOOSE_PARENTHESES = _WRAPPERS | {"import_from_statement", "tuple", "tuple_pattern", "with_clause"}
_SAME_AS = {"expression_list": "tuple", "pattern_list": "tuple_pattern"}
# `x[1,]`, `(a,) = b` and a macro's `(a,)` mean something else without their comma.
_ONE_ITEM_TUPLES = frozenset({"subscript", "tuple_pattern", "pattern_list", "token_tree", "tuple_type", "case_pattern"})
_SIMPLE_STRING = re.compile(rb"""([A-Za-z]*)("{3}|'{3}|["'])(.*)\2""", re.DOTALL)
_ESCAPE = re.compile(rb"""\\(["'])|(\\.)""", re.DOTALL)


def code_digest(path: str, data: bytes) -> str | None:
    """It is equal for two versions that differ only in comments and layout. None if the file cannot be parsed."""
    language = language_of(path)
    root = parse(language[0], data) if language else None
    if not language or not root or root.has_error:
        return None
    digest = hashlib.sha256()
    pending: list[Node | bytes] = [root]
    while pending:
        item = pending.pop()
        if isinstance(item, bytes):
            digest.update(b"%d:%b" % (len(item), item))
        else:
            pending.extend(reversed(_parts(item, language[1])))
    return digest.hexdigest()


def _parts(node: Node, dialect: Dialect) -> list[Node | bytes]:
    kind = node.type
    if kind in STRINGS:
        return [b"string", _unquoted(node.text or b"") if kind == "string" else node.text or b""]
    if kind == "concatenated_string" and (joined := _joined(node)):
        return [b"string", joined]
    if kind == "jsx_text":
        return [text] if (text := _jsx_text(node.text or b"")) else []
    if not node.child_count and node.parent:
        return [node.text or b""]
    inner = list(_significant(node, dialect))
    if kind in _WRAPPERS and len(inner) == 1 and not _ends_optional_chain(node):
        return inner
    return [b"<" + _SAME_AS.get(kind, kind).encode(), *inner, b">"]


def _joined(node: Node) -> bytes | None:
    """Read adjacent strings of one kind as the one string that they make."""
    pieces = [_unquoted(part.text or b"").partition(b'"') for part in node.children if part.type == "string"]
    is_uniform = len({prefix for prefix, _, _ in pieces}) == 1
    return pieces[0][0] + b'"' + b"".join(text for _, _, text in pieces) if is_uniform else None


def _jsx_text(text: bytes) -> bytes:
    """JSX drops the space around a line break, and joins the lines with one."""
    first, *rest = text.split(b"\n")
    lines = [first.rstrip(), *map(bytes.strip, rest[:-1]), rest[-1].lstrip()] if rest else [first]
    return b" ".join(filter(None, lines))


def _ends_optional_chain(node: Node) -> bool:
    """`(a?.b).c` throws where `a?.b.c` does not."""
    follows = node.next_sibling
    return bool(follows and follows.type in (".", "[", "arguments") and b"?." in (node.text or b""))


def _significant(node: Node, dialect: Dialect) -> Iterator[Node | bytes]:
    children = node.children
    code = [child for child in children if child.type not in COMMENTS]
    ignored = {"(", ")"} if node.type in _LOOSE_PARENTHESES else set()
    if dialect.optional_semicolons and node.type not in ("for_statement", "for_clause"):
        ignored |= {";", "\n"}
    if node.type in ("program", "statement_block"):
        ignored.add("empty_statement")
    if node.type in ("interface_body", "object_type"):
        ignored.add(",")
    trailing = _trailing_comma(node, code)
    position = 0
    for is_comment, grouped in groupby(children, lambda child: child.type in COMMENTS):
        run = list(grouped)
        position += len(run)
        if is_comment:
            yield from _directives(run, children[position : position + 1], dialect)
        else:
            yield from (c for c in run if c.type not in ignored and c != trailing and not _is_docstring(c, node))


def _trailing_comma(node: Node, code: list[Node]) -> Node | None:
    end = code[-3:-1] if code and code[-1].type in (")", "]", "}", ">") else code[-2:]
    if len(end) < 2 or end[1].type != "," or end[0].type in (",", "["):
        return None
    is_only = node.type in _ONE_ITEM_TUPLES and sum(child.type == "," for child in code) == 1
    return None if is_only else end[1]


def _directives(run: list[Node], following: list[Node], dialect: Dialect) -> list[bytes]:
    """All of a run of comments counts if any does: a doc test or an expected output spans several."""
    texts = [(comment.text or b"").strip() for comment in run if comment.type != "line_continuation"]
    context = [(node.text or b"")[:12] for node in following if node.type == "import_declaration"]
    return texts if dialect.directive.search(b"\n".join(texts + context).decode(errors="replace")) else []


def _is_docstring(node: Node, parent: Node) -> bool:
    if node.type != "expression_statement" or parent.type not in ("module", "block") or node.child_count != 1:
        return False
    string = node.children[0]
    runs = any(part.type == "interpolation" for part in string.children)
    return string.type == "string" and not runs and b">>>" not in (string.text or b"")


def _unquoted(text: bytes) -> bytes:
    found = _SIMPLE_STRING.fullmatch(text)
    if not found:
        return text
    prefix = bytes(sorted(found[1].lower().replace(b"u", b"")))
    return prefix + b'"' + (found[3] if b"r" in prefix else _ESCAPE.sub(lambda m: m[1] or m[2], found[3]))
