import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.facts.edits import is_cosmetic

COSMETIC = [
    ("a.go", "n, _ := sum(xs)", "n, _ := sum(xs) // the error's always nil"),
    ("a.go", "a := 1\nbb := 2", "a  := 1\n\n\tbb := 2"),
    ("a.py", "    return x  # old\n", "    # New.\n    return x\n"),
    ("a.py", 'f("# a")', 'f("# a")  # noqa'),
    ("a.ts", "/** Old. */\nf()", "/**\n * New, and\n   longer.\n */\nf()"),
    ("a.ts", " * Old.\n */\nf()", " * New.\n */\nf()"),
    ("A.java", " * One\n * two", " * One\n * three"),
    ("a.rs", "// Old.", "// New."),
    ("a.ts", 'add(\n\t"a, b",\n\tcount,\n);', 'add("a, b", count);'),
    ("a.rs", "let n = items\n    .iter()\n    .count();", "let n = items.iter().count();"),
]
CODE = [
    ("a.go", "n + 1", "n + 2 // more"),
    ("a.go", "f()", "// f()"),
    ("a.go", 'get("a // b")', 'get("a // c")'),
    ("a.go", "http://a", "http://b"),
    ("a.go", '"a  b"', '"a b"'),
    ("a.go", "// old\nend`", "// new\nend`"),
    ("a.go", "package a", "//go:build linux\npackage a"),
    ("a_test.go", "// Output: 1", "// Output: 2"),
    ("a.js", "return x", "return\nx"),
    ("a.js", "add(\n  a,\n  b,\n)", "add(b, a)"),
    ("a.js", "add(`a,\n)`)", "add(`a)`)"),
    ("a.js", 'add("( a")', 'add("(a")'),
    ("a.rs", "let t = (a,);", "let t = (a);"),
    ("a.js", r"/a\//.test(x)", r"/a\//.test(y)"),
    ("a.js", "f()", "f() /*"),
    ("A.java", " * rate", " * price"),
    ("a.py", "    f()\n    g()", "    f()\ng()"),
    ("a.py", "a // 2", "a // 3"),
    ("a.py", '"""\n# a\n"""', '"""\n# b\n"""'),
    ("a.py", "#fff", "#000"),
    ("a.sh", "#!/bin/sh", "#!/bin/bash"),
    ("a.yaml", "a:\n  b: 1", "a:\nb: 1"),
    ("a.md", "# Old", "# New"),
]


@pytest.mark.parametrize(("path", "old", "new"), COSMETIC + CODE)
def test_comments_and_layout_are_told_from_code(path, old, new):
    assert is_cosmetic(path, old, new) == is_cosmetic(path, new, old) == ((path, old, new) in COSMETIC)


@given(st.sampled_from(["a.go", "a.py"]), st.text("ab \n\"'`#/*\\"))
def test_a_new_first_line_of_code_is_never_cosmetic(path, rest):
    assert not is_cosmetic(path, f"x\n{rest}", f"y\n{rest}")
