"""What a line did to the working tree: which of its changes matter, and where git took it."""

import re
from collections.abc import Iterator

from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.edits import UNNAMED, changed_paths, only_formats
from reporter.facts.shell.line import ShellLine, runs_own_script
from reporter.facts.shell.programs import INTERPRETERS
from reporter.facts.shell.words import Argv, is_literal, join_path, names, read_arguments
from reporter.model.effects import BACK, Effect, EffectKind
from reporter.model.verification import Verification

Deed = tuple[EffectKind, str]

_THROWAWAY = re.compile(
    r"^(?:(?:/private)?/(?:tmp|var/tmp|var/folders)/|\$\{?TMPDIR|\$\(mktemp)"
    r"|\.(?:log|out|tmp|bak|orig|md|mdx|rst|png|test|prof)$|(?:^|/)(?:dist|build|coverage|tmp)/"
)
_NAMED_FILE = re.compile(r"""["']((?>(?:[\w.~-]{0,100}+/){0,20})[\w-]{1,100}+(?:\.[a-z]{1,5}){1,2})["']""")
_BROUGHT_NOTHING = re.compile(r"Already up.to.date|^Current branch \S{1,200} is up to date", re.MULTILINE)
_BROUGHT_SOMETHING = re.compile(r"^(?:Fast-forward|Merge made|Successfully rebased|CONFLICT)", re.MULTILINE)
_REFUSED = re.compile(r"^(?:error: (?:cannot (?:pull|rebase)|Your local changes|pathspec)|fatal: )", re.MULTILINE)
_MERGING = names("pull merge rebase cherry-pick am")


def read_effects(line: ShellLine, runs: list[tuple[ShellCall, Verification]], output: str) -> list[Effect]:
    if not line.calls:  # past the parser's limits, or empty
        return [Effect(kind="change")] if line.unseen_edits else []
    if not (line.edits or line.unseen_edits or any(argv[0] in {"git", "gh"} for argv in line.commands)):
        return []
    effects: list[Effect] = []
    before = 0
    failed = {call for call, run in runs if run.complaint or (run.summary and run.summary.broken)}
    for call in line.calls:
        if call.requires not in failed:
            directory, deeds = _git(call, output) if call.argv[:1] == ("git",) else (call.directory, _other(call))
            effects += (Effect(kind=kind, target=to, directory=directory, after_runs=before) for kind, to in deeds)
        before += sum(each is call for each, _ in runs)
    if line.unseen_edits and runs_own_script([call for call in line.calls if call.argv], line.edits):
        effects.append(Effect(kind="change"))
    return list({(each.kind, each.target, each.after_runs): each for each in effects}.values())


def _other(call: ShellCall) -> Iterator[Deed]:
    if call.argv[:3] == ("gh", "pr", "checkout"):
        yield "switch", " ".join(call.argv[3:4])
    paths = changed_paths(call)
    formats = bool(paths and call.argv and only_formats(call.argv))
    for path in paths:
        if not (call.certain and is_literal(path)):
            if not (formats or _is_throwaway(call, path)):
                yield "change", ""
        elif formats or call.argv[:1] in {("rm",), ("unlink",)}:
            yield "format" if formats else "remove", path


def _is_throwaway(call: ShellCall, path: str) -> bool:
    """An inline program is taken to write only the files that it names."""
    if path == UNNAMED and call.argv and call.argv[0] in INTERPRETERS:
        named = [name for text in (*call.argv, call.stdin) for name in _NAMED_FILE.findall(text)]
        return bool(named) and all(_THROWAWAY.search(join_path(call.directory, name)) for name in named)
    return bool(_THROWAWAY.search(path))


def _git(call: ShellCall, output: str) -> tuple[str, Iterator[Deed]]:
    general = read_arguments(call.argv[1:], {"-C", "-c"}, stop_at_operand=True)
    directory = join_path(call.directory, general.last({"-C"}) or ".")
    deeds = _git_deeds(general.rest, directory, output) if general.rest and "--dry-run" not in call.argv else None
    return directory, _other(call) if deeds is None else iter(deeds)


def _git_deeds(argv: Argv, directory: str, output: str) -> list[Deed] | None:
    """None for a command that changes files as any other does, or none."""
    verb, arguments = argv[0], read_arguments(argv[1:], names("-b -B -c -C -m --message --depth --branch --source"))
    operands = arguments.operands
    if verb == "commit":
        return [] if "nothing to commit" in output else [("commit", "")]
    if verb == "stash":
        return _stash(operands[0] if operands else "push", argv, output)
    if verb in _MERGING:
        idle = (_BROUGHT_NOTHING.search(output) or _REFUSED.search(output)) and not _BROUGHT_SOMETHING.search(output)
        return [] if idle else [("merge", "")]
    if (verb, *operands[:1]) == ("worktree", "add") or verb == "clone":
        return [("copy", join_path(directory, path)) for path in operands[1:2]]
    if verb == "bisect" and operands[:1] in (["start"], ["reset"]):
        return [("switch", BACK if operands[0] == "reset" else "bisect")]
    if verb not in {"checkout", "switch"} or _REFUSED.search(output) or "Already on '" in output:
        return None
    if name := arguments.last(names("-b -B -c -C")):
        return [("branch", name), ("merge", "")] if operands else [("branch", name)]
    if not operands or re.search(r"\.[A-Za-z]{0,4}$|/$", operands[0]) or "from the index" in output:
        return None  # These are files, and no commit.
    if operands[0] in {"HEAD", "@{-1}"}:
        return [("switch", BACK)]
    return [("borrow" if arguments.rest or operands[1:] else "switch", operands[0])]


def _stash(action: str, argv: Argv, output: str) -> list[Deed]:
    if action in {"pop", "apply"}:
        return [] if "No stash entries" in output or "No local changes to save" in output else [("unstash", "")]
    keeps_the_work = "--keep-index" in argv or "-k" in argv or "No local changes to save" in output
    return [] if keeps_the_work or action in names("list show drop clear create") else [("stash", "")]
