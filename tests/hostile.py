"""Text that tries to become markup, a link, an include, a macro, or a command to a terminal or a CI runner."""

from hypothesis import strategies as st

PIECES = [
    "`", "``", "```", "~~~", "\n", "\n\n", "\r", " ", "    ", "\t", "|", "---", "===", "#", "# x", "*", "**", "_",
    "__", "\\", "<", ">", "&", "&amp;", "&#60;", "<script>", "</code>", "</pre>", "</details>", "<!--", "-->",
    "[a](b)", "![a](b)", "[a]: b", "[^1]", "*[a]: b", "{", "}", "{{ x }}", "{% x %}", "{#", "{: onclick=x }",
    '--8<-- "x"', "!!! note", "??? x", "1.", "- ", "+", ": ", "~~", "^", "==", "++a++", "$x$", ":smile:", "@someone",
    "#12", "https://a.test", "a", "1", "#!python x", '"', "'", "\x1b[31m", "\x1b]0;x\x07", "\x00", "\x02", "\u202e",
    "\u2028", "::error::", "##[error]", "é",
]  # fmt: skip

hostile_text = st.lists(st.sampled_from(PIECES), min_size=1, max_size=10).map("".join).filter(str.strip)
