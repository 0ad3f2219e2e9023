"""Gives one file to its reader, or says why none can read it."""

import json
import re
from collections.abc import Callable, Iterable

from reporter.collect.inputs.walk import File, real
from reporter.collect.intake import Intake
from reporter.model.errors import ReporterError
from reporter.model.evidence import Records
from reporter.model.probes import Probe
from reporter.model.provenance import Skipped
from reporter.sources.agents.sessions import SessionReader
from reporter.sources.reader import Reader, reader_for
from reporter.sources.source import Source
from reporter.sources.sqlite import is_database

_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_LATE_JSON = re.compile(rb"[\s\xef\xbb\xbf]*+(?![{/]|\[\s*+[\[{\"\]]).+?\n(?=\{)", re.DOTALL)
_SEE_SOURCES = (
    "The manual's Sources page lists the formats. In a manifest, `kind: probe` or `kind: text` adds any other file."
)


def read_file(file: File, intake: Intake, session: str | None, progress: Callable[[Source], object] | None) -> None:
    if intake.opened.setdefault(str(real(file.path)), False) and not file.kind:
        return  # It holds a command's output, and was read with its session.
    try:
        source = Source(file.name, file.path, intake, session=session)
        if progress:
            progress(source)
        if reader := _DECLARED[file.kind] if file.kind else reader_for(source):
            reader.run(source)
            intake.add_source(source, reader.kind)
        else:
            _skip(file, source, intake.records)
    except OSError as error:
        raise ReporterError(f"{file.path} could not be read: {error.strerror}.", "Check its permissions.") from error


def are_only_sessions(files: Iterable[File]) -> bool:
    """Whether the others, if any, are of no known format."""
    unused = Intake.unredacted()
    try:
        return all(isinstance(reader_for(Source(file.name, file.path, unused)), SessionReader | None) for file in files)
    except (OSError, ReporterError):  # It is reported when that file's turn comes.
        return False


def no_evidence(records: Records, where: str) -> ReporterError:
    causes = "".join(f" {damage.ref}: {damage.reason}." for damage in records.damage[:3])
    return ReporterError(f"No evidence was found in {where}.{causes}", _SEE_SOURCES)


def _skip(file: File, source: Source, records: Records) -> None:
    fault = _fault(source)
    reason = fault or _why_unknown(source)
    if file.named_outright:
        raise ReporterError(f"{file.path} is not evidence that reporter can read: {reason}.", _SEE_SOURCES)
    records.add(Skipped(name=file.name, reason=reason))
    if fault:  # It may have been the evidence of a failure, so it must not just drop out.
        source.damage(source.ref(), fault)
        source.finish()


def _why_unknown(source: Source) -> str:
    if is_database(source):
        return "it is a SQLite database with no session or run in it that a reader knows"
    if source.name.lower().endswith(".json") and source.head.startswith((b"//", b"/*")):
        return "it begins with a comment, which JSON does not allow"
    return "no reader knows its format" if source.size else "it is empty"


def _fault(source: Source) -> str | None:
    if source.syntax_error and source.head.startswith(_UTF16_MARKS):
        return "it is UTF-16 and not one JSON document; a file of JSON lines must be UTF-8"
    if source.name.lower().endswith(".json") and (late := _LATE_JSON.match(source.head)):
        line = late[0].count(b"\n") + 1
        return f"other text comes before the JSON, which begins on line {line}; save standard output alone"
    return None if source.first_rows else source.syntax_error


def _read_probe(source: Source) -> None:
    try:
        document = json.loads(source.whole())
    except (ValueError, RecursionError) as error:
        raise ReporterError(f"{source.name} is not a JSON document: {error}.", "Use `kind: text` for it.") from error
    source.emit(Probe(ref=source.ref(), text=json.dumps(document, indent=2, ensure_ascii=False)))


_DECLARED = {
    "probe": Reader("probe", bool, _read_probe),
    "text": Reader("text", bool, lambda _: None),  # Kept only where an assertion cites it.
}
