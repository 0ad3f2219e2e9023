"""The release manager's guide, followed by someone who has only followed the engineer's."""

import pytest

TEST = "from cart import total\n\n\ndef test_total():\n    assert total([1, 2]) == 3\n"


@pytest.mark.parametrize(
    "merge", ["git merge --no-ff -m 'Merge totals' totals", "git merge --squash totals && git commit -m Totals"]
)
def test_from_a_merged_branch_to_a_yes_a_no_its_cure_and_the_site(reader, merge):
    reader.writes("cart.py", "def total(prices):\n    return 0\n")
    reader.types("reporter enable && git add -A && git commit -m 'Turn on reporter' && git push origin HEAD")
    reader.types("git switch -c totals")
    reader.writes("cart.py", "total = sum\n")
    reader.writes("test_cart.py", TEST)
    reader.types("git add -A && git commit -m 'Add up the prices'")
    reader.types("reporter capture -- python -m pytest && git push origin HEAD")
    reader.types(f"git checkout - && {merge} && git push origin HEAD")
    trunk = reader.types("git branch --show-current")

    printed = reader.follows("releases.md")

    assert "git switch --detach v1.0.1" in printed
    assert reader.types("git branch --show-current") == trunk
    assert "Can we ship? Yes." in (reader.home / "release-notes.md").read_text("utf-8")
    first, second = ((reader.home / f"public/releases/v1.0.{n}/index.html").read_text("utf-8") for n in (0, 1))
    assert all(words in first for words in ("Can we ship? Yes.", "otals", "✓ tested"))
    assert all(words in second for words in ("Can we ship? Yes.", "Retry three times", "Covered by the run"))
    assert "releases/v1.0.1/index.html" in (reader.home / "public/index.html").read_text("utf-8")

    reader.types("git clone -q ../origin.git ../ci && cd ../ci && reporter fetch")
    assert "Can we ship? Yes." in reader.types("cd ../ci && reporter check --release v1.0.1")
