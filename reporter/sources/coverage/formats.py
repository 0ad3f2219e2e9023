"""Knows a coverage file by its content, and streams it to its reader."""

import io
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from functools import partial

from reporter.model.errors import ReporterError
from reporter.model.limits import MIB
from reporter.sources.coverage.line_formats import read_go_profile, read_lcov
from reporter.sources.coverage.listing import Listing, Wanted
from reporter.sources.coverage.xml_formats import DeclaresEntitiesError, read_xml
from reporter.sources.source import Source
from reporter.sources.xml_text import prolog

_LCOV = re.compile(r"\s*+(?>(?:#.*\s*)*)(?:TN|SF):")
_GO = re.compile(r"\s*+mode: (?:set|count|atomic)[ \t]*(?:[\r\n]|$)")
# Clover's root is `coverage` too, and that of many a tool is `report`.
_XML = {
    "coverage": ("cobertura", re.compile(r"line-rate|<packages|<sources")),
    "report": ("jacoco", re.compile(r"JACOCO|<sessioninfo|<sourcefile|<counter ")),
}


def coverage_kind(source: Source) -> str | None:
    head = source.head.decode(_encoding(source), "replace")
    kind, mark = _XML.get(prolog(head)[0] or "", (None, None))
    if mark and mark.search(head):
        return kind
    return "lcov" if _LCOV.match(head) else "go cover" if _GO.match(head) else None


def read_coverage(source: Source, wanted: Wanted) -> list[Listing]:
    kind = coverage_kind(source)
    assert kind
    try:
        with io.TextIOWrapper(source.open(), _encoding(source), "replace") as text:
            read_lines = {"lcov": read_lcov, "go cover": read_go_profile}.get(kind)
            found = read_lines(text, wanted) if read_lines else read_xml(iter(partial(text.read, MIB), ""), wanted)
    except DeclaresEntitiesError:
        problem = f"The DOCTYPE of {source.name} has declarations of its own, which are unsafe to expand."
        raise ReporterError(problem, "Write the file again with the coverage tool.") from None
    except ValueError as error:
        problem = f"{source.name} is cut short or damaged, so it does not show which lines ran."
        raise ReporterError(problem, "Its job may have been stopped as it wrote the file. Run that again.") from error
    source.sink.add_source(source, kind)
    return found


def _encoding(source: Source) -> str:
    """PowerShell saves what is redirected as UTF-16."""
    return "utf-16" if source.head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig"
