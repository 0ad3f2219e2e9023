"""The words in which a verdict is given, the same in the report, the terminal, a comment and the site.

Results are plain text with backticks around captured values; `escape.prose` makes Markdown of them.
"""

import datetime
import re
from collections.abc import Sequence

from reporter.checks.case import Acceptance, Outcome, Signal
from reporter.checks.counts import TestTotals
from reporter.checks.overview import overview
from reporter.checks.rule import Finding, first_few, plural, sentence
from reporter.checks.verdict import Verdict
from reporter.checks.workers.shapes import shape_of
from reporter.model.bundle import Bundle
from reporter.model.evidence import Records
from reporter.model.session import Run, Session
from reporter.model.verification import TestSummary
from reporter.model.version import RULESET
from reporter.render.conversation import first_request
from reporter.render.escape import one_line
from reporter.render.quotes import gist

MARKS = {
    "consistent": "✅", "inconsistent": "❌", "pass": "✅", "fail": "❌", "unknown": "➖", "accepted": "✅",
    "rejected": "❌", "pending": "⏳", "error": "❌", "warning": "⚠️", "waived": "➖",
}  # fmt: skip

_TITLE_WIDTH, _MESSAGE_WIDTH = 80, 400
_FOLDERS_KNOWN = 8
_REASONS_GIVEN = 2
_UNKNOWN_NAMED = 8


def tally(verdict: Verdict) -> list[str]:
    """Count the findings in phrases such as "1 error" and "2 waived findings"."""
    groups = (verdict.errors, "error"), (verdict.warnings, "warning"), (verdict.waived, "waived finding")
    return [plural(len(findings), noun) for findings, noun in groups if findings]


def message(finding: Finding, records: Records) -> str:
    return one_line(from_the_project(finding.message, records), _MESSAGE_WIDTH)


def from_the_project(words: str, records: Records) -> str:
    """Shorten the text's paths to start from the folder in which the work was done."""
    folders = list(dict.fromkeys(session.cwd for session in records.sessions if session.cwd))[:_FOLDERS_KNOWN]
    for folder in sorted(folders, key=len):
        words = re.sub(rf"(?<![^\s`'\"]){re.escape(folder)}/(?=[\w.])", "", words)
    return words


def result(verdict: Verdict) -> str:
    """Say what the outcome and the acceptance rest on."""
    outcome = reasons(verdict.outcome_signals, verdict.outcome) or "nothing shows a pass or a failure"
    review = reasons(verdict.acceptance_signals, verdict.acceptance)
    return " ".join(sentence(text) for text in (outcome, review) if text)


def reasons(signals: Sequence[Signal[Outcome] | Signal[Acceptance]], state: str | None) -> str:
    found = list(dict.fromkeys(signal.why for signal in reversed(signals) if signal.state == state))
    # More reasons for a pass are no news, but more failures are.
    rest = 0 if state == "pass" else len(found[_REASONS_GIVEN:])
    return ", and ".join(found[:_REASONS_GIVEN]) + (f", with {rest:,} more besides" if rest else "")


def totals(tests: TestTotals | TestSummary, unit: str | None = None, otherwise: str = "none ran") -> str:
    kinds = (tests.passed, "passed"), (tests.failed, "failed"), (tests.errors, "in error"), (tests.skipped, "skipped")
    return ", ".join(f"{plural(n, unit) if unit else f'{n:,}'} {kind}" for n, kind in kinds if n) or otherwise


def task(bundle: Bundle) -> str | None:
    """Give the task that the author named or, failing that, the only one that was worked on."""
    records = bundle.evidence.records
    worked = {name for part in overview.ask(records) for name in part.worked_on}
    return bundle.declarations.task or (worked.pop() if len(worked) == 1 else None)


def title(bundle: Bundle) -> str:
    """What the work was, in the words of its author, its task, its first commit, its session or its first request."""
    records, worked = bundle.evidence.records, task(bundle)
    named = next((part.tasks[worked] for part in overview.ask(records) if worked and worked in part.tasks), None)
    first_commit = next(iter(records.change.commits), None) if records.change else None
    sessions_titles = (session.title for session in records.sessions if session.title and not session.parent)
    return (
        bundle.declarations.title
        or (first_commit and first_commit.subject)
        or named
        or next(map(_unslugged, sessions_titles), None)
        or ((request := first_request(records)) and _as_title(gist(request.text, _TITLE_WIDTH)))
        or _as_title(subject(records)) + _where(records)
    )


def _unslugged(name: str) -> str:
    return _as_title(name.replace("-", " ")) if re.fullmatch(r"[a-z]+(-[a-z0-9]+){2,}", name) else name


def _where(records: Records) -> str:
    """Say what tells this run from others of its kind, where no words say what it was for."""
    folders = (session.cwd.rstrip("/").rpartition("/")[2] for session in records.sessions if session.cwd)
    if folder := next(folders, None):
        return f" in {folder}"
    if route := next((envelope.route for envelope in records.envelopes if envelope.route), None):
        return f" on {route}"
    return f" in {records.sources[0].name}" if len(records.sources) == 1 and records.test_reports else ""


def _as_title(words: str) -> str:
    return capitalised(words) if words.partition(" ")[0].isalpha() else words


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def subject(records: Records) -> str:
    """Say what kind of run this is."""
    if runtimes := list(dict.fromkeys(session.runtime for session in records.sessions)):
        return " and ".join(runtimes[:3]) + (" sessions" if len(records.sessions) > 1 else " session")
    has_turns = any(shape_of(call).is_turn for call in records.envelopes)
    kinds = (
        (records.envelopes, 30, "agent run" if has_turns else "model call"),
        (records.commands, 50, "captured commands"),
        (records.test_reports, 60, "test results"),
        (records.plugins or records.plugin_configs or records.hook_probes, 80, "plugin probes"),
    )
    found = [(rank, name) for present, rank, name in kinds if present]
    found += [part.subject for part in overview.ask(records) if part.subject]
    return min(found)[1] if found else "collected evidence"


def period(records: Records) -> tuple[datetime.datetime, datetime.datetime] | None:
    """Give the first and the last time in the evidence."""
    spans: list[Session | Run] = [*records.sessions, *records.runs]
    times = [at for span in spans for at in (span.started_at, span.ended_at)]
    times += [at for command in records.commands if not command.session for at in (command.at, command.ended_at)]
    times += [point.at for points in (records.envelopes, records.test_reports) for point in points]
    times += [at for part in overview.ask(records) for at in part.times]
    known = [at for at in times if at] or [event.at for event in records.events]
    return (min(known), max(known)) if known else None


def date(bundle: Bundle) -> datetime.date | None:
    """Give the author's date, or the day of the evidence's last time."""
    times = None if bundle.declarations.date else period(bundle.evidence.records)
    return times[1].date() if times else bundle.declarations.date


def notes(verdict: Verdict) -> list[str]:
    """List what a reader should know about a bundle that another version wrote."""
    return list(filter(None, (_other_rules(verdict), unknown_content(verdict))))


def _other_rules(verdict: Verdict) -> str | None:
    if verdict.ruleset > RULESET:
        return f"It was collected under ruleset {verdict.ruleset}, and this reporter has {RULESET}. Upgrade reporter."
    if verdict.ruleset == RULESET:
        return None
    later = sum(finding.later and not finding.waived for finding in verdict.findings)
    found = f", and {plural(later, 'warning')} here {'comes' if later == 1 else 'come'} from them" if later else ""
    return f"Judged under its own ruleset {verdict.ruleset}. Later rules exist{found}: `--rules latest` applies them."


def unknown_content(verdict: Verdict) -> str | None:
    if not verdict.unknown:
        return None
    names = first_few(verdict.unknown, _UNKNOWN_NAMED)
    return f"Unknown to this reporter, and so kept but ignored: {names}. A later version or an integration reads it."
