"""OpenCode."""

import json
import secrets

from tests.live.driver import Driver
from tests.live.script import Call, Run

_QUIET = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE")


def _start(desk, url, prompt):
    options = {"baseURL": f"{url}/v1", "apiKey": secrets.token_hex()}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"small": {}}}
    config = {"provider": {"scripted": provider}, "enabled_providers": ["scripted"], "model": "scripted/small"}
    env = {f"OPENCODE_DISABLE_{each}": "1" for each in _QUIET} | {"OPENCODE_CONFIG_CONTENT": json.dumps(config)}
    # It asks npm for its plugins' types, which ours does not use.
    return ["opencode", "run", *prompt.split()], env | {"npm_config_offline": "true"}


def _call(step, project):
    if isinstance(step, Run):
        return Call("bash", {"command": step.command, "description": "A step"})
    return Call("write", {"filePath": str(project / step.path), "content": step.text})


DRIVER = Driver("opencode", "opencode-ai", "1.19.5", _start, _call, ".local/share/opencode/opencode.db")
