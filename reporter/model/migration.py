"""Brings the records of an older format up to today's, once, on loading. The stored bytes stay as they are."""

import re
from collections.abc import Iterator
from typing import Literal

from pydantic import TypeAdapter

from reporter.model.base import Model, Record, Ref
from reporter.model.change import GIT
from reporter.model.code import ChangedFile, path_digest
from reporter.model.effects import Effect, EffectKind
from reporter.model.evidence import Records
from reporter.model.session import Command
from reporter.model.snapshot import UNNAMED, Alike, CodeSeen, Snapshot, packed
from reporter.model.verification import Verification

_FAMILIES = {
    **dict.fromkeys(["pytest", "unittest", "manage.py", "tox", "nox"], "python"),
    **dict.fromkeys(["jest", "vitest", "mocha", "node", "npm", "pnpm", "yarn", "bun"], "javascript"),
    "nextest": "cargo",
    "mvn": "maven",
}
_TASK = re.compile(r"(?:npm|pnpm|yarn|bun|turbo|make|just|task|rake|tox|nox|act|nx|mise|poe|pre-commit)\b|\S+\.\w+$")
_DOES_EVERYTHING = re.compile(
    r"(?!ruff|biome|ty )(?:.*\b(?:checks?|ci|verify|validate|all|qa)|pre-commit|[tn]ox|act)\b"
)
_FILTERED = re.compile(r"\| *(?:tail|head|e?grep|rg)\b")
_FORMATS = re.compile(r"\b(?:format|fmt|black|isort|prettier|gofmt|goimports|gofumpt|rustfmt)\b(?![./])")
_REWRITES = {"sed", "perl", "patch", "apply_patch", "cat", "printf", "tee", "cp", "mv", "rm"}
_STASH = re.compile(r"\bgit stash\b(?! (?:list|show|drop|clear))( pop| apply)?")


def migrate(records: Records, stored_format: int) -> None:
    if stored_format < 2:
        _from_format_1(records)
    if stored_format < 3:
        _from_format_2(records)


def _from_format_1(records: Records) -> None:
    """Format 1 did not store what a line did beside its runs, so that is guessed from the line's text."""
    edited: dict[Ref, list[str]] = {}
    for edit in records.edits:
        edited.setdefault(edit.ref, []).append(edit.path)
    for command in records.commands:
        command.effects = list(_effects(command, edited.get(command.ref, [])))
        for run in command.verifications:
            _complete(run, command)
    usages = [session.usage for session in records.sessions] + [envelope.usage for envelope in records.envelopes]
    for usage in filter(None, usages):
        # The count of input may have taken in the cache, as only the total does now.
        usage.total_tokens = usage.total_tokens or (usage.input_tokens or 0) + (usage.output_tokens or 0) or None
        usage.input_tokens = None


def _complete(run: Verification, command: Command) -> None:
    run.task, run.everything = bool(_TASK.match(run.tool)), bool(_DOES_EVERYTHING.match(run.tool))
    run.cut = bool(_FILTERED.search(command.text))
    name = run.summary.runner if run.summary and run.summary.runner else run.tool.partition(" ")[0]
    if run.kind != "test":
        name = run.tool
    elif run.task and not run.summary and name not in _FAMILIES:
        name = ""
    run.family = _FAMILIES.get(name, name)


def _effects(command: Command, edited: list[str]) -> Iterator[Effect]:
    stashes = list(_STASH.finditer(command.text))
    for stash in stashes:
        before = sum(command.text.find(run.text) < stash.start() for run in command.verifications)
        yield Effect(kind="unstash" if stash[1] else "stash", after_runs=before)
    rewriters = _REWRITES.intersection(command.programs)
    formats = not rewriters and ">" not in command.text.replace("2>", "") and _FORMATS.search(command.text)
    kind: EffectKind | None = "format" if formats else "remove" if rewriters == {"rm"} else None
    yield from (Effect(kind=kind, target=path) for path in edited if kind)
    if command.unseen_edits and not (formats or stashes):
        yield Effect(kind="change")


class _Drift(Model):
    path: str
    kind: Literal["code", "unshipped", "doubt", "layout"] = "code"
    edit: Ref | None = None


class _CodeSeen(Record):
    """Format 2 stored the names of the files that were not as a run saw them, and not their content."""

    step: int
    observed: bool = False
    folders: list[str] = []
    drift: list[_Drift] = []
    unlisted: int = 0
    base_moved: bool = False


def _from_format_2(records: Records) -> None:
    stored = (records.model_extra or {}).pop("code_seen", None)
    if not stored or not (target := records.target):
        return
    final = Snapshot.of(target.code)
    digests = {file.path: file.path_digest for file in target.code.files}
    edited: dict[Ref | None, str] = {}
    snapshots = []
    for number, seen in enumerate(TypeAdapter(list[_CodeSeen]).validate_python(stored)):
        files = dict(final.files)
        for drift in seen.drift:
            edited[drift.edit] = digest = digests.get(drift.path) or path_digest(drift.path)
            if drift.kind != "layout":
                unsure = drift.kind == "doubt"
                files[digest] = ChangedFile(path_digest=digest, path=drift.path, blob=f"{number}", unsure=unsure)
            elif digest in final.files:
                files[digest] = ChangedFile(path_digest=digest, path=drift.path, blob=f"like {digest}")
                records.alike.append(Alike(ref=GIT, blobs=[f"like {digest}", final.files[digest].blob or ""]))
        record = CodeSeen(ref=seen.ref, step=seen.step, base=final.base, observed=seen.observed, folders=seen.folders)
        snapshots.append((record, Snapshot(final.base, files, [UNNAMED] * seen.base_moved)))
    records.snapshots = list(packed(snapshots))
    for edit in records.edits:
        edit.path_digest = edited.get(edit.ref)
