"""Describes the testing package, and testify."""

import re

from reporter.facts.diff.dialect import Definition, Dialect
from reporter.facts.diff.syntax import STRINGS, Syntax

_TEST_NAME = re.compile(r"(?!TestMain$)(?:Test|Fuzz|Example)(?![a-z])")


def _definition(node: Syntax) -> Definition | None:
    if node.type in ("function_declaration", "method_declaration") and (body := node["body"]):
        name = node.shape_of("name")
        return Definition(name, "test" if _TEST_NAME.match(name) else "helper", body)
    if node.type == "call_expression" and len(arguments := node.items("arguments")) == 2:
        title, body = arguments[0], arguments[1]["body"]
        if body and title.type in STRINGS and node.shape_of("function").endswith(".Run"):
            return Definition(title.value, "test", body)
    return None


GO = Dialect(
    definition=_definition,
    assertion=re.compile(
        r"^(?:assert|require)\w*[.(](?!New\()|^(?:s|suite)\.(?:Require\(|Assert\(|Equal|True|False|No|Nil|Error|Len)"
    ),
    failure=re.compile(r"^(?:t|tt|tb|b|f|\w+\.T\(\))\.(?:Errorf?|Fatalf?|Fail|FailNow)\("),
    skip_call=re.compile(r"^(?:\w+|\w+\.T\(\))\.Skip(?:f|Now)?\("),
    file_skip=re.compile(r"^//\s*(?:go:build|\+build) (?!go1\.\d+$)"),
    directive=re.compile(r'//(?:go:|line |export )|\+build|(?i:// *(?:unordered )?output:)|import "C"'),
    optional_semicolons=True,
)
