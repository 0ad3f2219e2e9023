"""`reporter prove` loses no work, however it ends."""

import shlex
import signal
import subprocess
from itertools import count

import pytest

from reporter.git.swapped import SwappedError
from reporter.git.working_tree import code_state
from reporter.model.base import Ref
from reporter.workflows.prove import swap
from tests.hooks.claude_at_work import ClaudeAtWork
from tests.hooks.conftest import home, remote, repo
from tests.tested.proving import REPORTER, RIGHT, WRONG, on_disk, on_the_base, reporter, with_a_fix

__all__ = ["home", "remote", "repo"]

RECOVER = "`reporter prove --restore`"


@pytest.fixture
def fix(repo):
    """It changes a file, adds one and deletes one."""
    with_a_fix(repo, branch={"new/thing.py": "thing = 1\n"}).git("rm", "-q", "src/tax.py")
    return repo.commit()


def kill_it():
    assert reporter("prove", *on_the_base("kill -9 $PPID")).returncode == -signal.SIGKILL


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("echo mine >> README.md", "uncommitted work in `README.md`"),
        ("echo mine >> money.py; git add money.py; git show HEAD:money.py > money.py", "uncommitted work"),
        ("echo mine > forgotten.py", "uncommitted work in `forgotten.py`"),
        ("echo tax.py >> .git/info/exclude; echo mine > src/tax.py", "in the way of the base's `src/tax.py`"),
        ("mkdir src/tax.py; echo mine > src/tax.py/notes.txt", "in the way"),
        ("git update-index --assume-unchanged money.py; echo mine >> money.py", "not to look at"),
        ("git rev-parse main > .git/MERGE_HEAD", "under way"),
    ],
)
def test_it_refuses_what_could_be_lost(cli, fix, line, words):
    subprocess.run(line, shell=True, check=True)
    before = on_disk(fix)
    done = cli("prove", *on_the_base(":"))
    assert (done.code, words in done.err, on_disk(fix)) == (2, True, before), done


def test_other_untracked_files_are_no_reason_to_refuse(cli, fix):
    before = on_disk(fix.write({"junit.xml": "", "new/notes.txt": "mine", "node_modules/a/index.js": ""}))
    assert (cli("prove", *on_the_base(":")).code, on_disk(fix)) == (0, before)


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP"])
def test_a_signal_brings_the_files_back(fix, name):
    if signal.getsignal(signal.Signals[f"SIG{name}"]) == signal.SIG_IGN:
        pytest.skip("The tests were started with this signal ignored, as by nohup, and `prove` inherits that.")
    before = on_disk(fix)
    done = reporter("prove", *on_the_base(f"kill -{name} $PPID; sleep 60"))
    assert (done.returncode, "interrupted" in done.stderr, on_disk(fix)) == (2, True, before)


def test_so_does_a_timeout(cli, fix):
    before = on_disk(fix)
    done = cli("prove", "--timeout", "0.1", *on_the_base("sleep 60"))
    assert (done.code, "--timeout" in done.err, on_disk(fix)) == (2, True, before)


@pytest.mark.parametrize("path", ["money.py", "new/thing.py", "src/tax.py", "test_money.py"])
def test_an_edit_made_meanwhile_is_kept(cli, fix, path):
    before = on_disk(fix)
    done = cli("prove", *on_the_base(f"mkdir -p new; echo mine >> {path}"))
    assert (done.code, f"`{path}`" in done.err) == (2, True)
    after = on_disk(fix)
    assert after.pop(fix.root / path)[1].endswith(b"mine\n")
    assert after == {file: state for file, state in before.items() if file != fix.root / path}


def test_a_switch_made_meanwhile_is_not_undone(cli, fix):
    assert cli("prove", *on_the_base("git switch -qf main")).code == 2
    assert not fix.git("status", "--porcelain")


def test_a_commit_made_meanwhile_is_told_with_the_way_back(cli, fix):
    done = cli("prove", *on_the_base("git commit -qam Oops"))
    (cure,) = (part for part in done.err.split("`") if part.startswith("git restore"))
    fix.git(*shlex.split(cure.replace("FILE", "money.py"))[1:])
    assert (done.code, (fix.root / "money.py").read_text()) == (2, RIGHT)


def test_the_base_left_in_the_index_is_told(cli, fix):
    done = cli("prove", *on_the_base("git add money.py"))
    assert (done.code, "was staged" in done.err, (fix.root / "money.py").read_text()) == (2, True, RIGHT)


def test_only_one_runs_at_a_time(cli, fix, tmp_path):
    others = f"{{ {REPORTER} prove --restore; {REPORTER} prove true; {REPORTER} status; }} 2> ../said"
    assert cli("prove", *on_the_base(others)).code == 0
    assert (tmp_path / "said").read_text().count("is running in this working tree") == 3


def test_after_a_kill_every_command_says_how_to_recover(cli, fix):
    before = on_disk(fix)
    kill_it()
    assert (fix.root / "money.py").read_text() == WRONG
    for line in ("status", "check --against main", "report --branch -o ../out", "capture true", "prove true"):
        done = cli(*line.split())
        assert (done.code, RECOVER in done.err) == (2, True), line
    done = cli("explain")
    assert (done.code, RECOVER in done.err) == (0, True)
    with pytest.raises(SwappedError):
        code_state(fix.root, Ref(source="tests.json"), "run")
    assert (cli("prove", "--restore").code, on_disk(fix)) == (0, before)
    assert cli("status").code == 0
    assert "nothing to restore" in cli("prove", "--restore").out


def test_recovery_overwrites_no_later_edit(cli, fix):
    kill_it()
    fix.write({"money.py": "mine\n"})
    done = cli("prove", "--restore")
    assert (done.code, "`money.py`" in done.err) == (2, True)
    assert (fix.git("status", "--porcelain"), (fix.root / "money.py").read_text()) == ("M money.py", "mine\n")


def test_after_a_kill_the_agent_is_told_and_a_swapped_commit_is_not_pushed(cli, remote, fix):
    assert cli("enable", "--agent", "claude").code == 0
    fix.commit()
    kill_it()
    assert RECOVER in ClaudeAtWork(fix).closes("Done.")
    push = ["git", "push", "origin", "HEAD"]
    sound = subprocess.run(push, capture_output=True, text=True)
    assert (sound.returncode, RECOVER in sound.stderr) == (0, True)
    fix.commit()
    swapped = subprocess.run(push, capture_output=True, text=True)
    assert (swapped.returncode, "The push is stopped" in swapped.stderr) == (1, True)


def test_a_failure_at_any_write_leaves_a_way_back(cli, fix, monkeypatch):
    before, copy = on_disk(fix), swap._copy
    monkeypatch.setattr(swap, "wait_for_a_new_second", lambda: None)
    for allowed in range(7):
        calls = count()

        def failing(source, target, calls=calls, allowed=allowed):
            copy(source, target)
            if next(calls) >= allowed:
                raise OSError(5, "Input/output error", str(target))

        monkeypatch.setattr(swap, "_copy", failing)
        code = cli("prove", *on_the_base(":")).code
        monkeypatch.setattr(swap, "_copy", copy)
        assert (cli("prove", "--restore").code, on_disk(fix)) == (0, before)
        if code == 0:
            break
    assert allowed == 6
