"""Reads whether a commit or a push skipped git's hooks, and whether one of them stopped it."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from reporter.facts.shell.words import Argv
from reporter.model.effects import Ending

_SWITCHES_OFF = re.compile(
    r"(?:SKIP|LEFTHOOK_EXCLUDE)=.+|(?:HUSKY|LEFTHOOK)=(?:0|false)|(?i:core\.hookspath)=.*"
    r"|(?:HUSKY_SKIP_HOOKS|OVERCOMMIT_DISABLE|SKIP_SIMPLE_GIT_HOOKS)=1"
)
_NO_VERIFY = {
    "commit": re.compile(r"--no-veri(?:fy?)?|-[aeiopqsvz]*n[a-zA-Z]*"),
    "push": re.compile(r"--no-veri(?:fy?)?"),
}
_TAKES_A_VALUE = re.compile(r"-[aeinopqsvz]*[mFCc]|--(?:message|file|author|date|trailer)")
_HOOK_FAILED = re.compile(r"^- hook id: |^husky - .*(?:exited|failed)|\bhook (?:failed|exited)", re.MULTILINE)
_GIT_REFUSED = re.compile(
    r"^fatal: |nothing (?:added )?to commit|no changes added|\[(?:remote )?rejected\]|Please tell me who you are"
    r"|^error: (?:pathspec|src refspec|gpg failed|unknown|Committing is not)|Aborting commit due to|paths are ignored",
    re.MULTILINE,
)
_WENT_THROUGH = {"commit": re.compile(r"^\[.+ [0-9a-f]{7,}\] ", re.MULTILINE), "push": re.compile(r"\S -> \S")}


def skipped_with(argv: Argv, settings: Sequence[str]) -> str | None:
    """`argv` begins with `commit` or `push`. `settings` are its variables and its `-c` options."""
    words = takewhile("--".__ne__, argv)
    options = (word for before, word in pairwise(words) if not _TAKES_A_VALUE.fullmatch(before))
    ways = (*filter(_SWITCHES_OFF.fullmatch, settings), *filter(_NO_VERIFY[argv[0]].fullmatch, options))
    return next(iter(ways), None)


def shows_a_failed_hook(output: str) -> bool:
    return bool(_HOOK_FAILED.search(output))


def went_through(verb: str, output: str) -> bool:
    return bool(_WENT_THROUGH[verb].search(output))


def ending(verb: str, output: str, *, failed: bool, ran_hooks: bool, is_suspect: bool) -> Ending:
    """A hook prints what it likes, so it is known by git's failing with no complaint of its own.

    `failed` is of the whole line, and `is_suspect` says that no other command on it accounts for that.
    """
    is_done = not failed or went_through(verb, output)
    push_failed, refused = "failed to push some refs" in output, _GIT_REFUSED.search(output)
    if verb == "push":
        is_stopped = push_failed and not refused
    else:
        is_stopped = not push_failed and (shows_a_failed_hook(output) or (is_suspect and not (is_done or refused)))
    return "stopped" if is_stopped and ran_hooks else "done" if is_done else "failed"
