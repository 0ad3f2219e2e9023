"""Describes `#[test]` and the attributes that build on it, in test files and inline modules."""

import re

from reporter.facts.diff.dialect import Definition, Dialect
from reporter.facts.diff.syntax import Syntax

_TEST = re.compile(r"#\[(?:\w+::)*(?:test|rstest|test_case|quickcheck|\w+_test)\b")


def _definition(node: Syntax) -> Definition | None:
    if node.type not in ("function_item", "mod_item") or not (body := node["body"]):
        return None
    marks = []
    earlier = node.previous
    while earlier and earlier.type == "attribute_item":
        marks.append(earlier)
        earlier = earlier.previous
    if node.type == "mod_item":
        return Definition(node.shape_of("name"), "group", body, marks)
    is_test = any(_TEST.match(mark.shape) for mark in marks)
    return Definition(node.shape_of("name"), "test" if is_test else "helper", body, marks)


RUST = Dialect(
    definition=_definition,
    assertion=re.compile(r"^(?:\w+::)*(?:\w+_)?assert\w*!?[(\[{]"),
    failure=re.compile(r"^panic!"),
    skip_mark=re.compile(r"^#\[(?:ignore\b|cfg\((?:any\(\)| ?(?i:false) ?)\))"),
    conditional_skip_mark=re.compile(r"^#\[cfg_attr\((?!miri).*,ignore\b"),
    expecting_mark=re.compile(r"^#\[should_panic"),
    case_mark=re.compile(r"^#\[(?:case|test_case)\b"),
    directive=re.compile(r"(?m)^\s*(?://[/!]|/\*[*!]|\*).*(?:```|~~~)|^\s*//[/!] {5}|^\s*```"),
    inline_tests=True,
)
