"""Decides what a run's silence means: that it passed, as a failure would have shown, or that nothing ran."""

import re

from reporter.facts.runners import complaints
from reporter.facts.runners.formats import RUNNERS
from reporter.facts.runners.summaries import find_summaries
from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.invocation import Invocation
from reporter.facts.shell.sections import loses_the_end
from reporter.facts.shell.words import Argv, names, read_arguments

_SAYS_NOTHING = re.compile(
    r"^(?:(?:\[[^\]\n]{1,60}\] )?[$>] .*|Scope: .*"
    r"|\((?:[\w ]{0,30}no output|empty)\)$|Shell cwd was reset .*)",
    re.MULTILINE,
)
"""A task's banner, and what agents put in the place of no output."""
_WITHOUT_TESTS = re.compile(r"^\?[ \t].*\[no test files\]", re.MULTILINE)
"""Most Go projects have some such packages."""
_NONE_FAILED = re.compile(r"\s*+(?:0 fail|[#\u2139] fail 0)\s*+")
"""All that a search for failures leaves of Bun's and Node's summaries."""
_BAD_NEWS = re.compile(
    r"(?<!\b0 )(?<!\bno )(?:fail|\berr|panic|fatal|lifecycle|terminated|killed|code [1-9]|\*\*\*)", re.IGNORECASE
)
_DIAGNOSIS = re.compile(
    r"\.\w{1,6}[:(][0-9]|(?<!\b0 )(?<!\bno )\b(?:warn|problem|issue|would|cannot|could not|not found|no such)",
    re.IGNORECASE,
)
_BUILT = re.compile(r"BUILD SUCCESS|\*\* TEST SUCCEEDED")
_ANNOUNCE_FAILURE = names("make bun pnpm mise just task turbo")
"""These end with a line of their own when a task fails. npm does not."""
_MAY_END_UNHEARD = re.compile(r"\bg?timeout |--silent| -s\b")
_MAY_SKIP_A_TASK = re.compile(r"--if-present|\bpnpm\b.* (?:--filter|-F|-r|--recursive)\b")


def says_it_passed(call: ShellCall, run: Invocation, text: str, *, alone: bool) -> bool:
    """`text` is the `plain` output of the call's section. `alone`: no other run printed any of it."""
    if call.redirected or call.background:
        return False
    if run.kind == "test":
        return run.tool == "pytest" and complaints.is_only_dots(text)
    if not run.opaque:
        return complaints.says_clean(run.tool.partition(" ")[0], text)
    # A task may go on to another tool, and on a line of several runs it could take another's good word for its own.
    is_heard = alone and not _MAY_END_UNHEARD.search(call.text)
    return is_heard and complaints.says_clean(None, text) and not _BAD_NEWS.search(_SAYS_NOTHING.sub("", text))


def shows_no_failure(call: ShellCall, run: Invocation, text: str, *, alone: bool) -> bool:
    if call.status != "hidden" or call.redirected or call.background or _MAY_END_UNHEARD.search(call.text):
        return False
    said = _SAYS_NOTHING.sub("", text)
    searches = [argv for argv in call.filters if argv[0] not in {"head", "tail"}]
    alarms = {RUNNERS[name].on_failure for name in run.runners} - {""}
    alarms |= {"fail"} if _NONE_FAILED.fullmatch(said) else set()
    if not (call.merges_stderr and call.certain and all(_lets_failures_through(argv, alarms) for argv in searches)):
        return False
    if searches and not run.paths:
        said = _WITHOUT_TESTS.sub("", said)
    if searches and _NONE_FAILED.fullmatch(said):
        return True
    if not said.strip():  # A runner always prints something, but a linter need not.
        return bool(searches) or run.kind != "test"
    if searches or loses_the_end(call.filters, text) or _BAD_NEWS.search(said):
        return False
    if run.opaque and call.argv[0] in _ANNOUNCE_FAILURE and (alone or run.kind != "test"):
        return True
    if run.kind != "test" and not alone:  # What there is was printed by the others.
        return not _DIAGNOSIS.search(said)
    # The last of many summaries may count no test, but the runner ends otherwise when an earlier one failed.
    return bool((run.runners and not run.filters and find_summaries(text, run.runners)) or _BUILT.search(text))


def skipped_in_silence(call: ShellCall, text: str) -> bool:
    """npm and pnpm name each script that they start, and may pass over a package that lacks it without a word."""
    is_heard = not (call.redirected or call.background or _MAY_END_UNHEARD.search(call.text))
    is_blank = all(_SAYS_NOTHING.fullmatch(line) and line[0] not in "$>" for line in text.split("\n") if line)
    is_whole = all(argv[0] in {"head", "tail"} for argv in call.filters)
    return bool(_MAY_SKIP_A_TASK.search(call.text[:1000])) and is_heard and is_whole and is_blank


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
