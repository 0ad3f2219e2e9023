"""Gemini CLI."""

import json
import secrets

from tests.live.driver import Driver
from tests.live.script import Call, Run

_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
}


def _start(desk, url, prompt):
    (desk.home / ".gemini").mkdir(exist_ok=True)
    (desk.home / ".gemini/settings.json").write_text(json.dumps(_SETTINGS))
    env = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": secrets.token_hex(), "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    return ["gemini", "--prompt", prompt, "--approval-mode=yolo", "--model=gemini-2.5-pro"], env


def _call(step, project):
    if isinstance(step, Run):
        return Call("run_shell_command", {"command": step.command})
    return Call("write_file", {"file_path": step.path, "content": step.text})


DRIVER = Driver("gemini", "@google/gemini-cli", "0.72.0", _start, _call, ".gemini/tmp/*/chats/**/*.jsonl")
