"""Gives each summary in an output to the command that printed it, or to nobody if order and runner leave a doubt."""

from collections import defaultdict

from reporter.facts.runners.formats import PLAIN_TALLY, RUNNERS
from reporter.facts.runners.runner import Runner
from reporter.facts.runners.summaries import (
    add_up,
    as_cut,
    every_summary,
    find_summaries,
    may_hold_summary,
    of_packages,
)
from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.invocation import Invocation
from reporter.facts.shell.owners import hook_run, shows_only_source, stored_text, unknown_run
from reporter.facts.shell.programs import INTERPRETERS
from reporter.facts.shell.sections import OutputSection, is_cut, loses_the_end
from reporter.model.verification import TestSummary

RunCall = tuple[ShellCall, Invocation]


def attribute(section: OutputSection) -> dict[ShellCall, tuple[Invocation, TestSummary]]:
    """Give each call that printed a summary, with what it is taken to have run."""
    runs = [(call, run) for call in section.calls if (run := call.run) and not run.idle]
    runs = [(call, run) for call, run in runs if run.kind == "test" or run.opaque]
    named = [(call, run) for call, run in runs if run.kind == "test" and not run.tentative]
    others = [(call, run) for call in section.calls if (run := hook_run(call) or unknown_run(call))]
    stored = stored_text(section.calls)
    if not named and stored and all(map(shows_only_source, stored)):
        others, stored = [(call, run) for call, run in others if run.hook], []
    unnamed = any(run.tentative for _, run in runs)  # A script may also have found no test, which has no cue.
    if not named and (stored or not (unnamed or ((runs or others) and may_hold_summary(section.text)))):
        return {}

    all_known = named and len(named) == len(runs) and all(run.runners for _, run in runs)
    summaries = find_summaries(section.text, {name for _, run in runs for name in run.runners} if all_known else ())
    if not summaries and (named or any(run.tool in INTERPRETERS for _, run in runs)):  # python test_cart.py
        summaries = find_summaries(section.text, [PLAIN_TALLY.name])[-1:]
    if stored:
        summaries = _beside_stored_text(named, summaries, stored, section.calls)
        runs = [(call, run) for call, run in runs if not call.redirected]
    if not named:
        summaries = [summary for summary in summaries if summary.total or runs]
        runs = _likeliest_owners(runs, others, len(summaries))
    elif hooks := [(call, run) for call, run in others if run.hook][: max(0, len(summaries) - len(named))]:
        both = sorted([*named, *hooks], key=lambda pair: section.calls.index(pair[0]))
        if paired := _in_order(both, summaries):
            return _as_seen(both, paired, section.text)
    return _as_seen(runs, _attribute(runs, summaries, section.text), section.text) if runs and summaries else {}


def _as_seen(
    runs: list[RunCall], given: dict[ShellCall, TestSummary], text: str
) -> dict[ShellCall, tuple[Invocation, TestSummary]]:
    seen = {}
    for call, run in runs:
        summary = given.get(call)
        if summary and is_cut(call.filters, text):
            summary = as_cut(summary, text, end_lost=loses_the_end(call.filters, text))
        if summary:
            seen[call] = run, summary
    return seen


def _beside_stored_text(
    runs: list[RunCall], summaries: list[TestSummary], stored: list[ShellCall], calls: list[ShellCall]
) -> list[TestSummary]:
    """Summaries to spare were in the stored text, and its place on the line says which those are."""
    if len(summaries) <= len(runs):
        return summaries
    if calls.index(stored[0]) > calls.index(runs[-1][0]):
        return summaries[: len(runs)]
    return summaries[-len(runs) :] if calls.index(stored[-1]) < calls.index(runs[0][0]) else []


def _likeliest_owners(tasks: list[RunCall], others: list[RunCall], summaries: int) -> list[RunCall]:
    """This is for a line with no test command. A task that is named for something else comes last."""
    hooks = [(call, run) for call, run in others if run.hook]
    unnamed = [(call, run) for call, run in tasks if run.tentative]
    checks = [(call, run) for call, run in tasks if run.everything]
    return checks or hooks[:summaries] or unnamed or others[-1:] or tasks


def _attribute(runs: list[RunCall], summaries: list[TestSummary], text: str) -> dict[ShellCall, TestSummary]:
    call, run = runs[0]
    if len(runs) == 1 and run.runners and not call.repeated:
        # Earlier summaries are those of runs that its tests started, or of a watch mode.
        return {call: summaries[-1]}
    if len(summaries) < len(runs):
        runs = [(call, run) for call, run in runs if not call.redirected] or runs
    # A task that is not named for tests gets a summary only if none that is could have printed it.
    testing = [(call, run) for call, run in runs if run.kind == "test" and not run.tentative]
    return _in_order(testing, summaries) or _by_runner(runs, summaries, text)


def _in_order(runs: list[RunCall], summaries: list[TestSummary]) -> dict[ShellCall, TestSummary]:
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
    """Find the runner among these whose runs only their packages tell apart."""
    return next((RUNNERS[name] for name in sorted(runners) if RUNNERS[name].package), None)


def _stops_line(summary: TestSummary) -> bool:
    # An earlier run that passed may have printed no summary, so this one need not be the first run's.
    return not RUNNERS[summary.runner].success and (bool(summary.broken) or not summary.total)


def _by_runner(runs: list[RunCall], summaries: list[TestSummary], text: str) -> dict[ShellCall, TestSummary]:
    groups: dict[frozenset[str], list[RunCall]] = defaultdict(list)
    for call, run in runs:
        groups[run.runners].append((call, run))
    named = frozenset().union(*groups)
    given: dict[ShellCall, TestSummary] = {}
    for runners, group in groups.items():
        theirs = [other for other in summaries if (other.runner in runners if runners else other.runner not in named)]
        if theirs and len(group) > 1 and (runner := _by_package(runners)):
            given |= _by_their_packages(group, runner, text)
        elif theirs:
            given |= _share(_likeliest(group), theirs)
    return given


def _by_their_packages(group: list[RunCall], runner: Runner, text: str) -> dict[ShellCall, TestSummary]:
    lines = [printed.summary for printed in every_summary(runner, text)]
    if len(lines) == len(group) and len({tuple(run.paths) for _, run in group}) == 1:  # one package, again and again
        return {call: summary for (call, _), summary in zip(group, lines, strict=True)}
    return {call: summary for call, run in group if (summary := of_packages(runner, lines, run.paths))}


def _likeliest(group: list[RunCall]) -> list[RunCall]:
    testing = [(call, run) for call, run in group if run.kind == "test"]
    return [(call, run) for call, run in testing if not run.tentative] or testing or group


def _share(group: list[RunCall], summaries: list[TestSummary]) -> dict[ShellCall, TestSummary]:
    if len(group) > 1:
        if paired := _in_order(group, summaries):
            return paired
        if all(run.tentative for _, run in group):  # ./setup.sh && ./ci.sh
            return {group[-1][0]: add_up(summaries)}
        if len(summaries) == 1 and not any(call.certain for call, _ in group[1:]):  # pytest || python -m pytest
            return {group[0][0]: summaries[0]}
        return {}
    call, run = group[0]
    is_the_same_again = run.per_interpreter or (call.repeated and "$" not in call.text)
    if is_the_same_again and len({summary.total for summary in summaries}) == 1:
        return {call: max(summaries, key=lambda summary: summary.broken)}
    return {call: add_up(summaries)}
