"""Finds the commit that added each sign-off, which orders them and dates one that has no date.

The file's versions are compared by their sign-offs and not by their lines, so that adding another one to the same
line, rewording a note or reformatting the file renews none.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from typing import Any

from reporter.git.base import is_shallow
from reporter.git.contents import contents_of
from reporter.git.history import versions_of
from reporter.git.program import Repository
from reporter.model.config import AddedSignoff, Release, Signoff
from reporter.model.limits import MAX_YAML_BYTES
from reporter.workflows.check.settings import ConfigFile

Key = tuple[str, ...]
_NULLS = ("", "null", "~")
_KEYS = ("task", "by", "decision", "commit")


def dated(setting: ConfigFile, repository: Repository | None, tip: str) -> list[Release]:
    """One that is not committed yet is being given now, and stays without a date."""
    releases = setting.config.releases
    if not repository or not any(release.signoffs for release in releases):
        return releases
    path, commit = repository.name_of(setting.file), repository.commit(tip)
    times, seen = _times_added(repository, commit, path) if path and commit else {}, Counter[Key]()

    def with_date(release: Release, signoff: Signoff) -> Signoff:
        seen[key := _key(release.name, dict(signoff))] += 1
        if (key, seen[key]) not in times:
            return signoff
        at = times[key, seen[key]]
        added = {"date": signoff.date or (at and at.date()), "added_at": at, "had_a_date": bool(signoff.date)}
        return AddedSignoff.model_validate(dict(signoff) | added)

    return [
        release.model_copy(update={"signoffs": [with_date(release, signoff) for signoff in release.signoffs]})
        for release in releases
    ]


def _times_added(repository: Repository, tip: str, path: str) -> dict[tuple[Key, int], datetime | None]:
    """Sign-offs that are alike are numbered, since a reviewer may say the same again of later evidence."""
    with contents_of(repository) as contents:
        held_by = cache(lambda blob: _signoffs_in(contents.read(blob, MAX_YAML_BYTES)))
        present = held_by(contents.blob(tip, path)) or Counter()
        waiting = {(key, number + 1) for key, count in present.items() for number in range(count)}
        times: dict[tuple[Key, int], datetime | None] = dict.fromkeys(waiting)
        # In a shallow clone the oldest commit seems to add everything.
        at_first = None if is_shallow(repository) else Counter[Key]()
        for second, before, after in versions_of(repository, tip, path):
            if not waiting:
                break
            had, has = held_by(before) if before else at_first, held_by(after)
            if had is not None:
                added = {(key, n) for key, n in waiting if had[key] < n and (has is None or has[key] >= n)}
                times |= dict.fromkeys(added, datetime.fromtimestamp(second, UTC))
                waiting -= added
    return times


def _signoffs_in(data: bytes | None) -> Counter[Key] | None:
    """It is None if that version cannot be read."""
    import yaml  # Its parser in C reads a long history in a fiftieth of the time that the one for settings takes.

    try:
        releases = _mappings(yaml.load(data, yaml.CBaseLoader) if data else None, "releases")
    except yaml.YAMLError:
        return None
    found = (_key(release.get("name"), given) for release in releases for given in _mappings(release, "signoffs"))
    return None if data is None else Counter(found)


def _mappings(parent: Any, key: str) -> Iterator[dict[str, Any]]:
    value = parent.get(key) if isinstance(parent, dict) else None
    return (item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict))


def _key(release: object, signoff: dict[str, Any]) -> Key:
    texts = (
        value.strip().casefold() if isinstance(value, str) else "" for value in (release, *map(signoff.get, _KEYS))
    )
    has_a_date = signoff.get("date") not in (None, *_NULLS)
    return *("" if text in _NULLS else text for text in texts), "dated" * has_a_date
