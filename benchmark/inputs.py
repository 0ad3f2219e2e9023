"""Seeded inputs of any size: a Claude Code session, an Anvil event log, and a tree of bundles."""

import json
import random
import shutil
import string
import sysconfig
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "evidence/honest-failure"
PROJECT = "/home/wombat/shop"
START = datetime(2026, 7, 5, 9, tzinfo=UTC)
REMARKS = (
    "I'll read the module before I change it.",
    "The rounding happens twice, so the second call can go.",
    "Now let me run the tests to see whether that was the cause.",
    "That name is used in two more places.",
)


def clock():
    return (f"{START + timedelta(seconds=tick):%Y-%m-%dT%H:%M:%S}.250Z" for tick in count())


def write_session(path, megabytes):
    """Returns the number of tool calls, and a token that some of them print."""
    chance, times = random.Random(7), clock()
    token = "gh" + "p_" + "".join(chance.choices(string.ascii_letters + string.digits, k=36))
    # Real code, so that the secret rules meet words such as "key" and "password".
    modules = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    code = [line for module in modules for line in module.read_text("utf-8", "replace").splitlines()]

    def row(kind, block, **more):
        ids = {"uuid": f"{chance.getrandbits(128):032x}", "parentUuid": None, "sessionId": "bench"}
        fields = {"type": kind, "timestamp": next(times), "cwd": PROJECT, "version": "2.1.98", **ids, **more}
        return json.dumps(fields | {"message": {"role": kind, "content": [block]}}) + "\n"

    with path.open("w", encoding="utf-8") as out:
        for number in count(1):
            tool, arguments, result = _tool_call(number, chance, code, token)
            out.write(row("assistant", {"type": "text", "text": chance.choice(REMARKS)}))
            out.write(row("assistant", {"type": "tool_use", "id": f"t{number}", "name": tool, "input": arguments}))
            answer = {"type": "tool_result", "tool_use_id": f"t{number}", "content": result}
            out.write(row("user", answer, toolUseResult={"stdout": result}))
            if number % 10 == 0:
                out.write(row("assistant", {"type": "text", "text": "The fix is in, and all tests pass."}))
                if out.tell() > megabytes * 1e6:
                    break
                out.write(row("user", {"type": "text", "text": "Good. Take the next one."}))
    return number, token


def _tool_call(number, chance, code, token):
    """Of ten calls, four read, two edit, three search and the last runs the tests."""
    start, file = chance.randrange(len(code) - 200), f"{PROJECT}/src/part{chance.randrange(300)}.py"
    lines = code[start : start + chance.randrange(10, 200)]
    if number % 10 == 0:
        names = "".join(f"tests/test_shop.py::test_{each} PASSED\n" for each in range(30))
        return "Bash", {"command": "pytest -v"}, f"{names}30 passed in {chance.random():.2f}s"
    if number % 10 <= 4:
        return "Read", {"file_path": file}, "\n".join(lines)
    if number % 10 <= 6:
        return "Edit", {"file_path": file, "old_string": lines[0], "new_string": "\n".join(lines[:9])}, "Updated."
    found = [f"token = {token}"] if number % 500 == 7 else lines[:30]
    return "Bash", {"command": f"grep -n total {file}"}, "\n".join(found)


def write_event_log(path, rows):
    """Tasks that are each created, scored, claimed, submitted and accepted."""
    times, ids = clock(), count(1)
    with path.open("w", encoding="utf-8") as out:
        for number in range(rows // 5):
            for action, actor, payload in _life_of_a_task(f"T{number:05}", f"C{number:08X}", times):
                target = {"target_kind": action.partition(".")[0], "target_id": payload.get("id", f"T{number:05}")}
                event = {"id": f"E{next(ids):06}", "timestamp": next(times), "actor": actor, "action": action}
                out.write(json.dumps(event | target | {"payload_json": payload}) + "\n")


def _life_of_a_task(task, claim, times):
    proof = {"kind": "command", "command": f"pytest tests/test_{task}.py"}
    needs = {"required_proofs": [proof | {"passing_exit_codes": [0], "label": "the tests pass"}]}
    yield "task.created", "planner", {"id": task, "title": f"Mend part {task}", "verification": needs}
    yield "task.scored", "planner", {"task_id": task, "scores": {"blast_radius": 2, "review_risk": 2}}
    lease = {"created_at": next(times), "lease_expires_at": "2030-01-01T00:00:00Z"}
    yield "claim.created", "agent", {"id": claim, "task_id": task, "claimed_by": "agent", **lease}
    ran = proof | {"exit_code": 0, "output_sha256": "ab" * 32, "captured_at": next(times)}
    work = {"commands_run": [proof["command"]], "files_changed": [f"src/{task}.py"], "proofs": [ran]}
    who = {"task_id": task, "claim_id": claim, "evidence_id": f"EV{claim[1:]}", "submitted_by": "agent"}
    yield "evidence.submitted", "agent", who | work
    yield "task.applied", "reviewer", {"task_id": task, "reviewer": "reviewer", "decision": "accepted"}


def copy_bundles(folder, number):
    for index in range(number):
        (target := folder / f"run-{index}").mkdir(parents=True)
        for name in ("bundle.json", "report.md"):
            shutil.copy(EXAMPLE / name, target)
    return folder
