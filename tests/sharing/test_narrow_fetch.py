"""`fetch --against` gets little, and leads to the same choice of bundles as a whole fetch."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.git import hints, refs, transfer
from reporter.git.base import Base
from reporter.model.label import Label, veil
from reporter.model.selection import SoughtChange, select
from reporter.workflows.check.stored import sought_change
from tests.forge import FAILED, FIX

TAX = {"src/tax.py": "rate = 1\n"}

words = st.sampled_from("abc")
files = st.dictionaries(words, st.none() | words)
labels = st.builds(
    Label,
    stored_at=st.just("2026-01-01T00:00:00Z"),
    branch=st.none() | words,
    commit=st.none() | words,
    base=st.none() | words,
    authored=st.lists(st.integers(0, 5), max_size=2),
    code=files,
    others=files,
    witnesses=st.lists(words),
)


@given(st.lists(labels, min_size=5), st.builds(SoughtChange, labels, st.sets(words), st.sets(words, max_size=1), files))
def test_a_hint_never_hides_what_could_be_chosen(stored, change):
    for label in stored:
        hint = hints.hint_of(label)
        assert refs.parts(f"{'a' * 20}-{hint}")[1] == hint
        assert hints.about(change)(hint) or not (change.is_code_of(label) or change.grew_from(label))
        assert all(hints.holding([veil(key)])(hint) for key in label.witnesses)


def test_the_hint_of_a_large_change_is_short_and_does_not_change():
    """Clones of every version must agree on it."""
    label = Label(stored_at="2026-01-01T00:00:00Z", branch="b", commit="c", code={"p": "1"}, witnesses=["session:s"])
    assert hints.hint_of(label) == "5pui7ohu11g0g0a041g030004l5gi0g2"
    assert len(hints.hint_of(label.model_copy(update={"code": dict.fromkeys(map(str, range(900)))}))) == 96


def amended(forge, author, run):
    author.write({"src/cart.py": "total = 2\n"}).git("commit", "-qa", "--amend", "--no-edit")


def rebased(forge, author, run):
    forge.clone().commit({"src/base.py": "x = 1\n"}).push()
    author.git("pull", "-q", "--rebase", "origin", "main")
    author.commit({"src/cart.py": "total = 2\n"})


def renamed(forge, author, run):
    author.git("branch", "-m", "better")
    author.git("commit", "-q", "--amend", "--date=2001-01-01", "-m", "Reworded")


def continued_by_another(forge, author, run):
    author.commit(TAX).push()
    forge.clone("feature").tested().share()


def withdrawn_on_another_branch(forge, author, run):
    """The session is also in a bundle that has nothing to do with this branch, and the withdrawal missed this copy."""
    entry = author.store.entries[0]
    author.git("switch", "-q", "-c", "elsewhere", "main")
    other = author.commit(TAX).share()
    author.git("switch", "-q", "feature")
    run(author, "withdraw", other.name)
    author.git("push", "-qf", "origin", f"{entry.commit}:{entry.ref}", f":{refs.SHARED}{entry.id}-{hints.NOTICE}")
    author.git("push", "-q", "--no-verify", "origin", "feature")


def stored_without_a_hint(forge, author, run):
    entry = author.store.entries[0]
    author.git("push", "-q", "origin", f"{entry.commit}:{refs.SHARED}{entry.id}", f":{entry.ref}")


@pytest.mark.parametrize("is_named", [True, False])
@pytest.mark.parametrize(
    ("change", "count"),
    [
        (amended, 1),
        (rebased, 1),
        (renamed, 1),
        (continued_by_another, 2),
        (withdrawn_on_another_branch, 0),
        (stored_without_a_hint, 1),
    ],
)
def test_the_choice_is_that_of_a_whole_fetch(forge, author, run, change, count, is_named):
    stranger = forge.clone().branch("stranger").write({"src/cart.py": "total = 9\n"})
    stranger.git("commit", "-qa", "--date=2002-02-02", "-m", "Other work on the same file")
    unrelated = stranger.share()
    author.tested(FAILED).share()
    change(forge, author, run)
    author.git("push", "-qf", "origin", "HEAD:refs/pull/1/head", *["HEAD"] * is_named)

    def fetched(*options):
        ci = forge.clone()
        ci.git("fetch", "-q", "origin", "refs/pull/1/head")
        ci.git("switch", "-q", "--detach", "FETCH_HEAD")
        assert run(ci, "fetch", *options).code == 0
        chosen = select(ci.store.entries, sought_change(Base.find(ci.root, "origin/main")))
        done = run(ci, "check", "--against", "origin/main")
        return chosen, done.code, done.out, ci

    *whole, _ = fetched()
    *narrow, ci = fetched("--against", "origin/main")
    assert (narrow, len(narrow[0])) == (whole, count)
    assert not ci.repository.has_commit(unrelated.commit)


def test_a_forks_bundles_are_narrowed_too(forge, run):
    guest = forge.clone(of=(fork := forge.fork()))
    guest.branch("unrelated").write(TAX).git("add", "-A")
    guest.git("commit", "-q", "--date=2002-02-02", "-m", "Other work")
    guest.share()
    guest.git("switch", "-q", "-c", "feature", "main")
    entry, ci = guest.commit(FIX).tested().share(), forge.clone()
    ci.git("fetch", "-q", fork, "feature")
    ci.git("switch", "-q", "--detach", "FETCH_HEAD")
    run(ci, "fetch", fork, "--against", "origin/main")
    assert [found.id for found in ci.store.from_forks] == [entry.id]
    assert run(ci, "check", "--against", "origin/main", "--require-pass").code == 0


def test_a_kept_clone_forgets_what_the_remote_dropped_and_knows_that_it_lacks_the_rest(forge, author, run):
    entry, ci = author.tested().share(), forge.clone("feature")
    run(ci, "fetch", "--against", "origin/main")
    assert (len(ci.store.entries), transfer.has_fetched(ci.store)) == (1, False)
    author.git("push", "-q", "origin", f":{entry.ref}")
    run(ci, "fetch", "--against", "origin/main")
    assert not ci.store.entries
    assert "reporter fetch" not in run(ci, "check", "--against", "origin/main").out
