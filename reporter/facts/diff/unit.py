"""Holds what is known of one test or helper: its assertions, skips and cases, and the words that it is made of."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from reporter.facts.diff.dialect import Role
from reporter.facts.diff.expectations import Expectation, subject_words
from reporter.facts.diff.syntax import Syntax, terms_of
from reporter.model.roles import role
from reporter.model.weakening import Excerpt

LOOPS = frozenset({"for_statement", "for_in_statement", "range_clause", "for_expression", "enhanced_for_statement"})
BINDINGS = frozenset(
    {"assignment", "variable_declarator", "short_var_declaration", "var_spec", "const_spec", "let_declaration"}
    | {"const_item"}
)


@dataclass(frozen=True)
class Skip:
    what: str
    where: Excerpt
    always: bool


@dataclass(eq=False)
class Unit:
    """This is a test, a group of tests, a helper, or the top level of a file."""

    name: str
    role: Role
    node: Syntax
    body: Syntax
    outer: "Unit | None" = None
    marks: Sequence[Syntax] = ()
    focus: Syntax | None = None
    expectations: list[Expectation] = field(default_factory=list)
    own_skips: list[Skip] = field(default_factory=list)
    rows: list[Syntax] = field(default_factory=list)
    calls: set[str] = field(default_factory=set)
    bindings: dict[str, Syntax] = field(default_factory=dict)

    @property
    def path(self) -> str:
        return self.node.source.path

    @cached_property
    def lineage(self) -> "list[Unit]":
        return [*self.outer.lineage, self] if self.outer else [self]

    @cached_property
    def scope(self) -> tuple[str, ...]:
        return tuple(unit.name for unit in self.lineage[1:-1])

    @cached_property
    def words(self) -> frozenset[str]:
        return subject_words(self.body).union(*map(subject_words, self.rows))

    @cached_property
    def title_terms(self) -> frozenset[str]:
        return terms_of(self.name) - {"test", "should"}

    @cached_property
    def body_terms(self) -> frozenset[str]:
        return terms_of(*self.words)

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.title_terms | terms_of(*self.words - self.local_names)

    @cached_property
    def subjects(self) -> frozenset[str]:
        """Give the functions that it calls and is named after."""
        title = terms_of(self.name, *self.scope)
        names = filter(str.isidentifier, self.calls & self.words)
        return frozenset(name for name in names if len(terms := terms_of(name)) > 1 and terms <= title)

    @cached_property
    def local_names(self) -> frozenset[str]:
        """Give its variables and parameters, which may be called anything."""
        bound = (part for part in self.node.walk() if _binds(part))
        return frozenset(name.shape for part in bound for name in part.walk() if name.type == "identifier")

    @property
    def is_test_code(self) -> bool:
        return role(self.path) == "test" or any(unit.role == "test" or "test" in unit.name for unit in self.lineage)

    @property
    def skips(self) -> list[Skip]:
        return [skip for unit in self.lineage for skip in unit.own_skips]

    @property
    def never_runs(self) -> bool:
        return any(skip.always for skip in self.skips)

    @property
    def live_expectations(self) -> list[Expectation]:
        """Give the assertions that can fail."""
        return [check for check in self.expectations if not check.idle]


def _binds(node: Syntax) -> bool:
    parent = node.parent.type if node.parent else ""
    is_target = node.field in ("left", "pattern", "name") and parent in BINDINGS | LOOPS
    return node.field in ("parameters", "parameter", "alias") or (is_target and "." not in node.shape)
