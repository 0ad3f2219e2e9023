"""What a clone has of the releases, and what it lacks."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from reporter.checks.release.release_log import UNRELEASED, ReleaseLog
from reporter.checks.rule import quote
from reporter.git import graph, transfer
from reporter.git.base import is_shallow
from reporter.git.branch import default_branch
from reporter.git.program import Repository
from reporter.git.store import Store
from reporter.git.working_tree import TRUNK_NAMES, changes_since
from reporter.model.config import RepoConfig
from reporter.model.errors import ReporterError, did_you_mean
from reporter.model.roles import needs_testing
from reporter.workflows.release.spans import Spans, is_release

FETCH_TAGS = "If it was tagged elsewhere, run `git fetch --tags`."
SHALLOW = (
    "This clone is shallow, so it does not show what is in a release. Fetch the history and the tags with "
    "`git fetch --unshallow --tags`, `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab."
)


def release_tags(repository: Repository, config: RepoConfig) -> list[graph.Tag]:
    """List those that match `release_tags`, and those that have the name of a listed release."""
    listed = {release.name for release in config.releases}
    return [tag for tag in graph.tags(repository) if tag.name in listed or is_release(tag.name, config.release_tags)]


def trunk_tip(repository: Repository) -> str | None:
    """Give the tip of the default branch, with the commits that are not pushed yet."""
    if not (head := repository.commit("HEAD")):
        return None
    with suppress(ReporterError):
        name = default_branch(repository, head)
        tip = repository.commit(f"refs/remotes/{name}") or repository.commit(f"refs/heads/{name}")
        local = repository.commit(f"refs/heads/{name.rpartition('/')[2]}")
        return local if tip and local and repository.merge_base(tip, local) == tip else tip or head
    return head


def release_before(repository: Repository, config: RepoConfig) -> str | None:
    """If a release is checked out and unedited, give the release before it, or else the first commit."""
    if not config.release_tags or repository.current_branch() not in (None, *TRUNK_NAMES):
        return None
    tags, commit = release_tags(repository, config), repository.commit("HEAD")
    if not commit or all(tag.commit != commit for tag in tags):
        return None
    if any(map(needs_testing, changes_since(repository, [commit])[0])):
        return None
    if is_shallow(repository):
        raise ReporterError(SHALLOW)
    spans = Spans(graph.ancestry(repository, {tag.commit for tag in tags}), tags)
    span = spans.of_tag(next(tag for tag in reversed(spans.tags) if tag.commit == commit))
    roots = (own for own in span.commits if not spans.graph[own])
    return f"refs/tags/{span.previous.name}" if span.previous else min(roots, default=None)


def planned(config: RepoConfig, names: Iterable[str]) -> list[ReleaseLog]:
    """Give a log for each of these releases that has no tag here, though its name is that of one."""
    doubt = f"There is no such tag here, so the release's changes are not known. {FETCH_TAGS}"
    tags = (name for name in names if name != UNRELEASED and is_release(name, config.release_tags))
    return [ReleaseLog(name, tagged=True, doubts=(doubt,)) for name in tags]


def unjudged(spans: Spans, config: RepoConfig) -> set[graph.Tag]:
    """Give the tags up to `releases_after`. A fix to an old version that is tagged later is judged."""
    found, order = set(), {tag: index for index, tag in enumerate(spans.tags)}
    for last in (tag for tag in spans.tags if tag.name in _last_unjudged(config)):
        lower = (tag for tag in spans.tags[: order[last] + 1] if not spans.is_above(tag, last))
        found |= {tag for tag in lower if tag.made_at <= last.made_at or tag.commit == last.commit}
        found |= {tag for tag in spans.tags if spans.is_above(last, tag)}
    return found


def _last_unjudged(config: RepoConfig) -> list[str]:
    return [name.removeprefix("refs/tags/") for name in config.releases_after]


def doubts(store: Store, config: RepoConfig, tags: list[graph.Tag]) -> Iterator[str]:
    """Say what this clone may lack of every release."""
    if store.remotes.main and not transfer.has_fetched(store):
        yield "This clone has never fetched the stored evidence. Get it with `reporter fetch`."
    if not tags:
        yield "No tag in this clone matches `release_tags`. If there are releases, run `git fetch --tags`."
        return
    names = [tag.name for tag in tags]
    for name in (name for name in _last_unjudged(config) if name not in names):
        cure = did_you_mean(name, names) or FETCH_TAGS
        yield f"`releases_after` names {quote(name)}, which is no release's tag here. {cure}"
