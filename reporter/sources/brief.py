"""Bounds a remark that the collector does not cut: a reviewer's reason, a check's detail."""

from reporter.sources.source import Source

_LENGTH = 400
_LISTED = 20


def brief(source: Source, remark: object) -> str:
    """The remark on one line. It is cut between words, so that no part of a secret escapes its pattern."""
    text = str(remark)
    source.sink.learn(text)
    line = " ".join(text.split())
    return line if len(line) <= _LENGTH else f"{line[:_LENGTH].rpartition(' ')[0]} …".lstrip()


def briefs(source: Source, remarks: list[object]) -> list[str]:
    more = [f"and {len(remarks) - _LISTED:,} more"] if len(remarks) > _LISTED else []
    return [brief(source, each) for each in remarks[:_LISTED]] + more
