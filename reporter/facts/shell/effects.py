"""Reads what a line did in git, and which of its changes to the working tree matter."""

import re
from collections.abc import Iterator

from reporter.facts.shell import git_hooks
from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.edits import UNNAMED, changed_paths, only_formats
from reporter.facts.shell.line import ShellLine, runs_own_script
from reporter.facts.shell.programs import INTERPRETERS, git_arguments
from reporter.facts.shell.words import Argv, is_literal, join_path, names, read_arguments
from reporter.model.effects import BACK, Effect, EffectKind
from reporter.model.verification import Verification

Operation = tuple[EffectKind, str]
"""An effect's kind and its target."""

_THROWAWAY = re.compile(
    r"^(?:(?:/private)?/(?:tmp|var/tmp|var/folders)/|\$\{?TMPDIR|\$\(mktemp)"
    r"|\.(?:log|out|tmp|bak|orig|md|mdx|rst|png|test|prof)$|(?:^|/)(?:dist|build|coverage|tmp)/"
)
_NAMED_FILE = re.compile(r"""["']((?>(?:[\w.~-]{0,100}+/){0,20})[\w-]{1,100}+(?:\.[a-z]{1,5}){1,2})["']""")
_A_PATH = re.compile(r"\.[A-Za-z]{0,4}$|/$")
_BROUGHT_NOTHING = re.compile(r"Already up.to.date|^Current branch \S{1,200} is up to date", re.MULTILINE)
_BROUGHT_SOMETHING = re.compile(r"^(?:Fast-forward|Merge made|Successfully rebased|CONFLICT)", re.MULTILINE)
_REFUSED = re.compile(r"^(?:error: (?:cannot (?:pull|rebase)|Your local changes|pathspec)|fatal: )", re.MULTILINE)
_MERGING = names("pull merge rebase cherry-pick am")
_TAKE_BRANCHES = names("switch checkout branch worktree log diff push")
_HOOK_MANAGERS = names("pre-commit prek lefthook")
_OF_FILES = names("change format remove")


def read_effects(
    line: ShellLine, runs: list[tuple[ShellCall, Verification]], output: str, *, failed: bool
) -> list[Effect]:
    """`failed` says that the line as a whole did."""
    if not line.calls:  # past the parser's limits, or empty
        return [Effect(kind="change")] if line.unseen_edits else []
    effects: dict[object, Effect] = {}
    before = 0
    broken = {call for call, run in runs if run.complaint or (run.summary and run.summary.broken)}
    for call in line.calls:
        if call.requires not in broken:
            for effect in _of_call(call, line, output, failed=failed, has_runs=bool(runs)):
                effect.after_runs = before
                # What git does counts each time, and in order. A file's change counts once between two runs.
                effects[(effect.kind, effect.target, before) if effect.kind in _OF_FILES else len(effects)] = effect
        before += sum(owner is call for owner, _ in runs)
    if line.unseen_edits and runs_own_script([call for call in line.calls if call.argv], line.edits):
        effects["change", "", 0] = Effect(kind="change")
    return list(effects.values())


def revisions_named(line: ShellLine) -> set[str]:
    """Give the words with which a line may name a branch to git, if only to look at it."""
    commands = (git_arguments(argv).rest for argv in line.commands if argv[0] == "git")
    words = (word for argv in commands if argv and argv[0] in _TAKE_BRANCHES for word in argv[1:])
    return {name for word in words for name in re.split(r"\.{2,3}|:", word)}


def _of_call(call: ShellCall, line: ShellLine, output: str, *, failed: bool, has_runs: bool) -> list[Effect]:
    directory, operations = call.directory, None
    if call.argv[:1] == ("git",):
        general = git_arguments(call.argv)
        directory, argv = join_path(call.directory, general.last({"-C"}) or "."), general.rest
        if argv and "--dry-run" not in argv:
            if argv[0] in {"commit", "push"}:
                return _commit_or_push(call, line, output, directory, failed=failed, has_runs=has_runs)
            operations = _git_operations(argv, directory, output)
    found = _other(call) if operations is None else operations
    effects = [Effect(kind=kind, target=target, directory=directory) for kind, target in found]
    if call.argv[1:2] == ("run",) and call.argv[0] in _HOOK_MANAGERS:
        is_stopped = failed or git_hooks.shows_a_failed_hook(output)
        effects.append(Effect(kind="hooks", directory=directory, ended="stopped" if is_stopped else "done"))
    return effects


def _commit_or_push(
    call: ShellCall, line: ShellLine, output: str, directory: str, *, failed: bool, has_runs: bool
) -> list[Effect]:
    general = git_arguments(call.argv)
    verb: EffectKind = "push" if general.rest[0] == "push" else "commit"
    # A `git status` after a commit says the same words.
    is_empty = "nothing to commit" in output and (failed or call.status == "hidden")
    sends_nothing = any(word in ("-n", "-d", "--delete") or word.startswith(":") for word in general.rest)
    if sends_nothing if verb == "push" else (is_empty and not git_hooks.went_through(verb, output)):
        return []
    place = line.calls.index(call)
    exported = (word for earlier in line.calls[:place] if earlier.argv[:1] == ("export",) for word in earlier.argv)
    skips = git_hooks.skipped_with(general.rest, [*exported, *call.settings, *general.values({"-c"})])
    later = [other.argv for other in line.calls[place + 1 :] if other.argv]
    then_pushes = any(argv[0] == "git" and git_arguments(argv).rest[:1] == ("push",) for argv in later)
    is_suspect = not has_runs and (not later or then_pushes)
    ended = git_hooks.ending(verb, output, failed=failed, ran_hooks=not skips, is_suspect=is_suspect)
    # A line of `&&` that succeeds vouches for each call, and one that fails only for its last.
    by_exit = call.status != "hidden" and call.certain and (ended == "done") != failed and not (failed and later)
    is_sure = by_exit or git_hooks.is_shown(verb, output, ended)
    return [Effect(kind=verb, directory=directory, skips_hooks=skips, ended=ended, is_sure=is_sure)]


def _other(call: ShellCall) -> Iterator[Operation]:
    if call.argv[:3] == ("gh", "pr", "checkout"):
        yield "switch", " ".join(call.argv[3:4])
    paths = changed_paths(call)
    formats = bool(paths and call.argv and only_formats(call.argv))
    for path in paths:
        if not (call.certain and is_literal(path)):
            if formats or not _is_throwaway(call, path):
                yield "format" if formats else "change", ""
        elif formats or call.argv[:1] in {("rm",), ("unlink",)}:
            yield "format" if formats else "remove", path


def _is_throwaway(call: ShellCall, path: str) -> bool:
    """An inline program is taken to write only the files that it names."""
    if path == UNNAMED and call.argv and call.argv[0] in INTERPRETERS:
        named = [name for text in (*call.argv, call.stdin) for name in _NAMED_FILE.findall(text)]
        return bool(named) and all(_THROWAWAY.search(join_path(call.directory, name)) for name in named)
    return bool(_THROWAWAY.search(path))


def _git_operations(argv: Argv, directory: str, output: str) -> list[Operation] | None:
    """Give None for a command that changes files as any other does, or none."""
    verb, arguments = argv[0], read_arguments(argv[1:], names("-b -B -c -C -m --message --depth --branch --source"))
    operands = arguments.operands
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
    if not operands or (verb == "checkout" and (_A_PATH.search(operands[0]) or "from the index" in output)):
        return None  # These are files, and no commit.
    if operands[0] in {"HEAD", "@{-1}"}:
        return [("switch", BACK)]
    return [("borrow" if arguments.rest or operands[1:] else "switch", operands[0])]


def _stash(action: str, argv: Argv, output: str) -> list[Operation]:
    if action in {"pop", "apply"}:
        return [] if "No stash entries" in output or "No local changes to save" in output else [("unstash", "")]
    keeps_the_work = "--keep-index" in argv or "-k" in argv or "No local changes to save" in output
    return [] if keeps_the_work or action in names("list show drop clear create") else [("stash", "")]
