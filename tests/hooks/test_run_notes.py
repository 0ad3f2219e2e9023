import json

import pytest

from reporter.git.run_notes import notes
from reporter.git.run_notes import tree_state as tree_states
from reporter.git.run_notes.health import note_trouble, troubles
from reporter.git.run_notes.notes import RunNote, read_notes, write_note
from reporter.git.run_notes.tree_state import TreeState, tree_state
from reporter.git.run_notes.worktree import enabled_worktree, worktree_at
from tests.git_world import Repo


def committed_changes(repo, since):
    """What git itself commits of the working tree."""
    repo.commit()
    fields = repo.git("diff-tree", "-r", "-z", "--no-renames", since, "HEAD").split("\0")[:-1]
    blobs = (each.split()[3] for each in fields[::2])
    return {path: blob if blob.strip("0") else None for blob, path in zip(blobs, fields[1::2], strict=True)}


def test_a_clean_tree_is_its_commit(repo):
    assert tree_state(repo.root / "src")[1:] == (repo.git("rev-parse", "HEAD"), "main", {}, [], True)


def test_the_state_is_what_git_would_commit(repo):
    repo.commit({".gitattributes": "*.txt text eol=crlf\n", ".gitignore": "*.log\n", "old.py": "a = 1\n"})
    repo.write({"src/cart.py": "staged\n", "gone.py": "x\n"}).git("add", "-A")
    repo.git("mv", "old.py", "new name.py")
    repo.write({"src/cart.py": "total = 1\n", "lines.txt": "a\r\nb\r\n", "run.log": "x", 'odd\n"é/a b.py': "y"})
    (repo.root / "src/tax.py").unlink()
    (repo.root / "gone.py").unlink()
    (repo.root / "link.py").symlink_to("nowhere")
    index = (repo.root / ".git/index").read_bytes()
    state = tree_state(repo.root)
    assert (repo.root / ".git/index").read_bytes() == index
    assert sorted(state.untracked) == ["lines.txt", "link.py", 'odd\n"é/a b.py']
    assert repo.git("cat-file", "blob", state.files["src/cart.py"]) == "total = 1"
    assert state.files == committed_changes(repo, state.commit)


def test_only_the_text_of_source_files_is_kept(repo):
    state = tree_state(repo.write({"output.txt": "a password\n"}).root)
    assert state.files["output.txt"] not in repo.git("cat-file", "--batch-all-objects", "--batch-check")
    assert not list((repo.root / ".git/reporter").iterdir())


def test_before_the_first_commit_and_on_a_detached_head(repo):
    repo.git("switch", "--detach")
    assert tree_state(repo.root).branch is None
    repo.git("switch", "--orphan", "fresh")
    state = tree_state(repo.write({"a.py": "1\n"}).root)
    assert (state.commit, state.branch, list(state.files)) == (None, "fresh", ["a.py"])


def test_a_conflict(repo):
    repo.branch().commit({"src/cart.py": "total = 1\n"}).commit_on_main({"src/cart.py": "total = 2\n"})
    with pytest.raises(AssertionError):
        repo.git("merge", "main")
    assert tree_state(repo.root).files == {"src/cart.py": repo.git("hash-object", "src/cart.py")}


def test_a_submodule_counts_by_its_commit_and_belongs_to_the_repository_that_is_enabled(repo, tmp_path):
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", Repo(tmp_path / "lib").root, "lib")
    repo.commit({"reporter.yaml": ""})
    inner = Repo(repo.root / "lib").commit({"more.py": ""})
    Repo(repo.root / "vendored")
    assert tree_state(repo.root).files == {"lib": inner.git("rev-parse", "HEAD")}
    assert (worktree_at(inner.root).root, enabled_worktree(inner.root).root) == (str(inner.root), str(repo.root))


def test_untracked_files_past_the_limit(repo, monkeypatch):
    monkeypatch.setattr(tree_states, "MAX_UNTRACKED", 1)
    state = tree_state(repo.write({"a/b/deep.js": "", "near.py": ""}).root)
    assert (state.untracked, state.complete) == (["near.py"], False)


def note(call, line="1", session="one", **states):
    states = {name: TreeState(at, None, None, {}, []) for name, at in states.items()}
    return RunNote("claude", session, call, line, "/shop", **states)


def test_ends_are_joined_to_their_starts_across_worktrees_and_agents(repo, tmp_path):
    repo.git("worktree", "add", "-q", tmp_path / "other")
    written = [note("a", before=1), note("a", session="two", before=2), note("b", before=3), note("a", after=4)]
    written += [note(None, "2", before=5), note(None, "2", after=6), note("c", after=7)]
    for each in written:
        write_note(worktree_at(tmp_path / "other"), each)
    (repo.root / ".git/reporter/runs/0-cut.json").write_text(json.dumps(written[0]._asdict())[:40])
    times = [(each.before and each.before.at, each.after and each.after.at) for each in read_notes(repo.root)]
    assert times == [(1, 4), (2, None), (3, None), (5, 6), (None, 7)]
    assert read_notes(repo.root, "two") == [written[1]]
    assert read_notes(tmp_path) == []


def test_notes_and_troubles_stay_bounded(repo, monkeypatch):
    monkeypatch.setattr(notes, "MAX_NOTES", 3)
    monkeypatch.setattr(notes, "_PRUNE_ONE_IN", 1)
    worktree = worktree_at(repo.root)
    for number in range(30):
        write_note(worktree, note(str(number), before=number))
        note_trouble(worktree, "Trouble")
    assert [each.call for each in read_notes(repo.root)] == ["27", "28", "29"]
    assert len(troubles(worktree)) == 20
    worktree.prune("runs", 3, 1)
    assert [each.call for each in read_notes(repo.root)] == ["29"]
