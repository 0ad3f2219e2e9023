"""A run against a policy on its model, its versions and its flags."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from reporter.checks.captures import agent_arguments, captured, is_probe, worker_runs
from reporter.checks.case import Case, check
from reporter.checks.catalogue import POLICY_VIOLATED
from reporter.checks.overview import overview
from reporter.checks.rule import Citation, Finding, Observation, quote
from reporter.model.base import Ref
from reporter.model.evidence import Records
from reporter.model.policy import ArgvPolicy, Policy, version_admits
from reporter.model.provenance import Fact
from reporter.model.session import Command
from reporter.text.argv import flags_in, simple_commands

_MODEL = "Model"


@check
def the_manifests_policy_is_kept(case: Case) -> Iterator[Observation]:
    if case.declarations.policy:
        yield from policy_observations(case, case.declarations.policy)


def policy_observations(case: Case, policy: Policy) -> Iterator[Observation]:
    """Hold a case against any policy: its manifest's, or its repository's."""
    if policy.model:
        yield from _model(case, policy)
    for tool, wanted in policy.versions.items():
        yield from version_observations(case, tool, wanted, "The policy requires")
    if policy.argv and (policy.argv.require or policy.argv.forbid):
        yield from _flags(case, policy.argv)


def unshown(terms: str, missing: str, *cited: Citation | None) -> Finding:
    """The doubt that is left when no source has the value that some terms are about."""
    return POLICY_VIOLATED.broken(f"{terms}, but no source shows {missing}.", *cited, severity="warning")


def models_used(records: Records) -> list[Fact]:
    """List each model that a source names, with the first place that does."""
    used: list[tuple[str, Ref]] = [(name, session.ref) for session in records.sessions for name in session.models]
    used += [model for summary in overview.ask(records) for model in summary.models]
    used += [(fact.value, fact.ref) for fact in records.facts if fact.label == _MODEL]
    for envelope in records.envelopes:
        # A call that failed names no model, and the one that it asked for can still be the wrong one.
        if envelope.route and envelope.model:
            used.append((str(envelope.route), envelope.ref))
        elif (request := envelope.request) and request.route and request.route.model:
            used.append((str(request.route), request.ref))
    return [Fact(ref=ref, label=_MODEL, value=name) for name, ref in dict(reversed(used)).items()]


def _model(case: Case, policy: Policy) -> Iterator[Observation]:
    terms, used = f"The policy requires the model {quote(policy.model)}", models_used(case.records)
    for model in used:
        message = f"{terms}, but the run used {quote(model.value)}."
        cited = Citation(model.ref, f"model: {model.value}")
        yield POLICY_VIOLATED.expect(policy.allows_model(model.value), message, cited)
    if not used:
        yield unshown(terms, "which model ran")


def version_observations(
    case: Case, tool: str, wanted: str, demands: str, stated: Citation | None = None
) -> Iterator[Observation]:
    """`demands` begins the sentence, and `stated` is where the demand was made."""
    terms = f"{demands} {quote(f'{tool} {wanted}')}"
    seen = [found for found in case.records.versions if _spelling(found.tool) == _spelling(tool)]
    for found in seen:
        yield POLICY_VIOLATED.expect(
            version_admits(wanted, found.version),
            f"{terms}, but the version is {quote(found.version)}.",
            Citation(found.ref, f"{found.tool} {found.version}"),
            stated,
        )
    if not seen:
        yield unshown(terms, "its version", stated)


def _spelling(tool: str) -> str:
    return "".join(filter(str.isalnum, tool.casefold())).replace("python3", "python")


def _flags(case: Case, policy: ArgvPolicy) -> Iterator[Observation]:
    commands = worker_runs(case)
    if not commands and not case.records.envelopes:  # The worker is a program whose output no reader knows.
        commands = [command for command in captured(case) if not (is_probe(command) or command.verifications)]
    if not commands:
        yield unshown("The policy sets flags", "the worker's command line")
    for command in commands:
        words = _words(command)
        # The flags of a worker that a script starts are inside that script.
        hidden = bool(worker_runs(case)) and not agent_arguments(command.argv)
        for flag in policy.require:
            if hidden and not _has(words, flag):
                yield unshown(
                    f"The policy requires {quote(flag)}", "the flags inside the script", Citation(command.ref)
                )
            else:
                message = f"The policy requires {quote(flag)}, but the worker ran without it."
                yield POLICY_VIOLATED.expect(_has(words, flag), message, command.ref)
        for flag in policy.forbid:
            message = f"The policy forbids {quote(flag)}, but the worker ran with it."
            yield POLICY_VIOLATED.expect(not _has(words, flag), message, command.ref)


def flags_it_has(command: Command, policies: Iterable[Policy]) -> list[str]:
    """Give the flags that the policies ask about and the command has, in the policies' own words."""
    asked = (flag for policy in policies if policy.argv for flag in (*policy.argv.require, *policy.argv.forbid))
    return [word for flag in asked if _has(_words(command), flag) for word in flag.split(maxsplit=1)]


def _words(command: Command) -> list[str]:
    return agent_arguments(command.argv) or [word for argv in simple_commands(command.argv) for word in argv]


def _has(words: list[str], flag: str) -> bool:
    """`flag` is `--flag`, `--flag=value`, `--flag value` or a plain word. Its name or its value may hold `*`."""
    name, *value = re.split(r"=|\s+", flag.strip(), maxsplit=1)
    if not name.startswith("-"):
        return flag in words
    given = (found for option, found in flags_in(words) if fnmatchcase(option, name))
    return any(not value or fnmatchcase(found or "", value[0]) for found in given)
