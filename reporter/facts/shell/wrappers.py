"""Finds the command inside `uv run`, `timeout 60`, `python -m`, `bash -c` and their like."""

import re
from dataclasses import dataclass, field

from reporter.facts.shell.programs import is_bystander
from reporter.facts.shell.tasks import TASK_PROGRAMS
from reporter.facts.shell.tools import PROGRAMS
from reporter.facts.shell.words import Argv, join_path, names, program_name, read_arguments

_MAX_WRAPPERS = 12
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_SCRIPT_FLAG = re.compile(r"-[a-z]{0,5}c[a-z]{0,5}")
_MODULE_FLAG = re.compile(r"-[BEIOsu]{0,5}m([\w.]*)")
_SHELLS = names("sh bash zsh dash ksh ash fish")
_WINDOWS_SHELLS = names("cmd powershell pwsh")


@dataclass(frozen=True, slots=True)
class Wrapper:
    valued: str = ""
    """Its options that take a value."""
    operands: int = 0
    """How many operands of its own come before the command."""
    moves: str = ""
    """Its options that name the folder to run in."""
    elsewhere: bool = False
    """The command sees another file system."""


_UV = Wrapper(
    "--with -w --with-requirements --with-editable --python -p --extra --group --only-group --no-group --package"
    " --project --env-file --from --index --index-url --extra-index-url --spec",
    moves="--directory",
)
_NPX = Wrapper("-p --package -w --workspace --filter -F", moves="-C --dir --prefix --cwd")
_CONDA = Wrapper("-n --name -p --prefix -e --environment", moves="--cwd")
_CONTAINER = Wrapper(
    "-e --env --env-file -u --user -w --workdir -v --volume --mount --name --network -p --publish --platform"
    " --entrypoint -m --memory --cpus -f --file --profile -n --namespace -c --container",
    operands=1,
    elsewhere=True,
)
_SPELLINGS = {
    "command, builtin, exec, nohup, setsid, unbuffer, chronic, caffeinate, winpty, call, cross-env": Wrapper(),
    "poetry run, pipenv run, pdm run, rye run, hatch run, bundle exec, composer exec, corepack": Wrapper(),
    "c8, nyc": Wrapper(
        "-x --exclude -n --include -r --reporter -e --extension -i --require -o --reports-dir --report-dir -t "
        "--temp-dir --temp-directory --src -c --config --nycrc-path --lines --branches --functions --statements"
    ),
    "go tool": Wrapper(),
    "env": Wrapper("-u --unset", moves="-C --chdir"),
    "sudo, doas": Wrapper("-u --user -g --group", moves="-D --chdir"),
    "time": Wrapper("-f --format -o --output"),
    "timeout, gtimeout": Wrapper("-s --signal -k --kill-after", operands=1),
    "nice, ionice, stdbuf": Wrapper("-n -c -i -o -e"),
    "xvfb-run": Wrapper("-n -s --server-args"),
    "xargs": Wrapper("-n -P -I -L -d -a"),
    "dotenv": Wrapper("-e -f"),
    "flock, rustup run, direnv exec": Wrapper(operands=1),
    "uv run, uvx, uv tool run, pipx run": _UV,
    "npx, pnpx, bunx, bun x, npm exec, pnpm exec, pnpm dlx, yarn exec, yarn dlx": _NPX,
    "conda run, mamba run, micromamba run, pixi run": _CONDA,
    "coverage run": Wrapper("--source --rcfile --include --omit --data-file --context --concurrency"),
    "docker exec, docker run, podman exec, podman run, kubectl exec": _CONTAINER,
    "docker compose exec, docker compose run, docker-compose exec, docker-compose run": _CONTAINER,
}
_WRAPPERS = {tuple(name.split()): wrapper for spelt, wrapper in _SPELLINGS.items() for name in spelt.split(", ")}
_WRAPPING = {name[0] for name in _WRAPPERS}
_KNOWN = PROGRAMS | TASK_PROGRAMS | _WRAPPING | _SHELLS | {"python", "git"}
_HANDING_ON = names("-- -m -c --command exec x run proxy test err")
_LONGEST_PREFIX = 12
_COMMON_VERBS = names("task env call command time coverage invoke")


@dataclass(slots=True)
class Peeled:
    words: Argv
    """The innermost command, with its program as it was typed."""
    directory: str = ""
    script: str | None = None
    """Instead of a command, the script that a shell was given."""
    elsewhere: bool = False
    settings: list[str] = field(default_factory=list)


def may_wrap(program: str) -> bool:
    """Tell whether a line that starts this program may be known by another, which it starts in turn."""
    return program in _WRAPPING | _SHELLS | _WINDOWS_SHELLS | {"python", "eval", "ssh"}


def peel(words: Argv, stdin: str = "") -> Peeled:
    peeled = Peeled(words)
    for _ in range(_MAX_WRAPPERS):
        inner = _inside(peeled, stdin)
        if not inner:
            break
        peeled.words = inner
    return peeled


def _inside(peeled: Peeled, stdin: str) -> Argv:
    program, arguments = program_name(peeled.words[0]), peeled.words[1:]
    if program == "python":
        return _inside_python(arguments)
    if program in _SHELLS:
        return _inside_shell(peeled, stdin)
    if program in _WINDOWS_SHELLS:
        return _inside_windows_shell(peeled)
    if program in {"pnpm", "yarn"} and arguments[:1] == ("node",):
        return arguments
    if (program, *arguments[:1]) in {("reporter", "capture"), ("mise", "exec"), ("mise", "x")} and "--" in arguments:
        return arguments[arguments.index("--") + 1 :]
    if program == "eval":
        peeled.script = " ".join(arguments)
    elif program == "ssh":
        remote = read_arguments(arguments, names("-i -p -o -l -F -J"), stop_at_operand=True).rest[1:]
        peeled.script, peeled.elsewhere = " ".join(remote) or stdin or None, True
    elif program in _WRAPPING and not (program == "command" and arguments[:1] in {("-v",), ("-V",)}):
        return _inside_wrapper(peeled, program)
    elif program not in _KNOWN and not is_bystander(program) and not peeled.words[0].startswith("./"):
        return _inside_unknown(peeled.words)
    return ()


def _inside_unknown(words: Argv) -> Argv:
    """Find a known program among an unknown one's arguments, where a command would stand: `fnm exec -- pnpm test`."""
    for index, word in enumerate(words[1:_LONGEST_PREFIX], 1):
        if " " not in word and program_name(word) in _KNOWN and word not in _HANDING_ON:
            handed_on = words[index - 1] in _HANDING_ON or "exec" in words[1:index] or (index == 1 < len(words) - 1)
            if handed_on and (index > 1 or word not in _COMMON_VERBS):
                return words[index:]
    return ()


def _inside_python(words: Argv) -> Argv:
    arguments = read_arguments(words, {"-W", "-X"}, stop_at_operand=True)
    for index, word in enumerate(words[: len(words) - len(arguments.rest)], 1):
        if module := _MODULE_FLAG.fullmatch(word):
            return (module[1], *words[index:]) if module[1] else words[index:]
    return arguments.rest if "".join(arguments.rest[:1]).endswith("manage.py") else ()


def _inside_shell(peeled: Peeled, stdin: str) -> Argv:
    settings: list[str] = []
    for index, word in enumerate(peeled.words[1:], 1):
        if not word.startswith("-") and not (settings and settings[-1].endswith("o")):
            if not any(_SCRIPT_FLAG.fullmatch(setting) for setting in settings):
                return () if "-n" in settings else peeled.words[index:]
            stdin = word
            break
        settings.append(word)
    strict = [setting for setting in settings if setting.replace("-", "").isalpha()]
    peeled.script = (f"set {' '.join(strict)}\n{stdin}" if strict else stdin) if stdin else None
    return ()


def _inside_windows_shell(peeled: Peeled) -> Argv:
    for index, word in enumerate(peeled.words, 1):
        if word.lower() == "-file":
            return peeled.words[index:]
        if word.lower() in {"/c", "-c", "-command"}:
            peeled.script = " ".join(peeled.words[index:])
            break
    return ()


def _inside_wrapper(peeled: Peeled, program: str) -> Argv:
    name: Argv = (program,)
    rest = peeled.words[1:]
    # Its own options may come before a subcommand too, as in `pnpm -C web exec`.
    general = next(wrapper for spelling, wrapper in _WRAPPERS.items() if spelling[0] == program)
    valued, moves = names(f"{general.valued} {general.moves}"), names(general.moves)
    folders: list[str] = []
    while True:
        arguments = read_arguments(rest, valued, stop_at_operand=True)
        folders += arguments.values(moves)
        rest = arguments.rest
        if name in _WRAPPERS:
            break
        if not rest or len(name) > 2:
            return ()
        name, rest = (*name, rest[0]), rest[1:]
    wrapper = _WRAPPERS[name]
    rest = rest[wrapper.operands :]
    start = next((index for index, word in enumerate(rest) if word != "--" and not _ASSIGNMENT.match(word)), len(rest))
    if start == len(rest):
        return ()
    peeled.elsewhere |= wrapper.elsewhere
    peeled.settings += rest[:start]
    for folder in folders:
        peeled.directory = join_path(peeled.directory, folder)
    return (*rest[start:], "$@") if program == "xargs" else rest[start:]
