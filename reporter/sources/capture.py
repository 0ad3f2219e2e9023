"""Files that `reporter capture` wrote."""

import shlex

from reporter.model.capture import CAPTURE_VERSION, Capture
from reporter.model.session import Command
from reporter.sources.reader import Reader
from reporter.sources.source import Source


def _read(source: Source) -> None:
    capture = Capture.model_validate(source.mapping)
    if capture.reporter_capture > CAPTURE_VERSION:
        source.note_newer(f"Capture format {capture.reporter_capture}")
    if capture.bytes_left_out:
        source.limit(f"`{source.name}` lacks {capture.bytes_left_out:,} bytes from the middle of its output.")
    if capture.user:
        source.sink.learn_name("user", capture.user)
    if capture.host:
        source.sink.learn_name("host", capture.host)
    if capture.code:
        source.emit(capture.code.model_copy(update={"ref": source.ref(pointer="/code")}))
    source.emit(_command(source, capture))


def _command(source: Source, capture: Capture) -> Command:
    return Command(
        ref=source.ref(pointer="/argv"),
        result_ref=source.ref(pointer="/stdout"),
        by="capture",
        step=source.next_step(),
        end_step=source.next_step(),
        at=capture.started_at,
        ended_at=capture.ended_at,
        text=shlex.join(capture.argv),
        argv=capture.argv,
        cwd=capture.cwd,
        state=capture.state,
        exit_code=capture.exit_code,
        failed=capture.exit_code != 0,
        output=capture.stdout,
        stderr=capture.stderr,
        output_partial=capture.bytes_left_out > 0,
        env={name: value for name, value in capture.env.items() if value is not None},
        proving=capture.proving,
    )


# A capture that another captured command merely printed witnesses nothing.
READER = Reader("captured command", lambda source: not source.command and "reporter_capture" in source.mapping, _read)
