"""Which source files the tests of each family of runners reach."""

_JVM = (".java", ".kt", ".kts", ".scala", ".groovy")
_WRITTEN_IN = {
    "python": (".py", ".pyi", ".pyx"),
    "javascript": (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte"),
    "go": (".go",),
    "cargo": (".rs",),
    "maven": _JVM,
    "gradle": _JVM,
}
_LINKED_IN = {"python": (".c", ".cpp", ".h", ".rs"), "go": (".c", ".h"), "cargo": (".c", ".h")}
_OF_SOME_FAMILY = tuple(suffix for suffixes in _WRITTEN_IN.values() for suffix in suffixes)


def would_run(family: str | None, source_file: str) -> bool:
    """For a family that is not known here, all code counts."""
    if family is None or family not in _WRITTEN_IN:
        return True
    return source_file.endswith((*_WRITTEN_IN[family], *_LINKED_IN.get(family, ()), ".sql"))


def needs_another_suite(family: str, path: str) -> bool:
    """Whether a file is in the language of another family, and not in this one's."""
    return family in _WRITTEN_IN and path.endswith(_OF_SOME_FAMILY) and not path.endswith(_WRITTEN_IN[family])
