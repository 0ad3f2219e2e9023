"""Compares two copies of a model's reply, allowing for what a runtime does to one of them."""

import re

# OpenClaw removes these from a reply before it delivers it.
_DIRECTIVE = re.compile(r"\[\[[^\[\]\n]{1,80}\]\]|</?final>|^[ \t]*MEDIA:.*|\bNO_REPLY\b", re.MULTILINE)
_REASONING_TAG = re.compile(r"<(/?)(?:think|thinking|thought)>")
_CUT = re.compile(r"(?:\S{0,200}…)?\s?\[… \d+ characters left out …\]\s?(?:…\S*)?")
_MASKED = re.compile(r"…|\*\*\*|<[a-z]+-\d+>")


def same_reply(first: str, second: str, *, ending: bool = False) -> bool:
    """Whether they have the same words. With `ending`, `first` may have more before them."""
    (first_head, first_tail), (second_head, second_tail) = _ends(first), _ends(second)
    if first_tail is None and second_tail is None and not ending:
        return len(first_head) == len(second_head) and _agree(first_head, second_head)
    first_end, second_end = first_tail or first_head, second_tail or second_head
    if not first_end or not second_end:
        return first_end == second_end
    return (ending or _agree(first_head, second_head)) and _agree(first_end[::-1], second_end[::-1])


def _ends(text: str) -> tuple[list[str], list[str] | None]:
    """The words before a cut, and those after it if there is one."""
    head, *tail = _CUT.split(text) if "characters left out" in text else [text]
    return _words(head), _words(tail[-1]) if tail else None


def _words(text: str) -> list[str]:
    pieces = _REASONING_TAG.split(text)
    spoken = [pieces[0], *(after for closes, after in zip(pieces[1::2], pieces[2::2], strict=True) if closes)]
    return _DIRECTIVE.sub(" ", " ".join(spoken)).split()


def _agree(first: list[str], second: list[str]) -> bool:
    """As far as both go. The runtime masks a secret in its transcript and not in its envelope."""
    return all(a == b or _MASKED.search(a) or _MASKED.search(b) for a, b in zip(first, second, strict=False))
