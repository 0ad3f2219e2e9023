"""Adds our hooks to an agent's JSON settings and takes them out, leaving every other byte as it was."""

import json
import re
from codecs import BOM_UTF8
from typing import Any

import tree_sitter_json
from tree_sitter import Language, Node, Parser

from reporter.model.errors import ReporterError
from reporter.sources.agents.hooks import AgentHooks
from reporter.workflows.enable.edits import line_end

_PARSER = Parser(Language(tree_sitter_json.language()))
_CURE = "Nothing was changed. Mend it, or leave this agent out by naming the others with --agent."


def with_hooks(data: bytes, agent: AgentHooks) -> bytes:
    if isinstance(wanted := agent.settings, str):
        return data or wanted.encode()
    mark, text = _opened(data, agent)
    while (missing := _first_missing(_root(text), wanted, agent)) is not None:
        text = _appended(text, *missing)
    return mark + text


def without_hooks(data: bytes, agent: AgentHooks) -> bytes | None:
    """None if nothing of the user's is left."""
    if isinstance(wanted := agent.settings, str):
        return None
    mark, text = _opened(data, agent)
    if not _our_call(_root(text), agent):
        return data
    while call := _our_call(_root(text), agent):
        text = _removed(text, _with_all_that_only_holds(call))
    left = json.loads(bare := _without_comments(text))
    return None if bare == text and all(wanted.get(key, ...) == value for key, value in left.items()) else mark + text


def _opened(data: bytes, agent: AgentHooks) -> tuple[bytes, bytes]:
    """Its byte order mark and its text, which is a valid object."""
    mark = BOM_UTF8 if data.startswith(BOM_UTF8) else b""
    text = data[len(mark) :] if data[len(mark) :].strip() else b"{}\n"
    try:
        settings = json.loads((_without_comments(text) if agent.comments else text).decode())
    except (ValueError, RecursionError) as error:
        raise ReporterError(f"{agent.file} is not valid JSON: {error}.", _CURE) from error
    if not isinstance(settings, dict) or _PARSER.parse(text).root_node.has_error:
        raise ReporterError(f"{agent.file} is not a JSON object.", _CURE)
    return mark, text


def _without_comments(text: bytes) -> bytes:
    """Line ends stay, so that an error names the right line."""
    pattern = rb'(?s)("(?>(?:[^"\\]|\\.)*)")|//[^\n]*+|/\*.*?\*/'
    return re.sub(pattern, lambda found: found[1] or b"\n" * found[0].count(b"\n"), text)


def _root(text: bytes) -> Node:
    return _members(_PARSER.parse(text).root_node)[0]


def _members(container: Node) -> list[Node]:
    return [each for each in container.named_children if each.type != "comment"]


def _calls_us(node: Node, agent: AgentHooks) -> bool:
    return bool(re.search(rb"\breporter\b\S* hook %b\b" % agent.name.encode(), node.text or b""))


def _first_missing(node: Node, wanted: Any, agent: AgentHooks, key: str = "") -> tuple[Node, str | None, Any] | None:
    """The container that lacks something, with its key and value. A hook of ours that the user has tuned counts."""
    if not isinstance(wanted, dict | list):
        return None
    if node.type != (kind := "object" if isinstance(wanted, dict) else "array"):
        raise ReporterError(f"{agent.file}, line {node.start_point.row + 1}: `{key}` is not an {kind}.", _CURE)
    if isinstance(wanted, list):
        present = sum(_calls_us(each, agent) for each in _members(node))
        return (node, None, wanted[present]) if present < len(wanted) else None
    values = {json.loads(_members(pair)[0].text or b""): _members(pair)[1] for pair in _members(node)}
    for name, value in wanted.items():
        if missing := _first_missing(values[name], value, agent, name) if name in values else (node, name, value):
            return missing
    return None


def _appended(text: bytes, container: Node, key: str | None, value: Any) -> bytes:
    members, end = _members(container), line_end(text)
    unit = found[1] if (found := re.search(rb'\n([ \t]+)"', text)) else b"  "
    inline = bool(members) and container.start_point.row == container.end_point.row
    new = (f"{json.dumps(key)}: " if key else "") + json.dumps(value, indent=None if inline else unit.decode())
    last = container.children[-2].end_byte  # After any comment, which belongs to what is before it.
    if not members:
        indent = _indent(text, container)
        body = (b"\n" + new.encode()).replace(b"\n", end + indent + unit)
        return text[:last] + body + end + indent + text[container.end_byte - 1 :]
    body = b" " + new.encode() if inline else (b"\n" + new.encode()).replace(b"\n", end + _indent(text, members[-1]))
    comma = members[-1].end_byte
    return text[:comma] + b"," + text[comma:last] + body + text[last:]


def _indent(text: bytes, node: Node) -> bytes:
    line = text[text.rfind(b"\n", 0, node.start_byte) + 1 : node.start_byte]
    return line[: len(line) - len(line.lstrip())]


def _our_call(node: Node, agent: AgentHooks) -> Node | None:
    """The first object in a list that runs our hook, and holds no other such."""
    if not _calls_us(node, agent):
        return None
    inner = next(filter(None, (_our_call(each, agent) for each in _members(node))), None)
    return inner or (node if node.type == "object" and node.parent and node.parent.type == "array" else None)


def _with_all_that_only_holds(node: Node) -> Node:
    while (container := node.parent) and len(_members(container)) == 1:
        holder = container.parent
        if not holder or holder.type != "pair":
            break
        # A group, such as a matcher with its hooks, goes with its last hook.
        group = holder.parent
        node = group if group and group.parent and group.parent.type == "array" else holder
    return node


def _removed(text: bytes, node: Node) -> bytes:
    siblings = node.parent.children if node.parent else []
    commas = [each for each in siblings if each.type == ","]
    earlier = [each for each in commas if each.start_byte < node.start_byte]
    spans = [(len(text[: node.start_byte].rstrip()), node.end_byte)]
    spans += [(each.start_byte, each.end_byte) for each in earlier[-1:] or commas[:1]]
    for start, stop in sorted(spans, reverse=True):
        text = text[:start] + text[stop:]
    return text
