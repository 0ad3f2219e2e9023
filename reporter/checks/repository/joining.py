"""Makes one bundle of several about one branch, so that the rules see every teammate's sessions side by side.

It works on the stored JSON, so that records of any kind and version come along.
"""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from reporter.model.bundle import Bundle, header_of, stored_form
from reporter.model.change import BranchChange, Drift

Json = dict[str, Any]

_DRIFT_LISTED = 20


class Part(NamedTuple):
    bundle: Bundle
    moved: Sequence[str] = ()
    """The files that changed since it was made."""


def joined(present: Bundle, parts: Iterable[Part]) -> Bundle:
    """`present` is one of the parts, and gives the change. A session that several have comes from the first."""
    whole = json.loads(present.data)
    change = whole["evidence"]["records"]["changes"][-1]
    records: dict[str, list[Json]] = {}
    contributions: list[Json] = []
    for index, (bundle, moved) in enumerate(parts, 1):
        own = json.loads(bundle.data)["evidence"]["records"]
        own = _renamed(own, _clashes(own["changes"][-1], contributions, index))
        its_change = own.pop("changes")[-1]
        _credit(change, its_change)
        taken = {each["name"] for each in records.get("sources", [])}
        contributions += [each for each in its_change.get("contributions", []) if each["source"] not in taken]
        for seen in own.get("code_seen", []) if moved else ():
            drift = [stored_form(Drift(path=path)) for path in moved[:_DRIFT_LISTED]]
            seen["drift"] = drift + [each for each in seen.get("drift", []) if each["path"] not in moved]
        for kind, listed in (pair for pair in own.items() if isinstance(pair[1], list)):
            records.setdefault(kind, []).extend(each for each in listed if _source(each) not in taken)
    whole["evidence"]["records"] = records | {"changes": [change | {"contributions": contributions}]}
    return Bundle.seal(whole["declarations"], whole["evidence"], **header_of(whole))


def adds_to(change: BranchChange, others: Iterable[BranchChange]) -> bool:
    """Whether it has a session or capture that the others lack."""
    known = {each.key for other in others for each in other.contributions}
    return any(each.key not in known for each in change.contributions)


def _source(record: Any) -> str | None:
    """A record of a kind that this version does not know may have any shape."""
    match record:
        case {"ref": {"source": str(name)}} | {"name": str(name)}:
            return name
    return None


def _clashes(change: Json, taken: list[Json], index: int) -> dict[str, str]:
    """A new name for each source that has the name of another session's."""
    keys = {each["source"]: each["key"] for each in taken}
    clashing = (
        each for each in change.get("contributions", []) if keys.get(each["source"], each["key"]) != each["key"]
    )
    return {each["source"]: f"{index}/{each['source']}" for each in clashing}


def _renamed(value: Any, names: dict[str, str]) -> Any:
    if names and isinstance(value, dict):
        return {key: _renamed(each, names) for key, each in value.items()}
    if names and isinstance(value, list):
        return [_renamed(each, names) for each in value]
    return names.get(value, value) if isinstance(value, str) else value


def _credit(change: Json, other: Json) -> None:
    editors = {each["path_digest"]: each.get("by", []) for each in other.get("files", [])}
    for file in change.get("files", []):
        if by := list(dict.fromkeys([*file.get("by", []), *editors.get(file["path_digest"], [])])):
            file["by"] = by
