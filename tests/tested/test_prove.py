"""What `reporter prove` swaps, and what it concludes."""

import compileall
import os
import py_compile
import subprocess
import sys

import pytest

from reporter.git.branch import BranchRange
from reporter.git.program import Repository
from reporter.model.roles import is_under_test
from reporter.workflows.prove.caches import cached_copies, emitted_since
from reporter.workflows.prove.plan import plan_for
from tests.git_world import Repo
from tests.hooks.conftest import home, repo
from tests.tested.proving import NOTICES, PYTEST, VACUOUS, WRONG, on_disk, on_the_base, with_a_fix

__all__ = ["home", "repo"]

REFUNDS = "import refunds\n\n\ndef test_refunds():\n    assert refunds\n"


@pytest.mark.parametrize(
    ("branch", "code", "words"),
    [
        ({}, 0, "Without it an assertion failed"),
        ({"test_money.py": VACUOUS}, 1, "an installed or built copy"),
        ({"test_money.py": NOTICES.replace("100", "7")}, 1, "fail without it too"),
        ({"test_money.py": NOTICES.replace("100", "101")}, 1, "pass without it"),
        ({"test_money.py": REFUNDS, "refunds/__init__.py": ""}, 0, "Proved, but weakly"),
        ({"conftest.py": "import refunds\n", "refunds.py": ""}, 0, "Proved, but weakly"),
        ({"test_money.py": ""}, 2, "ran no test"),
    ],
)
def test_what_two_runs_show(cli, repo, branch, code, words):
    before = on_disk(with_a_fix(repo, branch=branch))
    subprocess.run(PYTEST, capture_output=True)
    index = (repo.root / ".git/index").read_bytes()
    done = cli("prove", "--", *PYTEST)
    assert (done.code, words in done.out + done.err) == (code, True), done
    assert (on_disk(repo), (repo.root / ".git/index").read_bytes()) == (before, index)


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        (("sh", "-c", f"{' '.join(PYTEST)} | tail -3"), 0, "Proved"),
        (("sh", "check.sh"), 0, "the output names no assertion"),
        ((sys.executable, "-c", "import money; assert money.cents(1) == 100"), 0, "an assertion failed"),
        (("sh", "-c", "sh check.sh | tail"), 2, "left no result"),
        (("sh", "-c", "./build && sh check.sh"), 0, "Proved"),
        (("sh", "-c", "./tsc && node --test test.js"), 0, "Proved, but weakly"),
        (("true",), 2, "ran no test"),
        (("no-such-runner",), 2, "could not be started"),
        (("sh", "-c", "no-such-runner"), 2, "verified nothing"),
    ],
)
def test_the_command_is_read_as_a_report_reads_it(cli, repo, command, code, words):
    tsc = "grep -q 100 money.py || { echo \"a.ts(1,9): error TS2305: Module has no exported member 'd'.\"; exit 2; }"
    for name, script in (("build", ":"), ("tsc", tsc)):
        (repo.write({name: f"#!/bin/sh\n{script}\n"}).root / name).chmod(0o755)
    with_a_fix(repo, branch={"check.sh": "grep -q 100 money.py\n", "test.js": ""})
    done = cli("prove", *command)
    assert (done.code, words in done.out + done.err) == (code, True), done


def test_a_change_to_tests_alone_leaves_nothing_to_prove(cli, repo):
    with_a_fix(repo, branch={"money.py": WRONG, "README.md": "More\n"})
    done = cli("prove", "--", *PYTEST)
    assert (done.code, "changes no source" in done.err) == (2, True)


@pytest.mark.parametrize("prefix", [False, True])
def test_bytecode_that_is_never_checked_fools_neither_run(cli, repo, monkeypatch, tmp_path, prefix):
    with_a_fix(repo)
    if prefix:
        monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path / "bytecode"))
    line = f"{sys.executable} -m compileall -q --invalidation-mode unchecked-hash money.py"
    subprocess.run(line.split(), check=True)
    test = f"{sys.executable} -c 'import money; assert money.cents(1) == 100'"
    (repo.root / ".git/check.sh").write_text(f"{test}; code=$?; {line}; exit $code")
    assert cli("prove", "sh", ".git/check.sh").code == 0


def test_bytecode_does_not_stand_in_for_a_new_module(cli, repo):
    with_a_fix(repo, branch={"test_money.py": REFUNDS, "refunds/__init__.py": "", "refunds/deep/rules.py": ""})
    compileall.compile_dir(repo.root, quiet=2)
    py_compile.compile("refunds/__init__.py", "refunds/__init__.pyc")
    assert "weakly" in cli("prove", "--", *PYTEST).out


def test_each_version_is_newer_by_a_whole_second_and_not_in_the_future(cli, repo, tmp_path):
    first = (with_a_fix(repo).root / "money.py").stat().st_mtime
    cli("prove", *on_the_base("cp -p money.py ../seen"))
    (tmp_path / "now").touch()
    seen, last, now = (path.stat().st_mtime for path in (tmp_path / "seen", repo.root / "money.py", tmp_path / "now"))
    assert int(first) < int(seen) < int(last) <= now


def test_every_kind_of_file_goes_back_and_returns(cli, repo, tmp_path):
    odd = os.fsdecode(b"-a [b]*\n\xc3\xa9.py")
    (repo.root / "link").symlink_to("src")
    base = {"gone/old.py": "1", "was_file": "2", "was_folder/a.py": "3", "run.sh": "4", odd: "5", "crlf.py": "6\n"}
    repo.commit(base | {".gitattributes": "crlf.py eol=crlf\n"})
    with_a_fix(repo).git("rm", "-rq", "gone", "was_file", "was_folder", "link")
    (repo.root / "run.sh").chmod(0o750)
    (repo.root / "money.py").chmod(0o600)
    repo.commit({"was_file/a.py": "7", "was_folder": "8", "link/cart.py": "9", odd: "10", "crlf.py": "11\n"})
    before = on_disk(repo)
    assert cli("prove", *on_the_base("cp -RP . ../seen")).code == 0
    assert on_disk(repo) == before
    seen = Repo(tmp_path / "seen")
    assert (seen.root / "crlf.py").read_bytes() == b"6\r\n"
    seen.git("add", "-A")
    assert seen.git("diff", "--cached", "--name-only", "main") == "test_money.py"


def test_from_a_new_folder_of_a_linked_worktree(cli, repo, monkeypatch, tmp_path):
    with_a_fix(repo, branch={"new/thing.py": ""}).git("worktree", "add", "-q", "--detach", tmp_path / "linked")
    monkeypatch.chdir(tmp_path / "linked/new")
    assert cli("prove", "sh", "-c", "test -e thing.py && grep -q 100 ../money.py").code == 0
    assert not Repo(tmp_path / "linked").git("status", "--porcelain")


def test_a_sparse_checkout_must_hold_the_change(cli, repo):
    with_a_fix(repo, branch={"src/tax.py": "rate = 1\n"}).git("sparse-checkout", "set", "other")
    assert "not to look at `src/tax.py`" in cli("prove", *on_the_base(":")).err
    repo.git("sparse-checkout", "set", "src")
    assert cli("prove", *on_the_base(":")).code == 0


def test_a_submodule_that_moved_is_refused(cli, repo):
    with_a_fix(repo)
    Repo(repo.root / "lib")
    repo.commit()
    assert "moves a submodule" in cli("prove", *on_the_base(":")).err


def test_rust_keeps_the_tests_of_the_branch(repo):
    tests = "#[cfg(test)]\nmod tests {\n#[test]\nfn rounds() {}\n}\n"
    repo.commit(
        {"src/lib.rs": "fn old() {}\n", "src/same.rs": "fn same() {}\n", "src/plain.rs": "fn a() {}\n"}
    ).branch()
    new = {"src/lib.rs": "mod fresh;\nmod bare;\nfn new() {}\n", "src/fresh.rs": "fn fresh() {}\n" + tests}
    repo.commit(new | {"src/bare.rs": "fn b() {}\n", "src/same.rs": "fn same() {}\n" + tests, "src/plain.rs": ""})
    plan = plan_for(BranchRange.find(Repository(repo.root)), ())
    assert {path: entry and repo.git("cat-file", "blob", entry[1]) for path, entry in plan.items()} == {
        "src/lib.rs": "fn old() {}\n#[cfg(test)]\nmod fresh;",
        "src/fresh.rs": tests.strip(),
        "src/bare.rs": None,
        "src/plain.rs": "fn a() {}",
    }


def test_only_a_files_own_outputs_are_taken_for_stale(repo):
    names = ("a/Till.class", "a/Till$1.class", "a/Tiller.class", "rates.csv")
    repo.write({f"core/target/classes/{name}": "" for name in names} | {"dist/old.js": "", "dist/index.js": ""})
    sources = ("core/src/main/java/a/Till.java", "core/src/main/resources/rates.csv")
    found = [copy.name for path in sources for copy in cached_copies(repo.root, path)]
    assert found == ["Till.class", "Till$1.class", "rates.csv"]
    assert [file.name for file in emitted_since(repo.root, "src/old.ts", 0)] == ["old.js"]
    assert not list(emitted_since(repo.root, "src/old.ts", float("inf")))


def test_what_it_takes_to_run_the_tests_is_not_under_test():
    means = ["tests/data/a.json", "internal/testutil/db.go", "src/setupTests.ts", "src/testUtils.ts", "package.json"]
    assert not any(map(is_under_test, means))
    assert all(map(is_under_test, ["src/latest.py", "src/contest/utils.go", "data/rates.json", "src/testimony.ts"]))
