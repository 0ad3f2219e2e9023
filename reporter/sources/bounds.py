"""A bound on the texts that the collector does not cut: names, ids and flags."""

from reporter.model.base import Record

_MAX_CHARACTERS = 20_000


def require_short_names(record: Record, *cut_later: str) -> None:
    """Treat a record as damaged if what should be its names is far too long to be that."""
    if len(str(record.model_dump(exclude=set(cut_later)))) > _MAX_CHARACTERS:
        raise ValueError
