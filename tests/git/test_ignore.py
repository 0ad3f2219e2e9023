import pytest

from reporter.git.ignore import ignore_in_git, would_be_committed
from tests.git_world import Repo


@pytest.mark.parametrize("name", ["run.json", "#1.json", "!a", "a[1]*.json", "trailing ", "é.json"])
def test_only_the_named_file_is_ignored(tmp_path, name):
    Repo(tmp_path).write({f"raw/{name}": "x", "raw/a1.json": "x", f"raw/deeper/{name}": "x"})
    file, *others = (tmp_path / "raw" / each for each in (name, "a1.json", f"deeper/{name}"))
    ignore_in_git(file)
    assert would_be_committed([file, *others]) == others


def test_an_entry_is_added_once_on_its_own_line(tmp_path):
    (tmp_path / ".gitignore").write_bytes(b"*.log")
    ignore_in_git(tmp_path / "run.json")
    ignore_in_git(tmp_path / "run.json")
    assert (tmp_path / ".gitignore").read_bytes() == b"*.log\n/run.json\n"


def test_a_tracked_file_is_committed_even_if_ignored(tmp_path):
    Repo(tmp_path).write({".gitignore": "src\nraw\n", "raw/run.json": "x"})
    paths = [tmp_path / "src/cart.py", tmp_path / "src"]
    assert would_be_committed([*paths, tmp_path / "raw"]) == paths


def test_nothing_is_committed_outside_git(tmp_path):
    (tmp_path / "run.json").touch()
    assert would_be_committed([tmp_path / "run.json"]) == []
