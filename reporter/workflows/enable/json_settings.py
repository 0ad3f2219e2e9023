"""Adds our hooks to an agent's settings, renews them and takes them out, leaving every other byte as it was."""

import json
import re
from codecs import BOM_UTF8
from itertools import product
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
        return _with_present_line(data, agent) or wanted.encode()
    mark, text = _opened(data, agent)
    while call := _first_hook(_root(text), _old_line(agent)):
        text = _renewed(text, call, agent)
    while (missing := _first_missing(_root(text), wanted, agent)) is not None:
        text = _appended(text, *missing)
    return mark + text


def without_hooks(data: bytes, agent: AgentHooks) -> bytes | None:
    """None if nothing of the user's is left."""
    if isinstance(wanted := agent.settings, str):
        return None
    mark, text = _opened(data, agent)
    if not _first_hook(_root(text), _any_line(agent)):
        return data
    while call := _first_hook(_root(text), _any_line(agent)):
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
    return [child for child in container.named_children if child.type != "comment"]


def _values(node: Node) -> dict[str, Node]:
    return {json.loads(_members(pair)[0].text or b""): _members(pair)[1] for pair in _members(node)}


def _any_line(agent: AgentHooks) -> re.Pattern[bytes]:
    return re.compile(rb"\breporter\b\S* hook %b\b" % agent.name.encode())


def _old_line(agent: AgentHooks) -> re.Pattern[bytes]:
    """Match the line of 0.2.0, which only sh can run, with any folder or launcher that the user put before it."""
    ending = rb"2(?:>|\\u003[eE])\\?/dev\\?/null \|\| true"  # A tool that saved the file may have escaped it.
    return re.compile(rb'"([\w./~ -]{0,200})reporter hook %b %b"' % (agent.name.encode(), ending))


def _with_present_line(text: bytes, agent: AgentHooks) -> bytes:
    line = json.dumps(agent.command).encode()
    return _old_line(agent).sub(lambda old: line.replace(b"reporter hook", old[1] + b"reporter hook"), text)


def _renewed(text: bytes, call: Node, agent: AgentHooks) -> bytes:
    """Make the next change to an old hook. Its line marks it as old, and so is changed last."""
    holders = [call]
    if call.parent and call.parent.parent and call.parent.parent.type == "pair":
        holders += filter(None, [call.parent.parent.parent])  # The group that gives several hooks one matcher.
    for holder, (key, (old, new)) in product(holders, agent.renewed.items()):
        value = _values(holder).get(key)
        if holder is call and not value and old is None:
            return _appended(text, call, key, new)
        if value and old is not None and value.text == json.dumps(old).encode():
            if holder is not call and call.parent and _members(call.parent)[1:]:
                return _removed(text, call)  # The user's hooks keep their matcher, and ours gets a group of its own.
            return text[: value.start_byte] + json.dumps(new).encode() + text[value.end_byte :]
    return text[: call.start_byte] + _with_present_line(call.text or b"", agent) + text[call.end_byte :]


def _first_missing(node: Node, wanted: Any, agent: AgentHooks, key: str = "") -> tuple[Node, str | None, Any] | None:
    """The container that lacks something, with its key and value. A hook of ours that the user has tuned counts."""
    if not isinstance(wanted, dict | list):
        return None
    if node.type != (kind := "object" if isinstance(wanted, dict) else "array"):
        raise ReporterError(f"{agent.file}, line {node.start_point.row + 1}: `{key}` is not an {kind}.", _CURE)
    if isinstance(wanted, list):
        present = sum(bool(_any_line(agent).search(entry.text or b"")) for entry in _members(node))
        return (node, None, wanted[present]) if present < len(wanted) else None
    values = _values(node)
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


def _first_hook(node: Node, line: re.Pattern[bytes]) -> Node | None:
    """Find the first object in a list that has the line, and holds no other such."""
    if not line.search(node.text or b""):
        return None
    inner = next(filter(None, (_first_hook(member, line) for member in _members(node))), None)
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
    commas = [sibling for sibling in (node.parent.children if node.parent else ()) if sibling.type == ","]
    earlier = [comma for comma in commas if comma.start_byte < node.start_byte]
    spans = [(len(text[: node.start_byte].rstrip()), node.end_byte)]
    spans += [(comma.start_byte, comma.end_byte) for comma in earlier[-1:] or commas[:1]]
    for start, stop in sorted(spans, reverse=True):
        text = text[:start] + text[stop:]
    return text
