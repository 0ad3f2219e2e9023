"""Puts reporter into git's pre-push hook, beside whatever is there.

A block at the top of the script runs the script again, with the same name and input, and calls reporter only if that
passes. So it works wherever the rest exits or `exec`s, and a push that the rest rejects shares nothing.
"""

import os
import re
import shlex
import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from reporter.git.program import GitError, Repository
from reporter.workflows.enable.edits import PlannedWrite, content

STOP_THE_PUSH = 77
"""The one exit code of reporter's that fails the hook. A crash has another."""
BY_HAND = f'reporter hook pre-push "$@" || [ $? != {STOP_THE_PUSH} ]'

_BLOCK = """\
# >>> reporter: once the rest of this hook has passed, share the evidence for what is pushed.
if [ -z "${{REPORTER_PRE_PUSH:-}}" ] && reporter=$({find}); then
  export REPORTER_PRE_PUSH=1
  pushed=$(cat)
  {{ [ -z "$pushed" ] || printf '%s\\n' "$pushed"; }} | {shell}"$0" "$@" || exit
  printf '%s\\n' "$pushed" | "$reporter" hook pre-push "$@" || [ $? != {stop} ] || exit 1
  exit 0
fi
# <<< reporter
"""
_OUR_BLOCK = re.compile(rb"(?ms)^# >>> reporter\b.*?^# <<< reporter\r?\n")
_SHELL_LINE = re.compile(rb"#![^\n]*\b(?:ba|da|k|z)?sh\b[^\n]*\n")
_NEW = b"#!/bin/sh\n"
_ASIDE = "hooks.before-reporter"
_CALLS_ASIDE = f'earlier="$(dirname "$0")/../{_ASIDE}/pre-push"\n[ ! -x "$earlier" ] || exec "$earlier" "$@"\n'.encode()
_WHAT = "shares the report of each branch that you push"


@dataclass(frozen=True)
class PushHook:
    file: Path
    private: bool
    """It lies under the git directory, so that it is this clone's alone."""
    husky: bool
    users_own: bool
    """`core.hooksPath` is set for all the user's repositories, to a folder outside this one."""

    @classmethod
    def of(cls, repository: Repository) -> Self:
        common = repository.common_dir().resolve()
        scope, path = _hooks_path(repository) or ("", str(common / "hooks"))
        folder = (repository.root / (path or os.devnull)).resolve()
        # Husky writes `_` anew at each install, and runs the project's own script from the folder above.
        husky = folder.name == "_" and (folder.parent.name == ".husky" or (folder / "h").is_file())
        private = folder.is_relative_to(common)
        users_own = scope in {"global", "system"} and not (private or folder.is_relative_to(repository.root))
        return cls((folder.parent if husky else folder) / "pre-push", private, husky, users_own)

    @property
    def installed(self) -> bool:
        return self._runs and b"hook pre-push" in (content(self.file) or b"")

    @property
    def obstacle(self) -> str | None:
        """Why it must be added by hand."""
        if self.file.parent.exists() and not self.file.parent.is_dir():
            return "core.hooksPath turns git's hooks off"
        if self.users_own:
            return "core.hooksPath names a folder that all your repositories share"
        return None if self.private or self._takes_block else "the hook that is there is no plain shell script"

    def install(self) -> PlannedWrite | None:
        """Makes the change, and gives it."""
        old = content(self.file) or b""
        if self.obstacle or (self.installed and not _OUR_BLOCK.search(old)):
            return None
        what = _WHAT
        if not self._takes_block:
            self._move_aside()
            old, what = _NEW + _CALLS_ASIDE, f"{_WHAT}, after your own hook, which is now in {_ASIDE}/"
        script = _OUR_BLOCK.sub(b"", old or _NEW)
        top = found.end() if (found := _SHELL_LINE.match(script)) else 0
        edit = PlannedWrite(self.file, script[:top] + self._block + script[top:], what, executable=True)
        if not edit.needed:
            return None
        edit.apply()
        return edit

    def remove(self) -> PlannedWrite | None:
        if not _OUR_BLOCK.search(old := content(self.file) or b""):
            return None
        rest = _OUR_BLOCK.sub(b"", old)
        edit = PlannedWrite(self.file, None if rest == _NEW else rest, "no longer calls reporter")
        if rest == _NEW + _CALLS_ASIDE and os.path.lexists(self._aside):
            self._aside.replace(self.file)
            for link in filter(Path.is_symlink, self._aside.parent.iterdir()):
                link.unlink()
            with suppress(OSError):
                self._aside.parent.rmdir()
        else:
            edit.apply()
        return edit

    @property
    def _runs(self) -> bool:
        return self.husky or os.access(self.file, os.X_OK)

    @property
    def _takes_block(self) -> bool:
        if not os.path.lexists(self.file):
            return True
        if self.file.is_symlink() or not self._runs:
            return False
        script = self.file.read_bytes()
        return bool(_SHELL_LINE.match(script)) or not (script.startswith(b"#!") or b"\0" in script)

    @property
    def _block(self) -> bytes:
        find = "command -v reporter"
        # An editor's git may have another PATH. A script that is committed must name no place on this machine.
        if self.private and (program := shutil.which("reporter", path=Path(sys.executable).parent)):
            find += f" || command -v {shlex.quote(program)}"
        return os.fsencode(_BLOCK.format(find=find, stop=STOP_THE_PUSH, shell="sh -e " if self.husky else ""))

    @property
    def _aside(self) -> Path:
        return self.file.parent.with_name(_ASIDE) / self.file.name

    def _move_aside(self) -> None:
        """It keeps its name, its depth and its neighbours, by any of which it may find what to run."""
        self._aside.parent.mkdir(exist_ok=True)
        if os.path.lexists(self._aside):
            self._aside.rename(self._aside.with_name(f"pre-push.{self._aside.lstat().st_mtime_ns}"))
        self.file.rename(self._aside)
        for neighbour in self.file.parent.iterdir():
            if neighbour.suffix != ".sample":
                with suppress(OSError):
                    self._aside.with_name(neighbour.name).symlink_to(Path("..", neighbour.parent.name, neighbour.name))


def _hooks_path(repository: Repository) -> tuple[str, str] | None:
    """Its scope and value in the user's own pushes. Gemini CLI overrides it for the commands of its agent."""
    with suppress(GitError):
        fields = repository.fields("config", "--show-scope", "--type=path", "--get-all", "core.hooksPath")
        settings = zip(fields[::2], fields[1::2], strict=True)
        return next((setting for setting in reversed(list(settings)) if setting[0] != "command"), None)
    return None
