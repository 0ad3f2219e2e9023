"""`reporter diff`: what changed between two bundles."""

from collections import Counter
from collections.abc import Iterator, Mapping

from reporter.checks.assertions import judgements
from reporter.checks.change.witness import deciding_state
from reporter.checks.grouping import grouped
from reporter.checks.verdict import Verdict
from reporter.model.bundle import Bundle
from reporter.render.escape import one_line
from reporter.render.terminal import inert

Facts = Mapping[str, object]


def difference_text(old: Bundle, old_verdict: Verdict, new: Bundle, new_verdict: Verdict) -> str:
    sections = {
        "Verdict": _changes(_answers(old_verdict), _answers(new_verdict)),
        "Findings": _signed(_findings(old_verdict), _findings(new_verdict)),
        "Assertions": _changes(_assertions(old_verdict), _assertions(new_verdict)),
        "Tests": [
            *_changes(_tests(old_verdict), _tests(new_verdict)),
            *_signed(_failing_tests(old_verdict), _failing_tests(new_verdict)),
        ],
        "Versions": _changes(_versions(old), _versions(new)),
    }
    lines = []
    for heading, changes in sections.items():
        if shown := [f"  {one_line(change)}" for change in changes]:
            lines += [heading, *shown]
    if lines:
        return inert("\n".join(lines))
    if old.actual_digests == new.actual_digests:
        return "The two bundles are the same."
    return "The bundles differ, but not in verdict, findings, assertions, tests or versions."


def _changes(old: Facts, new: Facts) -> Iterator[str]:
    for name in {**old, **new}:
        before, after = old.get(name), new.get(name)
        if before != after:
            yield f"{name}: {'(none)' if before is None else before} → {'(none)' if after is None else after}"


def _signed(old: Counter[str], new: Counter[str]) -> Iterator[str]:
    for sign, lines in (("-", old - new), ("+", new - old)):
        yield from (f"{sign} {line}" + (f" ({count:,} times)" if count > 1 else "") for line, count in lines.items())


def _answers(verdict: Verdict) -> Facts:
    return {"evidence": verdict.consistency, "outcome": verdict.outcome, "review": verdict.acceptance}


def _findings(verdict: Verdict) -> Counter[str]:
    """Count the findings without their places, which differ from run to run."""
    return Counter(f"{finding.standing} {finding.rule}: {finding.message}" for finding in verdict.findings)


def _assertions(verdict: Verdict) -> Facts:
    by_wording = grouped(judgements(verdict.case), lambda pair: pair[0].says)
    return {says: ", ".join(ruling.status for _, ruling in pairs) for says, pairs in by_wording.items()}


def _tests(verdict: Verdict) -> Facts:
    tests = verdict.counts.tests
    return {name: getattr(tests, name) for name in ("total", "passed", "failed", "errors", "skipped") if tests}


def _failing_tests(verdict: Verdict) -> Counter[str]:
    """Count the failing tests that the JUnit files name or, without any, that the last run names."""
    records = verdict.case.records
    runs = [check.summary for command in records.commands for check in command.verifications if check.summary]
    summaries = [report.summary for report in records.test_reports] or runs[-1:]
    return Counter({f"failing: {name}": 1 for summary in summaries for name in summary.failures})


def _versions(bundle: Bundle) -> Facts:
    records = bundle.evidence.records
    pairs = [
        *((session.runtime.lower(), session.version) for session in records.sessions),
        *((version.tool, version.version) for version in records.versions),
        *((f"plugin {plugin.id}", plugin.version) for plugin in records.plugins),
        *(("model", model) for session in records.sessions for model in session.models),
        *(("model", envelope.model) for envelope in records.envelopes if not records.sessions),
        ("commit", state.commit[:12] if (state := records.change or deciding_state(records)) else None),
        ("reporter", bundle.content.tool_version),
    ]
    by_name = grouped((pair for pair in pairs if pair[1]), lambda pair: pair[0])
    return {name: ", ".join(sorted({str(version) for _, version in same})) for name, same in by_name.items()}
