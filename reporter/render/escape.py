"""Keeps captured text as text in one Markdown that GitHub and MkDocs both render.

Three things read a page: the Markdown parser; GitHub, which turns mentions, issue numbers and URLs into links; and
MkDocs preprocessors, which act on `--8<--` and `{{` even inside code. Whatever one of them could act on is written
as a character reference or put in code.
"""

import re

from reporter.checks.rule import cut


class Markdown(str):
    """Text that is ready for the page. Everything else that a template prints is escaped."""

    __slots__ = ()


_COLOUR = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff"
    "\ufffe\uffff\U000e0000-\U000e007f]"
)
_PREPROCESSED = re.compile(r"-8<-|\{[{%#]")
# Where each alternative opens with a sign, `re` skips the text between those signs.
_LINKED_BY_GITHUB = re.compile(
    r"@|\$|#\d|://|:[\w+-]{1,40}:(?!\d)|\.(?<=(?i:www)\.)|-(?<=\b(?i:gh)-)\d|:(?<=(?i:mailto):)|:(?<=(?i:xmpp):)"
)
_WORD = re.compile(r"\S+")
# An underscore within a word marks nothing up. Doubled signs and shortcodes are for MkDocs' optional extensions.
_MARKUP = "|".join([*map(re.escape, "\\`*[]<>|~{}^"), r"&(?![ …])|_(?<![^\W_]_)|_(?![^\W_])|=(?==)|\+(?=\+)"])
_ACTIVE = re.compile(rf"{_MARKUP}|#(?=#*$)")
_ACTIVE_IN_CODE = re.compile(rf"{_MARKUP}|[@$]|:(?=//|[\w+-]{{1,40}}:)|(?<=www)\.", re.IGNORECASE)
_ACTIVE_IN_HTML = re.compile(rf"{_ACTIVE_IN_CODE.pattern}|[\"']", re.IGNORECASE)
_STARTS_A_BLOCK = re.compile(r"^[-+=:!?/#]|^\d+[.)](?= |$)")
_ACTIVE_IN_PRE = re.compile(r"[<>&{\n]")
# Within a fold MkDocs reads tags and entities before it reads backticks. A mask such as <user-1> is no element.
# An opening `#!` or `:::` names a language to one of its extensions.
_UNSAFE_IN_BACKTICKS = re.compile(r"`|#(?<=^#)!|:(?<=^:)::|&[#A-Za-z]|\\$|<(?![a-z]+(?:-[a-z0-9]+)+>)[/!?A-Za-z]")
_BACKTICKS = re.compile("`+")
_NUMBER = re.compile(r" (\(?#[0-9]+\)?[.,;:]?)(?= |$)")
_QUOTED = re.compile("`([^`]+)`")


def visible(value: object) -> str:
    """Text without colour codes, and with control and bidirectional characters spelt out. Fit for a terminal."""
    plain = str(value)
    if plain.isprintable():
        return plain
    plain = _COLOUR.sub("", plain).replace("\r\n", "\n")
    return _INVISIBLE.sub(lambda found: "\n" if found[0] == "\r" else ascii(found[0])[1:-1], plain)


def one_line(value: object, width: int | None = None) -> str:
    """Make the text visible on a single line, cut to `width`."""
    line = " ".join(visible(value).split())
    return cut(line, width) if width else line


def text(value: object) -> Markdown:
    """Running text. This is what templates do to every value by default."""
    return value if isinstance(value, Markdown) else _inline(_running(one_line(value)))


def code(value: object, *, in_cell: bool = True) -> Markdown:
    """Inline code. It is safe in a table cell too, unless `in_cell` says that it need not be."""
    line = one_line(value)
    if not line:
        return Markdown("")
    # The two renderers disagree on a pipe in backticks in a table.
    if _UNSAFE_IN_BACKTICKS.search(line) or (in_cell and "|" in line) or _PREPROCESSED.search(line):
        return Markdown(f"<code>{_ACTIVE_IN_CODE.sub(_reference, line)}</code>")
    return Markdown(f"`{line}`")


def prose(value: object, *, in_cell: bool = True) -> Markdown:
    """Escape a sentence in which backticks mark code, as in a finding's message."""
    parts = enumerate(_QUOTED.split(one_line(value)))
    return _inline(_joined([code(part, in_cell=in_cell) if index % 2 else _running(part) for index, part in parts]))


def quotation(value: object, *, in_cell: bool = True) -> Markdown:
    """Someone's words, as `prose`. A word that would need an entity goes into code, where it reads better raw."""
    parts = _QUOTED.split(one_line(value))
    parts[::2] = (_WORD.sub(_as_code_if_active, part.replace("`", "'")) for part in parts[::2])
    parts[1::2] = (f"`{part}`" for part in parts[1::2])
    return prose("".join(parts), in_cell=in_cell)


def title(value: object) -> Markdown:
    """A title on a page. GitHub links a number such as (#15) only in comments, so here it stays a word."""
    parts = _NUMBER.split(one_line(value))
    parts[::2] = (quotation(part) for part in parts[::2])
    return Markdown(" ".join(filter(None, parts)))


def _as_code_if_active(word: re.Match[str]) -> str:
    if not _ACTIVE.search(word[0] + " "):
        return word[0]
    core = word[0].lstrip("“").rstrip(".,;:”")
    return word[0].replace(core, f"`{core}`", 1)


def block(value: object, language: str = "text") -> Markdown:
    """Preformatted lines. Print it at the start of a line, with a blank line on each side."""
    lines = visible(value).strip("\n")
    if _PREPROCESSED.search(lines):
        return Markdown(f"<pre><code>{_ACTIVE_IN_PRE.sub(_reference, lines)}</code></pre>")
    fence = "`" * max([3, *(len(run) + 1 for run in _BACKTICKS.findall(lines))])
    return Markdown(f"{fence}{language}\n{lines}\n{fence}")


def html(value: object) -> Markdown:
    """Text inside an HTML element or a quoted attribute."""
    return Markdown(_ACTIVE_IN_HTML.sub(_reference, one_line(value)))


def _running(line: str) -> str:
    if _LINKED_BY_GITHUB.search(line):
        return _WORD.sub(lambda word: code(word[0]) if _LINKED_BY_GITHUB.search(word[0]) else _plain(word[0]), line)
    return _plain(line)


def _plain(line: str) -> str:
    return _ACTIVE.sub(_reference, line)


def _inline(escaped: str) -> Markdown:
    """Safe at the start of a line too, where it could begin a list, a heading or an admonition."""
    return Markdown(_STARTS_A_BLOCK.sub(lambda found: f"{found[0][:-1]}&#{ord(found[0][-1])};", escaped))


def _joined(parts: list[str]) -> str:
    """Join so that two code spans never touch, which would merge their backticks."""
    joined: list[str] = []
    for part in filter(None, parts):
        joined.append(f" {part}" if joined and joined[-1].endswith("`") and part.startswith("`") else part)
    return "".join(joined)


def _reference(found: re.Match[str]) -> str:
    return f"&#{ord(found[0])};"
