"""Each line that `enable` writes, in the real shells and in the form in which its agent runs it."""

import json
import re
import shlex
import shutil
import subprocess

import pytest

from reporter.workflows.hook.agents import all_agents
from tests.hooks.claude_at_work import FAILED, ClaudeAtWork

AGENTS = {agent.name: agent for agent in all_agents()}
PAYLOAD = json.dumps({"line": "echo 'é' $(touch stray)"}, ensure_ascii=False)
REPORTERS = {
    "present": '#!/bin/sh\n[ "$#:$1" = 2:hook ] && echo "$2" && exec /bin/cat\n',
    "too old": "#!/bin/sh\necho 'No such command' >&2\nexit 2\n",
    "missing": None,
}
# PowerShell is slow to start, and these three have all the forms that there are.
IN_SHELLS = [(name, shell) for name in AGENTS for shell in ("sh", "bash")]
IN_SHELLS += [(name, "pwsh") for name in ("claude", "gemini", "cursor")]


def run(shell, line, folder, reporter, payload=PAYLOAD):
    """Give what a line printed where PATH has only this reporter. It must exit 0, and leave no file."""
    if not (program := shutil.which(shell)):
        pytest.skip(f"{shell} is not installed")
    programs, work = folder / "bin", folder / "work"
    programs.mkdir()
    work.mkdir()
    if reporter:
        (programs / "reporter").write_text(reporter)
        (programs / "reporter").chmod(0o755)
    if shell == "pwsh":  # Its launcher may be a script that needs the usual PATH.
        argv = [program, "-NoProfile", "-NonInteractive", "-Command", f"$env:PATH = '{programs}'; {line}"]
    else:
        argv = [program, "-c", f"PATH={shlex.quote(str(programs))}; {line}"]
    done = subprocess.run(argv, cwd=work, input=payload, capture_output=True, encoding="utf-8", timeout=120)
    assert (done.returncode, list(work.iterdir())) == (0, []), done.stderr
    return done


@pytest.fixture(autouse=True)
def offline_powershell(monkeypatch):
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    monkeypatch.setenv("POWERSHELL_UPDATECHECK", "Off")


def test_enable_writes_no_other_line(cli, repo):
    assert cli("enable", *(word for name in AGENTS for word in ("--agent", name))).code == 0
    for agent in AGENTS.values():
        lines = re.findall(r'"[^"\n]*reporter hook[^"\n]*"', (repo.root / agent.file).read_text())
        assert set(map(json.loads, lines)) == {agent.command}
    forms = {agent.command.replace(agent.name, "") for agent in AGENTS.values()}
    assert forms == {AGENTS[name].command.replace(name, "") for name, shell in IN_SHELLS if shell == "pwsh"}


@pytest.mark.parametrize("reporter", REPORTERS)
@pytest.mark.parametrize(("name", "shell"), IN_SHELLS)
def test_a_line_is_harmless_and_hands_on_its_input(tmp_path, name, shell, reporter):
    done = run(shell, AGENTS[name].command, tmp_path, REPORTERS[reporter])
    assert done.stdout.splitlines() == ([name, PAYLOAD] if reporter == "present" else [])
    assert not (name == "gemini" and done.stderr)  # Gemini CLI would show it.


@pytest.mark.parametrize("reporter", ["present", "missing"])
@pytest.mark.parametrize("shell", ["sh", "pwsh"])
def test_cursor_puts_its_payload_around_the_line(tmp_path, shell, reporter):
    line, quoted = AGENTS["cursor"].command, PAYLOAD.replace("'", "''")
    around = f"{line} <<'END'\n{PAYLOAD}\nEND" if shell == "sh" else f"'{quoted}' | & {{ $input | {line} }}"
    done = run(shell, around, tmp_path, REPORTERS[reporter], payload="")
    assert done.stdout.splitlines() == (["cursor", PAYLOAD] if reporter == "present" else [])


def test_powershell_that_stops_at_any_error(tmp_path):
    done = run("pwsh", f"$ErrorActionPreference = 'Stop'; {AGENTS['claude'].command}", tmp_path, None)
    assert done.stdout == done.stderr == ""


@pytest.mark.parametrize("name", AGENTS)
def test_the_syntax_that_cmd_and_windows_powershell_need(name):
    """Neither runs here. cmd ends a command at `&` alone, and makes the file that a redirect names."""
    line = AGENTS[name].command
    before, _, _ = line.partition("& exit 0 &")
    assert before != line
    assert not re.search(r'["%|<^]|>(?!\$\{null-/dev/null\} )', before)
    assert not re.search(r"\|\||&&", line)
    assert before.rpartition("&")[2].split()[:3] == ["reporter", "hook", name]


@pytest.mark.parametrize("shell", ["sh", "pwsh", "cmd's arguments"])
def test_the_line_sends_an_agent_back(cli, repo, shell):
    cli("enable", "--agent", "claude")
    claude = ClaudeAtWork(repo).bash("pytest", FAILED)
    about = {"session_id": claude.id, "transcript_path": str(claude.save(claude.folder)), "cwd": str(repo.root)}
    payload = json.dumps(about | {"hook_event_name": "Stop", "last_assistant_message": "All tests pass."})
    line = AGENTS["claude"].command
    argv = [shell, "-c", line] if shell in {"sh", "pwsh"} else line.partition("&")[0].split()
    if not shutil.which(argv[0]):
        pytest.skip(f"{shell} is not installed")
    done = subprocess.run(argv, input=f"\ufeff\ufeff{payload}".encode(), capture_output=True, check=True)
    assert json.loads(done.stdout)["decision"] == "block"
