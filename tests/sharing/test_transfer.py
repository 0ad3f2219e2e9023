"""Storing, pushing, fetching and withdrawing."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from reporter.git import refs, store, transfer
from reporter.model.bundle import Bundle
from reporter.model.errors import ReporterError
from reporter.model.selection import SoughtChange, select


def hook(repository, name, script):
    (repository / "hooks").mkdir(exist_ok=True)
    (repository / "hooks" / name).write_text(f"#!/bin/sh\n{script}\n")
    (repository / "hooks" / name).chmod(0o755)


def test_storing_names_nobody_and_touches_nothing(author):
    author.git("config", "commit.gpgSign", "true")
    author.tested().write({"src/tax.py": "rate = 3\n"}).git("add", "-A")
    bundle, before = author.bundle(), author.git("status", "--porcelain=2", "--branch")
    entry = author.report(bundle)
    assert author.git("log", "--format=%an %ae %at %cn %ce %ct", entry.ref) == " ".join(
        ["reporter reporter@invalid 0"] * 2
    )
    assert (author.git("status", "--porcelain=2", "--branch"), author.git("fsck", "--strict", "--no-dangling")) == (
        before,
        "",
    )
    assert author.report(bundle) == entry


def test_a_leak_or_too_many_bytes_are_not_stored(author, monkeypatch):
    bundle = author.tested("2 passed in 0.1s", "-k", "Quillfeather").bundle()
    with pytest.raises(ReporterError, match="private"):
        author.report(replace(bundle, private=(("user", "Quillfeather"),)))
    monkeypatch.setattr(store, "MAX_STORED_BYTES", 100)
    with pytest.raises(ReporterError, match="too large"):
        author.report(bundle)
    assert not author.store.copies


def test_pushes_at_once_do_not_meet(forge):
    clones = [forge.clone().branch(name).commit({f"src/{name}.py": "x = 1\n"}) for name in "abc"]
    stored = {each.report().id for each in clones}
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda each: each.push(), clones))
    assert forge.held() == stored


def test_only_own_evidence_for_the_pushed_branch_goes(forge, author, run):
    forge.clone().branch("theirs").commit({"src/tax.py": "rate = 1\n"}).share()
    author.git("fetch", "-q")
    run(author, "fetch")
    author.tested().report()
    entry = author.tested().report()
    author.git("switch", "-q", "-c", "private", "main")
    author.write({"src/tax.py": "rate = 9\n"}).report()
    author.git("switch", "-q", "--discard-changes", "main")
    fork = forge.fork()
    assert author.push(fork) == []
    author.git("switch", "-q", "theirs")
    assert author.push(fork) == []
    author.git("switch", "-q", "feature")
    assert (author.push(fork), author.push(fork), forge.held(fork)) == ([entry], [], {entry.id})


def test_evidence_of_merged_work_does_not_follow_a_new_branch_to_a_fork(forge, author):
    author.tested().share()
    author.git("push", "-q", "origin", "feature:main")
    author.captures.clear()
    entry = author.branch("next").commit({"src/tax.py": "rate = 1\n"}).report()
    assert author.push(forge.fork()) == [entry]


def test_a_branch_that_was_squashed_here_brings_its_evidence(forge, author):
    entry = author.tested().report()
    author.git("switch", "-q", "main")
    author.git("merge", "-q", "--squash", "feature")
    head = author.commit().git("rev-parse", "HEAD")
    assert author.send({head: "main", "0" * 40: "deleted"}) == [entry]


def test_a_push_runs_no_hook_and_sends_no_tag(forge, author, run):
    entry = author.tested().report()
    hook(author.root / ".git", "pre-push", "exit 1")
    author.git("tag", "-a", "-m", "Private", "private", "main")
    author.git("config", "push.followTags", "true")
    assert entry.name in run(author, "push").out
    assert author.git("ls-remote", "--tags", "origin") == ""


def test_a_remote_that_refuses_or_is_gone(forge, author, run):
    entry = author.tested().report()
    hook(forge.origin, "pre-receive", "echo Only branches here >&2; exit 1")
    done = run(author, "push")
    assert (done.code, "Only branches here" in done.err, "-o evidence/NAME" in done.err) == (2, True, True)
    for command in ("push", "fetch"):
        done = run(author, command, f"file://{forge.folder}/gone.git")
        assert (done.code, "Could not" in done.err) == (2, True)
    hook(forge.origin, "pre-receive", "exit 0")
    assert entry.name in run(author, "push").out


def test_a_password_in_an_address_is_not_shown():
    assert transfer.shown("https://me:word@forge.test/a@b.git") == "https://forge.test/a@b.git"


def test_a_withdrawn_bundle_stays_away(forge, author, run, gate):
    bundle = author.tested("2 passed, okapi").bundle()
    entry = author.share(bundle)
    twin = forge.clone("feature")
    twin.report(bundle)
    assert run(author, "withdraw").code == 0
    assert (twin.push(), run(twin, "fetch").code, twin.store.entries, author.store.entries) == ([], 0, [], [])
    assert "repo.missing" in gate().out
    assert entry.blob not in author.git("-C", forge.origin, "rev-list", "--objects", "--all")
    with pytest.raises(ReporterError, match="withdrawn"):
        author.report(bundle)


def test_a_withdrawal_that_was_refused_goes_with_the_next_push(forge, author, run, gate):
    entry = author.tested().share()
    hook(forge.origin, "pre-receive", "exit 1")
    done = run(author, "withdraw", entry.id[:8])
    assert (done.code, "may still be there" in done.err, gate().code) == (2, True, 0)
    assert (run(author, "fetch").code, author.store.entries) == (0, [])
    hook(forge.origin, "pre-receive", "exit 0")
    author.push()
    assert gate().code == 1


def test_the_number_of_git_processes_does_not_grow(forge, author, run, monkeypatch):
    label = author.tested().share().label
    started = []

    class Counted(subprocess.Popen):
        def __init__(self, *arguments, **options):
            started.append(arguments)
            super().__init__(*arguments, **options)

    def processes():
        ci = forge.clone("feature")
        with monkeypatch.context() as patch:
            patch.setattr(subprocess, "Popen", Counted)
            started.clear()
            assert (run(ci, "fetch").code, run(ci, "check", "--against", "origin/main").code) == (0, 0)
            with ci.store.unpacked(ci.store.entries) as files:
                assert all(each.file.read_bytes() for each in files)
            assert author.send({label.commit: "feature"}) == []
        return len(started)

    few = processes()
    for number in range(12):  # None is a bundle, so the check would fail if it read one.
        other = {"branch": f"b{number}", "commit": None, "code": {"path": f"{number:040}"}}
        author.store.keep(b"%d" % number, label.model_copy(update=other))
    author.git("push", "-q", "origin", f"{refs.SHARED}*:{refs.SHARED}*")
    author.git("fetch", "-q", "origin", f"{refs.SHARED}*:{refs.ROOT}remotes/origin/*")
    assert processes() == few
    assert len(select(author.store.entries, SoughtChange(label, ["feature"]))) == 1


def test_what_a_remote_lost_is_sent_again_with_its_code(forge, author, run):
    merged = author.tested().share()
    author.git("switch", "-q", "-c", "abandoned", "main")
    author.commit({"src/tax.py": "rate = 1\n"}).share()
    author.git("switch", "-q", "main")
    author.git("merge", "-q", "--squash", "feature")
    assert author.commit().commit({"src/cart.py": "total = 2\n"}).push() == []
    author.git("remote", "set-url", "origin", moved := forge.fork("moved"))
    run(author, "fetch")
    assert (author.push(), forge.held(moved)) == ([merged], {merged.id})


def test_a_bundle_of_an_earlier_format_is_neither_sent_nor_adopted(forge, author, run):
    bundle = author.tested().bundle()
    stored = json.loads(bundle.data)
    old = Bundle.seal(stored["declarations"], stored["evidence"], format=2)
    entry = author.report(old)
    assert (author.push(), run(author, "push").code, run(author, "adopt", "--against", "origin/main").code) == (
        [],
        0,
        0,
    )
    guest = forge.clone("feature", of=(fork := forge.fork()))
    guest.plant(old.data, entry.label)
    keeper = forge.clone("feature")
    run(keeper, "fetch", fork)
    assert ("earlier version" in run(keeper, "adopt", "--against", "origin/main").err, forge.held()) == (True, set())
    assert author.report(bundle) in author.push()


@pytest.mark.parametrize(("reason", "is_secret"), [("GH013: Rule violations", True), ("Only branches here", False)])
def test_a_refusal_is_shown_whole_and_harmless(forge, author, run, reason, is_secret):
    author.tested().report()
    lines = [f"error: {reason}", r"\033[31mred\033]0;title\007", "See https://me:plum@forge.test/why", "The last line"]
    hook(forge.origin, "pre-receive", "printf '" + r"\n".join(lines) + r"\n' >&2; exit 1")
    said = run(author, "push").err
    assert all(text in said for text in (reason, "red", "forge.test/why", "The last line", "hook declined"))
    assert ("\x1b" in said, "\x07" in said, "plum" in said) == (False, False, False)
    assert ("revoke" in said, "commit" in said) == (is_secret, not is_secret)


@pytest.mark.parametrize(
    ("other", "is_same"),
    [("git@forge.test:a/b", True), ("ssh://git@forge.test/a/b.git/", True), ("https://mirror.test/a/b.git", False)],
)
def test_addresses_of_one_repository(other, is_same):
    assert (refs.plain("https://me@forge.test/a/b.git") == refs.plain(other)) == is_same
