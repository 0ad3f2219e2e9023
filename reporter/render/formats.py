"""How times, figures and places are written on a page."""

import posixpath
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby

from reporter.model.base import Ref
from reporter.render.escape import Markdown, code
from reporter.render.wording import MARKS

NOT_RECORDED = Markdown("*not recorded*")

_LONG_NAME = 28
_STRETCHES, _SPELT_OUT = 6, 3


def clock(moment: datetime | None) -> Markdown:
    return Markdown(f"{moment:%H:%M:%S}.{moment.microsecond // 1000:03d}" if moment else "")


def second(at: datetime | None) -> Markdown:
    return Markdown(f"{at:%H:%M:%S}" if at else "")


def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if seconds < 120:
        return f"{seconds:.0f} s" if seconds >= 10 else f"{round(seconds, 1):g} s"
    return f"{minutes} min" if minutes < 120 else f"{minutes // 60} h {minutes % 60} min".removesuffix(" 0 min")


def rounded(count: int) -> str:
    """Shorten a number to a form such as 950, 61k or 1.2M."""
    for unit, size in (("B", 10**9), ("M", 10**6), ("k", 10**3)):
        if round(count / size, 3) >= 1:
            return f"{round(count / size, 1 if count < 10 * size else 0):g}{unit}"
    return str(count)


def line_counts(added: int | None, removed: int | None) -> Markdown:
    counts = (("+", added), ("\N{MINUS SIGN}", removed))
    return Markdown(" ".join(f"{sign}{count:,}" for sign, count in counts if count) or ("?" if added is None else "0"))


def series(runs: Sequence[str]) -> str:
    """A mark for each run, or for many like ones with their count. Only the last stretches are given."""
    stretches = [(MARKS[mark], len(list(alike))) for mark, alike in groupby(runs)]
    marks = (
        " ".join([mark] * count) if count <= _SPELT_OUT else f"{mark}\N{MULTIPLICATION SIGN}{count:,}"
        for mark, count in stretches[-_STRETCHES:]
    )
    return "… " * (len(stretches) > _STRETCHES) + " ".join(marks)


def moment(at: datetime | None) -> Markdown:
    return Markdown(f"{at:%Y-%m-%d %H:%M:%S} UTC") if at else NOT_RECORDED


def figure(number: float | None) -> Markdown:
    """Write a count or a score, keeping an absent one apart from zero."""
    if number is None:
        return NOT_RECORDED
    return Markdown(f"{number:,}" if isinstance(number, int) else f"{round(number, 6):g}")


def codes(values: Iterable[object]) -> Markdown:
    return Markdown(", ".join(code(value) for value in values))


def line_of(ref: Ref, *, named: bool = True) -> str:
    """Put a place in words. The main source needs no name."""
    return short_place(ref) if named or not ref.line else f"line {ref.line}"


def short_place(ref: Ref) -> str:
    """A ref with a long file name cut to its start and its ending. The list of sources has it whole."""
    name = ref.source
    if len(name) > _LONG_NAME:
        name = posixpath.basename(name)
    if len(name) > _LONG_NAME and "." in name[9:]:
        name = f"{name[:8]}…{name[name.index('.', 9) + 1 :]}"
    return name + str(ref).removeprefix(ref.source)
