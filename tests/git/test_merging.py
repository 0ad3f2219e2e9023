import pytest

from reporter.git.contents import contents_of
from reporter.git.merging import edit_gives
from reporter.git.program import Repository
from tests.git_world import Repo


@pytest.mark.parametrize(
    ("before", "after", "start", "end", "is_same"),
    [
        ("Abcde", "AbcdE", "abcde", "abcdE", True),
        ("xyabcde", "xyabce", "abcde", "abce", True),
        ("Abcde", "AbcdE", "abcde", "abcdX", False),
        ("abc", "aBc", "axc", "aBc", False),
        ("abcde", "AbcdE", "Abcde", "AbcdE", False),
        ("\0Abcde", "\0AbcdE", "\0abcde", "\0abcdE", False),
    ],
    ids=["beside another edit", "further down", "another result", "a conflict", "more than that edit", "binary"],
)
@pytest.mark.parametrize("has_end", [True, False])
def test_whether_two_changes_are_the_same_edit(tmp_path, has_end, before, after, start, end, is_same):
    repository = Repository(Repo(tmp_path).root)
    texts = ("".join(f"{letter}\r\n" for letter in text).encode() for text in (before, after, start, end))
    old, new, first, last = (repository.write_object("blob", text) for text in texts)
    if not has_end and end != after:
        (tmp_path / ".git/objects" / last[:2] / last[2:]).unlink()
    with contents_of(repository) as contents:
        assert edit_gives(contents, (old, new), first, last) == is_same
