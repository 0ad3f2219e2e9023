"""The first screen as plain data. Every text and list in it is bounded, and it can pass between processes."""

from dataclasses import dataclass, replace
from typing import Generic, Self, TypeVar

from reporter.checks.change.surroundings import REPO_STALE
from reporter.checks.change.witness import deciding_state
from reporter.checks.rule import cut, plural, quote
from reporter.checks.verdict import Verdict
from reporter.model.config import CONFIG_FILE
from reporter.model.session import Statement
from reporter.render import wording
from reporter.render.changed_files import FileRow, changed_files, edits_elsewhere, nothing_changed
from reporter.render.conversation import closing_message, first_request, requests
from reporter.render.escape import Markdown, one_line
from reporter.render.headline import answers, headline
from reporter.render.in_ci import failures_in_ci
from reporter.render.lead import Headline
from reporter.render.page import Page, openings
from reporter.render.quotes import plain_words
from reporter.render.screen.byline import byline
from reporter.render.screen.changed_tests import TestLine, result_heading, test_lines
from reporter.render.screen.checks import CHECKS_SHOWN, LastCheck, all_checks
from reporter.render.screen.findings import Diff, FindingRow, diffs, finding_rows
from reporter.render.screen.statements import WRITTEN, StatementRow, statement_rows
from reporter.render.taken import branch_in_short
from reporter.render.tested import not_measured

Row = TypeVar("Row")

FILES_SHOWN, TESTS_SHOWN = 25, 8
_FINDINGS, _STATEMENTS = 8, 6
_TITLE, _REQUEST, _ANSWER, _CELL = 150, 280, 220, 300


@dataclass(frozen=True)
class Rows(Generic[Row]):
    shown: list[Row]
    more: int

    @classmethod
    def first(cls, most: int, rows: list[Row], more: int = 0) -> Self:
        return cls(rows[:most], more + len(rows[most:]))

    def within(self, most: int) -> Self:
        return self.first(most, self.shown, self.more)


@dataclass(frozen=True)
class Quotation:
    words: str
    statement: Statement | None
    """If the words are not all of it."""

    @classmethod
    def of(cls, statement: Statement, width: int) -> Self:
        words = plain_words(statement.text, width)
        return cls(words, statement if words.rstrip("`").endswith("…") else None)


@dataclass(frozen=True)
class FirstScreen:
    title: str
    headline: Headline
    finding: int | None
    """The number of the headline's finding."""
    answers: str
    opening: list[Markdown]
    byline: list[str]
    asked: Quotation | None
    later_requests: int
    answered: Quotation | None
    findings: Rows[FindingRow]
    statements: Rows[StatementRow]
    names_speakers: bool
    """More than an agent spoke."""
    failures: Rows[tuple[str, str]]
    """The tests that fail in CI, each with its message."""
    tests: Rows[TestLine]
    result_heading: str
    files: Rows[FileRow]
    elsewhere: int
    """How many files were written outside the project."""
    unchanged: str | None
    checks: Rows[LastCheck]
    diffs: list[Diff]
    footer: list[str]

    @classmethod
    def of(cls, page: Page) -> Self:
        verdict, case, records = page.verdict, page.case, page.records
        top, request, closing = headline(verdict), first_request(records), closing_message(records)
        number = verdict.findings.index(top.finding) + 1 if top.finding else None
        statements = Rows.first(_STATEMENTS, statement_rows(verdict))
        told = {number, *(row.finding for row in statements.shown if _tells_all(row, verdict))}
        # After a later change, a committed bundle's files are no longer the branch's.
        is_outdated = page.bundle.folder and any(finding.rule == REPO_STALE.id for finding in verdict.findings)
        files = [] if is_outdated else changed_files(case)
        has_story = bool(page.bundle.declarations.notes)
        return cls(
            title=one_line(page.title or wording.title(page.bundle), _TITLE),
            headline=replace(top, finding=None),
            finding=number,
            answers=answers(verdict),
            opening=list(openings.ask(page)),
            byline=[cut(fact, _CELL) for fact in byline(page.bundle, case)],
            asked=Quotation.of(request, _REQUEST) if request else None,
            later_requests=max(0, len(requests(records)) - 1),
            answered=Quotation.of(closing, _ANSWER) if closing and not (statements.shown or has_story) else None,
            findings=Rows.first(_FINDINGS, list(finding_rows(verdict, told))),
            statements=statements,
            names_speakers=any(row.who in WRITTEN.values() for row in statements.shown),
            failures=Rows(*failures_in_ci(case)),
            tests=Rows.first(TESTS_SHOWN, [] if is_outdated else test_lines(case, TESTS_SHOWN)),
            result_heading=result_heading(case),
            files=Rows.first(FILES_SHOWN, files),
            elsewhere=len(edits_elsewhere(case)),
            unchanged=nothing_changed(case)
            if records.sessions and not (changed_files(case) or top.detail.endswith(nothing_changed(case)))
            else None,
            checks=Rows.first(CHECKS_SHOWN, *all_checks(verdict)),
            diffs=diffs(case, verdict.findings),
            footer=_footer(verdict),
        )

    def within(self, rows: int) -> Self:
        """Give the screen with no list longer than this, for a comment that must shrink."""
        return replace(
            self,
            opening=self.opening if rows > 1 else [],
            findings=self.findings.within(rows),
            statements=self.statements.within(rows),
            failures=self.failures.within(rows),
            tests=self.tests.within(rows),
            files=self.files.within(rows),
            checks=self.checks.within(rows),
            diffs=self.diffs[: rows // 4],
        )


def _tells_all(row: StatementRow, verdict: Verdict) -> bool:
    return bool(row.finding and verdict.findings[row.finding - 1].rule.startswith("statement."))


def _footer(verdict: Verdict) -> list[str]:
    records = verdict.case.records
    lines: list[str] = []
    if records.change:
        lines += filter(None, [branch_in_short(verdict), not_measured(verdict.case)])
    elif state := deciding_state(records):
        extra = f" with {plural(len(state.uncommitted), 'uncommitted file')}" if state.uncommitted else ""
        taken = "as the run saw it" if state.when == "run" else "as it was when the evidence was collected"
        lines.append(f"Commit {quote(state.commit[:12])}{extra}, {taken}.")
    if count := sum(finding.from_settings for finding in verdict.findings):
        lines.append(
            f"{plural(count, 'finding comes', 'findings come')} from the repository's `{CONFIG_FILE}`, which is not in "
            "the bundle. To repeat the check, run `reporter check` in that repository, or on a folder with both files."
        )
    return [*lines, *wording.notes(verdict)]
