import json
import os
import subprocess

import pytest

from reporter import api
from reporter.git import program
from reporter.git.program import Repository
from reporter.workflows.branch import report_branch
from tests.branch.team import BROKEN, CART, CENTS, FIXED, START, TESTS
from tests.world import fired


@pytest.fixture
def report(cli, monkeypatch, tmp_path):
    def run(shop, *options):
        monkeypatch.chdir(shop.root)
        return cli("report", *options, "-o", tmp_path / "out")

    return run


@pytest.fixture
def written(tmp_path):
    return lambda: "".join(each.read_text("utf-8") for each in (tmp_path / "out").iterdir())


def files(shop, **options):
    return {each.path: (each.added, each.removed) for each in shop.records(**options).change.files}


def test_it_says_what_it_took_and_shows_the_change(shop, report, written):
    worker = shop.claude().fix().test().say("Both tests pass.")
    done = report(shop.commit("Round to the cent"), "--branch", "--strict", "--require-pass")
    assert done.code == 0
    assert f"`cents` against `main`: 1 commit, 2 files.\nTook Claude Code session {worker.id[:8]}." in done.out
    assert "| `shop/cart.py` | +1 \N{MINUS SIGN}1 | Claude Code · [1 edit](#e1) | ✅ yes |" in written()
    assert "Round to the cent" in written()


def test_the_change_passes_the_gate(new_shop, report, written):
    token = "gh" + "p_" + "Zq8vK2mX4bN7cR1tY5wE9uA3sD6fG0hJpL2k"
    shop = new_shop(files=START | {"tests/test_cart.py": TESTS + CENTS.replace("0.3", f'cost("{token}")')}).branch()
    report(shop.write("tests/test_cart.py", TESTS).commit(f"Drop {token}"), "--branch")
    assert "test_cents" in written()
    assert token not in written()


def test_untracked_files_stay_private_unless_a_session_wrote_them(either, report, written):
    either.write("my-salary.py", "PAY = 1\n").claude().fix().write("shop/money.py", "DIGITS = 2\n").test().say("Done.")
    assert report(either, "--branch", "--strict").code == 0
    assert "`shop/money.py`, not committed" in written()
    assert "salary" not in written()


def test_an_input_adds_a_session_from_another_machine(shop, report, written, tmp_path):
    worker = shop.claude().fix().test().say("Both tests pass.")
    (tmp_path / "mailed.jsonl").write_text(worker.file.read_text().replace(str(shop.root), "/srv/elsewhere"))
    worker.file.unlink()
    assert "No session or capture worked on it" in report(shop.commit(), "--branch").out
    assert report(shop, "--branch", tmp_path / "mailed.jsonl", "--strict", "--require-pass").code == 0


def test_a_session_that_is_named_is_taken_once(shop, report, tmp_path):
    worker = shop.claude().fix().test().say("Both tests pass.")
    report(shop.commit(), "--branch", worker.file)
    assert len(api.load(tmp_path / "out").evidence.records.commands) == 1


@pytest.mark.parametrize(("unwaivable", "code"), [("[]", 0), ("['test.*']", 1)])
@pytest.mark.parametrize("stored", [False, True])
def test_a_trailer_waives_unless_the_base_forbids_it(new_shop, cli, report, monkeypatch, unwaivable, code, stored):
    shop = new_shop(files=START | {"reporter.yaml": f"unwaivable: {unwaivable}\n"}).branch()
    shop.write("reporter.yaml", "unwaivable: []\n").write("tests/test_cart.py", "")
    monkeypatch.chdir(shop.commit("Drop it\n\nReporter-Waive: test.weakened The cart is gone").root)
    done = cli("report", "--branch", "--strict") if stored else report(shop, "--branch", "--strict")
    assert (done.code, "The cart is gone" in done.out) == (code, not code)


def test_the_same_branch_gives_the_same_bytes(either):
    either.claude().fix().test().say("Both tests pass.")
    repository = Repository(either.commit().root)
    assert report_branch(repository).data == report_branch(repository).data


def test_a_branch_older_than_the_setting_shares_no_prompt(shop):
    shop.claude("The wretched totals.").fix().test().say("Both tests pass.")
    shop.commit().switch("main").write("reporter.yaml", "prompts: omit\n").commit("Keep prompts private").switch(
        "cents"
    )
    assert b"wretched" not in report_branch(Repository(shop.root), commit="cents", branch="cents").data


def test_the_default_branch_is_the_nearer_of_a_forks_and_its_upstreams(shop):
    shop.sh("git update-ref refs/remotes/origin/main HEAD").write("shop/tax.py", "RATE = 1\n").commit("Upstream")
    shop.sh("git update-ref refs/remotes/upstream/main HEAD").write("shop/cart.py", FIXED).commit()
    assert shop.records(against=None).change.against == "upstream/main"


def test_binary_huge_linked_and_oddly_named_files(either):
    odd = ["a b.py", "-n.py", "caf\N{LATIN SMALL LETTER E WITH ACUTE}.py", "two\nlines.py", ":(glob)*.py", "tab\t.py"]
    for name in odd:
        either.write(name, "x = 1\n")
    either.write(os.fsdecode(b"latin\xe9.py"), "x = 1\n").write("logo.bin", b"\0\1").write(
        "big.csv", "1,2\n" * 2_200_000
    )
    either.sh("ln -s nowhere link").claude().test().say("Done.")
    expected = dict.fromkeys([*odd, "latin\N{REPLACEMENT CHARACTER}.py", "link"], (1, 0))
    assert files(either.commit()) == expected | {"logo.bin": (None, None), "big.csv": (None, None)}
    assert (either.verdict().outcome, fired(either.verdict())) == ("pass", set())
    assert b"latin" in report_branch(Repository(either.root)).data


def test_crlf_and_filters_with_no_diff_driver_run(either):
    either.write(".git/info/attributes", "*.py text eol=crlf diff=spy\n*.up filter=upper\n")
    either.sh("git config diff.spy.textconv 'touch spied; cat' && git config diff.spy.command 'touch spied; true'")
    either.sh("git config filter.upper.clean 'tr a-z A-Z'").write("data.up", "lower\n")
    either.claude().write("shop/cart.py", FIXED.replace("\n", "\r\n")).test().say("Done.")
    assert files(either) == {"shop/cart.py": (1, 1)}
    assert (either.commit().verdict().outcome, fired(either.verdict())) == ("pass", set())
    assert not (either.root / "spied").exists()


def test_a_submodule(new_shop, tmp_path):
    shop = new_shop(hooks=True)
    shop.beside(tmp_path / "library").start()
    shop.sh("git -c protocol.file.allow=always submodule -q add ../library lib").commit("Add the library").branch()
    shop.sh("git -C lib commit -q --allow-empty -m One").commit("Bump").claude().test().say("Done.")
    assert (list(files(shop)), shop.verdict().outcome) == (["lib"], "pass")
    assert fired(shop.sh("git -C lib commit -q --allow-empty -m Two").commit("Bump").verdict(require_pass=True)) == {
        "test.stale"
    }


def test_it_leaves_the_repository_as_it_was(shop, report):
    shop.claude().fix().write("shop/new.py", "x = 1\n").test().run("git add tests").say("Done.")

    def state():
        return {path: path.read_bytes() for path in shop.root.rglob("*") if path.is_file()}

    before = state()
    assert report(shop, "--branch").code == 0
    assert state() == before


def test_the_number_of_git_processes_does_not_grow(either, monkeypatch):
    started = []
    monkeypatch.setattr(program.Repository, "start", _counting(started))

    def processes(commits):
        worker = either.claude()
        for number in commits:
            worker.write(f"shop/part{number}.py", f"x = {number}\n").test().run("git add -A && git commit -m More")
        started.clear()
        either.records()
        return len(started)

    assert processes(range(2)) == processes(range(2, 8))


def _counting(started, start=program.Repository.start):
    def counted(self, *arguments, **options):
        started.append(arguments)
        return start(self, *arguments, **options)

    return counted


def test_what_cannot_be_reported_on(new_shop, cli, report, tmp_path):
    assert "needs a git repository" in cli("report", "--branch").err
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    assert "no commit yet" in cli("report", "--branch").err
    shop = new_shop()
    assert "`main` changes nothing" in report(shop, "--branch").err
    assert "no branch, tag or commit `mian`" in report(shop, "--branch", "--against", "mian").err
    assert "--branch too" in report(shop, "--against", "main").err
    assert "--against" in report(shop.sh("git branch -m odd"), "--branch").err


def test_a_shallow_clone(shop, report, tmp_path):
    shop.write("shop/cart.py", FIXED).commit().sh(
        f"git clone -q --depth 1 --no-single-branch file://{shop.root} ../thin"
    )
    done = report(shop.beside(tmp_path / "thin"), "--branch", "--against", "origin/main")
    assert (done.code, "--unshallow" in done.err) == (2, True)


@pytest.mark.parametrize("route", ["--commit", "--latest"])
def test_naming_the_commit_does_not_vouch_for_a_later_edit(either, report, tmp_path, route):
    worker = either.claude().fix().test().say("Both tests pass.")
    options = (route, "--require-pass", *([worker.file] if route == "--commit" else []))
    assert report(either.commit(), *options).code == 0
    assert json.loads((tmp_path / "out/bundle.json").read_bytes())["evidence"]["records"]["code"]
    done = report(either.write("shop/cart.py", BROKEN).commit("By hand"), *options)
    assert (done.code, "test.stale" in done.out) == (1, True)


def test_the_same_on_the_trunk(new_shop, report):
    shop = new_shop()
    worker = shop.claude().write("shop/tax.py", "RATE = 1\n").test().say("Both tests pass.")
    done = report(shop.write("shop/cart.py", CART + "x = 1\n").commit(), "--commit", worker.file)
    assert "No passing run saw this code. `shop/cart.py` changed" in done.out
