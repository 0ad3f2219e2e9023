"""Has git make an edit again on another version of a file, to tell whether two changes are the same edit."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from reporter.git.contents import Contents

_LARGEST_MERGED = 1023 << 20
_SNIFFED_BYTES = 8000
"""Git takes a file as binary, and does not merge it, if it is larger than the first or has a NUL within the second."""
_MOST_CONFLICTS = 127


def edit_gives(contents: Contents, edit: tuple[str | None, str | None], start: str | None, end: str | None) -> bool:
    """Say whether the edit from one blob to another turns `start` into `end`, of which only the id is needed."""
    old, new = edit
    if not (old and new and start and end) or start in (old, new, end):
        return False
    before, after, first = (_text(contents, blob) for blob in (old, new, start))
    if before is None or after is None or first is None:
        return False
    # The same edit adds and removes the same lines. Where that is seen not to hold, no process is needed.
    last = contents.read(end, _LARGEST_MERGED)
    if last is not None and _lines(first, after) != _lines(last, before):
        return False
    result = _merged(contents, first, before, after)
    if result is None or contents.repository.run("hash-object", "--stdin", stdin=result).decode().strip() != end:
        return False
    # A merge passes over a part of the edit that `start` already has. Undoing the edit shows that.
    return _merged(contents, result, after, before) == first


def _text(contents: Contents, blob: str) -> bytes | None:
    data = contents.require(blob, _LARGEST_MERGED)
    return None if data is None or b"\0" in data[:_SNIFFED_BYTES] else data


def _lines(*texts: bytes) -> Counter[bytes]:
    return Counter(line for text in texts for line in text.split(b"\n"))


def _merged(contents: Contents, current: bytes, base: bytes, other: bytes) -> bytes | None:
    """It is None if the two conflict."""
    with TemporaryDirectory() as folder:
        files = {Path(folder, "current"): current, Path(folder, "base"): base, Path(folder, "other"): other}
        for file, data in files.items():
            file.write_bytes(data)
        done = contents.repository.attempt("merge-file", "--stdout", *map(str, files))
    if not 0 <= done.returncode <= _MOST_CONFLICTS:
        raise contents.repository.failure("merge-file", done.stderr)
    return None if done.returncode else done.stdout
