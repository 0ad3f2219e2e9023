"""Bounds on what readers store beside a record's main text. Only the redactor's `clip` ever cuts a text."""

from reporter.model.base import Record
from reporter.sources.source import Source

_REMARK = (400, 0)
_REMARKS_LISTED = 20
_LONGEST_NAMES = 20_000


def brief(source: Source, remark: object) -> str:
    """The start of a reviewer's reason or a check's detail, without its own line breaks."""
    source.sink.learn(text := str(remark))  # Some secrets are known by their lines.
    return source.sink.clip(" ".join(text.split()), *_REMARK)


def briefs(source: Source, remarks: list[object]) -> list[str]:
    more = [f"and {len(remarks) - _REMARKS_LISTED:,} more"] if len(remarks) > _REMARKS_LISTED else []
    return [brief(source, remark) for remark in remarks[:_REMARKS_LISTED]] + more


def require_short_names(record: Record, *cut_later: str) -> None:
    """Treat a record as damaged if what should be its names, ids and flags is far too long to be that."""
    if len(str(record.model_dump(exclude=set(cut_later)))) > _LONGEST_NAMES:
        raise ValueError
