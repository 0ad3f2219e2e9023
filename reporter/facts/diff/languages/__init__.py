"""Lists the languages that are read, by suffix. A grammar is imported when its first file is met."""

from reporter.facts.diff.dialect import Dialect
from reporter.facts.diff.languages.go import GO
from reporter.facts.diff.languages.java import JAVA
from reporter.facts.diff.languages.javascript import JAVASCRIPT
from reporter.facts.diff.languages.python import PYTHON
from reporter.facts.diff.languages.rust import RUST

_BY_SUFFIX = {
    **dict.fromkeys(("py", "pyi"), ("tree_sitter_python", PYTHON)),
    **dict.fromkeys(("js", "jsx", "mjs", "cjs"), ("tree_sitter_javascript", JAVASCRIPT)),
    **dict.fromkeys(("ts", "mts", "cts"), ("tree_sitter_typescript:language_typescript", JAVASCRIPT)),
    "tsx": ("tree_sitter_typescript:language_tsx", JAVASCRIPT),
    "go": ("tree_sitter_go", GO),
    "rs": ("tree_sitter_rust", RUST),
    "java": ("tree_sitter_java", JAVA),
}


def language_of(path: str) -> tuple[str, Dialect] | None:
    """Give the grammar and the dialect of a file."""
    return _BY_SUFFIX.get(path.rpartition(".")[2]) if "." in path else None
