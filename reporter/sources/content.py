"""The bytes of a source, seen as lines, as one JSON document or as YAML."""

import hashlib
import io
import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import zstandard

from reporter.model.errors import ReporterError
from reporter.model.limits import MAX_DECOMPRESSED_BYTES, MAX_DOCUMENT_BYTES, MAX_LINE_BYTES, MIB
from reporter.sources.json_text import Row, as_object, json_value
from reporter.storage.yaml_text import YamlSyntaxError, load_yaml

SQLITE_MAGIC = b"SQLite format 3\0"

_HEAD_BYTES = 1 << 16
_BUFFER_BYTES = 1 << 18
_ROWS_TO_RECOGNISE = 30
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
# Byte order marks, and the zero bytes of UTF-16, may come before the first bracket.
_OPENS_AS_JSON = re.compile(rb'[\s\0\xef\xbb\xbf\xfe\xff]*(\{[\s\0]*["}]|\[[\s\0]*[\[\]{"])')


class RawContent:
    """A file as it was when it was found, or text that a command printed. Bytes appended later are not read."""

    def __init__(self, name: str, data: Path | bytes) -> None:
        self.name = name
        self._data = data
        self.path = data if isinstance(data, Path) else None
        self.size = data.stat().st_size if isinstance(data, Path) else len(data)
        self.syntax_error: str | None = None
        """Why `document` or `yaml` found none in text that began as one."""

    def open(self) -> BinaryIO:
        """The stored bytes, as they are."""
        return self._data.open("rb", _BUFFER_BYTES) if isinstance(self._data, Path) else io.BytesIO(self._data)

    @cached_property
    def head(self) -> bytes:
        """The first bytes, enough to recognise a format by."""
        with self.open() as stream:
            return stream.read(min(self.size, _HEAD_BYTES))

    @cached_property
    def sha256(self) -> str:
        digest, left = hashlib.sha256(), self.size
        with self.open() as stream:
            while left and (block := stream.read(min(left, MIB))):
                digest.update(block)
                left -= len(block)
        return digest.hexdigest()

    def whole(self) -> bytes:
        """All the bytes, for a format that cannot be streamed."""
        if self.size > MAX_DOCUMENT_BYTES:
            raise ReporterError(
                f"{self.name} is over the limit of {MAX_DOCUMENT_BYTES // MIB} MiB for one document.",
                "Leave it out by naming the other sources.",
            )
        with self.open() as stream:
            return stream.read(self.size)

    @cached_property
    def first_rows(self) -> list[Row]:
        """The JSON objects among the first lines. Several are looked at, because the first may be damaged."""
        return [] if self.head.startswith(SQLITE_MAGIC) else list(self.rows_among(_ROWS_TO_RECOGNISE))

    def rows_among(self, lines: int) -> Iterator[Row]:
        """The JSON objects among so many lines from the start, parsed only as they are asked for."""
        for _, line in islice(self.lines(), lines):
            if line and line.removeprefix(BOM_UTF8).startswith(b"{") and (row := json_value(line)) is not None:
                yield row

    @cached_property
    def document(self) -> Any:
        """The content as one JSON document, or None."""
        if len(self.first_rows) > 1 or not _OPENS_AS_JSON.match(self.head):
            return None
        try:
            return json.loads(self.whole())
        except RecursionError as error:
            raise ReporterError(f"{self.name} is nested too deeply to read.", "Leave it out.") from error
        except ValueError as error:
            self.syntax_error = f"it begins as JSON but does not parse ({error})"
            return None

    @property
    def mapping(self) -> Row:
        """The document if it is a JSON object, else an empty one."""
        return as_object(self.document)

    @cached_property
    def yaml(self) -> Any:
        """The content as YAML, or None. Parsing is slow, so look at `head` first."""
        try:
            return load_yaml(self.whole(), self.name)
        except YamlSyntaxError as error:
            self.syntax_error = error.problem.removeprefix(self.name).strip(",:. ")
            return None

    def lines(self) -> Iterator[tuple[int, bytes | None]]:
        """Each line that is not blank, with its number; None for one past the limit. Only LF ends a line."""
        with self.open() as stream:
            if self.head.startswith(_ZSTD_MAGIC):
                yield from _split(_decompressed(stream), self._unpacked_size)
                return
            for number, line in _split(stream, self.size):
                if line is None or line.endswith(b"\n") or not self._has_grown():
                    yield number, line

    def _has_grown(self) -> bool:
        return self.path is not None and self.path.stat().st_size > self.size

    @cached_property
    def _unpacked_size(self) -> int:
        """Counted before any line is read, so that a file past the limit is refused in a second or two."""
        size = 0
        try:
            with self.open() as stream, _decompressed(stream) as unpacked:
                while size <= MAX_DECOMPRESSED_BYTES and (block := unpacked.read(MIB)):
                    size += len(block)
        except zstandard.ZstdError as error:
            raise ReporterError(f"{self.name} is a damaged zstd file: {error}.", "Copy it again.") from error
        if size > MAX_DECOMPRESSED_BYTES:
            limit = f"the limit of {MAX_DECOMPRESSED_BYTES // MIB} MiB"
            raise ReporterError(f"{self.name} decompresses past {limit}.", "Decompress it first.")
        return size


def _decompressed(stream: BinaryIO) -> BinaryIO:
    return io.BufferedReader(zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True))


def _split(stream: BinaryIO, left: int) -> Iterator[tuple[int, bytes | None]]:
    number = 0
    while left and (line := stream.readline(min(left, MAX_LINE_BYTES + 1))):
        number, left = number + 1, left - len(line)
        if len(line) > MAX_LINE_BYTES:
            while not line.endswith(b"\n") and (line := stream.readline(min(left, MIB))):
                left -= len(line)
            yield number, None
        elif line.lstrip(b" \t\r\n\xef\xbb\xbf"):
            yield number, line
