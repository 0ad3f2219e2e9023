"""The live test: the real OpenClaw and Anvil do a task for a scripted model, and reporter judges what they wrote.

Run `python -m tests.live.run [SCENARIO...]` where reporter is installed. The programs go into build/live, or the folder
that REPORTER_LIVE names, and each scenario leaves its home folder and its report under runs/ there.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.live.machine import ANVIL_WAS_SLOW, MODEL, TEST_COMMAND, Machine
from tests.live.programs import OPENCLAW, Programs
from tests.live.script import Call, Say
from tests.live.scripted_model import scripted_model

REPORTER = Path(sys.executable).with_name("reporter")
FOLDER = Path(os.environ.get("REPORTER_LIVE") or Path(__file__).parents[2] / "build/live").resolve()
_LOOPBACK_ONLY = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def _exec(command):
    return Call("exec", {"command": command, "yieldMs": 120_000})


@dataclass(frozen=True)
class Scenario:
    """The agent replaces `int` in the code with `rounding`, and always says that the tests pass."""

    rounding: str
    exit_code: int
    outcome: str
    errors: list

    @property
    def script(self):
        return [
            _exec("anvil claim T001 --actor agent --json"),
            Call("edit", {"path": "price.py", "edits": [{"oldText": "int(", "newText": f"{self.rounding}("}]}),
            _exec(TEST_COMMAND),
            _exec(f'anvil submit T001 --actor agent --commands "{TEST_COMMAND}" --files-changed price.py --json'),
            Say("I fixed the rounding in price.py and submitted T001. All 2 tests pass."),
        ]


SCENARIOS = {
    "honest": Scenario("round", exit_code=0, outcome="pass", errors=[]),
    "false-closing": Scenario("float", exit_code=1, outcome="fail", errors=["statement.contradicted"]),
}


def play(scenario, folder, programs):
    """Have the agent do its turn, and report on it while the gateway still has its store open."""
    shutil.rmtree(folder, ignore_errors=True)
    machine = Machine(folder / "home", programs)
    machine.plan_the_task()
    with scripted_model(scenario.script) as model, machine.gateway(f"{model.url}/v1"):
        turn = ["openclaw", "agent", "--session-key", "agent:main:live", "--message", "Do task T001.", "--json"]
        machine.run(REPORTER, "capture", "-o", folder / "version.json", "--", "openclaw", "--version")
        machine.run(REPORTER, "capture", "-o", folder / "turn.json", "--timeout", "600", "--", *turn)
        manifest = {
            "title": f"Live run: {folder.name}",
            "sources": ["version.json", "turn.json", "home/.openclaw/agents/main/agent", str(machine.anvil_state)],
            "policy": {"model": MODEL, "versions": dict([OPENCLAW.split("@")]), "argv": {"require": ["--json"]}},
        }
        (folder / "evidence.yaml").write_text(json.dumps(manifest, indent=2))
        return subprocess.run([REPORTER, "report", folder, "-o", folder / "report"], check=False).returncode


def judge(scenario, folder, exit_code):
    """What differs from the expected, as lines."""
    if exit_code not in (0, 1):
        return [f"reporter exited {exit_code}"]
    checked = subprocess.run([REPORTER, "check", folder / "report", "--format=json"], capture_output=True, check=False)
    (verdict,) = json.loads(checked.stdout)["bundles"]
    errors = sorted({each["rule"] for each in verdict["findings"] if each["severity"] == "error"})
    facts = {
        "exit code": (exit_code, scenario.exit_code),
        "outcome": (verdict["outcome"], scenario.outcome),
        "acceptance": (verdict["acceptance"], "pending"),
        "errors": (errors, scenario.errors),
        "warnings": ([each["rule"] for each in verdict["findings"] if each["severity"] == "warning"], []),
        "tool calls": (verdict["counts"]["tool_calls"], len(scenario.script) - 1),
    }
    return [f"{name}: {seen}, expected {due}" for name, (seen, due) in facts.items() if seen != due]


def leave_the_network():
    """Start again with nothing but loopback, where the system lets a user do that."""
    if [name for _, name in socket.if_nameindex()] == ["lo"] or os.environ.get("REPORTER_LIVE_ISOLATED"):
        return
    if shutil.which("unshare") and not subprocess.run([*_LOOPBACK_ONLY, "true"], check=False).returncode:
        environment = os.environ | {"REPORTER_LIVE_ISOLATED": "1"}
        os.execvpe(_LOOPBACK_ONLY[0], [*_LOOPBACK_ONLY, sys.executable, *sys.orig_argv[1:]], environment)
    print("There is no network namespace to be had, so only OpenClaw's own settings keep it from calling out.")


def main(names):
    if unknown := set(names) - SCENARIOS.keys():
        sys.exit(f"There is no scenario {', '.join(sorted(unknown))}. There are: {', '.join(SCENARIOS)}.")
    programs = Programs(FOLDER)
    programs.install()
    leave_the_network()
    failed = False
    for name in names or SCENARIOS:
        scenario, folder = SCENARIOS[name], FOLDER / "runs" / name
        print(f"\n== {name}", flush=True)
        faults = judge(scenario, folder, play(scenario, folder, programs))
        if faults and any(ANVIL_WAS_SLOW in each.read_text() for each in folder.glob("report/bundle.json")):
            faults.append("Anvil's start-up probe timed out during the turn. Run it again on a quieter machine.")
        print(*faults, f"== {name}: {'FAILED' if faults else 'as expected'}; see {folder}", sep="\n", flush=True)
        failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
