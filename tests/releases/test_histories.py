"""The list of a release's changes agrees with git's own log, whatever the shape of the history."""

import random
import subprocess
from collections import Counter
from datetime import UTC, datetime

import pytest

from reporter.git import graph
from reporter.git.contents import contents_of
from reporter.git.program import Repository
from reporter.model.code import path_digest
from reporter.model.label import Label
from reporter.workflows.release.labelled import LabelledBundle
from reporter.workflows.release.reading import ReleaseReader
from reporter.workflows.release.spans import Spans
from tests.git_world import Repo


class History:
    """Commits are numbers, and each file holds the number of the commit that wrote it."""

    def __init__(self):
        self.trees, self.parents, self.stream = [{}], [()], []

    def commit(self, *parents, changes=(), ours=False):
        """A merge takes the newest text of each file, or with `ours` the first parent's."""
        number, tree = len(self.trees), {}
        for parent in parents[:1] if ours else parents:
            tree |= {path: max(text, tree.get(path, 0)) for path, text in self.trees[parent].items()}
        tree |= dict.fromkeys(changes, number)
        self.trees.append(tree)
        self.parents.append(parents)
        self.stream += ["reset refs/heads/work", "commit refs/heads/work", f"mark :{number}"]
        self.stream += [f"committer Test <test@example.com> {10**9 + number} +0000", f"data <<.\nWork {number}\n."]
        self.stream += [f"{'merge' if index else 'from'} :{parent}" for index, parent in enumerate(parents)]
        self.stream += [f"M 644 inline {path}\ndata <<.\n{text}\n." for path, text in tree.items()]
        return number

    def tag(self, name, commit):
        self.stream += [f"reset refs/tags/{name}", f"from :{commit}"]

    def write(self, root):
        self.repo, marks = Repo(root), root / ".git/marks"
        command = ["git", "fast-import", "--quiet", "--force", f"--export-marks={marks}"]
        subprocess.run(command, cwd=root, input="\n".join([*self.stream, ""]), text=True, check=True)
        self.ids = {int(mark[1:]): commit for mark, commit in map(str.split, marks.read_text().splitlines())}
        return self

    def releases(self, tested=()):
        """Give each release's span and changes. Each of `tested` is a commit that has evidence of its own."""
        repository = Repository(self.repo.root)
        tags = graph.tags(repository)
        spans = Spans(graph.ancestry(repository, [tag.commit for tag in tags]), tags)
        pairs = [(self.ids[self.parents[number][0]], self.ids[number]) for number in tested]
        evidence = [_evidence(*pair, diff) for pair, diff in zip(pairs, graph.diffs(repository, pairs), strict=True)]
        wanted = list(map(spans.of_tag, spans.tags))
        with contents_of(repository) as contents:
            reading = ReleaseReader(repository, contents, spans, wanted, evidence, [], set)
            return list(zip(wanted, reading.changes, strict=True))


def _evidence(base, commit, diff):
    code = {path_digest(path): after for path, (_, after) in diff.items()}
    return LabelledBundle(
        commit, Label(stored_at=datetime(2001, 1, 1, tzinfo=UTC), base=base, commit=commit, code=code)
    )


def generated(chance):
    """Five branches that fork from and merge each other. Both main and stable are tagged."""
    history, paths = History(), [f"src/file{number}.py" for number in range(12)]
    tips = [history.commit(changes=paths)] * 5
    history.tag("v1.0.0", tips[0])
    for step in range(1, 70):
        branch, *others = chance.sample(range(5), 3)
        draw, parents = chance.random(), list(dict.fromkeys(tips[index] for index in (branch, *others)))
        if draw < 0.35 and len(parents) > 1:
            own = chance.sample(paths, chance.random() < 0.1)
            tips[branch] = history.commit(*parents[: 3 if draw < 0.04 else 2], changes=own, ours=0.04 < draw < 0.06)
        elif draw < 0.45 and branch > 1:
            tips[branch] = tips[others[0]]
        else:
            tips[branch] = history.commit(tips[branch], changes=chance.sample(paths, chance.randint(0, 2)))
        if branch < 2 and chance.random() < 0.25:
            history.tag(f"v1.0.{step}" if branch else f"v1.{step}.0", tips[branch])
    return history


@pytest.mark.parametrize("seed", range(12))
def test_each_commit_is_in_one_change_and_nothing_that_was_shipped_is(seed, tmp_path):
    chance = random.Random(seed)
    history = generated(chance).write(tmp_path)
    git = history.repo.git
    parents = {history.ids[number]: [history.ids[p] for p in history.parents[number]] for number in history.ids}
    tested = [number for number in history.ids if len(history.parents[number]) == 1 and chance.random() < seed % 3 / 3]
    releases = history.releases(tested)
    assert len(releases) > 2
    for index, (span, changes) in enumerate(releases):
        # A tag is as old as its commit.
        lower = [other.tip for other, _ in releases[:index] if other.tag.made_at < span.tag.made_at]
        beneath = [
            other.tip for other, _ in releases if other.tip in git("rev-list", span.tip) and other.tip != span.tip
        ]
        log = set(git("rev-list", span.tip, "--not", *lower, *beneath).split())
        listed = Counter()
        for change in changes:
            first, last = change.line[0], change.line[-1]
            is_bare = change.kind == "resolution" or not parents[first]
            listed.update(change.line if is_bare else git("rev-list", last, f"^{parents[first][0]}").split())
        assert set(listed.values()) <= {1}
        assert listed.keys() <= log
        for commit in log - listed.keys():
            assert len(parents[commit]) > 1
            assert len(parents[commit]) > 2 or not git("show", "--remerge-diff", "--name-only", "--format=", commit)
        # What another line released in between differs too, and is not listed.
        if span.previous and set(git("rev-list", f"{span.previous.commit}...{span.tip}").split()) == log:
            differing = git("diff", "--name-only", span.previous.commit, span.tip).split()
            assert set(differing) <= {path for change in changes for path in change.diff}


def test_a_tested_change_is_found_under_any_number_of_merges(tmp_path):
    history = History()
    history.tag("v1", start := history.commit(changes=["src/cart.py"]))
    tip = tested = history.commit(start, changes=["src/cart.py"])
    tip = history.commit(tip, changes=["src/tax.py"])
    for _ in range(1100):
        tip = history.commit(start, tip)
    history.tag("v2", tip)
    _, changes = history.write(tmp_path).releases([tested])[-1]
    assert [(list(change.diff), bool(change.match)) for change in changes] == [
        (["src/cart.py"], True),
        (["src/tax.py"], False),
    ]


def test_merges_are_made_again_alike_in_whatever_order_they_are_asked_for(tmp_path):
    history = History()
    main = stable = history.commit(changes=["a.py", "b.py"])
    merges = []
    for _ in range(3):
        stable = history.commit(stable, changes=["a.py"])
        merges.append(main := history.commit(history.commit(main, changes=["b.py"]), stable))
    repository = Repository(history.write(tmp_path).repo.root)
    ancestry, asked = graph.ancestry(repository, [history.ids[main]]), [history.ids[merge] for merge in merges]
    for order in (asked, asked[::-1]):
        assert graph.resolutions(repository, ancestry, order) == {merge: {} for merge in asked}
