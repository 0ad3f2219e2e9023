"""Commands with what they returned: test runs and failures in the open, the rest folded."""

from reporter.model.session import Command
from reporter.render import describe
from reporter.render.excerpts import transcript
from reporter.render.page import Page, section
from reporter.render.timeline import result_of, timeline

_OPEN = 12
_FOLDED = 40
_TELLING_LINES = 25


def _is_telling(command: Command) -> bool:
    return bool(command.verifications) or command.failed or command.state == "running"


@section(60, "report/commands.md.j2")
def commands_section(page: Page) -> dict[str, object] | None:
    commands = [each.record for each in timeline(page.case) if isinstance(each.record, Command)]
    if not commands and not page.records.test_reports:
        return None
    telling = [each for each in commands if _is_telling(each)]
    # The last runs are the ones that count. Earlier ones are still worth more than routine commands.
    shown, earlier = telling[-_OPEN:], telling[:-_OPEN][-_FOLDED:]
    routine = [each for each in commands if not _is_telling(each)]
    folded = {id(each) for each in (*earlier, *routine[max(0, len(routine) - _FOLDED + len(earlier)) :])}

    def describe_one(command: Command) -> dict[str, object]:
        return {
            "command": command,
            "failed": describe.shows_failure(command),
            "passed": any(each.summary and each.summary.passed for each in command.verifications),
            "result": result_of(page.case, command),
            "ending": describe.ending(command),
            "transcript": transcript(command, _TELLING_LINES, _TELLING_LINES),
        }

    return {
        "any_commands": bool(commands),
        "shown": [describe_one(each) for each in shown],
        "folded": [describe_one(each) for each in commands if id(each) in folded],
        "left_out": len(commands) - len(shown) - len(folded),
        "test_reports": page.records.test_reports[:_FOLDED],
        "reports_left_out": max(0, len(page.records.test_reports) - _FOLDED),
    }
