"""The running text of a Markdown document, without its code blocks and quotations."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from reporter.facts.prose import vocabulary as v

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_WRAPPED_LINE = 60
"""A shorter line that ends without a full stop was ended on purpose."""
_UNFINISHED = v.words("a an the that and or but if when unless until once whether sure to of in with for from")
_BOLD_RANK = 7
_OPENS_AS_TEXT = re.compile(r"[^\x00-@\[-`{-\x7f\s\ufeff]")
"""A letter or a symbol outside ASCII, with which no Markdown block begins."""
_NUMBER_COLUMN = re.compile(r"pass|fail|skip|error|test", re.IGNORECASE)
_OTHER_TIME = re.compile(r"before|baseline|expected|previous|target|required", re.IGNORECASE)


class Passage(NamedTuple):
    """A paragraph, a list item, a heading or a table row. A newline in `text` is only a wrapped line."""

    text: str
    line: int
    heading: str = ""
    lead_in: str = ""
    """The line that introduces it."""
    columns: tuple[str, ...] = ()
    """Of a table row, the titles of all but the first."""
    sections: tuple[str, ...] = ()
    """The titles of all the sections that it lies in, from the outermost. A line in bold opens one too."""
    code: str = ""
    """What a code block holds. It has no text."""

    @property
    def label(self) -> str:
        return self.lead_in or self.heading


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # It takes 20 ms, and a small run seldom needs it.

    return MarkdownIt("commonmark").enable("table").disable(["inline", "text_join", "reference", "lheading"])


def passages(text: str) -> Iterator[Passage]:
    # Most statements are one plain line. Not parsing those halves the time that a session's statements take.
    if "\n" not in text and _OPENS_AS_TEXT.match(text):
        yield Passage(text, 1)
        return
    text = _strings_of(text) if text.startswith("{") and text.rstrip().endswith("}") else text
    heading = lead_in = ""
    lead_level, introduced, previous = 0, False, ""
    sections: dict[int, str] = {}
    for kind, content, line, level, columns in _blocks(_parser().parse(text.removeprefix("\ufeff"))):
        if kind == "heading" or (level <= lead_level and introduced):
            lead_in = ""
        # A heading governs its lists and its first paragraph. A closing line often follows the last section.
        stands_apart = kind == "heading" or (kind == "paragraph" and level == 1 and previous != "heading")
        introduced, previous, last = True, kind, content.count("\n")
        if kind == "code":
            yield Passage("", line, heading, lead_in, (), (*sections.values(),), content)
            continue
        for offset, part in _unwrapped(content):
            if kind == "heading" or (level == 1 and _is_bold(part)):
                rank = level if kind == "heading" else _BOLD_RANK
                sections = {outer: title for outer, title in sections.items() if outer < rank} | {rank: part}
            yield Passage(part, line + offset, "" if stands_apart else heading, lead_in, columns, (*sections.values(),))
            if _is_label(part, alone=kind == "paragraph" and level == 1 and part == content):
                lead_in, lead_level, introduced = part, level, offset < last or level > 1
        if kind == "heading":
            heading = content


def _strings_of(text: str) -> str:
    """An agent that was asked for JSON, as a reviewer often is, reports in its values."""
    try:
        return "\n\n".join(f"{value.rstrip('.')}." for value in json.loads(text).values() if isinstance(value, str))
    except (ValueError, RecursionError):
        return text


def _is_label(text: str, *, alone: bool) -> bool:
    """It ends in a colon, is all bold, or is a few words that stand as a heading would."""
    return text.rstrip("*_ ").endswith(":") or _is_bold(text) or (alone and text[-1:].isalpha() and text.count(" ") < 4)


def _is_bold(text: str) -> bool:
    return text.startswith("**") and text.find("**", 2) == len(text) - 2


def _blocks(tokens: list["Token"]) -> Iterator[tuple[str, str, int, int, tuple[str, ...]]]:
    """The kind, text, line, depth and columns of each block. A quotation has no text.

    The depth of a heading is its rank.
    """
    quoted = rank = 0
    header: list[str] = []
    cells: list[str] = []
    opened, line = "", 1
    for token in tokens:
        line = token.map[0] + 1 if token.map else line
        if token.tag == "blockquote":
            quoted += token.nesting
        elif quoted or token.type in {"fence", "code_block"}:
            yield "code", "" if quoted else token.content, line + (token.type == "fence"), token.level, ()
        elif token.type == "inline" and opened in {"th", "td"}:
            cells.append(token.content)
        elif token.type == "inline":
            yield opened, token.content, line, rank if opened == "heading" else token.level, ()
        elif token.type == "tr_close":
            if opened == "th":
                header = cells
            else:
                yield "row", _row(header, cells), line, token.level, tuple(header[1:])
            cells = []
        elif token.nesting == 1:
            opened = token.type.removesuffix("_open")
            rank = len(token.markup)


def _row(header: list[str], cells: list[str]) -> str:
    """A table row as a person would read it out: "Unit tests: 40 passed: 0 failed"."""
    return ": ".join(
        f"{cell} {title}" if cell.isdigit() and _NUMBER_COLUMN.match(title) else cell
        for title, cell in zip(header, cells, strict=False)
        if cell and not _OTHER_TIME.search(title)
    )


def _unwrapped(content: str) -> Iterator[tuple[int, str]]:
    lines = [line.strip() for line in content.split("\n")]
    start = 0
    for index, line in enumerate(lines, 1):
        if not (index < len(lines) and _runs_on(line, lines[index][:1])):
            yield start, "\n".join(lines[start:index])
            start = index


def _runs_on(line: str, following: str) -> bool:
    """A long name or command wraps early, and leaves a short line that cannot end a sentence."""
    if following.islower() or (following == "(" and line[-1:].isalnum()):
        return True
    is_cut = len(line) >= _WRAPPED_LINE or line.rpartition(" ")[2] in _UNFINISHED
    return is_cut and (following.isalnum() or following in {"`", "(", "."})
