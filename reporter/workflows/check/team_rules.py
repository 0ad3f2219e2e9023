"""Holds a bundle against the team rules that it was collected without.

A rule is resolved on the raw input, which is gone by now. The stored steps often settle it all the same. Where they
do not, a bundle that a branch brings must be collected again, so that taking a rule out gains its author nothing.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reporter.checks.assertions import applies, observations_on
from reporter.checks.rule import Finding, Observation, from_settings
from reporter.checks.rulings import Ruling, ruling_on
from reporter.model.assertions import Selector
from reporter.model.bundle import Bundle
from reporter.model.evidence import Evidence
from reporter.model.resolutions import Resolution
from reporter.model.session import LEFT_OUT, Command
from reporter.model.team_rules import TeamRule, distinct

_CUT = "characters left out …]"
_MASKED = re.compile(r"<[\w.-]+>|~|\[prompt omitted\]")
_PROGRAM = re.compile(r"^[\w./-]*")
_COLLECT_AGAIN = (
    "the bundle was collected without it, and keeps too little to settle it; "
    "take the rule into your reporter.yaml, and report again"
)


def team_rule_observations(bundle: Bundle, rules: Sequence[TeamRule], *, binding: bool) -> Iterator[Observation]:
    """Unless they are `binding`, the rules are later than the bundle: a breach is shown, and fails nothing."""
    resolved = {assertion.sha256 for assertion in bundle.declarations.assertions}
    missing = [rule for rule in distinct(rules) if rule.digest not in resolved]
    for rule, ruling in _rulings(bundle, missing) if missing else ():
        if binding:
            yield from from_settings(observations_on(rule.declared(), ruling))
        elif ruling.status == "failed":
            yield from from_settings(map(_later, observations_on(rule.declared(), ruling)))


def _later(observation: Observation) -> Observation:
    if not isinstance(observation, Finding):
        return observation
    message = f"{observation.message} The bundle was collected without this rule, so it fails nothing."
    return replace(observation, message=message, severity="warning", later=True)


def _rulings(bundle: Bundle, rules: list[TeamRule]) -> Iterator[tuple[TeamRule, Ruling]]:
    from reporter.collect.assertions.stored import resolve_stored  # 0.2 s, which a bundle with all its rules is spared.

    records = bundle.evidence.records
    for rule, found in zip(rules, resolve_stored(rules, records, bundle.declarations.clock_tolerance), strict=True):
        if applies(rule.declared(), found):
            is_settled = _is_settled(rule, found, bundle.evidence)
            yield rule, ruling_on(rule.declared(), found) if is_settled else Ruling("unproven", _COLLECT_AGAIN)


def _is_settled(rule: TeamRule, found: Resolution, evidence: Evidence) -> bool:
    """What is stored did happen. What is not may have been cut or masked."""
    if (rule.never or (rule.found and rule.found.count is None)) and found.selections[0].count:
        return True
    return all(_is_all_stored(selector, evidence) for selector in rule.selectors)


def _is_all_stored(selector: Selector, evidence: Evidence) -> bool:
    records = evidence.records
    if selector.subject == "source":
        return not (selector.at or selector.text)
    if selector.subject == "event" or selector.at or selector.text:
        return False
    if selector.edit:
        is_masked = any("<" in edit.path and _MASKED.search(edit.path) for edit in records.edits)
        return not (is_masked or evidence.unnamed_files)
    # A program's name is seldom masked, so only a line that has it can hide the rest of what is sought.
    program = _PROGRAM.findall(selector.command or "")[0]
    if evidence.share == "checks":
        return _never_ran(program, records.commands)
    lines = (command.text for command in records.commands)
    return not any(_CUT in line or (program in line and _MASKED.search(line)) for line in lines)


def _never_ran(program: str, commands: Sequence[Command]) -> bool:
    """Tell whether no command whose words are not shared can have started this program."""
    from reporter.facts.shell.wrappers import may_wrap  # The shell's grammar is loaded by now.

    reduced = [command for command in commands if LEFT_OUT in command.text]
    name = program.rpartition("/")[2]
    if not name or may_wrap(name):
        return not reduced
    return not any(known.startswith(name) for command in reduced for known in command.programs or [name])
