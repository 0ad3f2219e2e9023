"""Finds a git hook that failed, and was then skipped."""

from collections.abc import Iterator

from reporter.checks.case import Case, check
from reporter.checks.chronology import chronology
from reporter.checks.rule import Finding, Observation, Rule, quote
from reporter.model.session import Command

GATE_BYPASSED = Rule(
    "gate.bypassed",
    "warning",
    "A git hook failed and was then skipped",
    "A commit or a push was stopped by a hook, and then made with `--no-verify`, `SKIP=`, `HUSKY=0` or their like.",
    "Mend what the hook found, and commit or push with the hook on.",
    since=2,
)


@check
def hooks_are_not_skipped(case: Case) -> Iterator[Observation]:
    commands = [command for command in case.records.commands if command.effects and command.state == "exited"]
    stopped: dict[str, Command] = {}
    bypassed: dict[str, Finding] = {}
    for command in sorted(commands, key=chronology(case).start) if commands else ():
        for effect in command.effects:
            verb = "commit" if effect.kind == "hooks" else effect.kind
            if effect.kind in ("commit", "push"):
                yield GATE_BYPASSED.passed()
                if effect.ended == "stopped":
                    stopped[verb] = command
            if effect.ended == "done" and not effect.skips_hooks:
                stopped.pop(verb, None)
                bypassed.pop(verb, None)
            elif effect.ended == "done" and verb in stopped:
                message = f"A hook stopped `git {verb}`, which was then run again with {quote(effect.skips_hooks)}."
                refused = stopped[verb]
                bypassed[verb] = GATE_BYPASSED.broken(message, refused.result_ref or refused.ref, command.ref)
    yield from bypassed.values()
