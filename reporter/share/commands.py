"""What is shared of a command: its runs with their results, and of the rest of the line only the programs' names."""

import re
from collections.abc import Iterator, Sequence

from reporter.checks.captures import agent_arguments, gave_an_envelope, is_probe
from reporter.checks.case import Case, view
from reporter.checks.phrases import hinted_kinds, telling_phrases
from reporter.checks.runs.runs import verification_runs
from reporter.checks.runs.tiers import tiers_of
from reporter.checks.workers.policy import flags_it_has
from reporter.facts.runners.formats import PLAIN_TALLY
from reporter.facts.runners.reasons import failure_lines
from reporter.model.bundle import canonical_digest
from reporter.model.policy import Policy
from reporter.model.session import LEFT_OUT, Command
from reporter.model.verification import Verification
from reporter.share.paths import PathNames
from reporter.text.argv import settings_of, without_settings

_PROGRAM = re.compile(r"[\w.+-]{1,40}")
_VARIANT_DIGITS = 4
"""Enough to tell a person's captures apart, and too few to confirm a guess at one."""


def shared_command(case: Case, command: Command, names: PathNames, policies: Sequence[Policy]) -> Command:
    if command.by == "ci":  # It was made of nothing but results.
        return command
    runs = [_shared_run(run, has_passed=id(run) in _passed(case)) for run in command.verifications]
    programs = list(filter(_PROGRAM.fullmatch, command.programs))
    is_capture = command.by == "capture"
    settings = "".join(settings_of(run.text) for run in command.verifications)
    effects = [
        effect.model_copy(update={"target": names.of(effect.target), "directory": names.of(effect.directory)})
        for effect in command.effects
    ]
    shared: dict[str, object] = {
        "text": _line(command, programs, runs),
        "programs": programs,
        "argv": [],
        "hints": hinted_kinds(command.text),
        "cwd": names.of(command.cwd) if command.cwd and (runs or effects or is_capture) else None,
        "output": "\n".join(dict.fromkeys(_results(command, runs))),
        "verifications": runs,
        "effects": effects,
        "variant": settings and canonical_digest(settings)[:_VARIANT_DIGITS],
    }
    return command.model_copy(update=shared | (_of_a_capture(case, command, programs, policies) if is_capture else {}))


@view
def _passed(case: Case) -> set[int]:
    return {id(run.verification) for run in verification_runs(case) if run.result == "passed"}


def _shared_run(run: Verification, *, has_passed: bool) -> Verification:
    """A passing run's complaint, and the words around a plain tally, may be anything that the project's code logged."""
    if (summary := run.summary) and summary.runner == PLAIN_TALLY.name:
        summary = summary.model_copy(update={"line": f"{summary.passed} passed, {summary.broken} failed"})
    complaint = None if has_passed else run.complaint
    asked = {"text": without_settings(run.text), "tiers": sorted(tiers_of(run))}
    return run.model_copy(update={**asked, "summary": summary, "complaint": complaint})


def _line(command: Command, programs: list[str], runs: list[Verification]) -> str:
    """Name each part of the line once, in the line's own order."""
    whole = dict.fromkeys(run.text for run in runs if not run.hook)
    rest = command.text
    for run in command.verifications:
        rest = rest if run.hook else rest.replace(run.text, " " * len(run.text))
    phrases = dict.fromkeys(telling_phrases(rest))
    openings = {phrase.partition(" ")[0] for phrase in phrases}
    others = (name for name in programs if name not in openings and (name in rest or not whole))
    parts = [*whole, *(f"{part} {LEFT_OUT}" for part in (*phrases, *others))]
    parts.sort(key=lambda part: command.text.find(part.removesuffix(f" {LEFT_OUT}")))
    is_one_word = parts == [f"{command.text} {LEFT_OUT}"]
    return command.text if is_one_word else "; ".join(parts) or LEFT_OUT


def _results(command: Command, runs: list[Verification]) -> Iterator[str]:
    printed = f"{command.output}\n{command.stderr}"
    for run in runs:
        if run.summary:
            yield from failure_lines(run.summary, printed)
            yield run.summary.line
        yield from filter(None, [run.complaint])


def _of_a_capture(case: Case, command: Command, programs: list[str], policies: Sequence[Policy]) -> dict[str, object]:
    """A capture's exit code counts by itself, so rules ask more of its words."""
    flags, arguments = flags_it_has(command, policies), agent_arguments(command.argv)
    words = ["agent", *flags, *["--json"] * ("--json" in arguments)] if arguments else flags
    return {
        "argv": words and [*programs[-1:], *words],
        "only_asks": is_probe(command),
        "gave_envelope": gave_an_envelope(case, command),
        "variant": canonical_digest(command.text)[:_VARIANT_DIGITS],
    }
