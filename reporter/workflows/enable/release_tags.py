"""Works out the lines of reporter.yaml that make releases of a repository's tags, and judge none that exists."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from reporter.git import graph
from reporter.git.program import Repository
from reporter.model.config import RepoConfig
from reporter.workflows.release.clone import unjudged
from reporter.workflows.release.spans import BRANCH_MARKS, Spans, Version, is_release

_NO_RELEASE = re.compile(r"^!|(?<![a-z])(?:refs|nightly|snapshot|canary|vendor|upstream|archive|backup)(?![a-z])")
_MOST_PREFIXES = 8
"""With more packages than this, one glob stands for all whose tags are spelled alike."""
_ENDINGS = ("*", "[0-9]*", "[0-9]*.*", "[0-9]*.*.*")


def release_settings(repository: Repository) -> list[str]:
    """There are none if no tag is a version."""
    tags = graph.tags(repository)
    if not (globs := list(_globs(_versions(tags), {tag.name for tag in tags}))):
        return []
    tags = [tag for tag in tags if is_release(tag.name, globs)]
    spans, last = Spans(graph.ancestry(repository, {tag.commit for tag in tags}), tags), list[str]()
    judged = sorted(spans.tags, key=lambda tag: (tag.made_at, spans.position[tag.commit]))
    while judged:
        last.append(judged.pop().name)
        covered = unjudged(spans, RepoConfig(releases_after=last[-1:]))
        judged = [tag for tag in judged if tag not in covered]
    return [f"release_tags: {_quoted(globs)}", f"releases_after: {_quoted(last)}"]


def _versions(tags: Sequence[graph.Tag]) -> dict[str, Version]:
    """Leave out the tags that name something else, and those that move, such as `v1` beside `v1.4.2`."""
    read = {tag: version for tag in tags if (version := Version.of(tag.name)).numbers}
    read = {tag: version for tag, version in read.items() if not _NO_RELEASE.search(version.series)}
    dotted = {tag: version for tag, version in read.items() if "." in tag.name.removeprefix(version.prefix)}
    read = dotted or {tag: version for tag, version in read.items() if version.series in ("", "r", "release")}
    moving = {(tag.commit, version.prefix, version.numbers[:-1]) for tag, version in read.items()}
    series = Counter(version.series for version in read.values())
    return {
        tag.name: version
        for tag, version in read.items()
        if (tag.commit, version.prefix, version.numbers) not in moving and version.suffix not in BRANCH_MARKS
        # Beside plain versions, a single `before-django-4.2` is no package's release.
        if not (series[""] and series[version.series] == 1 and version.series and version.prefix[-1] not in "v@")
    }


def _globs(versions: dict[str, Version], names: set[str]) -> Iterator[str]:
    """For each prefix, give the plainest glob that takes all its versions and the fewest other tags."""
    is_many = len({version.prefix for version in versions.values()}) > _MOST_PREFIXES
    wanted, taken = defaultdict[str, set[str]](set), set[str]()
    for name, version in versions.items():
        wanted[re.sub(r".*[^\W_](?=[\W_]+v?$)", "*", version.prefix) if is_many else version.prefix].add(name)
    for prefix, own in sorted(wanted.items()):
        globs = [prefix + rest for rest in _ENDINGS[2 if "*" in prefix else 0 if prefix else 1 :]]
        matched = {glob: {name for name in names if is_release(name, [glob])} for glob in globs}
        yield (best := min((glob for glob in globs if own <= matched[glob]), key=lambda glob: len(matched[glob])))
        taken |= matched[best]
    yield from (f"!*{mark}" for mark in BRANCH_MARKS if any(name.endswith(mark) for name in taken))


def _quoted(values: list[str]) -> str:
    return json.dumps(values if len(values) > 1 else values[0], ensure_ascii=False)
