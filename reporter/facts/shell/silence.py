"""Decides when a run whose exit code is hidden passed all the same: a failure would have shown, and none does."""

import re

from reporter.facts.runners import complaints
from reporter.facts.runners.formats import RUNNERS
from reporter.facts.runners.summaries import find_summaries
from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.invocation import Invocation
from reporter.facts.shell.words import Argv, names, read_arguments

_BANNERS = re.compile(r"^(?:\[[^\]\n]{1,60}\] )?[$>] .*", re.MULTILINE)
_BAD_NEWS = re.compile(
    r"(?<!\b0 )(?<!\bno )(?:fail|\berr|panic|fatal|lifecycle|terminated|killed|code [1-9]|\*\*\*)", re.IGNORECASE
)
_BUILT = re.compile(r"BUILD SUCCESS|\*\* TEST SUCCEEDED")
_ANNOUNCE_FAILURE = names("make bun pnpm mise just task turbo")
"""These end with a line of their own when a task fails. npm does not."""
_MAY_END_UNHEARD = re.compile(r"\bg?timeout |--silent| -s\b")


def shows_no_failure(call: ShellCall, run: Invocation, text: str) -> bool:
    """`text` is the `plain` output of the call's section."""
    if call.status != "hidden" or call.redirected or call.background or _MAY_END_UNHEARD.search(call.text):
        return False
    if run.kind != "test" and complaints.says_clean(None if run.opaque else call.argv[0], text):
        return not (run.opaque and _BAD_NEWS.search(_BANNERS.sub("", text)))  # A task may go on to another tool.
    searches = [argv for argv in call.filters if argv[0] not in {"head", "tail"}]
    alarms = {RUNNERS[name].on_failure for name in run.runners} - {""}
    if not (call.merges_stderr and call.certain and all(_lets_failures_through(argv, alarms) for argv in searches)):
        return False
    if not _BANNERS.sub("", text).strip():  # A runner always prints something, but a linter need not.
        return bool(searches) or run.kind != "test"
    if any(argv[0] != "tail" for argv in call.filters) or _BAD_NEWS.search(text):
        return False
    # The last of many summaries may count no test, but the runner ends otherwise when an earlier one failed.
    ends_well = run.runners and not run.filters and find_summaries(text, run.runners)
    return bool(ends_well or _BUILT.search(text)) or (run.opaque and call.argv[0] in _ANNOUNCE_FAILURE)


def _lets_failures_through(argv: Argv, alarms: set[str]) -> bool:
    """It holds for `grep -v '^ok'`, and for `grep FAIL` after a runner that always prints that word."""
    arguments = read_arguments(argv[1:])
    options = {letter for name, _ in arguments.options for letter in name[1:]}
    if argv[0] not in {"grep", "egrep"} or not options <= set("vEei"):
        return False
    patterns = [part.strip("\\^()") for operand in arguments.operands for part in operand.split("|")]
    if "v" not in options:
        return not alarms.isdisjoint(patterns)
    return not any(_BAD_NEWS.search(pattern) or pattern in {"", ".", ".*"} for pattern in patterns)
