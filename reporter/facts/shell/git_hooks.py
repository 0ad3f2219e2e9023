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
_WENT_THROUGH = {
    "commit": re.compile(r"^\[.+ [0-9a-f]{7,}\] ", re.MULTILINE),
    # A fetch prints such lines too, with the remote's name after the arrow.
    "push": re.compile(
        r"(?:[0-9a-f]{7}\.\.\.?[0-9a-f]{7,64}|\[new \w+\]) +\S+ +-> (?!origin/|upstream/|FETCH_HEAD)"
        r"|^Everything up-to-date|' set up to track|^remote: Create a pull request",
        re.MULTILINE,
    ),
}
_DID_NOT = {
    "commit": re.compile(
        r"^fatal: failed to write commit|Please tell me who you are|^error: (?:gpg failed|Committing is not)", re.M
    ),
    "push": re.compile(
        r"failed to push some refs|! \[(?:remote )?rejected\]|Note about fast-forwards|^hint: Updates were rejected"
        r"|^fatal: (?:unable to access|Could not read from remote|Authentication failed|could not read Username"
        r"|The (?:current|upstream) branch|No configured push)|^and the repository exists",
        re.MULTILINE,
    ),
}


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
    shown, push_failed = _last_word(verb, output), "failed to push some refs" in output
    is_done, refused = not failed if shown is None else shown, _GIT_REFUSED.search(output)
    if verb == "push":
        is_stopped = push_failed and not (refused or is_done)
    else:
        is_stopped = not push_failed and (shows_a_failed_hook(output) or (is_suspect and not (is_done or refused)))
    return "stopped" if is_stopped and ran_hooks else "done" if is_done else "failed"


def is_shown(verb: str, output: str, ended: Ending) -> bool:
    """Whether the output says so too. Where some refs were taken and others refused, it says neither."""
    if ended == "done":
        return went_through(verb, output)
    return not went_through(verb, output) and bool(_DID_NOT[verb].search(output) or ended == "stopped")


def _last_word(verb: str, output: str) -> bool | None:
    """A line may try again, so it is git's last word that tells whether it went through."""
    done, refused = (
        max((m.end() for m in said[verb].finditer(output)), default=0) for said in (_WENT_THROUGH, _DID_NOT)
    )
    return done > refused if done or refused else None
