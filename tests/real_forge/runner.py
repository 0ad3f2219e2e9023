"""A runner for Gitea. It takes each job, with its event and its token, by the runners' protocol, and has act run it."""

import json
import os
import re
import subprocess
import sys
from base64 import b64decode
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from tests.real_forge.gitea import PROGRAMS, URL, call, eventually

STAND_INS = Path(__file__).with_name("stand_ins")
ON_LOOPBACK = "--no-cache-server", "--cache-server-addr=127.0.0.1", "--artifact-server-addr=127.0.0.1"
ON_THIS_MACHINE = "--platform=ubuntu-latest=-self-hosted", "--container-daemon-socket=-", "--action-offline-mode"


@dataclass
class Job:
    passed: bool
    log: str


class Runner:
    def __init__(self, gitea, folder):
        self.folder, self.headers = folder, {}
        token = gitea.run("actions", "generate-runner-token").strip()
        registered = self._ask("Register", name="act", token=token, labels=["ubuntu-latest"])["runner"]
        self.headers = {"x-runner-uuid": registered["uuid"], "x-runner-token": registered["token"]}

    def works_off(self, count):
        """Run as many jobs as Gitea is expected to start, and give by name those that were not skipped."""
        jobs = {}
        for _ in range(count):
            task = eventually(lambda: self._ask("FetchTask").get("task"))
            done = self._act(task)
            print(*re.findall(r"(?m)^(?:Error|\[.*?\] +[|❌❗🚧🏁]).*", done.stdout), sep="\n")
            result = "FAILURE" if done.returncode else "SUCCESS" if "Job succeeded" in done.stdout else "SKIPPED"
            state = {"id": task["id"], "result": f"RESULT_{result}", "stoppedAt": datetime.now(UTC).isoformat()}
            self._ask("UpdateTask", state=state)
            if result != "SKIPPED":
                jobs[task["context"]["job"]] = Job(result == "SUCCESS", done.stdout)
        return jobs

    def _ask(self, method, **body):
        return call(f"api/actions/runner.v1.RunnerService/{method}", body, "POST", **self.headers)

    def _act(self, task):
        context, folder = task["context"], self.folder / f"task-{task['id']}"
        (folder / "workspace").mkdir(parents=True)
        workflow, actions = self._with_actions(b64decode(task["workflowPayload"]).decode())
        # Gitea has seen to `concurrency`, and passes it on in a form that act refuses.
        (folder / "job.yml").write_text(re.sub(r"(?m)^( +)concurrency:\n(?:\1 .*\n)*", "", workflow))
        (folder / "event.json").write_text(json.dumps(context["event"]))
        told = "server_url", "api_url", "repository", "ref", "run_id", "run_number"
        variables = {f"GITHUB_{name.upper()}": context[name].rstrip("/") for name in told} | {
            "SHA_REF": context["sha"],
            "STAND_IN_CACHE": self.folder / "cache",
            "STAND_IN_PYTHON": Path(sys.executable).resolve(),
            "PIP_NO_INDEX": 1,
            "PIP_FIND_LINKS": PROGRAMS.with_name("wheels"),
        }
        command = [
            *(PROGRAMS / "act", context["event_name"], "-W", folder / "job.yml", "-e", folder / "event.json"),
            *(*ON_LOOPBACK, *ON_THIS_MACHINE, "--no-skip-checkout", f"--secret=GITHUB_TOKEN={context['token']}"),
            *(f"--local-repository={name}={place}" for name, place in actions.items()),
            *(f"--env={name}={value}" for name, value in variables.items()),
        ]
        env = {"HOME": str(folder), "PATH": os.environ["PATH"], "ACT_DISABLE_VERSION_CHECK": "1"}
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run(command, cwd=folder / "workspace", env=env, **output)

    def _with_actions(self, workflow):
        """Get each action that is named by a URL, which act itself cannot. GitHub's own are out of reach."""
        texts, actions = [workflow], {}
        for name, commit in set(re.findall(rf"uses: {URL}/(\S+)@(\S+)", workflow)):
            if not (copy := self.folder / commit).exists():
                subprocess.run(["git", "clone", "-q", "--no-checkout", f"{URL}/{name}", copy], check=True)
                subprocess.run(["git", "-C", copy, "switch", "-q", "--detach", commit], check=True)
            actions[f"{name}@{commit}"] = copy
            texts.append((copy / "action.yml").read_text())
        # As where an organisation demands it, an action that is not pinned by commit is not to be had.
        for name, commit in re.findall(r"uses: actions/([\w-]+)@([0-9a-f]{40})\b", "".join(texts)):
            actions[f"actions/{name}@{commit}"] = STAND_INS / name
        return workflow.replace(f"uses: {URL}/", "uses: "), actions
