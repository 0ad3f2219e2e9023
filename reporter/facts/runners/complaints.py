"""Lines of output that show a failure without a summary, or that a tool never started."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from reporter.facts.runners.loading import failure_shown
from reporter.facts.runners.output import line_pattern, quote, without_labels
from reporter.model.verification import VerificationKind

_SOME = "[1-9][0-9]{0,8}"
_FILE = r"[^\s:]{1,300}+"


@dataclass(frozen=True, slots=True)
class Sign:
    programs: str
    """Who prints it."""
    kinds: tuple[VerificationKind, ...]
    """The kinds of task or script whose failure it usually is."""
    pattern: str


_SIGNS = (
    Sign("ruff biome", ("lint",), rf"Found {_SOME} errors?(?:\.$| \({_SOME} fixed, {_SOME} remaining)"),
    Sign("oxlint", ("lint",), rf"Found [0-9]++ warnings? and {_SOME} errors?"),
    Sign("ruff black", ("lint",), rf"{_SOME} files? would be reformatted"),
    Sign("ruff flake8 pylint", ("lint",), rf"{_FILE}:[0-9]++:[0-9]++: [A-Z]{{1,4}}[0-9]{{3,4}}\b"),
    Sign("isort", ("lint",), rf"ERROR: {_FILE} Imports are incorrectly sorted"),
    Sign("eslint stylelint", ("lint",), rf"✖ {_SOME} problems? \({_SOME} error|ESLint found too many warnings"),
    Sign("prettier", ("lint",), r"\[warn\] Code style issues found"),
    Sign("rubocop", ("lint",), rf"{_SOME} files? inspected, {_SOME} offenses? detected$"),
    Sign("pre-commit", ("lint",), r"[^\n.]{1,80}+\.{3,80}+Failed$"),
    Sign("shellcheck", ("lint",), r" *+\^[-^]*+ SC[0-9]{4}"),
    Sign("mypy", ("typecheck",), rf"Found {_SOME} errors? in {_SOME} files?|{_FILE}:[0-9:]{{1,12}} error: "),
    Sign("pyright basedpyright", ("typecheck",), rf"{_SOME} errors?, [0-9]++ warnings?"),
    Sign("tsc tsgo vue-tsc", ("typecheck", "build"), r"(?:\S{1,300}+ (?:- )?)?error TS[0-9]{4,5}: "),
    Sign("cargo ty", ("build", "lint", "typecheck", "test"), r"error(?:\[[\w-]{1,40}\]|: could not compile)|Diff in "),
    Sign("go golangci-lint staticcheck", ("build", "lint"), r"(?:vet: )?[^\s:]{1,300}\.go:[0-9]++:[0-9]++: "),
    Sign("golangci-lint", ("lint",), rf"{_SOME} issues:$"),
    Sign("go", ("test",), r"FAIL$|--- FAIL: |panic: "),
    Sign("go", ("test",), r"# \S{1,300}+(?: \[\S{1,300}\])?\n[^\s:]{1,300}\.go:[0-9]++:[0-9]++: "),
    Sign("mvn gradle", ("build", "test"), r"(?:\[[A-Z]{4,5}\] )?BUILD FAIL(?:URE|ED)|\[ERROR\] Failed to execute"),
    Sign("dotnet", ("build", "test"), r"Build FAILED|Build failed with|Test Run (?:Failed|Aborted)"),
    Sign("cmake ninja swift", ("build",), rf"ninja: build stopped|{_FILE}:[0-9:]{{1,12}} (?:fatal )?error: "),
    Sign("swift", ("build",), "error: "),
    Sign("bazel", ("build", "test"), r"(?:FAILED|ERROR): Build did NOT complete"),
    Sign("mix", ("build", "test"), r"== Compilation error in |\*\* \(\w{0,40}Error\) "),
    Sign("mkdocs", ("build",), r"Aborted with |ERROR +- "),
    Sign("vite next webpack", ("build",), r"error during build|Failed to compile|webpack .{1,40} with [0-9]+ error"),
    Sign("docker", ("build",), r"ERROR: failed to (?:solve|build)"),
    Sign(
        "pytest",
        ("test",),
        r"FAILED \S{1,300}::|[^\s:]{1,300}+::\S{1,300}+ FAILED\b"
        r"|INTERNALERROR>|ImportError while loading conftest|ERROR: usage: ",
    ),
    Sign("unittest manage.py", ("test",), r"FAILED \((?:failures|errors)="),
    Sign("jest vitest", ("test",), r" ?FAIL {1,2}\S{1,300}\.[cm]?[jt]sx?\b"),
    Sign("bun", ("test",), r"\(fail\) "),
    Sign("bats", ("test",), r"not ok [0-9]++ (?![^\n]*# TODO)"),
    Sign("gosec", ("scan",), rf" *+Issues ++: {_SOME}$"),
    Sign("govulncheck", ("scan",), r"Your code is affected by [1-9]"),
    Sign("bandit", ("scan",), r">> Issue: "),
    Sign(
        "npm pnpm yarn bun pip-audit cargo",
        ("scan",),
        rf"(?:Found |error: )?{_SOME} (?:known |[a-z]{{3,8}} severity )?vulnerabilit(?:y|ies)\b",
    ),
    Sign("mocha playwright", ("test",), rf" {{0,4}}{_SOME} fail(?:ing|ed)$"),
    Sign("cargo", ("test",), r"error: (?:test|doctest|test run) failed|test \S{1,300} \.\.\. FAILED"),
)
_CLEAN = {
    "golangci-lint": r"0 issues\.$",
    "ruff": "All checks passed!",
    "mypy": "Success: no issues found",
    "pyright": "0 errors, ",
    "biome": r"Checked [0-9]++ files? in [^\n]*+(?!\nFound [0-9]++ error)",
    "prettier": "All matched files use Prettier",
    "cargo": r" *+Finished `?(?:dev|release)",
    "vite": "✓ built in ",
    "swift": r"Build (?:of [^\n]{1,100} )?complete!",
    "dotnet": "Build succeeded",
    "mvn": r"\[INFO\] BUILD SUCCESS",
    "gradle": "BUILD SUCCESSFUL",
    "bazel": "INFO: Build completed successfully",
    "cmake": r"\[100%\] Built target ",
    "next": r"○  \(Static\) ",
    "webpack": r"webpack [^\n]{1,40} compiled successfully",
    "mkdocs": "INFO +- +Documentation built in ",
    "sphinx-build": "build succeeded",
    "uv": "Successfully built ",
    "docker": r"Successfully built |#[0-9]{1,4} naming to ",
    "turbo": r" Tasks: ++(?P<all>[1-9][0-9]{0,5}) successful, (?P=all) total",
    "nx": r"[^\n]{1,30} Successfully ran target",
}
_DOTS = re.compile(r"[.sxX]++ ++\[[ 0-9]{3}%\]")
_APART = {"test", "scan"}
"""A program's signs for these kinds are not those of its other work."""
_TASK_FAILED = (
    r"g?make(?:\[[0-9]+\])?: \*\*\* |npm (?:error|ERR!) (?:Lifecycle script|Test failed|code ELIFECYCLE)"
    r"|\s?ELIFECYCLE\s|\[ELIFECYCLE\]|error Command failed with exit code|error: Recipe `|task: Failed to run task"
    r"| {2}\S{1,60}: FAIL code |nox > Session \S{1,60} failed|Error: Job '[^'\n]{1,80}' failed"
    r'|error: script "[^"\n]{1,80}" exited with code|\[[\w:.-]{1,60}\] ERROR task failed| ?ERROR  run failed: '
)
_NOT_FOUND = re.compile(
    r"command not found: (\S{1,200})"
    r"|(?<=[\s:])([^\s:]{1,200}+): (?:command not found(?!:)|not found$|No such file or dir)"
    r"|(?:No module named|Failed to spawn:|Command not found:|no such command:) [`']?([\w.-]{1,80})"
    r"|['\u2018]([^'\s]{1,200})['\u2019](?: is not recognized as|: No such file or directory)",
    re.MULTILINE,
)
_NOT_FOUND_HINTS = ("not found", "No such file", "No module named", "Failed to spawn", "not recognized", "no such com")
_NO_SUCH_TASK = (
    r"npm (?:error|ERR!) [Mm]issing script|.?ERR_PNPM_NO_SCRIPT|error Command \"[^\"\n]{1,80}\" not found"
    r"|g?make: \*\*\* No (?:rule to make target [`'][^'\n]{1,80}'\.|targets specified)|error: Justfile does not contain"
    r"|error: Script not found|mise ERROR no tasks? "
    r"|npm (?:error|ERR!) (?:could not determine executable|enoent Could not read package\.json)"
)
_REFUSED = (
    r"ERROR: (?:file or directory )?not found: |\S{1,80}: error: unrecognized arguments"
    r"|pattern \S{1,300}: (?:lstat|directory prefix) |stat \S{1,300}: directory not found|no Go files in "
    r"|go: (?:cannot find main module|go\.mod file not found)|flag provided but not defined"
    r"|named files must be \.go files|package \S{1,300}: build constraints exclude all"
    r"|Paths given to .mix test. did not|error TS(?:5023|5058|6053): |level=error msg=.Running error: context loading"
    r"|(?:\w{0,9}[Ee]rror:|●) (?:[Uu]nknown (?:option|flag)|unexpected argument|Unrecognized (?:CLI|option))"
    r"|error: (?:unrecognized subcommand|could not find `Cargo\.toml`|no test target named|package ID specification)"
    # Ruff goes on to its other paths, so this must be its only complaint.
    r"|\S{0,300} ?E902 No such file[^\n]{0,80}(?:\n[^\n]{0,300}){0,3}\nFound 1 error"
)
_SANDBOXED = r"[^\n]{0,40}(?:EPERM: operation not permitted, (?:mkdir|open) |listen EPERM: )"
"""A bare "Operation not permitted" is no sign: a sandboxed shell may print it before any command."""
_NOTHING_TO_RUN = (
    r"No projects (?:matched the filters|found in)|None of the (?:selected )?packages has a "
    r"|[^\n]{0,30}No tasks were (?:executed|run)| Tasks: ++0 successful, 0 total"
    r"|lerna [a-z]{4,7} (?:run )?No packages found"
)
_UP_TO_DATE = r"g?make: (?:Nothing to be done for |[`'][^'\n]{1,80}' is up to date)"
_NO_SUCH_FOLDER = r"[^\n]{0,60}\bcd:[^\n]{0,300}(?i:no such file|can't cd)"


def tool_complaints(program: str, kind: VerificationKind, text: str) -> list[str]:
    """Lines of `plain` text that show a run of this program to have failed, best first."""
    own = (sign for sign in _SIGNS if program in sign.programs.split())
    return _lines([sign for sign in own if kind in sign.kinds or not _APART & {kind, *sign.kinds}], text)


def is_only_dots(text: str) -> bool:
    """Twice quiet, pytest prints no summary. It would have marked a failure, and told of it below the last dot."""
    lines = text.strip().split("\n")
    return lines[-1].endswith("[100%]") and "." in text and all(map(_DOTS.fullmatch, lines))


def says_clean(program: str | None, text: str) -> bool:
    """Whether this program, or with None any, says that it found nothing."""
    if program:
        return program in _CLEAN and bool(line_pattern(_CLEAN[program]).search(text))
    any_clean = line_pattern("|".join(_CLEAN.values()))
    return bool(any_clean.search(text) or any_clean.search(without_labels(text)))


def task_complaints(task: str, kind: VerificationKind, text: str, *, alone: bool) -> list[str]:
    """The same for a task or a script, which may start any program. `alone`: no other run printed any of the text."""
    # A passing suite may print anything that a linter does.
    lines = _lines([sign for sign in _SIGNS if kind in sign.kinds or (alone and kind != "test")], text)
    if not lines and (bare := without_labels(text)) != text:
        lines = _lines([sign for sign in _SIGNS if kind in sign.kinds], bare)
    failure = task_failure(task, text, alone=alone)
    return [*lines, failure] if failure else lines


def task_failure(task: str, text: str, *, alone: bool) -> str | None:
    """The line in which npm, make or their like report that this task failed."""
    return next((line for line in _matching(_TASK_FAILED, text) if alone or task in line), None)


def missing_task(text: str) -> str | None:
    """The line in which they report that there is no such task."""
    return next(_matching(_NO_SUCH_TASK, text), None)


def nothing_to_run(task: str, kind: VerificationKind, text: str) -> str | None:
    """The line in which they report that they started nothing, and exit 0 all the same. A build may be up to date."""
    needless = (line for line in _matching(_UP_TO_DATE, text) if kind != "build" and f"{task}'" in line)
    return next(_matching(_NOTHING_TO_RUN, text), None) or next(needless, None)


def refusal(text: str) -> str | None:
    """The line in which a tool says that it does not know a path or an option, or that a sandbox stopped it."""
    denial = next(_matching(_SANDBOXED, text), None)
    return denial if denial and failure_shown(text) != "assertion" else next(_matching(_REFUSED, text), None)


def says_not_found(text: str) -> bool:
    return any(hint in text for hint in _NOT_FOUND_HINTS)


def missing_programs(text: str, last: int) -> list[str]:
    """The programs that the `last` characters say do not exist."""
    return [match[match.lastindex or 0] for match in _NOT_FOUND.finditer(text, max(0, len(text) - last))]


def opens_with_missing_folder(text: str) -> bool:
    return bool(line_pattern(_NO_SUCH_FOLDER).match(text))


def _lines(signs: list[Sign], text: str) -> list[str]:
    return [line for sign in signs for line in islice(_matching(sign.pattern, text), 1)]


def _matching(pattern: str, text: str) -> Iterator[str]:
    """Quote the line in which each match begins."""
    for match in line_pattern(pattern).finditer(text):
        yield quote(text[match.start() + 1 : text.find("\n", match.start() + 1)])
