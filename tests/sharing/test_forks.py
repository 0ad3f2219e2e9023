"""Evidence that is damaged, and evidence that anyone may have written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.git import entries, refs
from reporter.git.contents import Contents
from tests.forge import FAILED, FIX, forged


@pytest.fixture
def fork(forge):
    return forge.fork()


@pytest.fixture
def guest(forge, fork):
    return forge.clone(of=fork).branch().commit(FIX)


def plant_oddities(clone, label):
    blob = clone.repository.write_object("blob", b"no commit")
    odd = {"a" * 20: blob, "b" * 20: "HEAD", "c" * 20: "HEAD^{tree}", "deep/er/<b>é": "HEAD"}
    clone.git("push", "-q", "origin", *(f"{target}:{refs.SHARED}{name}" for name, target in odd.items()))
    clone.plant(b"one", b"{not json")
    clone.plant(b"two", b'{"stored_at": "0001-01-01T00:00:00+23:00"}')
    clone.plant(b"three", label.model_copy(update={"branch": "../../x", "commit": None, "code": {}}))


def test_a_forks_evidence_counts_for_its_branch_and_is_adopted(forge, fork, guest, gate, run):
    entry = guest.tested().share()
    guest.git("switch", "-q", "-c", "unrelated", "main")
    guest.commit({"src/tax.py": "rate = 5\n"}).share()
    assert gate("--require-pass", fork=fork).code == 0

    keeper = forge.clone()
    keeper.git("pull", "-q", fork, "feature")
    run(keeper, "fetch", fork)
    assert (run(keeper, "check").code, run(keeper, "push").code, forge.held()) == (2, 0, set())
    assert entry.name in run(keeper, "adopt", "--against", "origin/main").out
    assert (forge.held(), run(keeper, "adopt", "--against", "origin/main").code) == ({entry.id}, 0)


def test_a_fork_cannot_join_a_release_or_supersede(forge, fork, guest, run):
    guest.share(forged(guest.tested().bundle(), lambda stored: stored["declarations"].update(supersedes="totals")))
    keeper = forge.clone()
    keeper.git("pull", "-q", fork, "feature")
    run(keeper, "fetch", fork)
    assert ("not adopted" in run(keeper, "adopt", "--against", "origin/main").err, forge.held()) == (True, set())


@pytest.mark.parametrize("named", [False, True])
def test_a_fork_neither_hides_nor_withdraws_nor_replaces(forge, author, fork, guest, run, named):
    failing = author.tested(FAILED).share()
    passing = guest.tested().bundle()
    label = guest.share(passing).label
    ci = forge.clone("feature")
    if named:
        ci.git("remote", "add", "guest", fork)
    run(ci, "fetch")
    for attack in (lambda: guest.plant(passing.data, label, failing.id), lambda: run(guest, "withdraw", failing.id)):
        attack()
        run(guest, "fetch")
        assert run(ci, "fetch", "guest" if named else fork).code == 0
        done = run(ci, "check", "--against", "origin/main", "--require-pass")
        assert (done.code, done.out.startswith(f"{failing.name}: Consistent · outcome fail")) == (1, True)


def test_a_fork_cannot_freshen_a_branch_of_the_main_repository(forge, author, fork, guest, run):
    author.tested().share()
    author.commit({"src/tax.py": "rate = 1\n"}).push()
    guest.commit({"src/tax.py": "rate = 1\n"}).tested().share()
    run(author, "fetch", fork)
    assert "repo.stale" in run(author, "check", "--against", "origin/main").out


def test_a_fork_cannot_make_a_branch_of_the_main_repository_stale(forge, fork, run):
    author = forge.clone().branch().commit({"build.sh": "make\n"})
    author.push()
    forge.clone(of=fork).branch().commit({"build.sh": "make all\n"}).tested().share()
    run(author, "fetch", fork)
    assert run(author, "check", "--against", "origin/main").code == 0


@pytest.mark.parametrize("where", ["fork", "origin"])
def test_oddities_break_neither_another_branch_nor_the_site(forge, author, fork, guest, run, where):
    entry = author.tested().share()
    plant_oddities(guest if where == "fork" else author, entry.label)
    ci = forge.clone("feature")
    run(ci, "fetch")
    done = run(ci, "fetch", fork if where == "fork" else "origin")
    assert (done.code, "its label is not valid" in done.err or "no small commit" in done.err) == (0, True)
    assert len(ci.store.damaged) == 6
    assert run(ci, "check", "--against", "origin/main", "--require-pass").code == 0
    done = run(ci, "site", "--pages", "../pages")
    assert (done.code, [each.name for each in (forge.folder / "pages/reports").iterdir()]) == (0, [entry.name])
    for each in ci.store.damaged if where == "origin" else ():
        assert run(ci, "withdraw", each.id).code == 0
    assert where == "fork" or not ci.store.damaged


SPOILT = {
    "not valid JSON": lambda data: data[:-9],
    "larger than": lambda data: data + b" " * 100_000,
    "not a bundle": lambda data: b"[]",
    "edited": lambda data: data.replace(b"2 passed", b"3 passed"),
}


@pytest.mark.parametrize("problem", SPOILT)
def test_a_spoilt_bundle_of_this_code_is_named(author, fork, guest, gate, monkeypatch, problem):
    monkeypatch.setattr(entries, "MAX_STORED_BYTES", 100_000)
    bundle = guest.tested().bundle()
    label = guest.report(bundle).label
    guest.git("push", "-q", "origin", "feature")
    guest.plant(SPOILT[problem](bundle.data), label)
    done = gate(fork=fork)
    assert (done.code, problem in done.err, "repo.missing" in done.out) == (1, True, True)
    assert "repo.unread" in done.out

    author.tested().share()
    author.plant(SPOILT[problem](bundle.data), label)
    done = gate()
    assert (done.code, problem in done.err + done.out) == (1 if problem == "edited" else 2, True)


@pytest.mark.parametrize("mishap", ["none", "unreachable", "damaged label"])
@pytest.mark.parametrize("given", [(), ("--description", "../description.md")])
def test_a_fork_that_was_not_read_is_not_said_to_have_no_evidence(forge, fork, gate, mishap, given):
    guest = forge.clone(of=fork).branch().commit({"tools/build.py": "steps = 1\n"})
    guest.push()
    if mishap == "damaged label":
        guest.plant(b"a bundle", b"{not json")
    (forge.folder / "description.md").write_text("A faster build.\n")
    options = *given, *["--unread-fork"] * (mishap == "unreachable")
    assert gate(*options, "--comment", "../comment.md", fork=fork).code == 0
    comment, is_read = (forge.folder / "comment.md").read_text("utf-8"), mishap == "none"
    assert ("could not be read" not in comment, "to check" in comment) == (is_read, is_read)
    assert gate(*options, "--strict", fork=fork).code == (0 if is_read else 1)


def test_what_is_too_large_is_never_read(forge, author, run, monkeypatch):
    label = author.tested().share().label
    author.plant(b" " * 9000, label)
    author.plant(b"small", label.model_dump_json().encode() + b" " * 9000)
    run(author, "fetch")
    monkeypatch.setattr(entries, "MAX_STORED_BYTES", 8000)
    monkeypatch.setattr(entries, "MAX_LABEL_BYTES", 8000)
    sizes, read = [], Contents.whole

    def measured(*arguments):
        sizes.append(len(data := read(*arguments)))
        return data

    monkeypatch.setattr(Contents, "whole", measured)
    assert run(author, "check").code == 2
    assert 0 < max(sizes) <= 8000


def test_a_label_that_lies_finds_nothing(author, gate):
    bundle = author.tested().bundle()
    author.git("switch", "-q", "-c", "other", "main")
    label = author.commit({"src/tax.py": "rate = 1\n"}).report().label
    author.git("push", "-q", "origin", "other")
    author.plant(bundle.data, label)
    assert gate(branch="other").code == 1


@given(st.text())
def test_any_branchs_name_makes_one_safe_folder(branch):
    label = entries.Label(stored_at="2026-01-01T00:00:00Z", branch=branch)
    name = entries.StoredBundle("a" * 20, refs.OWN, "", label, "").name
    assert name[0] not in ".-"
    assert name.replace(".", "").replace("-", "").replace("_", "").isalnum()
    assert name.isascii()
