"""Describes Jest, Vitest, Mocha, Chai and node:test, in JavaScript and TypeScript."""

import re
from functools import lru_cache

from reporter.facts.diff.dialect import Definition, Dialect
from reporter.facts.diff.syntax import STRINGS, ParsedFile, Syntax

_FUNCTIONS = ("arrow_function", "function_expression")
_GROUP = re.compile(r"(?:test\.)?[xf]?(?:describe|suite|context)\b")
_TEST = re.compile(
    r"(?:(?:t|st|tap)\.)?(?:[xf]?it|x?test|specify)"
    r"(?:\.(?:skip|only|todo|each|for|concurrent|sequential|serial|failing|fails|fixme|skipIf|runIf))*(?:$|[(<\"])"
)


def _definition(node: Syntax) -> Definition | None:
    function = node["value"] if node.type == "variable_declarator" else node
    if node.type in ("function_declaration", "method_definition") or (
        function and function is not node and function.type in _FUNCTIONS
    ):
        body = function["body"] if function else None
        return Definition(node.shape_of("name"), "helper", body) if body else None
    callee, arguments = node["function"], node.items("arguments")
    if node.type != "call_expression" or not callee or not arguments:
        return None
    alias = _aliases(node.source).get(node.source.words[callee.low]) if node.source.uses["skip"] else None
    form = (alias and alias["consequence"]) or callee
    is_group = _GROUP.match(form.shape)
    if not is_group and not _TEST.match(form.shape):
        return None
    body = next((argument["body"] for argument in arguments if argument.type in _FUNCTIONS), None)
    if not body and arguments[0].type not in STRINGS:
        return None
    marks = [callee, *filter(None, [alias]), *(argument for argument in arguments[1:] if argument.type == "object")]
    name = _title(arguments[0]) if arguments[0].type not in _FUNCTIONS else "(unnamed)"
    return Definition(name, "group" if is_group else "test", body or arguments[-1], marks)


@lru_cache(maxsize=1)
def _aliases(source: ParsedFile) -> dict[str, Syntax]:
    """Find each name that stands for a choice such as `isWindows ? test.skip : test`."""
    choices = (node for node in source.root.walk() if node.type == "ternary_expression" and node.field == "value")
    return {node.parent.shape_of("name"): node for node in choices if node.parent and "skip" in node.words}


def _title(node: Syntax) -> str:
    """Write what is computed as a template string would have it."""
    if node.type == "binary_expression" and node.source.tokens[node.children[0].high] == "+":
        return "".join(map(_title, node.children))
    return node.value if node.type in STRINGS or node.type == "number" else f"${{{node.shape}}}"


JAVASCRIPT = Dialect(
    definition=_definition,
    assertion=re.compile(
        r"^(?:\w+\.)?(?:expect(?:\.soft|\.poll|TypeOf)?[(<]|assert\w*[.(<])|\.should\b|^should[.(]|\.expect\("
        r"|^s?t\.(?!test|plan|end|skip|todo|teardown|after|before|mock|diagnostic|comment|log|context|pass|set)\w+\("
    ),
    failure=re.compile(r"^(?:(?:assert|expect|t)\.)?fail\("),
    skip_mark=re.compile(
        r"^x[^?]*$|^[\w.]+\.(?:skip|todo|fixme|failing|fails)\b|[{,](?:skip|todo):(?:true|\")|skipIf\(true"
    ),
    conditional_skip_mark=re.compile(r"^[\w.]+\.(?:skipIf|runIf)\(|[{,](?:skip|todo):(?!false)|[?:][\w.]+\.skip\b"),
    focus_mark=re.compile(r"^f(?:it|describe)\b|^[\w.]+\.only\b|[{,]only:true"),
    skip_call=re.compile(r"^(?:this|t|ctx|context|test)\.(?:skip|todo)\((?:\"\d+\")?\)"),
    conditional_skip_call=re.compile(r"^(?:ctx|context|test)\.skip\("),
    table_mark=re.compile(r"^[\w.]+\.(?:each|for)\b"),
    directive=re.compile(r"@(?:jest-|vitest-|ts-|jsx|flow)|///\s*<|(?:istanbul|c8|v8) ignore|__PURE__|webpack[A-Z]"),
    optional_semicolons=True,
)
