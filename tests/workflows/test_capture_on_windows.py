import sys

import pytest

from reporter.workflows.capture import process
from reporter.workflows.capture.windows import windows_command


@pytest.fixture
def node(tmp_path, monkeypatch):
    """Node's folder is on PATH, and a later folder has an `npm.exe`."""
    node, later = tmp_path / "Program Files", tmp_path / "later"
    for file in (node / "npm", node / "npm.cmd", node / "node.exe", later / "npm.exe", tmp_path / "gradlew.bat"):
        file.parent.mkdir(exist_ok=True)
        file.touch()
    monkeypatch.setenv("PATH", f"{node}:{later}")
    monkeypatch.setenv("COMSPEC", "cmd.exe")
    monkeypatch.chdir(tmp_path)
    return node


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        (["test"], "test"),
        (["-t", "a|b & c > d ^ (e)", "", "a=b,c", "100%"], '-t "a|b & c > d ^ (e)" "" "a=b,c" "100%"'),
        (["C:\\my tests\\", "src\\"], '"C:\\my tests\\\\" src\\'),
    ],
)
def test_a_batch_file_gets_its_arguments_as_plain_text(node, arguments, line):
    for name in ("npm", "npm.cmd"):
        assert windows_command([name, *arguments]) == f'"cmd.exe" /d /v:off /s /c ""{node / "npm.cmd"}" {line}"'


def test_a_program_needs_no_shell_and_an_unknown_one_stays_unknown(node):
    assert windows_command(["node", '"%PATH%"']) == [str(node / "node.exe"), '"%PATH%"']
    assert windows_command(["nothing", "&"]) == ["nothing", "&"]


@pytest.mark.parametrize("name", ["./gradlew", "gradlew"])
def test_a_script_of_the_project(node, name):
    assert str(node.parent / "gradlew.bat") in windows_command([name, "test"])


@pytest.mark.parametrize("arguments", [["%PATH%"], ['a"b'], ["a\nb"], ["50%", "60%"]])
def test_what_cmd_would_alter_is_refused_before_it_starts(node, monkeypatch, arguments):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        finished = process.run(["npm", *arguments], None, [])
    assert (finished.ending, finished.exit_code) == ("refused", 126)
    assert "npm.cmd is a batch file" in finished.stderr
