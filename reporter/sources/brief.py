"""Bounds a text that the collector does not cut: a reviewer's reason, a check's detail, the type of a row."""

from reporter.sources.source import Source

_LENGTH = 400
_LISTED = 20
_LABEL_LENGTH = 60


def label(name: object) -> str:
    """A word of the format, such as a status. One that is too long is left out whole, lest half a secret be kept."""
    return text if len(text := str(name)) <= _LABEL_LENGTH else "…"


def brief(source: Source, remark: object) -> str:
    """The remark on one line. It is cut between words, so that no part of a secret escapes its pattern."""
    text = str(remark)
    source.sink.learn(text)
    line = " ".join(text.split())
    return line if len(line) <= _LENGTH else f"{line[:_LENGTH].rpartition(' ')[0]} …".lstrip()


def briefs(source: Source, remarks: list[object]) -> list[str]:
    more = [f"and {len(remarks) - _LISTED:,} more"] if len(remarks) > _LISTED else []
    return [brief(source, each) for each in remarks[:_LISTED]] + more
