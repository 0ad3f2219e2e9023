"""A withdrawal holds for every clone and every copy, and is seen."""

import os
import re
import subprocess
import sys
import zlib
from datetime import UTC, datetime
from pathlib import Path

import pytest

from reporter.git import refs
from reporter.git.program import Repository
from reporter.model.errors import ReporterError
from reporter.model.label import Label
from tests.forge import FIX, PASSED
from tests.hooks.claude_at_work import ClaudeAtWork
from tests.sharing.github import ROOT

TAX = {"src/tax.py": "rate = 1\n"}


def on_remote(forge, bare=None):
    """All that the remote's evidence refs lead to, with their names."""
    remote = Repository(bare or forge.origin)
    objects = remote.run("rev-list", "--objects", "--no-object-names", f"--glob={refs.ROOT}*")
    return remote.run("cat-file", "--batch", stdin=objects).decode("latin-1") + str(refs.listed(remote, refs.ROOT))


def test_every_copy_goes_also_one_that_was_never_fetched(forge, author, run):
    first = author.tested(PASSED, "-k", "okapi").share()
    mate = forge.clone()
    run(mate, "fetch")
    author.git("switch", "-q", "-c", "later")
    both = author.commit(TAX).tested().share()
    del author.captures[0]
    other = author.share()
    done = run(mate, "withdraw", first.name)
    assert (done.code, both.name in done.out, other.name in done.out) == (0, True, False)
    assert ("okapi" in on_remote(forge), other.blob in on_remote(forge)) == (False, True)


def test_a_withdrawal_made_offline_finds_the_copies_later(forge, author, run):
    first = author.tested(PASSED, "-k", "okapi").share()
    mate = forge.clone()
    run(mate, "fetch")
    author.commit(TAX).share()
    mate.git("remote", "set-url", "origin", forge.folder / "gone.git")
    assert run(mate, "withdraw", first.name).code == 2
    mate.git("remote", "set-url", "origin", forge.origin)
    assert ("Withdrew 2 bundles" in run(mate, "push").out, "okapi" in on_remote(forge)) == (True, False)


def test_an_author_who_never_fetched_does_not_bring_it_back(forge, author, run):
    entry = author.tested(PASSED, "-k", "okapi").share()
    assert run(forge.clone(), "withdraw", entry.name).code == 0
    author.commit(TAX).report()
    assert (author.push(), "okapi" in on_remote(forge)) == ([], False)
    with pytest.raises(ReporterError, match="withdrawn"):
        author.commit({"README.md": "# Shop\n"}).report()
    author.captures.clear()
    assert author.tested().report() in author.push()


def test_it_follows_a_remote_that_moved(forge, author, run):
    entry = author.tested().share()
    run(author, "withdraw")
    moved, mirror = forge.fork("moved"), forge.fork("mirror")
    author.git("remote", "set-url", "origin", moved)
    author.push()
    author.push(mirror)
    assert (forge.held(moved), entry.blob in on_remote(forge, moved), forge.held(mirror)) == ({entry.id}, False, set())


def test_what_is_left_names_nothing(forge, run):
    author = forge.clone().branch("globex-outage")
    agent = ClaudeAtWork(author).writes("src/globex.py", "total = 1\n").bash("pytest", PASSED)
    author.commit().share()
    assert ("globex" in on_remote(forge), agent.id in on_remote(forge)) == (True, True)
    run(author, "withdraw")
    assert ("globex" in on_remote(forge), agent.id in on_remote(forge)) == (False, False)


def test_a_new_session_is_reported_without_the_withdrawn_one_or_its_copy(forge, run):
    author = forge.clone().branch()
    first = ClaudeAtWork(author).writes("src/cart.py", "total = 1\n").bash("pytest", "7731 passed in 0.01s")
    author.commit().share()
    run(author, "withdraw")
    resumed = ClaudeAtWork(author)
    resumed.rows[:0] = [row | {"sessionId": resumed.id} for row in first.rows]
    resumed.writes("src/cart.py", "total = 2\n").bash("pytest", PASSED)
    assert author.commit().share().label.witnesses == [f"session:{resumed.id}"]
    assert ("7731 passed" in on_remote(forge), "2 passed" in on_remote(forge)) == (False, True)


def test_a_session_that_an_earlier_version_withdrew_stays_out(forge):
    author = forge.clone().branch()
    agent = ClaudeAtWork(author).writes("src/cart.py", "total = 1\n")
    assert author.commit().report().label.witnesses
    author.write({".git/reporter/withheld": f"session:{agent.id}\n"})
    assert not author.report().label.witnesses


@pytest.mark.parametrize(("files", "code"), [(FIX, 1), ({"build.sh": "make\n"}, 0), ({"README.md": "# Carts\n"}, 0)])
def test_the_check_says_so_also_after_an_amend(forge, run, gate, files, code):
    author = forge.clone().branch().commit(files)
    author.tested().share()
    run(author, "withdraw")
    author.git("commit", "-q", "--amend", "-m", "Reworded")
    author.push()
    done = gate("--comment", forge.folder / "comment.md")
    assert done.code == code
    for text in (done.out + done.err, (forge.folder / "comment.md").read_text("utf-8")):
        assert ("was withdrawn" in text, "no evidence" in text.lower(), "no stored" in text) == (True, False, False)
    forge.clone().branch("other").commit(TAX).tested().share()
    assert "withdrawn" not in gate(branch="other").out


def test_beside_new_evidence_it_is_a_warning_that_a_reason_clears(author, run, gate):
    author.tested().share()
    run(author, "withdraw")
    author.captures.clear()
    author.tested().share()
    assert (gate("--require-pass").code, "repo.withdrawn" in gate().out, gate("--strict").code) == (0, True, 1)
    author.git("commit", "-q", "--allow-empty", "-m", "Explain\n\nReporter-Waive: repo.withdrawn It named a customer.")
    author.push()
    assert gate("--strict").code == 0


def test_a_fork_withdraws_nothing_of_the_main_repository(forge, author, run):
    entry, fork = author.tested().share(), forge.fork()
    guest = forge.clone("feature", of=fork)
    guest.share(author.bundle())
    run(guest, "withdraw")
    assert (run(author, "fetch", fork).code, author.store.entries) == (0, [entry])
    assert "withdrawn" not in run(author, "check", "--against", "origin/main").out
    author.commit(TAX).report()
    assert (author.push(fork), len(author.push())) == ([], 1)


@pytest.mark.parametrize("is_alone", [True, False])
def test_the_next_build_clears_the_site_and_its_cache(forge, author, run, monkeypatch, is_alone):
    site, cache = forge.folder / "public", forge.folder / "cache"
    monkeypatch.setenv("REPORTER_SITE_CACHE", str(cache))
    entry = author.tested(PASSED, "-k", "okapi").share()
    kept = [] if is_alone else [forge.clone().branch("other").commit(TAX).tested().share().name]
    builder = forge.clone()

    def built():
        assert (run(builder, "fetch").code, run(builder, "site", "-o", site).code) == (0, 0)
        texts = [file.read_bytes() for file in site.rglob("*") if file.is_file()]
        return b"".join([*texts, *(zlib.decompress(file.read_bytes()) for file in cache.glob("*/*"))]).decode("latin-1")

    assert "okapi" in built()
    run(author, "withdraw")
    left, checked = built(), run(builder, "check")
    assert (checked.code, "was withdrawn" in checked.out + checked.err) == ((2, True) if is_alone else (0, False))
    assert ("okapi" in left, entry.name in left, [page.name for page in site.glob("reports/*-*")]) == (
        False,
        False,
        kept,
    )


def test_the_manuals_way_to_take_back_what_an_earlier_version_shared(forge, author, run):
    """That version sent a bundle to every push URL of a remote."""
    mirror, bundle = forge.fork("mirror"), author.tested(PASSED, "-k", "okapi").bundle()
    for url in (forge.origin, mirror):
        author.git("remote", "set-url", "--add", "--push", "origin", url)
    author.plant(bundle.data, Label.of(bundle.evidence.records.change, datetime.now(UTC)))
    newer = forge.clone().branch("other").commit(TAX).tested().share()
    assert "okapi" in on_remote(forge, mirror)
    section = (ROOT / "SECURITY.md").read_text("utf-8").partition("## What 0.2.0 shared")[2]
    script = re.search(r"(?s)```sh\n(.*?)```", section)[1] + re.search(r"`(xargs.*?)`", section)[1]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(["sh", "-ec", script], cwd=author.root, env=os.environ | {"PATH": path}, check=True)
    assert ("okapi" in on_remote(forge) + on_remote(forge, mirror), newer.blob in on_remote(forge)) == (False, True)
