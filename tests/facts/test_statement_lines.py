"""Only new code in a function makes a file's absence from the coverage a lack. A plus marks each new line."""

import pytest

from reporter.facts.diff.executable import holds_statements


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.py", "class A:\n    def f(self):\n+        return", True),
        ("a.py", '+class A:\n+    def f(self, n=1):\n+        """Say."""\n+        ...', False),
        ("a.ts", "+export const f = (n: number) => n", True),
        ("a.ts", "+import a from 'a'\n+interface A { f(): void }\n+type F = () => void", False),
        ("a.js", "class A {\nf() {\n+g()\n}\n}", True),
        ("a.js", "function f() {\n+// Why.\n+\ng()\n+}", False),
        ("a.go", "package a\n+var f = func() { g() }", True),
        ("a.go", "+package a\n+type A struct{ f func() }\nfunc f() { g() }", False),
        ("a.rs", "impl A {\nfn f() {\n+g();\n}\n}", True),
        ("a.rs", "+mod a;\n+trait A { fn f(); }\n+struct B { n: u8 }", False),
        ("A.java", "class A {\nA() {\n+g();\n}\n}", True),
        ("A.java", "+interface A {\n+int N = 1;\n+void f();\n+}", False),
        ("a.rb", "+def f\n+  g\n+end", False),
    ],
)
def test_whether_new_lines_hold_statements(path, text, expected):
    lines = text.split("\n")
    new = [number for number, line in enumerate(lines, 1) if line.startswith("+")]
    assert holds_statements(path, "\n".join(line.removeprefix("+") for line in lines).encode(), new) == expected
