"""Commands with what they returned: all that are cited, then the last checks and failures, then routine ones."""

from reporter.checks.grouping import grouped
from reporter.model.base import Ref
from reporter.model.session import Command
from reporter.render import describe
from reporter.render.excerpts import records_at, transcript
from reporter.render.page import Page, section
from reporter.render.timeline import result_of, timeline

_TELLING, _ROUTINE = 25, 15
_TELLING_LINES = 25
_REPORTS = 40


def _is_telling(command: Command) -> bool:
    return bool(command.verifications) or command.failed or command.state == "running"


@section(60, "report/commands.md.j2")
def commands_section(page: Page) -> dict[str, object] | None:
    every = [entry.record for entry in timeline(page.case) if isinstance(entry.record, Command)]
    commands = [command for command in every if not page.shows(command)]
    if not commands:
        return None
    owed = (records_at(page.case, target) if isinstance(target, Ref) else [target] for target in page.owed())
    cited = {id(record) for records in owed for record in records}
    telling = [command for command in commands if _is_telling(command)]
    routine = [command for command in commands if not _is_telling(command)]
    kept = cited | {id(command) for command in (*telling[-_TELLING:], *routine[-_ROUTINE:])}
    shown = [command for command in commands if id(command) in kept]
    alike = grouped(shown, lambda command: (command.text, command.output, command.stderr, describe.ending(command)))
    return {
        "count": len(every),
        "failed": sum(map(describe.shows_failure, every)),
        "shown": [_described(page, group) for group in alike.values()],
        "left_out": len(commands) - len(shown),
    }


def _described(page: Page, alike: list[Command]) -> dict[str, object]:
    command = alike[-1]
    places = [ref for command in alike for ref in (command.ref, command.result_ref) if ref]
    return {
        "targets": [*alike, *(ref for ref in places if all(r in alike for r in records_at(page.case, ref)))],
        "refs": [command.ref for command in alike],
        "mark": "fail" if describe.shows_failure(command) else "pass" if describe.shows_a_pass(command) else None,
        "result": result_of(page.case, command),
        "transcript": transcript(command, *((_TELLING_LINES, _TELLING_LINES) if _is_telling(command) else ())),
    }


@section(62, "report/test_reports.md.j2")
def test_reports_section(page: Page) -> dict[str, object] | None:
    reports = sorted(page.records.test_reports, key=lambda check: not check.summary.broken)
    return {"reports": reports[:_REPORTS], "count": len(reports)} if reports else None
