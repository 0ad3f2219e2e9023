"""What a command line does."""

import re
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class ShellEdit:
    path: str
    after_verification: bool


@dataclass(frozen=True)
class ShellLine:
    commands: tuple[tuple[str, ...], ...] = ()
    edits: tuple[ShellEdit, ...] = ()
    unseen_edits: bool = False
    cannot_fail: bool = False
    dumps_environment: bool = False
    version_of: str | None = None


@lru_cache(maxsize=4096)
def analyse(line: str, test_commands: tuple[str, ...] = ()) -> ShellLine:
    """Read a command line without running it."""
    commands = []
    for part in re.split(r"&&|\|\||[;|\n]", line):
        words = [word for word in part.split() if not word.startswith("2>")]
        while words and words[0] in {"uv", "run", "python", "python3", "-m", "npx", "sudo"}:
            words.pop(0)
        if words:
            commands.append(tuple(words))
    first = commands[0] if commands else ("",)
    return ShellLine(
        commands=tuple(commands),
        edits=tuple(ShellEdit(argv[-1], False) for argv in commands if argv[:2] == ("sed", "-i")),
        cannot_fail=bool(commands) and commands[-1][0] in {"true", "echo"} and "&&" not in line,
        dumps_environment=any(argv[0] in {"env", "printenv"} for argv in commands),
        version_of=first[0].lower() if len(commands) == 1 and first[1:] == ("--version",) else None,
    )
