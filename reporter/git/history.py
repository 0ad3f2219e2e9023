"""Reads what a range of commits holds. Each question takes one git process."""

import re
from collections.abc import Collection, Iterable, Iterator

from reporter.git import graph, refs
from reporter.git.hashing import RAW_DIFF, raw_sides
from reporter.git.program import Repository, as_lines
from reporter.git.working_tree import TRUNK_NAMES

WAIVER_TRAILER = "Reporter-Waive"

_BRANCHES = ("refs/heads", "refs/remotes")
# Not git's own parser, which sees only a message's last paragraph: a squash leaves trailers in the middle.
_WAIVER = re.compile(rf"^{WAIVER_TRAILER}[ \t]*:(.*(?:\n[ \t]+\S.*)*)", re.IGNORECASE | re.MULTILINE)


def waiver_trailers(repository: Repository, base: str, head: str) -> list[tuple[str, str]]:
    """Give the rule and the reason of each `Reporter-Waive: RULE REASON` in the commits. Either may be empty."""
    options = ("--no-show-signature", "--encoding=UTF-8", "--reverse", "--format=%B%x00", "--end-of-options")
    return trailers_in(repository.run("log", *options, head, f"^{base}", "--").decode(errors="replace"))


def trailers_off_the_trunk(
    repository: Repository, trunk: str, tips: Collection[str]
) -> dict[str, list[tuple[str, str]]]:
    """For each commit that a branch has and the trunk lacks, give the waivers of that branch up to it."""
    parents = graph.ancestry(repository, [*refs.listed(repository, *_BRANCHES).values(), f"^{trunk}"])
    ranges = {tip: graph.reachable(parents, tip) for tip in tips if tip in parents}
    texts = graph.texts(repository, {commit for own in ranges.values() for commit in own})
    return {tip: trailers_in(*(texts[commit].message for commit in reversed(own))) for tip, own in ranges.items()}


def versions_of(repository: Repository, tip: str, path: str) -> Iterator[tuple[int, str | None, str | None]]:
    """Yield the time of each commit that edited a file, newest first, with the file's ids before and after.

    A rebase or a squash gives a commit a later time than that at which it was written, so the earlier one counts.
    """
    options = ("--no-merges", "--topo-order", "--follow", "--root", "--no-show-signature", "--format=%at %ct")
    second = 0
    for line in repository.line("log", *options, "--raw", "--no-abbrev", tip, "--", f":(literal){path}").split("\n"):
        if line.startswith(":"):
            yield second, *raw_sides(line.partition("\t")[0])
        elif line:
            second = min(map(int, line.split()))


def trailers_in(*messages: str) -> list[tuple[str, str]]:
    written = (text for message in messages for text in _WAIVER.findall(message.replace("\r", "")))
    parts = (" ".join(text.split()).partition(" ") for text in written)
    return list(dict.fromkeys((rule.strip("`:,").lower(), reason.lstrip("-: ")) for rule, _, reason in parts))


def unpushed(
    repository: Repository, heads: Iterable[str], remote: str, since: int | None = None
) -> tuple[set[str], set[tuple[str, str | None]]]:
    """Find the commits that a remote is not known to have, and each path with each content that they give it.

    Those on any remote's trunk are left out: a new fork is known to have nothing, and old work is not what is pushed.
    With `since`, the remote has lost things, so all commits from that second on count.
    """
    options = ("-z", *RAW_DIFF, "--root", "--no-show-signature", "--format=%H", "--no-relative", "--stdin")
    if since is None:
        patterns = (f"refs/remotes/*/{name}" for name in ("HEAD", *TRUNK_NAMES))
        trunks = [f"^{commit}" for commit in refs.listed(repository, *patterns).values()]
        log = repository.run("log", *options, "--not", f"--remotes={remote}", stdin=as_lines((*heads, *trunks)))
    else:
        log = repository.run("log", *options, f"--max-age={since}", stdin=as_lines(heads))
    diffs = dict(graph.read_diffs(log))
    return set(diffs), {(path, after) for diff in diffs.values() for path, (_, after) in diff.items()}


def branches_at(repository: Repository, commit: str) -> set[tuple[str | None, str]]:
    """Give the remote, or None, and the name of each branch that ends at a commit."""
    names = (ref.split("/", 2)[1:] for ref in refs.listed(repository, f"--points-at={commit}", *_BRANCHES))
    found = (name.partition("/")[::2] if kind == "remotes" else (None, name) for kind, name in names)
    return {(remote, name) for remote, name in found if name != "HEAD"}
