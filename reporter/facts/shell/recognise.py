"""Decides whether a command is a run of tests, a linter, a type checker, a build or a scan."""

from dataclasses import replace
from fnmatch import fnmatchcase

from reporter.facts.shell.invocation import Invocation, invoke, scope_of
from reporter.facts.shell.tasks import kind_of, opaque_run, script_run, task_run
from reporter.facts.shell.tools import PROGRAMS, TOOLS
from reporter.facts.shell.words import Argv, join_path, names, read_arguments

_MAVEN_TESTS = names("test verify package install deploy integration-test surefire:test failsafe:integration-test")
_SKIP_TESTS = names("-DskipTests -DskipTests=true -Dmaven.test.skip -Dmaven.test.skip=true")
_CONTAINERS = names("docker docker-compose podman")


def recognise(words: Argv, argv: Argv, *, wrapped: bool = False) -> Invocation | None:
    """`words` is the command as typed, and `argv` the same with a bare program name."""
    if argv[0] in PROGRAMS and (run := _tool_run(argv)):
        return run
    if argv[0] in {"yarn", "pnpm", "bun"}:  # these also start the programs of installed packages
        rest = argv[2:] if argv[1:2] == ("run",) else argv[1:]
        if rest and rest[0] in PROGRAMS and (run := _tool_run(rest)):
            return run
    if wrapped and len(words) == 1 and argv[0].isalpha() and (kind := kind_of(argv[0])):  # pixi run test
        return opaque_run(argv[0], kind, ())
    if argv[0] in _CONTAINERS and not {"run", "up"}.isdisjoint(argv):
        return Invocation("test", argv[0], opaque=True, tentative=True)
    return task_run(argv) or script_run(words, argv[0])


def recognise_declared(spellings: list[Argv], test_commands: tuple[str, ...]) -> Invocation | None:
    """Give a run, if the command in any spelling matches one of the manifest's globs, alone or with more arguments."""
    for glob in filter(str.strip, test_commands):
        pattern = " ".join(glob.split()).removeprefix("./")
        for words in spellings:
            text = " ".join(words).removeprefix("./")
            if fnmatchcase(text, pattern) or fnmatchcase(text, f"{pattern} *"):
                named = max(1, len(pattern.removesuffix(" *").split()))
                return opaque_run(" ".join(words[:named]).removeprefix("./"), "test", words[named:])
    return None


def _tool_run(argv: Argv) -> Invocation | None:
    program, words = argv[0], argv[1:]
    if words and words[0].startswith("+"):  # cargo +nightly
        words = words[1:]
    general = read_arguments(words, {"-C", "--config", "--color"}, stop_at_operand=True)
    directory = ""
    if general.rest and (tool := TOOLS.get(f"{program} {general.rest[0]}")):
        words, directory = general.rest[1:], general.last({"-C"})
    elif (tool := TOOLS.get(program)) is None:
        return None
    if tool.needs and names(tool.needs).isdisjoint(words):
        return None
    run = invoke(tool, words)
    run.directory = join_path(directory, run.directory)
    return _REFINED[tool.name](run, words) if tool.name in _REFINED else run


def _by_maven_goals(run: Invocation, words: Argv) -> Invocation | None:
    reaches_tests = not _MAVEN_TESTS.isdisjoint(run.goals)
    if run.idle or (reaches_tests and _SKIP_TESTS.isdisjoint(words)):
        return run
    if reaches_tests or not {"compile", "test-compile"}.isdisjoint(run.goals):
        return Invocation("build", run.tool, paths=run.paths)
    return Invocation("lint", run.tool) if any(goal.endswith(":check") for goal in run.goals) else None


def _by_gradle_tasks(run: Invocation, words: Argv) -> Invocation | None:
    excluded = read_arguments(words, {"-x", "--exclude-task"}).values({"-x", "--exclude-task"})
    tasks = [(goal.rpartition(":")[0].strip(":").replace(":", "/"), goal.rpartition(":")[2]) for goal in run.goals]
    testing = [(project, task) for project, task in tasks if task in {"test", "check", "build"} or _is_suite(task)]
    if run.idle or (testing and "test" not in excluded):
        run.paths = [project for project, _ in testing] if all(project for project, _ in testing) else []
        run.filters += [task for _, task in testing if task.endswith("Test")]
        return run
    if testing or any(task.startswith(("assemble", "compile", "jar", "classes")) for _, task in tasks):
        return Invocation("build", run.tool, directory=run.directory)
    linting = any(task.lower().startswith(("lint", "detekt")) or task.endswith("Check") for _, task in tasks)
    return Invocation("lint", run.tool, directory=run.directory) if linting else None


def _is_suite(task: str) -> bool:
    return task.endswith("Test") and not task.startswith(("clean", "assemble", "compile"))


def _by_bazel_labels(run: Invocation, _words: Argv) -> Invocation:
    labels = (goal.removeprefix("//").partition(":") for goal in run.goals)
    run.paths = scope_of([f"{path}::{name}" if name not in {"", "all", "*"} else path for path, _, name in labels])
    return run


def _by_go_filter(run: Invocation, _words: Argv) -> Invocation:
    """By custom, a filter that no name matches asks whether the tests compile."""
    return replace(run, kind="build", filters=[]) if run.filters == ["-run ^$"] else run


def _by_pester_switches(run: Invocation, words: Argv) -> Invocation:
    """Without one of these it exits 0 whatever fails, so only its summary counts."""
    run.paths = scope_of([path for paths in run.paths for path in paths.split(",") if path])
    return replace(run, tentative={"-ci", "-enableexit"}.isdisjoint(map(str.lower, words)))


_REFINED = {
    "mvn": _by_maven_goals,
    "gradle": _by_gradle_tasks,
    **dict.fromkeys(["bazel test", "bazel build"], _by_bazel_labels),
    "go test": _by_go_filter,
    "Invoke-Pester": _by_pester_switches,
}
"""The tools whose arguments say more than their options' names do."""
