"""Finds the files that a command changes."""

import itertools
import re
from collections.abc import Callable

from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.programs import INTERPRETERS, git_arguments
from reporter.facts.shell.words import Argv, base_name, join_path, names, read_arguments

UNNAMED = "*"
"""Stands for files that a command changes without naming them."""

_NOT_WORK = re.compile(
    r"^/dev/|^/proc/|(?:^|/)(?:NUL|nul|\$null|-|\.coverage|htmlcov|node_modules|__pycache__|\.\w{1,12}_cache)(?:/|$)"
    r"|\.pyc$|>\("
)
_WRITES_FILES = re.compile(
    r"""\.write_(?:text|bytes)\(|\b(?:write|append)File(?:Sync)?\(|\bFile\.write\b|\bfile_put_contents\("""
    r"""|\b(?:open\([^\n,]{0,200}+, ?(?:mode=)?|(?<=[\w)]\.)open\()"""
    r"""['"](?:[wax]|r\+)[bt+]{0,2}['"]|inplace=True|\.unlink(?:Sync)?\("""
    r"""|\b(?:os\.(?:remove|rename|replace)|shutil\.(?:copy\w{0,4}|move|rmtree))\("""
)
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)
_IN_PLACE = re.compile(r"-[nErsuzpl0-9aw]*i|--in-place")
_GIT_REWRITES = names("apply am pull merge rebase cherry-pick revert clean switch")
_ONLY_LOOKS = names("--check --check-only --diff --dry-run --stat --version --help")
_FORMATTER_VALUED = names(
    "--config -c --line-length -l --select --ignore --exclude --extend-select --target-version --profile --ext"
    " --ignore-path --edition --style --output-format --max-warnings"
)
# Each formatter or fixer, with the options that make it write. One with none always writes.
_FORMATTERS = {
    **dict.fromkeys(["ruff format", "black", "isort", "rustfmt", "cargo fmt", "go fmt", "dotnet format"], ""),
    **dict.fromkeys(["ruff check", "ruff", "eslint", "stylelint", "cargo clippy", "golangci-lint run"], "--fix"),
    **dict.fromkeys(["prettier", "gofmt", "goimports", "gofumpt", "shfmt"], "-w --write"),
    **dict.fromkeys(["biome check", "biome format", "biome lint"], "--write --fix --apply"),
    **dict.fromkeys(["clang-format", "autopep8", "yapf", "autoflake"], "-i --in-place"),
    "rubocop": "-a -A --autocorrect --autocorrect-all",
}
_FORMATTING_TASK = re.compile(r"\b(?:format|fmt|fix)\b")
_FIXING_TASK = re.compile(r"\b(?:format|fmt|fix|codegen|generate)\b(?!.check)")


def changed_paths(call: ShellCall) -> list[str]:
    """List the paths that the call changes, as seen from where the line began. Some may be globs or hold variables."""
    paths = [] if call.logs_run else list(call.writes)
    if call.argv and not (call.logs_run and call.argv[0] in {"tee", "Out-File", "Tee-Object"}):
        editor = _EDITORS.get(call.argv[0], _formatted)
        paths += [join_path(call.directory, path) or UNNAMED for path in editor(call.argv, call.stdin) if path]
        if call.argv[0] in INTERPRETERS and any(writes_files(text) for text in (*call.argv, call.stdin)):
            paths.append(UNNAMED)
    return [path for path in paths if path and not _NOT_WORK.search(path)]


def only_formats(argv: Argv) -> bool:
    """Say whether its changes are a formatter's or a linter's own fixes, which leave what the code does."""
    if _EDITORS.get(argv[0]) is _task:
        return bool(_FORMATTING_TASK.search(" ".join(argv[1:5])))
    return argv[0] not in _EDITORS and bool(_formatted(argv, ""))


def writes_files(program: str) -> bool:
    """Say whether the text of an inline program has a call that changes a file."""
    return "(" in program and bool(_WRITES_FILES.search(program))


def _operands(argv: Argv, valued: str) -> list[str]:
    arguments = read_arguments(argv[1:], names(valued))
    return [*arguments.operands, *arguments.rest]


def _every_operand(argv: Argv, _stdin: str) -> list[str]:
    return _operands(argv, "-s --size")


def _copied(argv: Argv, _stdin: str) -> list[str]:
    sources = _operands(argv, "-t --target-directory -m --mode -S")
    folders = read_arguments(argv[1:], {"-t", "--target-directory"}).values({"-t", "--target-directory"})
    if len(sources) + len(folders) < 2:
        return []
    target = folders[-1] if folders else sources.pop()
    into_folder = folders or len(sources) > 1 or target.endswith("/") or base_name(target) in {".", ".."}
    made = [f"{target}/{base_name(source)}" for source in sources] if into_folder else [target]
    return sources + made if argv[0] in {"mv", "Move-Item"} else made


def _edited_in_place(argv: Argv, _stdin: str) -> list[str]:
    if not any(_IN_PLACE.match(word) for word in argv[1:]):
        return []
    files: list[str] = []
    has_script = False
    words = iter(argv[1:])
    for word in words:
        if word in {"--expression", "--file", "-f"} or re.fullmatch(r"-[nErpl0-9aw]*e", word):
            has_script = next(words, None) is not None
        elif word.startswith(("--expression=", "--file=")):
            has_script = True
        elif word and not word.startswith("-") and word not in {".bak", ".orig"}:  # BSD sed's backup suffix
            files.append(word)
    return files if has_script else files[1:]


def _patched(argv: Argv, stdin: str) -> list[str]:
    """Read the `apply_patch` format that OpenClaw and Codex share."""
    return list(dict.fromkeys(map(str.strip, _PATCHED_FILE.findall("\n".join((*argv, stdin)))))) or [UNNAMED]


def _unnamed(argv: Argv, _stdin: str) -> list[str]:
    return [UNNAMED] if _ONLY_LOOKS.isdisjoint(argv) else []


def _downloaded(argv: Argv, _stdin: str) -> list[str]:
    options = {"-o", "--output"} if argv[0] == "curl" else {"-O", "--output-document"}
    return read_arguments(argv[1:], options).values(options)


def _found(argv: Argv, _stdin: str) -> list[str]:
    start = next((index + 1 for index, word in enumerate(argv) if word in {"-exec", "-execdir"}), len(argv))
    action = argv[start:]
    editor = _EDITORS.get(action[0], _formatted) if action and action[0] != "find" else None
    changes = "-delete" in argv or (editor is not None and editor(action, ""))
    return [UNNAMED] if changes and not any(_NOT_WORK.search(word) for word in argv) else []


def _git(argv: Argv, _stdin: str) -> list[str]:
    general = git_arguments(argv)
    if not general.rest or not _ONLY_LOOKS.isdisjoint(argv):
        return []
    return [join_path(general.last({"-C"}), path) or UNNAMED for path in _git_paths(general.rest)]


def _git_paths(argv: Argv) -> list[str]:
    verb = argv[0]
    arguments = read_arguments(argv[1:], {"-s", "--source"})
    operands = [*arguments.operands, *arguments.rest]
    if verb in {"checkout", "switch"} and arguments.has(names("-b -B -c -C")):
        return [UNNAMED] if len(operands) > 1 else []
    if verb == "checkout":
        # Without `--`, a lone operand may be a branch.
        lone_file = [word for word in operands if re.search(r"\.[A-Za-z]{1,4}$", word)]
        return list(arguments.rest) or lone_file or [UNNAMED]
    if verb == "restore":
        return [] if arguments.has({"--staged", "-S"}) and not arguments.has({"--worktree", "-W"}) else operands
    if verb in {"rm", "mv"}:
        return [] if arguments.has({"--cached", "-n"}) else _EDITORS[verb](argv, "")
    rewrites = (
        (verb in _GIT_REWRITES and not arguments.has({"--cached", "-n"}))
        or (verb == "reset" and arguments.has({"--hard", "--merge", "--keep"}))
        or (verb == "stash" and operands[:1] not in (["list"], ["show"], ["drop"], ["clear"]))
    )
    return [UNNAMED] if rewrites else []


def _formatted(argv: Argv, _stdin: str) -> list[str]:
    words = 2 if " ".join(argv[:2]) in _FORMATTERS else 1
    needs = _FORMATTERS.get(" ".join(argv[:words]))
    if needs is None or not _ONLY_LOOKS.isdisjoint(argv) or (needs and names(needs).isdisjoint(argv)):
        return []
    operands = read_arguments(argv[words:], _FORMATTER_VALUED).operands
    return [path if "." in base_name(path).strip(".") else UNNAMED for path in operands] or [UNNAMED]


def _task(argv: Argv, _stdin: str) -> list[str]:
    return [UNNAMED] if _FIXING_TASK.search(" ".join(argv[1:5])) and _ONLY_LOOKS.isdisjoint(argv) else []


def _set_content(argv: Argv, _stdin: str) -> list[str]:
    named = [path for option, path in itertools.pairwise(argv) if option.lower().endswith("path")]
    return named or [word for word in argv[1:2] if not word.startswith("-")] or [UNNAMED]


_EDITORS: dict[str, Callable[[Argv, str], list[str]]] = {
    **dict.fromkeys(["rm", "unlink", "tee", "truncate", "sponge", "del", "Remove-Item"], _every_operand),
    **dict.fromkeys(["cp", "mv", "install", "ln", "Copy-Item", "Move-Item"], _copied),
    **dict.fromkeys(["sed", "perl", "ruby"], _edited_in_place),
    **dict.fromkeys(["apply_patch", "applypatch"], _patched),
    **dict.fromkeys(["patch", "rsync", "unzip", "ed", "ex"], _unnamed),
    **dict.fromkeys(["curl", "wget"], _downloaded),
    **dict.fromkeys(["npm", "pnpm", "yarn", "bun", "make", "just", "mise", "task"], _task),
    **dict.fromkeys(["Set-Content", "Add-Content", "Out-File"], _set_content),
    "dd": lambda argv, _: [word[3:] for word in argv if word.startswith("of=")],
    "awk": lambda argv, _: [argv[-1]] if "inplace" in argv else [],
    "find": _found,
    "git": _git,
}
