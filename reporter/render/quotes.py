"""Someone's Markdown as plain words, to be quoted within a line. Backticks still mark code."""

import re
from itertools import pairwise

from reporter.checks.rule import cut
from reporter.render.escape import one_line

_READ = 2000
_FENCED = re.compile(r"^ *(```+|~~~+).*\n((?s:.*?))(?:^ *\1|\Z)", re.MULTILINE)
_HEADING = re.compile(r"^ *#{1,6} +(.*?)[ #:]*$", re.MULTILINE)
_LINE_MARKS = re.compile(r"^ *(?:[-*_=|: ]{3,}$|(?:> ?)*(?:[-*+•] +(?:\[[ xX]\] +)?)?)", re.MULTILINE)
_CODE_OR_MARKUP = re.compile(
    r"(`[^`]+`)|!?\[([^\[\]]{0,200})\]\([^()\s]{0,500}\)|\*\*|(?<![\w*])\*(?=\w)([^*`]{1,200})(?<=\S)\*(?![\w*])"
    r"|[✅✓✔☑🎉]\ufe0f?"
)
_CELL_BORDER = re.compile(r"^ *\|.*\| *$", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[a-z0-9`)]{2}[.!?]) +(?=[A-Z`])")


def plain_words(written: str, width: int) -> str:
    """Without headings' and lists' marks, emphasis, ticks and the targets of links; cut between two words."""
    words = _FENCED.sub(lambda found: f"`{one_line(found[2].replace('`', ''))}`", written[:_READ])
    words = _CELL_BORDER.sub(lambda row: ": ".join(filter(None, map(str.strip, row[0].split("|")))), words)
    words = _HEADING.sub(r"\1:", _LINE_MARKS.sub("", words))
    words = _CODE_OR_MARKUP.sub(lambda found: found[1] or found[2] or found[3] or "", words)
    line = one_line(_as_one_paragraph(words).replace("``", "`"))
    line = cut(line + "…" * (len(written) > _READ), width)
    return line + "`" if line.count("`") % 2 and line.endswith("…") else line


def first_sentence(written: str, width: int) -> str:
    opening = next((words for line in written[:_READ].split("\n") if (words := plain_words(line, _READ))), "")
    return plain_words(_SENTENCE_END.split(opening)[0].rstrip(".:"), width)


def _as_one_paragraph(words: str) -> str:
    """Items and paragraphs that end without a stop must not run into the next."""
    lines = [line.strip() for line in words.split("\n") if line.strip()]
    joints = (" " if line[-1] in ".,:;!?…" or following[0].islower() else " · " for line, following in pairwise(lines))
    return "".join(line + joint for line, joint in zip(lines, [*joints, ""], strict=False))
