"""Gives each run on a line its own summary, where the output lets them be told apart."""

from collections import defaultdict

from reporter.facts.runners.formats import RUNNERS
from reporter.facts.runners.output import without_labels
from reporter.facts.runners.runner import Runner
from reporter.facts.runners.summaries import add_up, as_cut, find_summaries, of_packages
from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.invocation import Invocation
from reporter.model.verification import TestSummary

Run = tuple[ShellCall, Invocation]


def attribute(runs: list[Run], text: str) -> dict[ShellCall, TestSummary]:
    """The summary of each run that has one in `plain` text."""
    runs = [(call, run) for call, run in runs if not run.idle and (run.kind == "test" or run.opaque)]
    given = _attribute(runs, text) if runs else {}
    return {call: kept for call, summary in given.items() if (kept := as_cut(summary, text) if call.cut else summary)}


def _attribute(runs: list[Run], text: str) -> dict[ShellCall, TestSummary]:
    call, run = runs[0]
    if len(runs) == 1 and run.runners and not call.repeated:
        # Earlier summaries are those of runs that its tests started, or of a watch mode.
        summaries = find_summaries(text, run.runners)
        return {call: summaries[-1]} if summaries else {}
    runners = [name for _, run in runs for name in run.runners] if all(run.runners for _, run in runs) else []
    summaries = find_summaries(text, set(runners))
    if not summaries and not runners:
        summaries = find_summaries(without_labels(text))
    if len(summaries) < len(runs):
        runs = [(call, run) for call, run in runs if not call.redirected] or runs
    # A task that is not named for tests gets a summary only if none that is could have printed it.
    testing = [(call, run) for call, run in runs if run.kind == "test" and not run.tentative]
    return _in_order(testing, summaries) or _by_runner(runs, summaries, text)


def _in_order(runs: list[Run], summaries: list[TestSummary]) -> dict[ShellCall, TestSummary]:
    """Pair them one by one, if every run printed one summary or a failure stopped the line."""
    if not summaries or len(summaries) > len(runs):
        return {}
    if len(summaries) < len(runs) and not (runs[len(summaries)][0].requires and _stops_line(summaries[-1])):
        return {}
    pairs = list(zip(runs, summaries, strict=False))
    if any(run.runners and summary.runner not in run.runners for (_, run), summary in pairs):
        return {}
    if sum(bool(_by_package(run.runners)) for _, run in runs) > 1:
        return {}
    return {call: summary for (call, _), summary in pairs}


def _by_package(runners: frozenset[str]) -> Runner | None:
    """The runner among these whose runs only their packages tell apart."""
    return next((RUNNERS[name] for name in runners if RUNNERS[name].package), None)


def _stops_line(summary: TestSummary) -> bool:
    # An earlier run that passed may have printed no summary, so this one need not be the first run's.
    return not RUNNERS[summary.runner].success and (bool(summary.broken) or not summary.total)


def _by_runner(runs: list[Run], summaries: list[TestSummary], text: str) -> dict[ShellCall, TestSummary]:
    groups: dict[frozenset[str], list[Run]] = defaultdict(list)
    for call, run in runs:
        groups[run.runners].append((call, run))
    named = frozenset().union(*groups)
    given: dict[ShellCall, TestSummary] = {}
    for runners, group in groups.items():
        theirs = [each for each in summaries if (each.runner in runners if runners else each.runner not in named)]
        if theirs and len(group) > 1 and (runner := _by_package(runners)):
            given |= {call: summary for call, run in group if (summary := of_packages(runner, text, run.paths))}
        elif theirs:
            given |= _share(_likeliest(group), theirs)
    return given


def _likeliest(group: list[Run]) -> list[Run]:
    testing = [(call, run) for call, run in group if run.kind == "test"]
    return [(call, run) for call, run in testing if not run.tentative] or testing or group


def _share(group: list[Run], summaries: list[TestSummary]) -> dict[ShellCall, TestSummary]:
    if len(group) > 1:
        if paired := _in_order(group, summaries):
            return paired
        if all(run.tentative for _, run in group):  # ./setup.sh && ./ci.sh
            return {group[-1][0]: add_up(summaries)}
        if len(summaries) == 1 and not any(call.certain for call, _ in group[1:]):  # pytest || python -m pytest
            return {group[0][0]: summaries[0]}
        return {}
    call, run = group[0]
    if run.per_interpreter and len({each.total for each in summaries}) == 1:
        return {call: max(summaries, key=lambda each: each.broken)}
    return {call: add_up(summaries)}
