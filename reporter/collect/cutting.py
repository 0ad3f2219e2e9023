"""Decides how much of each record's text is stored. What is left out is still searched for secrets and names."""

from reporter.model.base import Record
from reporter.model.envelopes import Envelope
from reporter.model.probes import Probe
from reporter.model.session import Command, Incident, Statement, Step
from reporter.redact.redactor import Redactor

STEPS_IN_FULL = 2000
"""Past this many steps of one source, less is kept of the routine ones. A file that grows then gives the same start."""

_OPENING_STEPS = 20
"""A prompt among these is the request, as a rule, and is kept like a closing message."""

# Characters kept from the head and from the tail.
_COMMAND_LINE = (1200, 300)
TELLING_OUTPUT = (1200, 2400)
_ROUTINE_OUTPUT = (600, 300)
_LATE_PASSING_OUTPUT = (0, 200)
_LATE_ROUTINE_OUTPUT = (120, 120)
_MESSAGE = (3000, 3000)
ASIDE = (400, 200)


def is_late(step: Step) -> bool:
    return step.step > STEPS_IN_FULL


def texts_of(record: Record) -> tuple[str, ...]:
    """What the redactor should see of a record that is not stored: a secret in it may turn up bare elsewhere."""
    match record:
        case Command():
            return record.text, record.output, record.stderr
        case Statement() | Incident():
            return (record.text,)
    return ()


def cut(record: Record, redactor: Redactor) -> None:
    clip = redactor.clip
    match record:
        case Command():
            record.text = clip(record.text, *_COMMAND_LINE)
            record.output = clip(record.output, *_kept_of_output(record))
            record.stderr = record.stderr and clip(record.stderr, *_ROUTINE_OUTPUT)
            if record.argv or record.env:
                record.argv = [clip(word, *_COMMAND_LINE) for word in record.argv]
                record.env = {name: clip(value, *_MESSAGE) for name, value in record.env.items()}
        case Statement():
            whole = record.ends_turn or record.speaker in ("envelope", "commit")
            whole = whole or (record.speaker == "user" and record.step <= _OPENING_STEPS)
            record.text = clip(record.text, *(_MESSAGE if whole else ASIDE))
        case Incident():
            record.text = clip(record.text, *ASIDE)
        case Probe():
            record.text = clip(record.text, *_MESSAGE)
        case Envelope():
            record.final = record.final and clip(record.final, *_MESSAGE)
            record.error = record.error and clip(record.error, *ASIDE)


def _kept_of_output(command: Command) -> tuple[int, int]:
    runs = command.verifications
    if command.failed or command.by == "capture" or (runs and not is_late(command)):
        return TELLING_OUTPUT
    if not runs:
        return _LATE_ROUTINE_OUTPUT if is_late(command) else _ROUTINE_OUTPUT
    all_passed = all(run.summary and not run.summary.broken and not run.complaint for run in runs)
    return _LATE_PASSING_OUTPUT if all_passed else TELLING_OUTPUT
