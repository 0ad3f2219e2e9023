"""Someone's Markdown as plain words, to be quoted within a line. Backticks still mark code."""

import re
from itertools import pairwise

from reporter.checks.rule import cut
from reporter.render.escape import one_line

_READ = 2000
_FENCED = re.compile(r"^ *(```+|~~~+).*\n((?s:.*?))(?:^ *\1|\Z)", re.MULTILINE)
_HEADING = re.compile(r"^ *#{1,6} +(.*[^ #:\n])?[ #:]*$", re.MULTILINE)
_LINE_MARKS = re.compile(r"^ *(?:[-*_=|: ]{3,}$|(?:> ?)*(?:[-*+•] +)?(?:\[[ xX]\] +)?)", re.MULTILINE)
_CODE_OR_MARKUP = re.compile(
    r"(`[^`]+`)|!?\[([^\[\]]{0,200})\]\([^()\s]{0,500}\)|\*\*|(?<![\w*])\*(?=\w)([^*`]{1,200})(?<=\S)\*(?![\w*])"
    r"|[✅✓✔☑🎉]\ufe0f?"
)
_CELL_BORDER = re.compile(r"^ *\|.*\| *$", re.MULTILINE)
_TAG = re.compile(r" *<(\w+_id)>[\w-]*</\1>|^ *</?[a-z_]+>|</[a-z_]+> *$", re.MULTILINE)
_COURTESY = re.compile(
    r"^(?:(?:hey|hi|hello)\b[^,!]{0,12}[,!] +)?(?:(?:can|could|would) you +)?(?:please +)?(?:plan: +)?", re.IGNORECASE
)
_LEFT_OUT = re.compile(r"…?\s*\[… [\d,]+ characters left out …\]")
_SENTENCE_END = re.compile(r"(?<=[a-z0-9`)]{2}[.!?]) +(?=[A-Z`])")


def plain_words(written: str, width: int) -> str:
    """Strip the marks of headings and lists, emphasis, ticks and link targets, and cut between two words."""
    start = _LEFT_OUT.split(written[:_READ], 1)[0]
    words = _FENCED.sub(lambda found: f"`{one_line(found[2].replace('`', ''))}`", _TAG.sub("", start))
    words = _CELL_BORDER.sub(lambda row: ": ".join(filter(None, map(str.strip, row[0].split("|")))), words)
    words = _CODE_OR_MARKUP.sub(lambda found: found[1] or found[2] or found[3] or "", _LINE_MARKS.sub("", words))
    words = _HEADING.sub(lambda found: (found[1] or "") + ":" * ((found[1] or ".")[-1] not in ".!?"), words)
    line = one_line(_as_one_paragraph(words).replace("``", "`"))
    line = cut(line + "…" * (len(written) > len(start)), width)
    return line + "`" if line.count("`") % 2 and line.endswith("…") else line


def gist(written: str, width: int) -> str:
    """A request's first sentence or, where that only introduces a document, the document's heading."""
    lines = [line for line in _TAG.sub("", written[:_READ]).split("\n") if plain_words(line, _READ)]
    introduced = lines[1:] and lines[0].rstrip().endswith(":") and _HEADING.match(lines[1])
    opening = plain_words(lines[1] if introduced else lines[0] if lines else "", _READ)
    sentence = _SENTENCE_END.split(opening)[0].rstrip(".:")
    order = _COURTESY.sub("", sentence)
    return plain_words(sentence if order == sentence else order.rstrip("?"), width)


def _as_one_paragraph(words: str) -> str:
    """Items and paragraphs that end without a stop must not run into the next."""
    lines = [line.strip() for line in words.split("\n") if line.strip()]
    joints = (
        " " if line[-1] in ".,:;!?…" or following[0].islower() or following[0].isdigit() else " · "
        for line, following in pairwise(lines)
    )
    return "".join(line + joint for line, joint in zip(lines, [*joints, ""], strict=False))
