"""Records one run of a command as a source."""

import getpass
import json
import os
import platform
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from reporter.git.ignore import ignore_in_git
from reporter.git.working_tree import code_state, readable_name
from reporter.model.base import Ref
from reporter.model.capture import Capture
from reporter.model.errors import ReporterError
from reporter.storage.files import write_files
from reporter.workflows.capture.process import Finished, held_signals, run

_PRIVATE = 0o600


def record_command(argv: Sequence[str], file: Path, variables: Sequence[str], timeout: float | None) -> Finished:
    """Run a command and write its record, however it ends. Whatever can be refused is refused before it starts."""
    require_names(variables)
    _prepare(file)
    code = code_state(Path.cwd(), Ref(source=file.name), "run")
    with held_signals() as signals:
        finished, record = run_recorded(argv, variables, timeout, signals)
        write_files(file.parent, {file.name: serialised(record.model_copy(update={"code": code}))}, _PRIVATE)
    return finished


def run_recorded(
    argv: Sequence[str], variables: Sequence[str], timeout: float | None, signals: list[int]
) -> tuple[Finished, Capture]:
    cwd, started_at = Path.cwd(), datetime.now(UTC)
    finished = run(argv, timeout, signals)
    return finished, Capture(
        argv=[readable_name(word) for word in argv],
        cwd=readable_name(str(cwd)),
        user=_user(),
        host=platform.node() or None,
        env={name: readable_name(os.environ[name]) if name in os.environ else None for name in variables},
        started_at=started_at,
        ended_at=datetime.now(UTC),
        state=finished.ending,
        exit_code=finished.exit_code if finished.ending == "exited" else None,
        stdout=finished.stdout,
        stderr=finished.stderr,
        bytes_left_out=finished.bytes_left_out,
    )


def serialised(record: Capture) -> bytes:
    return (json.dumps(record.model_dump(mode="json"), indent=2, ensure_ascii=False) + "\n").encode(errors="replace")


def require_names(variables: Sequence[str]) -> None:
    for name in variables:
        if "=" in name:
            raise ReporterError(
                f"--env takes a name, and {name.partition('=')[0]} was given with a value.",
                "Set the variable before `reporter`, and give --env only its name.",
            )


def _prepare(file: Path) -> None:
    if file.exists() and not file.is_file():
        raise ReporterError(f"{file} is not a file.", "Give -o a file's name, such as sources/tests.json.")
    cure = "Choose another place with -o."
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        ignore_in_git(file)
    except OSError as error:
        raise ReporterError(f"Could not write to {file.parent}: {error.strerror}.", cure) from error
    if not os.access(file.parent, os.W_OK):
        raise ReporterError(f"Could not write to {file.parent}: it is read-only.", cure)


def _user() -> str | None:
    with suppress(KeyError, OSError):  # A container may run under an id that has no name.
        return getpass.getuser()
    return None
