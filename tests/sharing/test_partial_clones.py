import pytest

from reporter.git.contents import contents_of
from tests.forge import TESTS


@pytest.fixture(autouse=True)
def _filters_are_allowed(forge, author):
    author.git("-C", forge.origin, "config", "uploadpack.allowFilter", "true")


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_fetch_gets_what_the_branch_needs_and_no_more(forge, author, run, left_out):
    author.commit({"src/cart.py": "total = 2\n", "tests/test_cart.py": f"@skip\n{TESTS}"}).push()
    forge.clone().commit({"reporter.yaml": "prompts: omit\n", "src/tax.py": "rate = 5\n"}).push()
    partial = forge.clone("feature", f"--filter={left_out}")
    assert "Fetched 4 file versions" in run(partial, "fetch").out
    assert "Fetched" not in run(partial, "fetch").out
    with contents_of(partial.repository) as contents:
        assert contents.require(contents.blob("HEAD~", "src/cart.py"), 99) == b"total = 1\n"
        assert not contents.has(contents.blob("origin/main", "src/tax.py"))
    assert "test.weakened" in run(partial, "check", "--against", "origin/main").out


def test_fetch_says_when_it_cannot_tell_the_branchs_base(forge, author, run):
    author.push()
    done = run(forge.clone("feature", "--filter=blob:none", "--single-branch"), "fetch")
    assert (done.code, "were not fetched" in done.err) == (0, True)
