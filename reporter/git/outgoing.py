"""Which evidence goes along with a push.

Invariant: only this clone's own bundles go, and only those whose code the remote gets or has at a pushed commit.
"""

from collections.abc import Iterable, Iterator, Mapping

from reporter.git import history, refs
from reporter.git.entries import Copy, StoredBundle, Withdrawn
from reporter.git.store import Store
from reporter.model.code import path_digest
from reporter.model.selection import latest


def outgoing(
    store: Store, remote: str, pushed: Mapping[str, str | None], also: Iterable[StoredBundle] = ()
) -> list[Copy]:
    """`pushed` has each commit that is pushed, with its branch's name. Withdrawals that the remote lacks go too."""
    origin = store.remotes.origin(remote)
    there = {each.id: each for each in store.copies if each.origin == origin}
    own = [each for each in store.entries if each.origin == refs.OWN and not each.problem]
    unsent = [each for each in latest(own) if each.id not in there]
    bundles = {each.id: each for each in (*_about(store, origin, unsent, pushed), *also) if each.id not in there}
    withdrawn = [each for each in store.copies if isinstance(each, Withdrawn) and each.origin == refs.OWN]
    pending = [each for each in withdrawn if each.id in there and not isinstance(there[each.id], Withdrawn)]
    return [*pending, *bundles.values()]


def _about(
    store: Store, origin: refs.Origin, own: list[StoredBundle], pushed: Mapping[str, str | None]
) -> Iterator[StoredBundle]:
    heads = {commit: name for commit, name in pushed.items() if commit.strip("0")}
    if not own or not heads:
        return
    commits, changes = history.unpushed(store.repository, heads, origin.name)
    new = {(path_digest(path), blob) for path, blob in changes}
    trees: dict[str, dict[str, str]] = {}

    def tree(commit: str) -> dict[str, str]:
        if commit not in trees:
            trees[commit] = {path_digest(path): blob for path, blob in store.repository.tree(commit).items()}
        return trees[commit]

    for entry in own:
        label = entry.label
        files = (label.code or label.others).items()
        named = (head for head, name in heads.items() if head == label.commit or (name and name == label.branch))
        is_brought = files <= new if files else label.commit in commits
        if is_brought or any(
            all(file in new or tree(head).get(file[0]) == file[1] for file in files) for head in named
        ):
            yield entry
