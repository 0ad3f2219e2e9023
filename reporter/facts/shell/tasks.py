"""Recognises tasks and scripts, such as `npm test`, `make lint` or `./run_tests.sh`, by their names alone."""

import re
from dataclasses import dataclass, replace

from reporter.facts.shell.invocation import Invocation, invoke
from reporter.facts.shell.tools import TASK_ARGUMENTS
from reporter.facts.shell.words import Argv, base_name, join_path, names, read_arguments
from reporter.model.verification import VerificationKind

_KINDS: dict[VerificationKind, frozenset[str]] = {
    "typecheck": names("typecheck typechecks types type typing tsc mypy pyright"),
    "lint": names("lint linter linters biome golangci oxlint eslint ruff flake8 clippy vet"),
    "build": names("build compile"),
    "scan": names("audit security vuln vulncheck govulncheck gosec bandit semgrep gitleaks"),
    "test": names("test tests unittest unittests runtests pytest jest vitest spec specs e2e"),
}
_CHORES = names("clean setup install seed generate gen create deploy start serve server data db fixtures up down")
_WHOLE = names("test tests t all ci run race full cov coverage verbose quiet")
_NAME_PARTS = re.compile(r"[a-z0-9]+")
_INTERPRETER_NAME = re.compile(r"(?:py[0-9py.,]*)?")
_CHECK_ALL = names("check checks all run ci format fmt")
_EVERYTHING = names("check checks ci verify validate all qa tox nox act")
_FAMILIES = {**dict.fromkeys(["npm", "pnpm", "yarn", "bun"], "javascript"), "tox": "python", "nox": "python"}
_SHELL_SCRIPTS = (".sh", ".bash", ".ps1", ".bat", ".cmd")
_INTERPRETERS = names("python node tsx ts-node ruby")


@dataclass(frozen=True, slots=True)
class TaskRunner:
    valued: str = ""
    moves: str = ""
    filters: str = ""
    """Options that pick one package of a workspace."""
    picks: str = ""
    """Options whose value is the task."""
    idle: str = ""
    default: str = ""
    """What it does when it is given no task, or only a Python to use."""
    several: bool = False
    """Every operand is a task, rather than an argument of the first."""
    per_interpreter: bool = False
    builds: tuple[str, ...] = ()
    """Tasks that are a build by custom."""
    keeps_options: bool = False
    """Options before `--` are its own, even after the task's name."""


_NPM = TaskRunner("--loglevel", moves="--prefix -C --dir --cwd", filters="-w --workspace --filter -F --scope")
_TASK_RUNNERS = {
    **dict.fromkeys(["yarn", "bun", "lerna", "composer"], _NPM),
    "turbo": replace(_NPM, several=True),
    "npm": replace(_NPM, keeps_options=True),
    "pnpm": TaskRunner(moves="-C --dir", filters="--filter -F"),
    "make": TaskRunner(
        "-f --file -j -l", "-C --directory", idle="-n --dry-run --just-print -q", several=True, builds=("", "all")
    ),
    "just": TaskRunner("-f --justfile", "-d --working-directory", idle="-n --dry-run -l --list -s --show"),
    "task": TaskRunner("-t --taskfile", "-d --dir", idle="-n --dry -l --list", several=True),
    "rake": TaskRunner("-f", idle="-n --dry-run -T --tasks", several=True),
    "tox": TaskRunner(
        "-c -p", picks="-e", idle="-l -a --listenvs --notest --showconfig", default="test", per_interpreter=True
    ),
    "nox": TaskRunner(
        "-f -p --python", picks="-s --session -e", idle="-l --list --install-only", default="test", per_interpreter=True
    ),
    "act": TaskRunner("-W -P -s --container-architecture --matrix", picks="-j --job", idle="-l --list -n --dryrun"),
    "nx": TaskRunner("--base --head --parallel", filters="-p --projects", picks="-t --target --targets"),
    "deno": TaskRunner("-c --config", moves="--cwd", filters="-f --filter"),
    **dict.fromkeys(["moon", "mise", "invoke", "poe", "hatch", "bazel", "sbt", "ng", "mage", "meson"], TaskRunner()),
}
TASK_PROGRAMS = frozenset(_TASK_RUNNERS)
_PACKAGE_MANAGERS = names("npm pnpm yarn bun composer")
_MANAGING = names("install i ci add remove rm uninstall update up ls list view info why init link publish pack root")


def task_run(argv: Argv) -> Invocation | None:
    """Find the run that a task runner such as npm or make starts."""
    if argv[:2] == ("node", "--run"):
        argv = ("npm", "run", *argv[2:])
    runner = _TASK_RUNNERS.get(argv[0])
    if runner is None:
        return None
    valued = names(f"{runner.valued} {runner.moves} {runner.filters} {runner.picks}")
    arguments = read_arguments(argv[1:], valued)
    operands = [word for word in arguments.operands if "=" not in word and not word.isdigit()]
    filters = [f"{name} {value}" for name, value in arguments.options if name in names(runner.filters)]
    if operands[:1] == ["workspace"]:
        filters, operands = [" ".join(operands[:2])], operands[2:]
    if argv[0] in _PACKAGE_MANAGERS and (not operands or operands[0] in _MANAGING or operands == ["audit", "fix"]):
        return None
    operands = operands[1:] if operands[:1] in (["run"], ["run-script"], ["r"], ["task"]) else operands
    tasks = arguments.values(names(runner.picks)) or (operands if runner.several else operands[:1])
    task = next((name for name in tasks if kind_of(name) == "test"), tasks[-1] if tasks else "")
    task = "test" if task == "t" else task

    handed_on = _handed_on(argv, runner, task, valued)
    kind = kind_of(runner.default if _INTERPRETER_NAME.fullmatch(task) else task)
    run = opaque_run(f"{argv[0]} {task}".strip(), kind, handed_on or arguments.rest)
    if task in runner.builds:
        run.kind, run.tentative = "build", False
    run.filters += filters + ([task] if kind_of(task) == "test" and _is_part(task) else [])
    run.directory = join_path("", arguments.last(names(runner.moves)))
    run.per_interpreter = runner.per_interpreter
    run.idle |= arguments.has(names(f"{runner.idle} --version --help"))
    return run


def _handed_on(argv: Argv, runner: TaskRunner, task: str, own_options: frozenset[str]) -> Argv:
    """Give what follows the task's name and reaches the tool behind it."""
    if runner.several:
        settings = [word.partition("=") for word in argv[1:] if "=" in word and not word.startswith("-")]
        picking = (value for name, _, value in settings if re.search("ARG|TEST|FILE|PKG|OPT", name))
        return tuple(word for value in picking for word in value.split())
    if runner.picks or task not in argv:
        return ()
    words = argv[argv.index(task) + 1 :]
    if not runner.keeps_options:
        return words
    arguments = read_arguments(words, own_options)
    return (*arguments.operands, *arguments.rest)


def script_run(words: Argv, program: str) -> Invocation | None:
    """Find the run that a project's script may be. `words[0]` is its path as typed."""
    if program in _INTERPRETERS:
        script = read_arguments(words[1:], names("-c -e -I -r -W -X --import"), stop_at_operand=True).rest
        if not script or kind_of(base_name(script[0])) != "test":
            return None
        # Running a file of test functions often runs none of them, so only a summary counts.
        run = opaque_run(program, None, script[1:])
        if _is_part(base_name(script[0]).rpartition(".")[0]):
            run.paths = [join_path("", script[0])]
        return run
    path = words[0].replace("\\", "/")
    if not path.lower().endswith(_SHELL_SCRIPTS) and not path.startswith(("./", "bin/", "script/", "scripts/")):
        return None
    name = base_name(path)
    stem = name.rpartition(".")[0] or name
    kind = None if name.endswith(".py") else kind_of(stem)
    run = opaque_run(name, kind, words[1:])
    if kind == "test" and _is_part(stem):
        run.filters.append(stem)
    return run


def opaque_run(tool: str, kind: VerificationKind | None, arguments: Argv) -> Invocation:
    run = invoke(TASK_ARGUMENTS, arguments)
    run.tool, run.kind, run.opaque, run.tentative = tool, kind or "test", True, kind is None
    run.everything = not _EVERYTHING.isdisjoint(_NAME_PARTS.findall(tool))
    return run


def kind_of(task: str) -> VerificationKind | None:
    """Give what a task's name says that it checks."""
    parts = _NAME_PARTS.findall(task.lower())
    if _CHORES.intersection(parts):
        return None
    kinds = [kind for part in parts for kind, words in _KINDS.items() if part in words]
    if "test" in kinds and ({"lint", "typecheck"}.isdisjoint(kinds) and (kinds[0] == "test" or "and" in parts)):
        return "test"
    # A `check` may be anything. It becomes a test run if it prints a summary.
    checks = not {"check", "checks"}.isdisjoint(parts) and _CHECK_ALL.issuperset(parts)
    return next((kind for kind in kinds if kind != "test"), "lint" if checks else None)


def family_of_task(tool: str) -> str:
    """Name the runners that a task starts, as far as its own runner tells."""
    return _FAMILIES.get(tool.partition(" ")[0], "")


def _is_part(task: str) -> bool:
    return not _WHOLE.union(["runtests", "build", "and"]).issuperset(_NAME_PARTS.findall(task.lower()))
