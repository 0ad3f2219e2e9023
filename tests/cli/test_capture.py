import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.world import verdict_of

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="These use sh and signals.")

REPORTER = [sys.executable, "-c", "from reporter.cli.main import main; main()"]


def record():
    return json.loads(Path("run.json").read_text())


def shell(cli, line, *options):
    return cli("capture", "-o", "run.json", *options, "--", "sh", "-c", line)


def test_passes_everything_through_and_records_it(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("MODE", "fast")
    done = shell(cli, "echo out; echo err >&2; exit 3", "--env", "MODE", "--env", "NEVER_SET")
    assert (done.code, done.out, done.err) == (3, "out\n", "err\n")
    kept = record()
    assert (kept["stdout"], kept["stderr"], kept["exit_code"], kept["cwd"]) == ("out\n", "err\n", 3, str(tmp_path))
    assert kept["env"] == {"MODE": "fast", "NEVER_SET": None}
    assert verdict_of(tmp_path / "run.json").outcome == "fail"


def test_the_commands_options_are_its_own_without_a_separator(cli):
    assert cli("capture", "-o", "run.json", "echo", "--help", "-o", "x").out == "--help -o x\n"


def test_record_is_private_and_has_the_code_as_it_was_at_the_start(cli, tmp_path):
    def git(*words):
        return subprocess.check_output(
            ["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *words], text=True
        )

    git("init", "-q")
    git("commit", "-qm", "Start", "--allow-empty")
    start = git("rev-parse", "HEAD").strip()
    shell(cli, "git -c user.name=t -c user.email=t@example.org commit -qm Later --allow-empty")
    assert Path("run.json").stat().st_mode & 0o777 == 0o600
    assert git("check-ignore", "run.json") == "run.json\n"
    states = verdict_of(tmp_path / "run.json").case.records.code
    assert [(each.commit, each.ref.source) for each in states if each.when == "run"] == [(start, "run.json")]


@pytest.mark.parametrize(("program", "code"), [("no-such-program", 127), ("/dev/null", 126)])
def test_program_that_cannot_start(cli, program, code):
    done = cli("capture", "-o", "run.json", "--", program)
    assert (done.code, record()["state"]) == (code, "refused")
    assert f"{program} could not be started" in done.err


def test_death_by_a_signal(cli):
    assert (shell(cli, "kill -KILL $$").code, record()["exit_code"]) == (137, 137)


@pytest.mark.parametrize(("name", "code"), [("INT", 130), ("TERM", 143)])
def test_a_signal_to_reporter_keeps_the_record(cli, name, code):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell ignores it for jobs in the background.
    assert shell(cli, f"echo begun; kill -{name} $PPID; exec sleep 60").code == code
    assert (record()["state"], record()["stdout"], record()["exit_code"]) == ("interrupted", "begun\n", None)


def test_timeout_kills_children_that_ignore_a_request(cli, monkeypatch):
    monkeypatch.setattr("reporter.workflows.capture.process.GRACE_SECONDS", 0.1)
    os.mkfifo("alive")
    reader = os.open("alive", os.O_RDONLY | os.O_NONBLOCK)
    done = shell(cli, "trap '' TERM; sleep 60 >alive & wait", "--timeout", "0.5")
    assert (done.code, record()["state"]) == (124, "timeout")
    os.set_blocking(reader, True)
    assert os.read(reader, 1) == b""  # It ends only once nothing holds it open.
    os.close(reader)


def test_does_not_wait_for_a_daemon(cli, monkeypatch):
    monkeypatch.setattr("reporter.workflows.capture.process._TICKS_FOR_STRAGGLERS", 6)
    assert shell(cli, "sleep 60 & echo $!").code == 0
    os.kill(int(record()["stdout"]), 9)  # It raises if the daemon has been waited for, or killed.


def test_long_output_keeps_both_ends(cli, monkeypatch):
    monkeypatch.setattr("reporter.workflows.capture.process.KEPT_AT_EACH_END", 6)
    done = shell(cli, "seq 1 20000")
    assert record()["stdout"] == f"1\n2\n3\n\n[… {len(done.out) - 12} bytes left out …]\n20000\n"


def test_binary_output_reaches_a_slow_reader_unchanged(tmp_path):
    script = "import sys; sys.stdout.buffer.write(bytes(range(256)) * 400)"
    argv = [*REPORTER, "capture", "-o", tmp_path / "run.json", "--", sys.executable, "-c", script]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, cwd=tmp_path) as running:
        first = running.stdout.read(1)
        time.sleep(1.3)
        assert first + running.stdout.read() == bytes(range(256)) * 400
    assert verdict_of(tmp_path / "run.json").outcome == "pass"


@pytest.mark.parametrize(("argv", "code"), [(["seq", "100000"], 0), (["yes"], 141)])
def test_closed_pipe_lets_a_command_finish_but_not_run_for_ever(tmp_path, argv, code):
    command = [*REPORTER, "capture", "-o", "run.json", "--", *argv]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=tmp_path) as running:
        running.stdout.close()
    assert running.returncode == json.loads((tmp_path / "run.json").read_text())["exit_code"] == code


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["-o", "."], "not a file"),
        (["-o", "file/run.json"], "Could not write"),
        (["-o", "x", "--env", "A=b"], "a name"),
    ],
)
def test_refuses_before_the_command_runs(cli, options, words):
    Path("file").touch()
    done = cli("capture", *options, "--", "touch", "ran")
    assert (done.code, Path("ran").exists()) == (2, False)
    assert words in done.err
