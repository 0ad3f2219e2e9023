"""Takes out of a description what its author did not say of this change. Every line keeps its number."""

import re

_MARKUP = re.compile(
    r"^ {0,8}(?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,}+)|`[^`\n]{1,400}+`|(?P<comment><!--)"
    r"|<(?P<closes>/?)(?P<tag>details|blockquote|pre|del|s|strike)(?: [^<>\n]{0,200}+)?>",
    re.IGNORECASE | re.MULTILINE,
)
_UNTICKED = re.compile(
    r"^([ \t]*+)(?:(?:[-*+]|[0-9]{1,3}[.)])[ \t]++)?\**+(?:\[ *+[-~?o]?\](?!\()|[☐⬜⏳⚠]).*+"
    r"(?>(?:\n(?:\1[ \t]|(?![-*+] |[0-9]{1,3}[.)] |[#\[✅])\S).*+)*)",
    re.MULTILINE,
)
"""A box or a mark that is no tick, with its wrapped lines and the items below it."""
_TRAILER = re.compile(r"^[A-Za-z]++(?:-[A-Za-z]++)*?-(?:by|id|to|on): .*+", re.IGNORECASE | re.MULTILINE)
_LISTED_COMMIT = re.compile(r"(?<=\n\n)\* .*+(?=\n\n|\n?\Z)|(?<=\n)[0-9a-f]{40} by ")


def own_words(text: str) -> tuple[str, bool]:
    """Give what is left, and whether the text listed several commits."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    last = _without_earlier_commits(text)
    return _TRAILER.sub("", _UNTICKED.sub(lambda item: _blank(item[0]), _without_markup(last))), last != text


def _blank(text: str) -> str:
    return "\n" * text.count("\n")


def _without_earlier_commits(text: str) -> str:
    """Keep only the last commit of a squashed message. GitHub lists them as `* subject`, and Copybara by id."""
    starts = [commit.start() for commit in _LISTED_COMMIT.finditer(text)]
    if len(starts) < 2 or "\n#" in f"\n{text[: starts[0]]}":  # Under a heading it is only a loose list.
        return text
    return text[: starts[0]] + _blank(text[starts[0] : starts[-1]]) + text[starts[-1] :]


def _without_markup(text: str) -> str:
    """Blank comments, and elements that fold away, quote or strike out. One that is never closed runs to the end."""
    kept, done, at, depth = [], 0, 0, 0
    while mark := _MARKUP.search(text, at):
        at = mark.end()
        if mark["fence"]:
            at = _end_of(mark["fence"], text, at)
        elif mark["comment"] or (mark["tag"] and (depth or not mark["closes"])):
            at = _end_of("-->", text, at) if mark["comment"] else at
            kept += [_blank(text[done:at])] if depth else [text[done : mark.start()], _blank(text[mark.start() : at])]
            done = at
            depth += 0 if mark["comment"] else -1 if mark["closes"] else 1
    return "".join([*kept, "" if depth else text[done:]])


def _end_of(closer: str, text: str, start: int) -> int:
    found = text.find(closer, start)
    return len(text) if found < 0 else found + len(closer)
