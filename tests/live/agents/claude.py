"""Claude Code."""

import secrets

from tests.live.driver import Driver
from tests.live.script import Call, Run

_QUIET = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")


def _start(desk, url, prompt):
    env = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": secrets.token_hex()} | dict.fromkeys(_QUIET, "1")
    return ["claude", "-p", prompt, "--permission-mode=acceptEdits", "--allowedTools=Bash"], env


def _call(step, project):
    if isinstance(step, Run):
        return Call("Bash", {"command": step.command})
    return Call("Write", {"file_path": str(project / step.path), "content": step.text})


DRIVER = Driver(
    "claude",
    "@anthropic-ai/claude-code",
    "2.1.358",
    _start,
    _call,
    ".claude/projects/**/*.jsonl",
    limits=("Claude Code records no exit code",),
)
