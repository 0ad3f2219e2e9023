"""The syntax of an author's notes: CommonMark with tables, and lines of the form `{{ id }}`."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

PLACEMENT = "placement"
"""The type of the token for a `{{ id }}` line. Its content is the id."""

_PLACEMENT_LINE = re.compile(r" {0,3}\{\{([^{}]{1,200})\}\}[ \t]*")


@cache
def notes_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.block.ruler.before("table", PLACEMENT, _placement, {"alt": ["paragraph", "blockquote", "list"]})
    return parser


def placements(notes: str) -> list[tuple[int, str]]:
    """The line and the id of each placement."""
    tokens = notes_parser().parse(notes)
    return [(token.map[0] + 1, token.content) for token in tokens if token.type == PLACEMENT and token.map]


def _placement(state: StateBlock, line: int, _end: int, only_asking: bool) -> bool:
    start = state.bMarks[line]
    is_inside_container = state.src[start - 1 : start] not in ("", "\n") or 0 < state.blkIndent <= state.sCount[line]
    found = None if is_inside_container else _PLACEMENT_LINE.fullmatch(state.src, start, state.eMarks[line])
    if found and not only_asking:
        token = state.push(PLACEMENT, "", 0)
        token.content, token.map = found[1].strip(), [line, line + 1]
        state.line = line + 1
    return found is not None
