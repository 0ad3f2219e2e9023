"""Reads Cobertura and JaCoCo. A damaged or unfinished file raises ValueError."""

from collections.abc import Iterable
from xml.parsers import expat

from reporter.sources.coverage.listing import Entry, Listing, Wanted


class DeclaresEntitiesError(Exception):
    """The DOCTYPE has declarations of its own, which are unsafe to expand."""


class _Events:
    """The two formats give no tag two meanings, so one reader serves both. Expat fetches no DTD by itself."""

    def __init__(self, wanted: Wanted) -> None:
        self.listings = [Listing(wanted)]
        self._entry: Entry | None = None
        self._package = self._skipped = ""
        self._text: list[str] = []
        self.parser = expat.ParserCreate()
        self.parser.StartDoctypeDeclHandler = self._doctype
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end

    def _doctype(self, _name: str, _system: str | None, _public: str | None, has_declarations: bool) -> None:
        if has_declarations:
            raise DeclaresEntitiesError

    def _start(self, tag: str, values: dict[str, str]) -> None:
        listing = self.listings[-1]
        if tag == "line" and self._entry:
            number = int(values.get("number") or values["nr"])
            self._entry.add(number, number, float(values.get("hits") or values.get("ci", 0)) != 0)
        elif tag == "class" and "filename" in values:
            self._open(tag, values["filename"])
        elif tag == "sourcefile":
            self._open(tag, f"{self._package}/{values['name']}".lstrip("/"))
        elif tag in ("class", "methods"):  # Their lines are listed again with the whole file's.
            self._skip(tag)
        elif tag == "package":
            self._package = values.get("name", "")
        elif tag in ("report", "group"):
            self.listings.append(Listing(listing.wanted, values.get("name", "")))
        elif tag == "source":
            self.parser.CharacterDataHandler = self._text.append

    def _open(self, tag: str, name: str) -> None:
        self._entry = self.listings[-1].entry(name)
        if not self._entry.wanted:
            self._skip(tag)

    def _skip(self, tag: str) -> None:
        """Without a handler, expat builds no attributes, which is most of the cost."""
        self._skipped, self.parser.StartElementHandler = tag, None

    def _end(self, tag: str) -> None:
        if tag == self._skipped:
            self._skipped, self.parser.StartElementHandler = "", self._start
        elif tag == "source":
            self.listings[-1].roots.append("".join(self._text).strip().replace("\\", "/"))
            self.parser.CharacterDataHandler, self._text = None, []


def read_xml(blocks: Iterable[str], wanted: Wanted) -> list[Listing]:
    events = _Events(wanted)
    try:
        for number, block in enumerate(blocks):
            events.parser.Parse(block if number else block.lstrip())
        events.parser.Parse("", True)
    except (expat.ExpatError, KeyError) as error:
        raise ValueError from error
    return events.listings
