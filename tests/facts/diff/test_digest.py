import ast
import random

import pytest

from reporter.facts.diff.digest import code_digest

SAME = [
    ("a.py", "x = f('a', 1)\n", '\ufeff# Why.\r\nx = f(\r\n    "a",  # this\r\n    1,\r\n)\r\n'),
    ("a.py", "def f():\n  return 1, 2\n", 'def f():\n    """Two."""\n    # and\n    return (1, 2)\n'),
    ("a.py", "from a import b, c\nx = a + \\\n b", "from a import (\n b,\n c,\n)\nx = (a + b)\n"),
    ("a.py", "x = 'it\\'s'", 'x = "it\'s"'),
    ("a.py", "a, b = 'x' 'y'", "(a, b) = 'xy'"),
    ("a.py", "", "# Nothing yet.\n"),
    ("a.js", "const f = x => g('a')\n", '/** Doc. */\nconst f = (x) => g("a",);\n'),
    ("a.ts", "const f = x => x\ninterface A { a: 1, b: 2 }", "const f = (x) => x;\ninterface A { a: 1; b: 2; }"),
    ("a.tsx", "const a = <p>Hi you</p>", "const a = (\n  <p>\n    Hi\n    you\n  </p>\n);"),
    ("a.go", "package a\nfunc f() { g(1); h() }\n", "// A.\npackage a\n\nfunc f() {\n\tg(\n1,\n)\n\th() // so\n}\n"),
    ("a.rs", "fn f() { g(1, 2); }", "/// Doc.\nfn f() {\n    g(1, 2,); // so\n}\n"),
    ("A.java", "class A { int f() { return 1; } }", "/** Doc. */\nclass A {\n int f() { return (1); }\n}"),
]
DIFFERENT = [
    ("a.py", "if a:\n  b()\n  c()\n", "if a:\n  b()\nc()\n"),
    ("a.py", "x = (a + b) * c", "x = a + b * c"),
    ("a.py", "x = (1,)", "x = (1)"),
    ("a.py", "x[1,]", "x[1]"),
    ("a.py", "(a,) = b", "(a) = b"),
    ("a.py", "x = 'a b'", "x = 'a  b'"),
    ("a.py", "x = r'\\n'", "x = '\\n'"),
    ("a.py", '""">>> f()\n1"""', '""">>> f()\n2"""'),
    ("a.py", "#!/bin/python2\nx", "#!/bin/python3\nx"),
    ("a.py", "x", "# coding: latin-1\nx"),
    ("a.js", "f()", "/** @jest-environment jsdom */\nf()"),
    ("a.js", "x = [1,,]", "x = [1,]"),
    ("a.js", "function f() { return 1 }", "function f() { return\n1 }"),
    ("a.js", "(a?.b).c", "a?.b.c"),
    ("a.js", "for (a;;) {}", "for (;a;) {}"),
    ("a.jsx", "x = <p>a <b/></p>", "x = <p>a\n<b/></p>"),
    ("a.go", "package a\n", "//go:build linux\n\npackage a\n"),
    ("a.go", "package a\nfunc E() {\nf()\n// Output:\n// 1\n}\n", "package a\nfunc E() {\nf()\n// Output:\n// 2\n}\n"),
    ("a.go", 'package a\n// int a;\nimport "C"\n', 'package a\n// int b;\nimport "C"\n'),
    ("a.rs", "fn f() -> u8 { g() }", "fn f() -> u8 { g(); }"),
    ("a.rs", "/// ```\n/// f(1);\n/// ```\nfn f() {}", "/// ```\n/// f(2);\n/// ```\nfn f() {}"),
    ("a.rs", "fn f() { m!(a + b); }", "fn f() { m!(a $ b); }"),
]


@pytest.mark.parametrize(("path", "one", "other"), SAME)
def test_comments_and_layout_do_not_count(path, one, other):
    assert code_digest(path, one.encode()) == code_digest(path, other.encode()) is not None


@pytest.mark.parametrize(("path", "one", "other"), DIFFERENT)
def test_code_and_directives_count(path, one, other):
    assert None is not code_digest(path, one.encode()) != code_digest(path, other.encode())


@pytest.mark.parametrize(("path", "data"), [("a.rb", b"x"), ("go", b""), ("a.py", b"def ("), ("a.py", b"\0")])
def test_what_cannot_be_parsed_has_no_digest(path, data):
    assert code_digest(path, data) is None


def test_deep_nesting():
    assert code_digest("a.js", b"[" * 3000 + b"]" * 3000) != code_digest("a.js", b"[" * 3001 + b"]" * 3001)


def test_equal_digests_mean_equal_programs():
    chance, programs = random.Random(1), {}

    def expression(depth):
        form = chance.choice(["{} + {}", "{} * {}", "({})", "({},)", "[{}, {}]", "{}, {}", "f({})", "a[{}]", "-{}"])
        return form.format(expression(depth - 1), expression(depth - 1)) if depth else chance.choice("ab")

    for _ in range(500):
        source = "x = " + expression(chance.randint(1, 3))
        program = ast.dump(ast.parse(source))
        assert programs.setdefault(code_digest("a.py", source.encode()), program) == program, source
