"""The interface of a format, and the choice of a reader by content."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Protocol

from reporter.extensions import defined
from reporter.model.base import Ref
from reporter.model.session import Command
from reporter.sources.json_text import Row
from reporter.sources.source import WRONG_SHAPE, Sink, Source

_OBJECT_START = re.compile(r"^\{", re.MULTILINE)
_OBJECTS_PER_OUTPUT = 50


@dataclass(frozen=True)
class Reader:
    """A format. Any module among the readers that has a `Reader` at its top level is used."""

    kind: str
    """Its name in the list of sources."""
    recognises: Callable[[Source], object]
    """True for content of this format, and for no other. It may index freely: a wrong shape means no."""
    read: Callable[[Source], None]
    printed_by: str | None = None
    """A program whose output in this format is also read when it appears inside a session."""

    def knows(self, source: Source) -> bool:
        try:
            return bool(self.recognises(source))
        except WRONG_SHAPE:
            return False

    def run(self, source: Source) -> None:
        with source.reading(source.ref()):
            self.read(source)
        source.finish()


class RowReader(Protocol):
    """What a format of JSON lines keeps in mind while it reads one file."""

    def read(self, ref: Ref, row: Row) -> None: ...

    def close(self) -> None: ...


def has_row(is_own: Callable[[Row], bool]) -> Callable[[Source], bool]:
    return lambda source: any(map(is_own, source.first_rows))


def rows_into(start: Callable[[Source], RowReader]) -> Callable[[Source], None]:
    def read(source: Source) -> None:
        reader = start(source)
        source.each_row(reader.read)
        reader.close()

    return read


@cache
def all_readers() -> list[Reader]:
    return defined("readers", Reader)


def reader_for(source: Source) -> Reader | None:
    return next((reader for reader in all_readers() if reader.knows(source)), None)


def read_output(command: Command, sink: Sink) -> None:
    """Pass what a command printed on to the readers.

    In a session only a program's own output counts: `cat old-reply.json` witnesses nothing.
    """
    is_capture = command.by == "capture"
    readers = [reader for reader in all_readers() if is_capture or reader.printed_by in command.programs]
    if not readers or (is_capture and _read_text(command.output, readers, command, sink)):
        return
    for text in _json_objects(command.output):
        _read_text(text, readers, command, sink)


def _read_text(text: str, readers: list[Reader], command: Command, sink: Sink) -> bool:
    source = Source(command.ref.source, text.encode(errors="replace"), sink, command=command)
    reader = next((reader for reader in readers if reader.knows(source)), None)
    if reader:
        reader.run(source)
    return reader is not None


def _json_objects(output: str) -> Iterator[str]:
    """The JSON objects that begin a line, among whatever else was printed."""
    end = 0
    for start in islice(_OBJECT_START.finditer(output), _OBJECTS_PER_OUTPUT):
        if start.start() >= end:
            try:
                _, end = json.JSONDecoder().raw_decode(output, start.start())
            except (ValueError, RecursionError):
                continue
            yield output[start.start() : end]
