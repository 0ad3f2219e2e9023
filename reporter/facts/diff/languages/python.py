"""Describes pytest and unittest."""

import re

from reporter.facts.diff.dialect import Definition, Dialect
from reporter.facts.diff.syntax import Syntax

# A class with such a name may lend its tests to others.
_COLLECTED_CLASS = re.compile(r"^Test|Mixin|Base|Tests$")
_FIXTURE = re.compile(r"@[\w.]*fixture\b")


def _definition(node: Syntax) -> Definition | None:
    inner = node["definition"] if node.type == "decorated_definition" else node
    if not inner or inner.type not in ("function_definition", "class_definition") or not (body := inner["body"]):
        return None
    name, marks = inner.shape_of("name"), [child for child in node.children if child.type == "decorator"]
    if inner.type == "class_definition":
        is_base = node.source.uses[name] > 1
        collected = _COLLECTED_CLASS.search(name) or inner.items("superclasses") or is_base
        return Definition(name, "group" if collected else "helper", body, marks)
    is_test = name.startswith("test") and not any(_FIXTURE.match(mark.shape) for mark in marks)
    return Definition(name, "test" if is_test else "helper", body, marks)


PYTHON = Dialect(
    definition=_definition,
    assertion=re.compile(r"^assert |^(?:[\w.]+\.)?(?:assert\w*|raises|warns|deprecated_call)\(|\)\.assert_\w+\("),
    failure=re.compile(r"^(?:self|pytest)\.fail\(|^raise AssertionError"),
    skip_mark=re.compile(
        r"^(?:@|pytestmark=.*?)(?:\w+\.)*(?:(?:skip|expectedFailure)\b|xfail(?:$|\]|\((?:\)|reason|strict|raises|run))"
        r"|(?:skip[iI]f|xfail)\(True\b|skipUnless\(False\b)|^__test__=False"
    ),
    conditional_skip_mark=re.compile(r"^(?:@|pytestmark=.*?)(?:\w+\.)*(?:skip[iI]f|skipUnless|xfail)\b"),
    skip_call=re.compile(r"^(?:pytest\.(?:skip|xfail)|self\.skipTest)\(|^raise (?:\w+\.)*SkipTest"),
    conditional_skip_call=re.compile(r"^pytest\.importorskip\("),
    file_name=re.compile(r"(?:^|/)test[^/]*$|_test\.py$"),
    table_mark=re.compile(r"^@[\w.]*(?:parametrize|parameterized[\w.]*)\("),
    directive=re.compile(r"^#!|coding[:=]|#\s*(?:pragma|cython:|/// )"),
    optional_semicolons=True,
)
