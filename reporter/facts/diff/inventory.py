"""Lists the tests and helpers of one file, each with its assertions, skips and cases."""

import re

from reporter.facts.diff.dialect import Definition, Dialect
from reporter.facts.diff.expectations import Expectation, is_never
from reporter.facts.diff.languages import language_of
from reporter.facts.diff.syntax import ParsedFile, Syntax, TooDeepError, parse
from reporter.facts.diff.unit import BINDINGS, LOOPS, Skip, Unit
from reporter.model.roles import role
from reporter.model.weakening import Excerpt

_MAX_CASES = 20_000
"""In one file. Many tests may share one long table, and past this no cases are compared."""
_CALLS = frozenset({"call", "call_expression", "method_invocation", "macro_invocation"})
_ACTS = _CALLS | {"assert_statement", "raise_statement", "throw_statement", "member_expression"}
_IFS = frozenset({"if_statement", "if_expression", "elif_clause", "while_statement"})
_BRANCHES = _IFS | {"except_clause", "catch_clause", "switch_statement", "match_expression", "expression_case"}
_BLOCKS = frozenset({"block", "statement_block", "statement_list"})
_TABLES = frozenset(
    {"list", "tuple", "array", "literal_value", "array_expression", "array_initializer"}
    | {"element_value_array_initializer"}
)
_SKIPPED_ROW = re.compile(r"marks=\[?[\w.]*\.(?:skip|xfail)\b")
_CATCHES_FAILURE = re.compile(r"except ?:|except .*\b(?:Assertion|BaseException|Exception)|catch ?[({]")
_JAVA_CATCH = re.compile(r"catch \((?: ?final )?[A-Z](?!ssertion|hrowable|rror)")
_PASSES_ON = re.compile(r"\b(?:raise|throw|[fF]ail|assert|expect|reject|done|t\.)")


class Inventory:
    def __init__(self, source: ParsedFile, dialect: Dialect) -> None:
        self.source, self.dialect = source, dialect
        self.holds_tests = dialect.inline_tests or role(source.path) == "test"
        self.top = Unit("", "group", source.root, source.root)
        self.units: list[Unit] = []
        self._tables: list[tuple[Unit, Syntax]] = []
        self._visit(source.root, self.top, None, None)
        tables = [(unit, _rows(table, unit)) for unit, table in self._tables]
        self.has_all_cases = sum(len(rows) for _, rows in tables) <= _MAX_CASES
        if self.has_all_cases:
            for unit, rows in tables:
                unit.rows += (row for row in rows if not _SKIPPED_ROW.search(row.shape))
        for number, line in enumerate(source.lines, 1):
            if dialect.file_skip.search(line):
                where = Excerpt(line=number, text=line[:200])
                self.top.own_skips.append(Skip("is left out by a build tag", where, "ignore" in line))
        self._apply_focus()

    def _apply_focus(self) -> None:
        focused = [unit for unit in self.units if unit.focus]
        running = {outer for unit in focused for outer in unit.lineage}
        if focused and (mark := focused[0].focus):
            skip = Skip("no longer runs, as another is marked to run alone", mark.excerpt, True)
            for unit in self.units:
                if unit.role == "test" and unit not in running and not any(outer.focus for outer in unit.lineage):
                    unit.own_skips.append(skip)

    def _visit(self, node: Syntax, unit: Unit, guard: Syntax | None, muted: str | None) -> None:
        if found := self.dialect.definition(node):
            self._enter(found, node, unit, muted)
            return
        if node.type in _ACTS and self._act(node, unit, guard, muted):
            return
        self._note_data(node, unit)
        returned = False
        for child in node.children:
            silenced = muted or ("is never reached" if returned else _silencer(node, child))
            self._visit(child, unit, node if node.type in _BRANCHES else guard, silenced)
            if node.type in _BLOCKS and _is_bare_return(child):
                returned = True
                self._note_return(child, unit, guard)

    def _enter(self, found: Definition, node: Syntax, outer: Unit, muted: str | None) -> None:
        dialect = self.dialect
        # Only JavaScript and Go declare tests by calls, which work from inside any function.
        collected = self.holds_tests and (node.type in _CALLS or outer.role == "group")
        unit = Unit(found.name, found.role if collected else "helper", node, found.body, outer, found.marks)
        self.units.append(unit)
        if muted and unit.role != "helper":
            unit.own_skips.append(Skip(muted, node.excerpt, True))
        for mark in found.marks:
            shape = mark.shape
            self._note_skip(mark, unit)
            if dialect.focus_mark.search(shape):
                unit.focus = mark
            if dialect.expecting_mark.search(shape):
                unit.expectations.append(Expectation(mark))
            if dialect.case_mark.search(shape):
                unit.rows.append(mark)
            if dialect.table_mark.search(shape):
                lists = next((part for part in mark.walk() if part.type.endswith(("arguments", "argument_list"))), mark)
                self._tables += [(unit, part) for part in lists.children[mark.type == "decorator" :][:1]]
        self._visit(found.body, unit, None, None)
        if outer.role == "test":
            outer.calls |= unit.calls

    def _note_skip(self, mark: Syntax, unit: Unit) -> None:
        if self.dialect.skip_mark.search(mark.shape):
            unit.own_skips.append(Skip("is skipped or expected to fail", mark.excerpt, True))
        elif self.dialect.conditional_skip_mark.search(mark.shape):
            unit.own_skips.append(Skip("is skipped under a condition", mark.excerpt, False))

    def _act(self, node: Syntax, unit: Unit, guard: Syntax | None, muted: str | None) -> bool:
        """Note what a call or statement does, and say whether that is all there is to it."""
        dialect, shape = self.dialect, node.shape
        callee = node["function"] or node["macro"] or node["name"]
        if callee:
            unit.calls.add(re.split(r"[.:]", callee.shape)[-1])
        if (always := dialect.skip_call.search(shape)) or dialect.conditional_skip_call.search(shape):
            certain = bool(always) and not guard
            unit.own_skips.append(Skip("is skipped" + ("" if certain else " under a condition"), node.excerpt, certain))
        elif dialect.failure.search(shape):
            condition = (guard["condition"] or guard["value"]) if guard else None
            unit.expectations.append(Expectation(condition or node, muted, fails_when=True))
        elif dialect.assertion.search(shape.partition("{")[0] + "{"):
            unit.expectations.append(Expectation(node, muted))
            unit.calls |= node.words
        else:
            return False
        return True

    def _note_data(self, node: Syntax, unit: Unit) -> None:
        if node.type in BINDINGS and node.children and (value := node["right"] or node["value"]):
            unit.bindings[(node["name"] or node["pattern"] or node.children[0]).shape] = value
            if unit.role == "group" and node.type == "assignment":
                self._note_skip(node, unit)
        elif node.type in LOOPS and (table := node["right"] or node["value"]):
            self._tables.append((unit, table))
        elif node.type == "member_expression" and node.shape_of("property") == "forEach":
            self._tables.append((unit, node.children[0]))

    def _note_return(self, statement: Syntax, unit: Unit, guard: Syntax | None) -> None:
        block = statement.parent
        is_own = block is unit.body or (block and block.parent is unit.body)
        if unit.role != "test" or unit.expectations:
            return
        if is_own and not guard and block and statement is not block.children[-1]:
            unit.own_skips.append(Skip("returns before it checks anything", statement.excerpt, True))
        elif guard and guard.type in _IFS and not statement.previous and _is_top_level(guard, unit):
            unit.own_skips.append(Skip("returns early under a condition", guard.excerpt, False))


def read_inventory(path: str | None, data: bytes | None) -> Inventory | None:
    """Read one side of a change, unless it is absent or cannot be parsed."""
    if not (path and data and (language := language_of(path)) and (root := parse(language[0], data))):
        return None
    try:
        return Inventory(ParsedFile(path, data, root), language[1])
    except TooDeepError:
        return None


def _is_top_level(node: Syntax, unit: Unit) -> bool:
    parent = node.parent
    if parent and parent.type in ("statement_list", "expression_statement"):
        parent = parent.parent
    return parent is unit.body


def _is_bare_return(node: Syntax) -> bool:
    is_statement = node.type in ("return_statement", "expression_statement") and node.high - node.low < 9
    return is_statement and node.shape in ("return", "return None", "return Ok(())")


def _silencer(node: Syntax, child: Syntax) -> str | None:
    """Say why an assertion in this part of the node cannot fail the test."""
    if node.type in _IFS and child.field in ("consequence", "body") and is_never(node.shape_of("condition")):
        return "is under a condition that never holds"
    if child.field != "body":
        return None
    if node.type == "with_statement" and re.search(r"suppress\(.*\b(?:Assertion|Exception)", node.children[0].shape):
        return "has its failure swallowed"
    handlers = (part.shape for part in node.children if part.type in ("except_clause", "catch_clause"))
    return "has its failure swallowed" if node.type == "try_statement" and any(map(_swallows, handlers)) else None


def _swallows(handler: str) -> bool:
    return bool(_CATCHES_FAILURE.match(handler)) and not _JAVA_CATCH.match(handler) and not _PASSES_ON.search(handler)


def _rows(table: Syntax, unit: Unit) -> list[Syntax]:
    """Find the cases in a literal table, which may be given by the name of a variable."""
    name = table.shape.lstrip("&").removesuffix(".iter()")
    table = next((outer.bindings[name] for outer in reversed(unit.lineage) if name in outer.bindings), table)
    while table.type not in _TABLES and table.children and table.type not in _CALLS:
        table = table.children[0 if table.type == "as_expression" else -1]
    return table.children if table.type in _TABLES else []
