"""The facts that format 1 did not store, guessed as its release guessed them. Stored verdicts rest on these."""

import re

from reporter.checks.case import Case, view
from reporter.model.session import Command
from reporter.model.verification import Verification

_INTERCHANGEABLE = {
    **dict.fromkeys(["pytest", "unittest", "manage.py", "tox", "nox"], "python"),
    **dict.fromkeys(["jest", "vitest", "mocha", "node", "npm", "pnpm", "yarn", "bun"], "javascript"),
    "nextest": "cargo",
    "mvn": "maven",
}
_TASK = re.compile(r"(?:npm|pnpm|yarn|bun|turbo|make|just|task|rake|tox|nox|act|nx|mise|poe|pre-commit)\b|\S+\.\w+$")
_DOES_EVERYTHING = re.compile(r"\b(?:check|checks|ci|verify|validate|all|qa)\b|^(?:pre-commit|tox|nox|act)\b")
_CHECK_ONE_THING = ("ruff", "biome", "ty ")
"""Their `check` is no task that runs everything."""
_FORMATS = re.compile(r"\b(?:format|fmt|black|isort|prettier|gofmt|goimports|gofumpt|rustfmt)\b(?![./])")
_REWRITES = {"sed", "perl", "patch", "apply_patch", "cat", "printf", "tee", "cp", "mv", "rm"}
_STASH = re.compile(r"\bgit stash\b(?: (pop|apply|list|show|drop|clear))?")


def is_format1(command: Command) -> bool:
    return command.effects is None


def with_facts(each: Verification) -> Verification:
    if each.family is not None:
        return each
    task = bool(_TASK.match(each.tool))
    name = each.summary.runner if each.summary and each.summary.runner else each.tool.partition(" ")[0]
    if each.kind != "test":
        name = each.tool
    elif task and not each.summary and name not in _INTERCHANGEABLE:
        name = ""
    everything = bool(_DOES_EVERYTHING.search(each.tool)) and not each.tool.startswith(_CHECK_ONE_THING)
    return each.model_copy(update={"family": _INTERCHANGEABLE.get(name, name), "task": task, "everything": everything})


@view
def set_aside(case: Case) -> set[int]:
    """The `id` of each command from a `git stash` to its `pop`: what runs there is the code without the work."""
    inside: set[int] = set()
    stashed: dict[str | None, list[int]] = {}
    commands = list(filter(is_format1, case.records.commands))
    for command in commands if any("git stash" in each.text for each in commands) else ():
        verbs = _STASH.findall(command.text)
        if "" in verbs:
            stashed[command.session] = []
        if command.session in stashed:
            stashed[command.session].append(id(command))
            if "pop" in verbs or "apply" in verbs:
                commands_between = stashed.pop(command.session)
                # `git stash pop && pytest` runs the work again.
                restored_first = "" not in verbs and command.verifications
                inside.update(commands_between[:-1] if restored_first else commands_between)
    return inside


def only_removes(command: Command) -> bool:
    return _REWRITES.intersection(command.programs) == {"rm"}


def only_formats(command: Command) -> bool:
    return (
        _REWRITES.isdisjoint(command.programs)
        and ">" not in command.text.replace("2>", "")
        and bool(_FORMATS.search(command.text))
    )
