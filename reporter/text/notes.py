"""The syntax of an author's notes: CommonMark with tables, and `{{ name }}` on a line or inside a sentence."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from reporter.text.names import NAME

PLACEMENT = "placement"
"""The type of the token for a `{{ name }}` line. Its content is the name."""
MENTION = "mention"
"""The same, inside a sentence, a heading or a cell. Its markup is what was typed."""

_PLACEMENT_LINE = re.compile(rf" {{0,3}}{NAME.pattern}[ \t]*")
_RELATIVE = re.compile(r"(?![A-Za-z][A-Za-z0-9+.-]+:|//)")


class Use(NamedTuple):
    """A name or an address in the notes. `kind` is the token's type."""

    kind: str
    target: str
    line: int


@cache
def notes_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.block.ruler.before("table", PLACEMENT, _placement, {"alt": ["paragraph", "blockquote", "list"]})
    parser.inline.ruler.push(MENTION, _mention)
    # An address stays as it was typed, so that redaction masks it alike in the notes and in the list of links.
    parser.normalizeLink = str  # type: ignore[method-assign, assignment]
    return parser


def parse(notes: str, values: Collection[str] = ()) -> list[Token]:
    """A value belongs to its sentence, even where it fills a line."""
    return notes_parser().parse(notes, {"values": values})


def uses(tokens: list[Token]) -> Iterator[Use]:
    """The placements, the mentions, and the links and images that have a relative address."""
    line = 1
    for token in tokens:
        line = token.map[0] + 1 if token.map else line
        if token.type == PLACEMENT:
            yield Use(PLACEMENT, token.content, line)
        for child in token.children or ():
            line += child.type.endswith("break")
            if child.type == MENTION:
                yield Use(MENTION, child.content, line)
            elif (address := address_of(child)) and _RELATIVE.match(address):
                yield Use(child.type, address, line)


def address_of(token: Token) -> str:
    return str(token.attrs.get("src") or token.attrs.get("href") or "")


def headings(tokens: list[Token]) -> dict[str, Token]:
    """By the name that GitHub gives each, which is the one that an author links to."""
    found: dict[str, Token] = {}
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open" and not opening.level:
            words = "".join(child.content for child in inline.children or ())
            found.setdefault(re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-"), opening)
    return found


def _placement(state: StateBlock, line: int, _end: int, only_asking: bool) -> bool:
    start = state.bMarks[line]
    is_inside_container = state.src[start - 1 : start] not in ("", "\n") or 0 < state.blkIndent <= state.sCount[line]
    found = None if is_inside_container else _PLACEMENT_LINE.fullmatch(state.src, start, state.eMarks[line])
    if not found or found[1].strip() in state.env.get("values", ()):
        return False
    if not only_asking:
        token = state.push(PLACEMENT, "", 0)
        token.content, token.map = found[1].strip(), [line, line + 1]
        state.line = line + 1
    return True


def _mention(state: StateInline, only_asking: bool) -> bool:
    if not (found := NAME.match(state.src, state.pos, state.posMax)):
        return False
    if not only_asking:
        token = state.push(MENTION, "", 0)
        token.content, token.markup = found[1].strip(), found[0]
    state.pos = found.end()
    return True
