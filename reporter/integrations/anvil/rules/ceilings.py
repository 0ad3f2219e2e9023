"""The limits that a runner was given, from plugin config to probe to environment, and whether its claims kept them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from reporter.checks.case import Case, check, view
from reporter.checks.catalogue import CROSS_MISMATCH
from reporter.checks.rule import Citation, Observation, Rule, quote
from reporter.integrations.anvil.records import Lease, Score
from reporter.integrations.anvil.rules.gates import task_in_force
from reporter.integrations.anvil.rules.work import works
from reporter.model.base import Ref
from reporter.model.order import when
from reporter.model.session import Command

GATE_CEILING = Rule(
    "gate.ceiling",
    "error",
    "A task above the risk ceiling was claimed",
    "The runner's ceilings or active PRD would have withheld this task. Anvil applies them when it offers a task, "
    "and not when one is claimed by name.",
    "Release the task to a runner that may take it, or waive this rule with the approval as the reason.",
)

VARIABLES = {"maxBlast": "ANVIL_MAX_BLAST", "maxReviewRisk": "ANVIL_MAX_REVIEW_RISK", "activePrd": "ANVIL_PRD"}
"""The settings of Anvil's OpenClaw plugin, and the variables that it exports them as."""

CONFIG, PROBE, ENVIRONMENT = "the plugin's config", "the hook probe", "the agent's environment"

_SHOWS_ALL = re.compile(r"""(env|printenv)( *\| *sort)?( *\| *grep( -[iE])? ['"]?\^?ANVIL_?['"]?)?( *\| *sort)?""")


@dataclass(frozen=True)
class LimitReading:
    """A limit as one witness has it. A value of None means that the witness shows it unset."""

    variable: str
    witness: str
    value: str | None
    ref: Ref

    @property
    def citation(self) -> Citation:
        name = self.variable if self.witness != CONFIG else next(k for k, v in VARIABLES.items() if v == self.variable)
        return Citation(self.ref, f"{name} is not set" if self.value is None else f"{name}={self.value}")


@dataclass(frozen=True)
class LeaseRisk:
    """This is a claim that the runner made under known limits or, with no session, may have made."""

    lease: Lease
    breaches: list[str]
    citations: list[Ref | Citation]
    by_the_runner: bool


@view
def readings(case: Case) -> list[LimitReading]:
    """What each witness says of each limit, in the order in which a limit travels."""
    records = case.records
    configs = [entry for entry in records.plugin_configs if entry.enabled is not False and "anvil" in entry.id.lower()]
    found = [
        LimitReading(variable, CONFIG, str(config.settings[setting]), config.ref)
        for config in configs
        for setting, variable in VARIABLES.items()
        if config.settings.get(setting) is not None
    ]
    for probe in records.hook_probes:
        if any(name.startswith("ANVIL_") for name in probe.env) or len(records.plugin_configs) == len(configs) == 1:
            found += [LimitReading(name, PROBE, probe.env.get(name), probe.ref) for name in VARIABLES.values()]
    for command in (command for command in records.commands if command.session and not command.failed):
        if command.env or (found and _SHOWS_ALL.fullmatch(command.text)):
            names = [name for name in VARIABLES.values() if name in command.env or _shows_all(command)]
            shown_at = command.result_ref or command.ref
            found += [LimitReading(name, ENVIRONMENT, command.env.get(name), shown_at) for name in names]
    return found


def _shows_all(command: Command) -> bool:
    return bool(_SHOWS_ALL.fullmatch(command.text)) and command.state == "exited" and not command.output_partial


@check
def limits_reach_the_agent(case: Case) -> Iterator[Observation]:
    for variable in VARIABLES.values():
        own = (reading for reading in readings(case) if reading.variable == variable)
        chain = list({(reading.witness, reading.value): reading for reading in own}.values())
        # A variable may also come from the gateway's own environment, so the chain starts where it is first set.
        first = next((reading for reading in chain if reading.value is not None), None)
        for later in chain[chain.index(first) + 1 :] if first else ():
            if first and later.witness != first.witness:
                found = "does not have it" if later.value is None else f"has {quote(later.value)}"
                message = f"{quote(variable)} is {quote(first.value)} in {first.witness}, but {later.witness} {found}."
                yield CROSS_MISMATCH.expect(later.value == first.value, message, first.citation, later.citation)


def score_in_force(case: Case, lease: Lease) -> Score | None:
    known = sorted((score for score in case.records.of(Score) if score.task == lease.task), key=when)
    known = [score for score in known if score.witness == "log"] or known
    earlier = [score for score in known if when(score) <= when(lease) or score.witness == "reply"]
    return earlier[-1] if earlier else None


@view
def lease_risks(case: Case) -> list[LeaseRisk]:
    # A limit is as the first witness that has it says.
    limits = {reading.variable: reading for reading in reversed(readings(case)) if reading.value}
    leases = [work.lease for work in works(case) if work.lease] if limits else []
    own = [act for act in leases if act.command or not case.records.sessions]
    return [_weigh(case, act.record, limits, by_the_runner=bool(act.command)) for act in own]


def _weigh(case: Case, lease: Lease, limits: dict[str, LimitReading], *, by_the_runner: bool) -> LeaseRisk:
    score, task = score_in_force(case, lease), task_in_force(case, lease.task, lease.at)
    broken: dict[str, LimitReading] = {}
    for label, variable, risk in (
        ("blast radius", "ANVIL_MAX_BLAST", score and score.blast_radius),
        ("review risk", "ANVIL_MAX_REVIEW_RISK", score and score.review_risk),
    ):
        limit = limits.get(variable)
        if risk and limit and re.fullmatch(r"[0-9]{1,9}", limit.value or "") and risk > int(limit.value or ""):
            broken[f"its {label} is {risk} and the ceiling {limit.value}"] = limit
    prd = task.prd if task else lease.task.rpartition(":")[0]
    if prd and (active := limits.get("ANVIL_PRD")) and prd != active.value:
        broken[f"it belongs to the PRD {quote(prd)} and the active one is {quote(active.value)}"] = active
    records = [lease.ref, score.ref] if score else [lease.ref]
    return LeaseRisk(lease, list(broken), [*records, *(limit.citation for limit in broken.values())], by_the_runner)


@check
def leases_keep_the_limits(case: Case) -> Iterator[Observation]:
    for risk in lease_risks(case):
        lease, breaches = risk.lease, "; ".join(risk.breaches)
        message = f"{quote(lease.actor)} claimed {quote(lease.task)} beyond the runner's limits: {breaches}."
        # Without a session, nothing shows that the claimant was the runner that the limits are for.
        yield GATE_CEILING.expect(
            not risk.breaches, message, *risk.citations, severity=None if risk.by_the_runner else "warning"
        )
