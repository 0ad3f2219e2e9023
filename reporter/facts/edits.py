"""Whether an edit changed only comments or layout. It sees fragments, so whatever is doubtful counts as code."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

# Comments that a compiler or a test runner obeys.
_DIRECTIVE = re.compile(
    r"""^\#! | \bgo:[a-z] | \+build | \#\s*(?:include|cgo|define) | ^//(?:export|line)\b | [Oo]utput: | ``` | >>>
    | coding[:=] | frozen_string_literal | @(?:jest|vitest)- | @jsx | <reference\b | \#\[""",
    re.VERBOSE,
)
_PRAGMA = re.compile(
    r"noqa|nolint|nosec|lint:|type: *ignore|eslint-|biome-ignore|@ts-|pragma:|(?:istanbul|[cv]8) ignore"
)
_WRAPPING = re.compile(r"(?<=[(\[])[\0\x01]|(?:,?\0|\x01)(?=[)\]])|\x01(?=,)|\0(?=\.[A-Za-z])")
_INSIDE_BLOCK_COMMENT = re.compile(r"(?:[ \t]*\*(?: [^\n]*)?\n)*[ \t]*\*/|(?:[ \t]*\*(?: [^\n]*)?(?:\n|\Z)){2,}\Z")


@dataclass(frozen=True)
class _Syntax:
    comment: str
    long_quotes: str
    """What opens and closes a string of several lines."""
    indentation_counts: bool

    @cached_property
    def token(self) -> re.Pattern[str]:
        # A quote that its line does not close takes the rest of the line, comment and all.
        return re.compile(
            rf"""(?P<long>{self.long_quotes})(?s:.*?)(?:(?P=long)|(?P<unclosed>\Z))
            | (?P<quote>["'])(?:\\.|[^\n])*?(?:(?P=quote)|$)
            | (?<!\S)(?P<comment>{self.comment}) | \n[ \t]* | [^\s"'`]+ | \S""",
            re.VERBOSE | re.MULTILINE,
        )


_BRACES = _Syntax(r"//[^\n]* | /\*(?s:.*?)(?:\*/|\Z)", '`|\\"{3}', indentation_counts=False)
_HASHES = _Syntax(r"\#(?=[\s!\#]|\Z)[^\n]*", "\\\"{3}|'{3}", indentation_counts=True)
_SYNTAXES = {
    **dict.fromkeys(["c", "cc", "cpp", "cs", "dart", "go", "h", "hpp", "java", "kt", "rs", "swift"], _BRACES),
    **dict.fromkeys(["cjs", "cts", "js", "jsx", "mjs", "mts", "ts", "tsx"], _BRACES),
    **dict.fromkeys(["bash", "py", "pyi", "rb", "sh", "toml", "yaml", "yml"], _HASHES),
}


def is_cosmetic(path: str, old: str, new: str) -> bool:
    syntax = _SYNTAXES.get(path.rpartition(".")[2].lower())
    if not syntax or old == new or not _may_be_cosmetic(old, new):
        return False
    before, after = _code(old, syntax), _code(new, syntax)
    if before is None or after is None:
        return False
    return before == after or (syntax is _BRACES and _unwrapped(before) == _unwrapped(after))


def _unwrapped(lines: list[tuple[str, list[str]]]) -> str:
    """Take out the breaks that a formatter puts into a long call. Spaces would be mistaken for those in a string."""
    text = "\0".join("\1".join(words) for _, words in lines)
    return _WRAPPING.sub("", text).replace(",\0", ",\1")


def has_pragma(lines: Iterable[str]) -> bool:
    return any(map(_PRAGMA.search, lines))


def _may_be_cosmetic(old: str, new: str) -> bool:
    """A quick no for most edits: one side has a line of plain code that the other lacks."""
    if "/*" in old or "/*" in new:
        return True
    changed = set(old.split("\n")).symmetric_difference(new.split("\n"))
    plain = max((line for line in changed if not ("//" in line or "#" in line or "*" in line)), default="")
    wanted, *sides = ("".join(text.split()).replace(",", "") for text in (plain, old, new))
    return all(wanted in side for side in sides)


def _code(fragment: str, syntax: _Syntax) -> list[tuple[str, list[str]]] | None:
    """The indentation and the words of each line that has code. None if a string may have begun above the fragment."""
    if syntax is _BRACES and _INSIDE_BLOCK_COMMENT.match(fragment):
        fragment = f"/*{fragment}"
    lines: list[tuple[str, list[str]]] = []
    for token in syntax.token.finditer(f"\n{fragment}"):
        text = token[0]
        if token["unclosed"] is not None:
            return None
        if text[0] == "\n":
            lines.append((text if syntax.indentation_counts else "", []))
        elif not token["comment"] or _DIRECTIVE.search(text):
            lines[-1][1].append(text)
        elif text.startswith("/*") and not text.endswith("*/"):  # It hides whatever follows the fragment.
            lines.append(("", ["/*"]))
    return [line for line in lines if line[1]]
