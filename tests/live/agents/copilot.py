"""GitHub Copilot CLI, in its offline mode, which takes any model and no login."""

from tests.live.driver import Driver
from tests.live.script import Call, Run


def _start(desk, url, prompt):
    env = {"COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_MODEL": "scripted", "COPILOT_AUTO_UPDATE": "false"}
    # To allow all is also to trust the project, and so to run its hooks.
    return ["copilot", "--prompt", prompt], env | {"COPILOT_OFFLINE": "true", "COPILOT_ALLOW_ALL": "true"}


def _call(step, project):
    if isinstance(step, Run):
        return Call("bash", {"command": step.command, "description": "A step", "initial_wait": 120})
    return Call("create", {"path": str(project / step.path), "file_text": step.text})


DRIVER = Driver("copilot", "@github/copilot", "1.0.102", _start, _call, ".copilot/session-state/*/events.jsonl")
