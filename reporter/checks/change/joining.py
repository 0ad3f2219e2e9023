"""Turns the bundles of a change into one that is about the change as it is now, so that one judge sees them all."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

from reporter.model.bundle import Bundle, stored_form
from reporter.model.change import BranchChange
from reporter.model.evidence import Evidence, Records
from reporter.model.snapshot import Snapshot, Target, packed, unpacked


def aimed_at(bundle: Bundle, target: Target) -> Bundle:
    """Give a branch's bundle another target. It keeps its bytes, and so still shows whether it is intact."""
    return bundle.read_as(evidence=_evidence([bundle], target))


def joined(bundles: Sequence[Bundle], target: Target) -> Bundle:
    """Seal several as one. A session or a run that several have is taken from the first."""
    first = _leading(bundles)
    evidence = stored_form(_evidence(bundles, target))
    return Bundle.seal(stored_form(first.declarations), evidence, ruleset=first.content.ruleset)


def _leading(bundles: Sequence[Bundle]) -> Bundle:
    """Find the one that gives the declarations. CI declares nothing."""
    authored = (bundle for bundle in bundles if bundle.evidence.records.changes[-1].shows_work)
    return next(authored, bundles[0])


def _evidence(bundles: Sequence[Bundle], target: Target) -> Evidence:
    assert isinstance(target.code, BranchChange)
    change = target.code.model_copy(deep=True, update={"contributions": []})
    lists: dict[str, list[Any]] = {"packages": list(target.packages), "alike": list(target.alike)}
    lists |= {"statements": list(target.statements or ()), "revised": list(target.revised)}
    for number, bundle in enumerate(bundles, 1):
        records = _renamed_apart(bundle.evidence.records, change, number)
        assert records.change
        left_out = {source.name for source in lists.get("sources", [])} | _of_the_base(records, target)
        left_out |= {contribution.source for contribution in change.contributions}
        left_out |= {coverage.ref.source for coverage in lists.get("coverage", [])}
        if number > 1 or target.statements is not None:
            left_out |= {said.ref.source for said in records.statements if said.is_of_the_change}
        for contribution in (found for found in records.change.contributions if found.source not in left_out):
            change.contributions.append(contribution.model_copy(update={"clone": contribution.clone or str(number)}))
        editors = {file.path_digest: file.by for file in records.change.files}
        for file in change.files:
            file.by = list(dict.fromkeys([*file.by, *editors.get(file.path_digest, [])]))
        snapshots = [pair for pair in unpacked(records.snapshots) if pair[0].ref.source not in left_out]
        rebased = {snapshot: target.rebased(snapshot) for snapshot in dict.fromkeys(pair[1] for pair in snapshots)}
        own = dict(records) | {"snapshots": list(packed((record, rebased[seen]) for record, seen in snapshots))}
        for kind, listed in own.items():
            if isinstance(listed, list):  # A kind that this version does not know may have any shape.
                lists.setdefault(kind, []).extend(record for record in listed if _source(record) not in left_out)
    lists["packages"] = list({(found.folder, found.language): found for found in reversed(lists["packages"])}.values())
    whole = Records.model_construct(None, **lists | {"changes": [change]})
    return _leading(bundles).evidence.model_copy(update={"records": whole})


def _source(record: Any) -> object:
    return record.ref.source if hasattr(record, "ref") else getattr(record, "name", None)


def _of_the_base(records: Records, target: Target) -> set[str]:
    """Name the sources whose work has become part of the base, as a stacked branch's parent has."""
    assert records.change
    assert isinstance(target.code, BranchChange)
    own = {(commit.at, commit.subject) for commit in target.code.commits}
    landed = [commit.at for commit in records.change.commits if (commit.at, commit.subject) not in own]
    if not landed or not (moved := target.other_bases.get(records.change.base)):
        return set()
    until = max(landed) + timedelta(seconds=1)  # A commit's time has whole seconds.
    leads = {session.id: session.parent or session.id for session in records.sessions}
    sources = {session.id: session.ref.source for session in records.sessions}
    work = {source: sources.get(leads[name], source) for name, source in sources.items()}
    runs = [command for command in records.commands if command.verifications]
    later = {edit.ref.source for edit in records.edits if not edit.at or edit.at > until}
    later |= {run.ref.source for run in runs if run.by == "capture" and (not run.at or run.at > until)}
    later |= {record.ref.source for record, seen in unpacked(records.snapshots) if _holds_own_work(seen, target)}
    beneath = {edit.ref.source for edit in records.edits if edit.path_digest in moved}
    beneath |= {run.ref.source for run in runs if run.by == "capture"}
    landed_work = {work.get(source, source) for source in beneath} - {work.get(source, source) for source in later}
    return {source.name for source in records.sources if work.get(source.name, source.name) in landed_work}


def _holds_own_work(seen: Snapshot, target: Target) -> bool:
    differing = {difference.digest for difference in target.compare(seen)}
    return any(file.path_digest not in differing for file in target.code.files)


def _renamed_apart(records: Records, taken: BranchChange, number: int) -> Records:
    """Give a new name to each source that has the name of another session's."""
    keys = {contribution.source: contribution.key for contribution in taken.contributions}
    own = records.change.contributions if records.change else []
    clashing = [found.source for found in own if keys.get(found.source, found.key) != found.key]
    return Records.model_validate(_renamed(stored_form(records), clashing, f"{number}/")) if clashing else records


def _renamed(value: Any, names: Collection[str], prefix: str) -> Any:
    if isinstance(value, dict):
        return {key: _renamed(inner, names, prefix) for key, inner in value.items()}
    if isinstance(value, list):
        return [_renamed(inner, names, prefix) for inner in value]
    return prefix + value if isinstance(value, str) and value in names else value
