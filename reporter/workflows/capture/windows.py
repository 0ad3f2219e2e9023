"""Finds a program as a shell on Windows would. Windows itself adds only `.exe` to a name, and npm is `npm.cmd`."""

import errno
import os
import re
from collections.abc import Sequence
from pathlib import Path

_PROGRAMS, _BATCH_FILES = (".com", ".exe"), (".bat", ".cmd")
_REWRITTEN = re.compile(r'["\r\n]|%.*%')
"""No quoting keeps cmd from acting on these."""


def windows_command(argv: Sequence[str]) -> Sequence[str] | str:
    """Give what to start. Only cmd can run a batch file, so it gets a line in which every argument is plain text."""
    program = _found(argv[0])
    if not program.lower().endswith(_BATCH_FILES):
        return [program, *argv[1:]]
    words = [program, *argv[1:]]
    if _REWRITTEN.search(" ".join(words)):
        cause = (
            f"{Path(program).name} is a batch file, and cmd would alter an argument with a quote, line end or %NAME%"
        )
        raise OSError(errno.EINVAL, f"{cause}. Name the program that it runs instead")
    return f'"{os.environ.get("COMSPEC", "cmd.exe")}" /d /v:off /s /c "{" ".join(map(_quoted, words))}"'


def _found(name: str) -> str:
    """`shutil.which` adds no ending to a path before Python 3.12, and may give the `npm` that is meant for sh."""
    endings = ("",) if name.lower().endswith(_PROGRAMS + _BATCH_FILES) else _PROGRAMS + _BATCH_FILES
    folders = ["."] if re.search(r"[/\\]", name) else [*os.get_exec_path(), "."]
    files = (Path(folder.strip('"'), name + ending) for folder in folders for ending in endings)
    return next((str(file.absolute()) for file in files if os.path.isfile(file)), name)  # noqa: PTH113


def _quoted(word: str) -> str:
    """The program behind the batch file would take a backslash before the closing quote for an escape."""
    backslashes = word[len(word.rstrip("\\")) :]
    return word if re.fullmatch(r"[\w@+./:\\-]+", word) else f'"{word}{backslashes}"'
