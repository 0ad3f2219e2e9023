"""Tells what an XML file is from its beginning, without expanding or fetching anything."""

from contextlib import suppress
from functools import partial
from xml.parsers import expat


class _PrologEndedError(Exception):
    """Stops the parser at the DTD or the first tag, before it can expand an entity."""


def prolog(data: bytes | str) -> tuple[str | None, bool]:
    """The name that the document gives its root, and whether it has a DTD."""

    def stop(name: str, *_: object, has_dtd: bool = False) -> None:
        raise _PrologEndedError(name, has_dtd)

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler, parser.StartElementHandler = partial(stop, has_dtd=True), stop
    try:
        with suppress(expat.ExpatError, LookupError, ValueError):  # The last two are for an unknown encoding.
            parser.Parse(data.lstrip(), True)
    except _PrologEndedError as found:
        return found.args
    return None, False
