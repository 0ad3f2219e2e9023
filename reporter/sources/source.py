"""A source gives a reader the content, and the way to hand over what it finds."""

import hashlib
import heapq
import json
import os
import posixpath
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Literal, Protocol

from pydantic import ValidationError

from reporter.model.base import Record, Ref
from reporter.model.limits import MAX_LINE_BYTES, MIB
from reporter.model.provenance import ClockStep, Damage, Limit, SourceFile, ToolVersion
from reporter.model.session import Command
from reporter.sources.content import RawContent
from reporter.sources.json_text import Row, label

WRONG_SHAPE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)
"""Indexing into foreign data raises these. Readers index freely, and such an error marks the record as damaged."""

_DAMAGE_LISTED = 20
_CLOCK_STEPS_KEPT = _UNKNOWN_KINDS_MENTIONED = 10


class Sink(Protocol):
    """Readers see the collector through this."""

    opened: dict[str, bool]
    """This maps the real path of each file that was read to whether a reader took it in as a part of another."""

    def add_source(self, source: "Source", kind: str) -> None:
        """List a file that has been read."""

    def add(self, record: Record, raw: object = None) -> None:
        """Take a record whose texts are whole and unredacted. `raw` is its JSON, for assertions to look into."""

    def learn(self, text: str) -> None:
        """Look for secrets and names in text that is not stored."""

    def learn_name(self, kind: Literal["user", "host", "secret"], value: str) -> None:
        """Mask this value wherever it appears."""

    def clip(self, text: str, head: int, tail: int) -> str:
        """Keep about the first `head` and last `tail` characters, without hiding a secret from redaction."""


class Source(RawContent):
    """A source is a file, or the output of `command`, while it is being read."""

    def __init__(
        self, name: str, data: Path | bytes, sink: Sink, *, command: Command | None = None, session: str | None = None
    ) -> None:
        super().__init__(name, data)
        self.sink = sink
        self.command = command
        self.wanted_session = session
        """This is what `--session` asked for."""
        self.next_step = count(1).__next__
        self._found: list[tuple[Record, object]] = []
        self._limits: set[str] = set()
        self._unknown: set[str] = set()
        self.damaged = 0
        self._last_times: dict[str, tuple[Ref, datetime]] = {}
        self._clock_steps: list[tuple[float, int, Ref, Ref]] = []
        self.rows_read: str | None = None
        """The reader of a database names here the rows that it took. Their digest then stands for the file's."""
        self._rows_digest, self._rows_size = hashlib.sha256(), 0

    def ref(self, line: int | None = None, *, pointer: str | None = None, row: str | None = None) -> Ref:
        """Name a place in this source. All of a command's output is at the place of its result."""
        if self.command:
            return self.command.result_ref or self.command.ref
        return Ref(source=self.name, line=line, pointer=pointer, row=row)

    def emit(self, record: Record, raw: object = None) -> None:
        self._found.append((record, raw))

    def limit(self, text: str) -> None:
        """Say, in a sentence, what this source cannot show. It stands once, however often it is said."""
        if text not in self._limits:
            self._limits.add(text)
            self.emit(Limit(ref=self.ref(), text=text))

    def note_unknown(self, kind: object) -> None:
        """Mention a kind of row that the reader has not met."""
        if len(self._unknown) < _UNKNOWN_KINDS_MENTIONED:
            self._unknown.add(name := label(kind))
            self.limit(f"Rows of the type `{name}`, which this reader does not know, were passed over.")

    def note_version(self, ref: Ref, tool: str, version: str | None) -> None:
        if version:
            self.emit(ToolVersion(ref=ref, tool=tool, version=version))

    def note_newer(self, version: str) -> None:
        self.limit(f"{version} is newer than this reader, which read what it knows.")

    def damage(self, ref: Ref, reason: str) -> None:
        """Report a place that cannot be read. `reason` completes "could not be read: …"."""
        self.damaged += 1
        if self.damaged <= _DAMAGE_LISTED:
            self.emit(Damage(ref=ref, reason=reason))

    @contextmanager
    def reading(self, ref: Ref) -> Iterator[None]:
        """Read one record: a wrong shape becomes damage at `ref`, and what was emitted goes to the collector."""
        try:
            yield
        except WRONG_SHAPE as error:
            self.damage(ref, _reason(error))
        self._flush()

    def each_row(self, read: Callable[[Ref, Row], None]) -> None:
        """Stream JSON lines into `read`, going on past damaged ones."""
        for number, line in self.lines():
            self.read_row(self.ref(number), line, read)

    def read_row(self, ref: Ref, text: bytes | None, read: Callable[[Ref, Row], None], unit: str = "line") -> None:
        try:  # As `reading` does, without a generator for each row.
            if text is None or len(text) > MAX_LINE_BYTES:
                self.damage(ref, f"it is over the limit of {MAX_LINE_BYTES // MIB} MiB for a {unit}")
            else:
                read(ref, json.loads(text))
        except WRONG_SHAPE as error:
            self.damage(ref, _reason(error))
        if self._found:
            self._flush()

    def note_time(self, ref: Ref, at: datetime, writer: str = "") -> None:
        """Give each row's time in file order, so that steps backwards among one writer's rows are recorded."""
        if (last := self._last_times.get(writer)) and at < last[1]:
            step = ((last[1] - at).total_seconds(), self.next_step(), ref, last[0])
            push = heapq.heappush if len(self._clock_steps) < _CLOCK_STEPS_KEPT else heapq.heappushpop
            push(self._clock_steps, step)
        self._last_times[writer] = ref, at

    def beside(self, folder: Path, place: str, name: str) -> "Source | None":
        """Open another file of this source, at a place under a folder. No link there is followed."""
        path = Path(os.path.realpath(folder / place))
        if not (path == Path(os.path.realpath(folder), place) and os.access(path, os.R_OK) and path.is_file()):
            return None
        return Source(posixpath.normpath(posixpath.join(posixpath.dirname(self.name), name)), path, self.sink)

    def list_as_part(self, kind: str) -> None:
        """List a file that was read as a part of another, so that it is not read again by itself."""
        if not self.sink.opened.get(str(self.path)):
            self.sink.opened[str(self.path)] = True
            self.sink.add_source(self, kind)

    def add_to_digest(self, stored: bytes) -> None:
        """Count something that was taken from a database."""
        self._rows_digest.update(stored)
        self._rows_size += len(stored)

    def finish(self) -> None:
        """Hand over what is still held."""
        if (unlisted := self.damaged - _DAMAGE_LISTED) > 0:
            self.emit(Damage(ref=self.ref(), reason="they are damaged too", count=unlisted))
        for seconds, _, ref, previous in sorted(self._clock_steps, key=lambda step: step[1]):
            self.emit(ClockStep(ref=ref, previous=previous, seconds=seconds))
        self._flush()

    def describe(self, kind: str) -> SourceFile:
        sha256, size = (self._rows_digest.hexdigest(), self._rows_size) if self.rows_read else (self.sha256, self.size)
        return SourceFile(name=self.name, kind=kind, sha256=sha256, size=size, rows=self.rows_read)

    def _flush(self) -> None:
        found, self._found = self._found, []
        for record, raw in found:
            self.sink.add(record, raw)


def _reason(error: Exception) -> str:
    """Say why a record is damaged, without quoting it and in the same words on every Python."""
    match error:
        case UnicodeDecodeError():
            return "it is not UTF-8 text"
        case json.JSONDecodeError():
            return "it is not complete JSON"
        case RecursionError():
            return "it is nested too deeply"
        case ValidationError():
            first = error.errors()[0]
            return f"its {first['loc'][0] if first['loc'] else 'time'} has an unexpected form"
        case KeyError():
            return f"it lacks the key {error}"
    return "it does not have the shape of this format"
