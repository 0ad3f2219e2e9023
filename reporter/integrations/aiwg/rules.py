"""A worker's runs against the profile that a registry holds for it. No run, however good, qualifies a profile."""

import re
from collections.abc import Iterator

from reporter.checks.captures import captured, is_probe
from reporter.checks.case import Case, check, view
from reporter.checks.catalogue import POLICY_VIOLATED
from reporter.checks.rule import Citation, Observation, quote
from reporter.checks.workers.policy import unshown, version_observations
from reporter.checks.workers.shapes import shape_of
from reporter.integrations.aiwg.records import WorkerProfile
from reporter.model.policy import VERSION_PATTERN
from reporter.model.session import Command
from reporter.text.argv import arguments_of, flags_in, simple_commands

_SLOT = re.compile(r"\$\{(\w+)\}")
_LEFT_TO_THE_TOOL = {"auto", "default", "adaptive"}


@view
def profiles_in_use(case: Case) -> list[WorkerProfile]:
    """A registry lists many programs. These are the ones that the rest of the evidence is about."""
    tools = {found.tool for found in case.records.versions}
    if any(shape_of(envelope).is_turn for envelope in case.records.envelopes):
        tools.add("openclaw")
    return [profile for profile in case.records.of(WorkerProfile) if profile.program in tools or runs_of(case, profile)]


def runs_of(case: Case, profile: WorkerProfile) -> list[tuple[Command, list[str]]]:
    """Each capture that started the profile's program as a worker, with the words after the program."""
    subcommand = [word for word in profile.argv[:1] if word.isalpha()]
    return [
        (command, words)
        for command in captured(case)
        for argv in simple_commands(command.argv)
        if (words := arguments_of(profile.program, argv)) and set(subcommand) <= set(words) and not is_probe(command)
    ]


@check
def workers_keep_their_profile(case: Case) -> Iterator[Observation]:
    for profile in profiles_in_use(case):
        name = f"The profile {quote(profile.name)}"
        yield from _version(case, profile, name)
        template = Citation(profile.argv_ref or profile.ref, " ".join([profile.program, *profile.argv]))
        runs = runs_of(case, profile) if profile.argv else []
        for command, words in runs:
            faults = "; ".join(_departures(profile, words))
            message = f"{name} fixes the worker's command line, but this run {faults}."
            yield POLICY_VIOLATED.expect(not faults, message, command.ref, template)
        if profile.argv and not runs:
            yield unshown(f"{name} fixes the worker's command line", "the one that ran", template)


def _version(case: Case, profile: WorkerProfile, name: str) -> Iterator[Observation]:
    bound = profile.versions
    if not bound or bound == "*":
        return
    stated = Citation(profile.versions_ref or profile.ref, f"supportedVersions: {bound}")
    if VERSION_PATTERN.fullmatch(bound) and any(map(str.isdigit, bound)):
        yield from version_observations(case, profile.program, bound, f"{name} is bound to", stated)
    else:
        message = f"{name} is bound to {quote(bound)}, which is not a form of version that reporter can compare."
        yield POLICY_VIOLATED.broken(message, stated, severity="warning")


def _departures(profile: WorkerProfile, words: list[str]) -> Iterator[str]:
    wanted, given = dict(flags_in(profile.argv)), flags_in(words)
    names = dict.fromkeys(name for name, _ in given)
    plain = [word for word in profile.argv if not word.startswith("-") and not _SLOT.search(word)]
    if missing := [*(word for word in plain if word not in words), *(name for name in wanted if name not in names)]:
        yield f"lacks {', '.join(map(quote, missing))}"
    if added := [name for name in names if name not in wanted]:
        yield f"adds {', '.join(map(quote, added))}"
    for name, value in given:
        if (slot := _SLOT.fullmatch(wanted.get(name) or "")) and not _fills(profile, slot[1], value):
            yield f"gives {quote(name)} the value {quote(value or '')}, which pins nothing"


def _fills(profile: WorkerProfile, slot: str, value: str | None) -> bool:
    if slot not in {"model", "effort"}:
        return True
    parts = (value or "").casefold().split("/", 1)
    needs_a_provider = slot == "model" and profile.program == "openclaw" and "$" not in (value or "")
    return all(parts) and _LEFT_TO_THE_TOOL.isdisjoint(parts) and (len(parts) == 2 or not needs_a_provider)
