"""Codex, in code mode: its model writes scripts that call the tools."""

import json
import secrets

from tests.live.driver import Driver
from tests.live.script import Call, Run

_CONFIG = """\
model = "gpt-6.2-sol"  # One that it knows, so that it offers the tools that users get.
model_provider = "scripted"
approval_policy = "never"
sandbox_mode = "danger-full-access"  # Its sandbox would not let it commit.
allow_login_shell = false
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
features = {{ plugins = false, apps = false }}

[model_providers.scripted]
name = "Scripted"
base_url = "{url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects."{project}"]
trust_level = "trusted"
"""


def _start(desk, url, prompt):
    (desk.home / ".codex").mkdir(exist_ok=True)
    (desk.home / ".codex/config.toml").write_text(_CONFIG.format(url=url, project=desk.project))
    # With no terminal, nobody can review the hooks. They are those that the test has just written.
    return ["codex", "exec", "--dangerously-bypass-hook-trust", prompt], {"SCRIPTED_KEY": secrets.token_hex()}


def _call(step, project):
    if isinstance(step, Run):
        tool, argument = "exec_command", {"cmd": step.command, "yield_time_ms": 30_000}
    else:
        lines = "".join(f"+{line}\n" for line in step.text.splitlines())
        tool, argument = "apply_patch", f"*** Begin Patch\n*** Add File: {step.path}\n{lines}*** End Patch"
    script = f"text(await tools.{tool}({json.dumps(argument)}));"
    return Call("exec", f'// @exec: {{"yield_time_ms": 60000}}\n{script}')


DRIVER = Driver("codex", "@openai/codex", "0.177.3", _start, _call, ".codex/sessions/**/*.jsonl")
