"""The engineer's guide, and the two that go on from it."""


def test_from_an_empty_repository_to_the_comment(reader):
    reader.follows("pull-requests.md")
    comment = (reader.home / "comment.md").read_text("utf-8")
    assert [text in comment for text in ("Add up the prices", "1 test passed", "test_total")] == [True] * 3
    reader.types("git clone -q -b totals ../origin.git ../ci && cd ../ci && reporter fetch")
    assert "outcome pass" in reader.types("cd ../ci && reporter check --against origin/main --require-pass")


def test_the_other_guides_follow_on(reader):
    reader.follows("pull-requests.md")
    reader.types("git switch main && git merge --no-ff -m 'Merge totals' totals && git push origin HEAD")
    assert "Can we ship? Yes" in reader.follows("releases.md")
    assert "repo.missing" in reader.follows("ci.md")
