"""Describes JUnit 4 and 5, TestNG and AssertJ."""

import re

from reporter.facts.diff.dialect import Definition, Dialect
from reporter.facts.diff.syntax import Syntax

_TEST = re.compile(r"@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b")


def _definition(node: Syntax) -> Definition | None:
    if node.type not in ("method_declaration", "class_declaration") or not (body := node["body"]):
        return None
    name = node.shape_of("name")
    marks = [mark for child in node.children[:1] if child.type == "modifiers" for mark in child.children]
    if node.type == "class_declaration":
        return Definition(name, "group", body, marks)
    owner = node.parent.parent if node.parent else None
    by_name = name.startswith("test") and owner and owner.shape_of("superclass").endswith("TestCase")
    is_test = by_name or any(_TEST.match(mark.shape) for mark in marks)
    return Definition(name, "test" if is_test else "helper", body, marks)


JAVA = Dialect(
    definition=_definition,
    assertion=re.compile(r"^assert |^(?:[\w.]+\.)?(?:assert\w*|verify\w*|expectThrows)\(|\.andExpect\("),
    failure=re.compile(r"^(?:Assert\w*\.)?fail\(|^throw +new AssertionError"),
    skip_mark=re.compile(r"^@(?:\w+\.)*(?:(?:Disabled|Ignore)\b|Test\(.*enabled=false)"),
    conditional_skip_mark=re.compile(r"^@(?:\w+\.)*(?:Disabled|Enabled)(?:On|If|For|In)"),
    expecting_mark=re.compile(r"^@Test\(.*expected"),
    skip_call=re.compile(r"^(?:\w+\.)?(?:assumeTrue\(false|assumeFalse\(true|abort\()|^throw +new SkipException"),
    conditional_skip_call=re.compile(r"^(?:\w+\.)?assume[A-Z]\w*\("),
    table_mark=re.compile(r"^@(?:Value|Csv|Enum)Source\("),
    directive=re.compile(r"\\u000[aAdD]"),
)
