"""How times, figures and places are written on a page."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import PurePosixPath

from reporter.model.base import Ref
from reporter.render.escape import Markdown, code

NOT_RECORDED = Markdown("*not recorded*")

_LONG_NAME = 28


def clock(moment: datetime | None) -> Markdown:
    return Markdown(f"{moment:%H:%M:%S}.{moment.microsecond // 1000:03d}" if moment else "")


def moment(at: datetime | None) -> Markdown:
    return Markdown(f"{at:%Y-%m-%d %H:%M:%S} UTC") if at else NOT_RECORDED


def figure(number: float | None) -> Markdown:
    """A count or score. Absent is not zero."""
    if number is None:
        return NOT_RECORDED
    return Markdown(f"{number:,}" if isinstance(number, int) else f"{round(number, 6):g}")


def codes(values: Iterable[object]) -> Markdown:
    return Markdown(", ".join(code(value) for value in values))


def short_place(ref: Ref) -> str:
    """A ref with a long file name cut to its start and its ending. The list of sources has it whole."""
    name = ref.source
    if len(name) > _LONG_NAME:
        name = PurePosixPath(name).name
    if len(name) > _LONG_NAME and "." in name[9:]:
        name = f"{name[:8]}…{name[name.index('.', 9) + 1 :]}"
    return name + str(ref).removeprefix(ref.source)
