"""What to do about each thing that holds a release up. A cure works when it is followed to the letter."""

import json
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from reporter.checks.release.changes import UNCOVERED, ChangeStanding
from reporter.checks.release.coverage import Coverage
from reporter.checks.release.releases import ReleaseStanding
from reporter.checks.release.rules import RELEASE_FAILED
from reporter.checks.rule import first_few, quote


class Cure(NamedTuple):
    text: str
    lines: tuple[str, ...] = ()
    """Commands to run, or settings to add. Words in capitals are for the reader to fill in."""


def cures(release: ReleaseStanding) -> list[Cure]:
    coverage = release.coverage
    found = [*_runs(coverage)] if coverage and coverage.needs_a_run and not coverage.doubted_run else []
    return [*found, *(_mending(coverage) if coverage else ()), *_bundles(release), *_decisions(release)]


def _runs(coverage: Coverage) -> Iterator[Cure]:
    log, subject = coverage.log, coverage.subject
    if log.has_remote and (log.doubts or any(row.why and row.state in UNCOVERED for row in coverage.changes)):
        yield Cure("Get the evidence that others have pushed:", ("reporter fetch",))
    # Another capture is judged together with these, and would neither outweigh a failure nor clear an error.
    is_spoilt = any(run.lasting_errors or run.run == "CI" for run in coverage.runs)
    if (coverage.run or is_spoilt) and log.start:
        mend = f"Mend what failed{', and tag that' * log.tagged}. If the code was not at fault, run"
        text = f"{mend if coverage.run else 'Run'} the whole suite on {subject}, and store its JUnit file:"
        yield Cure(text, _at_the_tag(coverage, "YOUR TEST COMMAND", " --results YOUR JUNIT FILE"))
    elif log.start:
        part = ". If you only ever run a part, give `reporter report` its JUnit file with `--results`"
        text = f"Run the whole suite on {subject}, with no edits{part * any(run.passes for run in coverage.runs)}:"
        yield Cure(text, _at_the_tag(coverage, "reporter capture -- YOUR TEST COMMAND"))
    else:
        text = f"Run the whole suite on {subject}, and then commit `evidence/first-release`:"
        yield Cure(text, _at_the_tag(coverage, "reporter capture -o run.json -- YOUR TEST COMMAND"))


def _at_the_tag(coverage: Coverage, test: str, options: str = "") -> tuple[str, ...]:
    log = coverage.log
    if log.start:
        store = [f"reporter report --branch --against {shlex.quote(log.start)}{options}"]
        store += ["reporter push"] * log.has_remote
    else:  # A repository's first commit is no change from anything.
        store = ["reporter report run.json -o evidence/first-release"]
    tip = shlex.quote(log.name) if log.tagged else str(log.commit)[:12]
    # Unlike `git switch`, `git checkout` also finds its way back to a commit that is on no branch.
    lines = f"git switch --detach {tip}", test, *store, "git checkout -"
    return ("git stash", *lines, "git stash pop --index") if log.has_edits else lines


def _mending(coverage: Coverage) -> Iterator[Cure]:
    if commits := [row.change.commit[:8] for row in coverage.changes if row.blocks and row.can_be_mended]:
        text = f"To mend {first_few(commits, noun='change')}, make its tests pass as they were, in a later change."
        yield Cure(f"{text} Then {'tag that, and ' * coverage.log.tagged}run the whole suite on it.")


def _bundles(release: ReleaseStanding) -> Iterator[Cure]:
    name = quote(release.name)
    lacking = [row for row in release.tasks if row.state in ("missing", "not passed", "inconsistent")]
    if tasks := [row.task for row in lacking if not row.latest or row.latest.task]:
        text = f"For {first_few(tasks, noun='task')}, add a passing bundle whose manifest has the `task` and the"
        yield Cure(f"{text} `release` {name}.")
    unsound = (row.latest for row in lacking if row.latest and not (row.latest.consistent and row.latest.task))
    if folders := [summary.name.rpartition("/")[2] for summary in (*unsound, *release.unsettled)]:
        text = f"Replace {first_few(folders, noun='bundle')}: name the folder as `supersedes` in the manifest of a"
        yield Cure(f"{text} passing bundle of {name}.")


def _decisions(release: ReleaseStanding) -> Iterator[Cure]:
    """Give only the lines that reporter.yaml lacks, since a key or a release that stands twice is refused."""
    entry = ["releases:"] * (release.listed == "alone") + [f"  - name: {json.dumps(release.name)}"]
    entry, name = [] if release.listed == "itself" else entry, quote(release.name)
    waivers = list(_waivers(release.coverage)) if release.coverage else []
    for text, key, items in (
        ("To ship with what is wrong, waive it on the record", "waivers", waivers),
        ("Whoever accepts it signs off on the record", "signoffs", list(_signoffs(release))),
    ):
        if items:
            if getattr(release.terms, key):  # The list may be in brackets or have dashes.
                place, lines = f"to the list `{key}` of {name}", [f"{{{item}}}" for item in items]
            else:
                place = ("to the entry of " + name, "to `releases`", "at the end")[len(entry)]
                lines = [*entry, f"    {key}:", *(f"      - {{{item}}}" for item in items)]
            yield Cure(f"{text}. In reporter.yaml, add {place}:", tuple(lines))
            entry = []
    unsound = filter(_is_unsound, release.changes)
    if stuck := [row.change.commit[:8] for row in unsound if release.coverage and not _rules_of(row, release.coverage)]:
        text = f"The team's settings allow no waiver for {first_few(stuck, noun='change')}."
        yield Cure(f"{text} Revert that, and tag again.")


def _is_unsound(standing: ChangeStanding) -> bool:
    return standing.blocks and standing.state == "inconsistent"


def _waivers(coverage: Coverage) -> Iterator[str]:
    wanted = [(row, rule) for row in filter(_is_unsound, coverage.changes) for rule in _rules_of(row, coverage)]
    # What is waived for any change is waived for the run of them all.
    for error in coverage.doubted_run.lasting_errors if coverage.doubted_run else ():
        wanted += [(row, error.rule) for row in coverage.changes[:1] if all(error.rule != rule for _, rule in wanted)]
    for standing, rule in wanted:
        yield f'change: "{standing.change.commit[:8]}", rule: {rule}, by: WHO, reason: WHY'


def _rules_of(standing: ChangeStanding, coverage: Coverage) -> list[str]:
    """List the rules to waive: those of its errors or, where that would not do, the one for all its evidence."""
    rules = list(dict.fromkeys(error.rule for error in standing.errors))
    is_rejected = standing.summary and standing.summary.acceptance == "rejected"
    if rules and all(map(coverage.may_waive, rules)) and not is_rejected:
        return rules
    return [RELEASE_FAILED.id] if coverage.may_waive_all_of(standing.errors) else []


def _signoffs(release: ReleaseStanding) -> Iterator[str]:
    commit = f', commit: "{log.commit[:12]}"' if (log := release.log) and log.commit and log.tagged else ""
    for name in (*(signoff.by for signoff in release.rejections), *release.awaited):
        yield f"by: {json.dumps(name)}, decision: accepted{commit}"
    for row in (row for row in release.tasks if row.state in ("awaiting review", "rejected")):
        for by in [json.dumps(signoff.by) for signoff in row.rejections] or ["WHO"]:
            yield f"task: {json.dumps(row.task)}, by: {by}, decision: accepted"
