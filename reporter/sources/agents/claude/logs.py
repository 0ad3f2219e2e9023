"""The files in which Claude Code keeps a command's output: a background task's log, or output that was too long."""

import re

from reporter.model.limits import MIB
from reporter.sources.agents.calls import ToolResult
from reporter.sources.agents.logs import Logs
from reporter.sources.agents.transcript import Transcript
from reporter.sources.json_text import Row, as_object
from reporter.sources.source import Source

LOGS = Logs(re.compile(r"[/\\](?:tasks[/\\]([\w-]{1,64})\.output|tool-results[/\\]([\w-]{1,80})\.txt)\b"))
_SESSION_ID = re.compile(r"[\w-]{1,80}")
_LINE_NUMBER = re.compile(r"^ *\d+[→\t]", re.MULTILINE)
_LAST_LINE = re.compile(r"\[(?:exited with code (-?\d{1,10})|killed)\]\s*\Z")
_HEAD_BYTES, _TAIL_BYTES = MIB, 7 * MIB


def lines_read(text: str, details: Row) -> tuple[str, bool]:
    """What the `Read` tool returned, and whether that is the whole file."""
    file = as_object(details.get("file"))
    if isinstance(file.get("content"), str):
        return file["content"], file.get("numLines") == file.get("totalLines")
    return _LINE_NUMBER.sub("", text) if _LINE_NUMBER.match(text) else "", False


def look_at(transcript: Transcript, log: str, text: str, *, whole: bool) -> None:
    """Give a command what was seen of its log, whose last line may say how it ended."""
    end = _LAST_LINE.search(text, max(0, len(text) - 60))
    transcript.show_log(log, text[: end.start()] if end else text, whole=whole)
    if end:
        transcript.poll(log, ToolResult("", int(end[1])) if end[1] else ToolResult(state="interrupted"))


def read_saved_output(source: Source, session: str, result: ToolResult) -> None:
    """Put the whole output in the place of its preview, if its file lies in the session's own folder.

    The row gives a full path, but it is evidence, and could name any file. Only its last part is used.
    """
    if not (side := _side_file(source, session, f"tool-results/{result.handle}.txt")):
        return
    with side.open() as stream:
        data = stream.read(min(side.size, _HEAD_BYTES + _TAIL_BYTES))
        if cut := side.size > len(data):
            stream.seek(side.size - _TAIL_BYTES)
            head, tail = data[:_HEAD_BYTES].rpartition(b"\n")[0], stream.read(_TAIL_BYTES).partition(b"\n")[2]
            data = b"\n".join((head, tail))
    result.output, result.partial, result.handle = data.decode(errors="replace"), cut, None
    side.list_as_part("Claude Code command output")


def _side_file(source: Source, session: str, place: str) -> Source | None:
    if not source.path:
        return None
    folders = source.path.parents
    for depth, folder in enumerate(folders[:3], 1):
        if folder.name == "subagents":
            above = "../" * depth if f"/{source.name}".count("/") > depth else ""
            return source.beside(folder.parent, place, above + place)
    names = [source.path.stem, *filter(_SESSION_ID.fullmatch, [session])]
    return next(filter(None, (source.beside(folders[0], f"{name}/{place}", f"{name}/{place}") for name in names)), None)
