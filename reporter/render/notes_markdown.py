"""Writes an author's Markdown again from its syntax tree, so that only its structure reaches the page as markup.

Invariant: every character of the notes passes through one of the page's escapes. Raw HTML is dropped. Only web and
mail addresses stay links as they are: any other address, and any name, is for `References` to write.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, groupby
from textwrap import indent
from urllib.parse import quote, unquote

from markdown_it.common.html_blocks import block_names
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from reporter.render.escape import Markdown, block, code, text, visible
from reporter.text.notes import MENTION, PLACEMENT, address_of, headings, notes_parser, parse

_TOP_HEADING, _LAST_HEADING = 3, 6
_DEEPEST = 20
_INLINE_ELEMENTS = """a abbr audio b bdi bdo big br button cite code del dfn em embed font i img input ins kbd label
    mark math object picture pre q s samp script select small source span strike strong style sub sup svg textarea time
    tt u var video wbr"""
_ELEMENTS = {*block_names, *_INLINE_ELEMENTS.split()}
_BARE_TAG = re.compile(r"<([\w.-]+)>")
_NOT_PROSE = re.compile(r"<(/?)(?:script|style)\b", re.IGNORECASE)
_LINKABLE = re.compile(r"(?:https?://|mailto:)(?!.*(?:<|%3C))", re.IGNORECASE)  # A masked address leads nowhere.
_NOT_PLAIN = re.compile(r"[^A-Za-z0-9 ]")
_WRAPPERS = {"strong": ("**", "**"), "em": ("*", "*"), "s": ("<del>", "</del>")}
_ALIGNMENTS = {"text-align:right": "--:", "text-align:center": ":-:"}


@dataclass(frozen=True)
class Placement:
    id: str


class References:
    """Writes what the notes refer to. This one knows nothing, so all stays text."""

    placeable: Collection[str] = ()
    inline: Collection[str] = ()
    """The names that belong to their sentence, even where they fill a line."""

    def mention(self, name: str, *, linked: bool) -> Markdown | None:
        return None

    def image(self, address: str, description: str) -> Markdown | None:
        return None

    def target(self, address: str) -> Callable[[Markdown], Markdown] | None:
        """Give a function that makes a link to this address from its label."""
        return None


def note_parts(notes: str, references: References, titles: Collection[str] = ()) -> list[Markdown | Placement]:
    """The notes block by block. A first heading that only repeats one of `titles` is left out."""
    tokens = parse(notes, references.inline)
    _link_headings(tokens)
    for token in tokens:
        _resolve(token.children or [], references)
    nodes = _tree(tokens)
    if nodes and nodes[0].type == "heading" and nodes[0].children[0].content.casefold() in map(str.casefold, titles):
        nodes = nodes if nodes[0].meta else nodes[1:]
    shift = _TOP_HEADING - min((int(node.tag[1]) for node in nodes if node.type == "heading"), default=1)
    parts: list[Markdown | Placement] = []
    for node in nodes:
        if node.type == PLACEMENT:
            parts.append(
                Placement(node.content) if node.content in references.placeable else code(f"{{{{ {node.content} }}}}")
            )
        elif node.type == "heading" and (words := _inline(node.children[0])):
            parts.append(
                Markdown(f"{'#' * min(int(node.tag[1]) + shift, _LAST_HEADING)} {node.meta.get('anchor', '')}{words}")
            )
        elif node.type in ("fence", "code_block"):
            parts.append(block(node.content))
        elif written := _block(node):
            parts.append(Markdown(written))
    return parts


def _link_headings(tokens: list[Token]) -> None:
    """GitHub and MkDocs name a heading differently, so one that is linked to gets an anchor of ours."""
    named = {f"#{name}": (number, token) for number, (name, token) in enumerate(headings(tokens).items(), 1)}
    for link in (child for token in tokens for child in token.children or () if child.type == "link_open"):
        if found := named.get(unquote(address_of(link)).lower()):
            found[1].meta["anchor"] = f'<a id="note-{found[0]}"></a>'
            link.meta["write"] = partial(link_to, f"#note-{found[0]}")


def link_to(address: str, label: str) -> Markdown:
    """Link to an address of our own, which is not escaped."""
    return Markdown(f"[{label}]({address})")


def _resolve(tokens: list[Token], references: References) -> None:
    in_link = False
    for token in tokens:
        in_link = token.type == "link_open" or (in_link and token.type != "link_close")
        if token.type == MENTION:
            token.meta["written"] = references.mention(token.content, linked=not in_link)
        elif token.type == "image":
            token.meta["written"] = references.image(address_of(token), token.content)
        elif token.type == "link_open":
            token.meta.setdefault("write", references.target(address_of(token)))


def _tree(tokens: list[Token]) -> list[SyntaxTreeNode]:
    for token in tokens:
        # The parser lets emphasis nest without end. Past all sense, only its words are kept.
        if token.children and max(accumulate(child.nesting for child in token.children)) > _DEEPEST:
            token.children = [child for child in token.children if not child.nesting]
        for image in token.children or ():
            image.children = None
    return SyntaxTreeNode(tokens).children


def _block(node: SyntaxTreeNode) -> str:
    """A block as it may also stand in a list or a quotation, where the two renderers agree on less."""
    match node.type:
        case "paragraph" | "heading":
            return _inline(node.children[0])
        case "fence" | "code_block":
            lines = _NOT_PLAIN.sub(lambda found: f"&#{ord(found[0])};", visible(node.content).strip("\n"))
            return f"<pre><code>{lines}</code></pre>"
        case "blockquote":
            return indent(_blocks(node), "> ", lambda _: True).replace("> \n", ">\n")
        case "bullet_list" | "ordered_list":
            return _list(node)
        case "table":
            return _table(node)
        case "html_block" if _is_placeholder(node.content.lstrip()):
            return _inline(_tree(notes_parser().parseInline(node.content))[0])
    return "---" if node.type == "hr" and node.level == 0 else ""


def _blocks(node: SyntaxTreeNode) -> str:
    return "\n\n".join(filter(None, map(_block, node.children)))


def _list(node: SyntaxTreeNode) -> str:
    items = list(filter(None, map(_blocks, node.children)))
    is_simple = not any("\n" in item for item in items)
    written = []
    for number, item in enumerate(items, int(node.attrs.get("start", 1))):
        marker = f"{number if is_simple else min(number, 99)}. " if node.type == "ordered_list" else "- "
        # MkDocs needs four spaces for what continues an item.
        written.append(marker + item if is_simple else marker.ljust(4) + indent(item, " " * 4)[4:])
    return ("\n" if is_simple else "\n\n").join(written)


def _table(node: SyntaxTreeNode) -> str:
    head, *body = [row.children for group in node.children for row in group.children]
    rows = [[_inline(cell.children[0]) for cell in row] for row in (head, *body)]
    rows.insert(1, [_ALIGNMENTS.get(str(cell.attrs.get("style")), "---") for cell in head])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _inline(node: SyntaxTreeNode) -> str:
    # Text is joined before it is escaped, so that a dropped tag cannot split what an escape looks for.
    pieces = _pieces(iter(node.token.children or []) if node.token else iter(()))
    return _written(pieces).strip()


def _pieces(tokens: Iterator[Token]) -> list[str]:
    """Plain text and ready Markdown, up to the end of the element that the tokens are in."""
    pieces: list[str] = []
    in_script = False
    for token in tokens:
        if token.nesting < 0:
            break
        if token.type == "html_inline" and (tag := _NOT_PROSE.match(token.content)):
            in_script = not tag[1]
        piece = _piece(token, _written(_pieces(tokens)).strip() if token.nesting else "")
        if piece and not in_script:
            pieces.append(piece)
    return pieces


def _piece(token: Token, inner: str) -> str:
    if written := token.meta.get("written"):
        return Markdown(written)
    if inner and (write := token.meta.get("write")):
        return Markdown(write(Markdown(inner)))
    if token.type == MENTION:
        return token.markup
    match token.type:
        case "text" | "image":
            return token.content
        case "softbreak" | "hardbreak":
            return " " if token.type == "softbreak" else Markdown("<br>")
        case "code_inline":
            return code(token.content)
        case "html_inline":
            return token.content if _is_placeholder(token.content) else " " * token.content.startswith("<br")
        case "link_open":
            return Markdown(_link(inner, str(token.attrs["href"]), is_bare=token.markup == "autolink"))
    opening, closing = _WRAPPERS.get(token.tag, ("", ""))
    return Markdown(f"{opening}{inner}{closing}" if inner else "")


def _link(label: str, target: str, *, is_bare: bool) -> str:
    if label and _LINKABLE.match(target) and "](" not in label:
        return f"[{label}]({quote(target, safe='/:?#&=%+,;@~', errors='replace')})"
    return label if is_bare or not target or target.startswith("#") else f"{label} ({code(target)})"


def _written(pieces: Sequence[str]) -> str:
    written: list[str] = []
    for is_ready, run in groupby(pieces, lambda piece: isinstance(piece, Markdown)):
        for part in run if is_ready else [_escaped("".join(run))]:
            if written and written[-1].endswith("!") and part.startswith(("[", "\0")):
                written[-1] = written[-1][:-1] + "&#33;"  # It would make a link or a citation an image.
            elif written and written[-1][-1:] == part[:1] and part[:1] in "`*":
                written.append(" ")
            written.append(part)
    return "".join(written)


def _escaped(words: str) -> str:
    escaped = text(words)
    return " " * words[0].isspace() + escaped + " " * words[-1].isspace() if escaped else " "


def _is_placeholder(html: str) -> bool:
    """Whether this begins with something like `<secret-1>`, which only looks like a tag."""
    tag = _BARE_TAG.match(html)
    return tag is not None and tag[1].lower() not in _ELEMENTS
