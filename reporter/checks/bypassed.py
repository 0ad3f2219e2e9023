"""A git hook that failed, and was then skipped."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reporter.checks.case import Case, check
from reporter.checks.chronology import chronology
from reporter.checks.rule import Finding, Observation, Rule, quote
from reporter.model.session import Command
from reporter.text.argv import program_name, simple_commands

GATE_BYPASSED = Rule(
    "gate.bypassed",
    "warning",
    "A git hook failed and was then skipped",
    "A commit or a push was stopped by a hook, and then made with `--no-verify`, `SKIP=`, `HUSKY=0` or their like.",
    "Mend what the hook found, and commit or push with the hook on.",
    since=2,
)

_HERE_DOCUMENT = re.compile(r"<<-?\s*(['\"]?)(\w{1,40})\1([^\n]*)\n.*?(?:\n\s*\2\b|\Z)", re.DOTALL)
_SWITCHES_OFF = re.compile(
    r"SKIP=.+|(?:HUSKY|LEFTHOOK)=(?:0|false)|(?:HUSKY_SKIP_HOOKS|OVERCOMMIT_DISABLE|SKIP_SIMPLE_GIT_HOOKS)=1|LEFTHOOK_EXCLUDE=.+"
)
_NO_VERIFY = {
    "commit": re.compile(r"--no-veri(?:fy?)?|-[aeiopqsvz]*n[a-zA-Z]*"),
    "push": re.compile(r"--no-veri(?:fy?)?"),
}
_TAKES_A_VALUE = re.compile(r"-[a-z]*[mFCc]|--(?:message|file|author|date|trailer|git-dir|work-tree)")
_BEFORE_GIT = re.compile(r"\w+=.*|env|command|sudo|time|timeout|\d+s?|then|else|do|!|\{")
_HOOK_FAILED = re.compile(r"^- hook id: |^husky - .*(?:exited|failed)|\bhook (?:failed|exited)", re.MULTILINE)
_GIT_REFUSED = re.compile(
    r"^fatal: |nothing (?:added )?to commit|no changes added|\[(?:remote )?rejected\]|Please tell me who you are"
    r"|^error: (?:pathspec|src refspec|gpg failed|unknown|Committing is not)|Aborting commit due to|paths are ignored",
    re.MULTILINE,
)
_WENT_THROUGH = {"commit": re.compile(r"^\[.+ [0-9a-f]{7,}\] ", re.MULTILINE), "push": re.compile(r"\S -> \S")}
_RUNS_THE_HOOKS = re.compile(r"(?:pre-commit|prek|lefthook) run\b")


class _GitCall(NamedTuple):
    verb: str
    skips_with: str | None
    is_last: bool


@check
def hooks_are_not_skipped(case: Case) -> Iterator[Observation]:
    commands = [each for each in case.records.commands if "git" in each.programs or _RUNS_THE_HOOKS.search(each.text)]
    stopped: dict[str, Command] = {}
    bypassed: dict[str, Finding] = {}
    for command in sorted(commands, key=chronology(case).start) if commands else ():
        if _RUNS_THE_HOOKS.search(command.text) and not command.failed and not _HOOK_FAILED.search(command.output):
            stopped.pop("commit", None)
            bypassed.pop("commit", None)
        calls = list(_git_calls(command.text)) if command.state == "exited" else []
        for call in calls:
            yield GATE_BYPASSED.passed()
            if call.skips_with and call.verb in stopped and _went_through(command, call):
                bypassed[call.verb] = _finding(call, stopped[call.verb], command)
            elif not call.skips_with and _was_stopped(command, call, calls):
                stopped[call.verb] = command
            elif not call.skips_with and _went_through(command, call):
                stopped.pop(call.verb, None)
                bypassed.pop(call.verb, None)
    yield from bypassed.values()


def _finding(call: _GitCall, stopped: Command, skipping: Command) -> Finding:
    return GATE_BYPASSED.broken(
        f"A hook stopped `git {call.verb}`, which was then run again with {quote(call.skips_with)}.",
        stopped.result_ref or stopped.ref,
        skipping.ref,
    )


def _went_through(command: Command, call: _GitCall) -> bool:
    return not command.failed or bool(_WENT_THROUGH[call.verb].search(command.output + command.stderr))


def _was_stopped(command: Command, call: _GitCall, calls: list[_GitCall]) -> bool:
    """A hook prints what it likes, so it is known by git's failing with no complaint of its own."""
    printed = f"{command.output}\n{command.stderr}"
    push_failed = "failed to push some refs" in printed
    if call.verb == "push":
        return push_failed and not _GIT_REFUSED.search(printed)
    if _HOOK_FAILED.search(printed) and not push_failed:
        return True
    is_to_blame = (call.is_last or calls[-1].verb == "push") and not (command.verifications or push_failed)
    return is_to_blame and not _went_through(command, call) and not _GIT_REFUSED.search(printed)


def _git_calls(line: str) -> Iterator[_GitCall]:
    commands = simple_commands(["sh", "-c", _HERE_DOCUMENT.sub(r"\3", line)])
    exported: list[str] = []
    for index, words in enumerate(commands):
        exported += words[1:] if words[:1] == ["export"] else []
        start = next((at for at, word in enumerate(words) if not _BEFORE_GIT.fullmatch(word)), 0)
        if not words or program_name(words[start]) != "git":
            continue
        given = [
            word for before, word in zip(words[start:], words[start + 1 :], strict=False) if _is_no_value(before, word)
        ]
        verb = next((word for word in given if not word.startswith("-") and "=" not in word), "")
        if verb in _NO_VERIFY:
            ways = [word for word in (*exported, *words[:start]) if _SWITCHES_OFF.fullmatch(word)]
            ways += (word for word in given if _NO_VERIFY[verb].fullmatch(word) or _names_other_hooks(word))
            yield _GitCall(verb, next(iter(ways), None), index == len(commands) - 1)


def _is_no_value(before: str, word: str) -> bool:
    return not _TAKES_A_VALUE.fullmatch(before) or (before == "-c" and _names_other_hooks(word))


def _names_other_hooks(word: str) -> bool:
    return word.lower().startswith("core.hookspath=")
