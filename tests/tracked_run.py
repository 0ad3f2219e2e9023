"""Builds an honest run with Anvil: a session, its event log and its evidence buffer, all in agreement."""

import hashlib
import json
from datetime import timedelta

from tests.world import START, Agent, iso, verdict_of, write_json, write_lines

TEST = "python3 -m pytest -q"
PASSED = "....\n4 passed in 0.03s"
FAILED = "...F\nFAILED tests/test_total.py::test_rounding\n1 failed, 3 passed in 0.03s"
TASK, CLAIM, EVIDENCE = "T001", "C1A2B3C4D", "EV5E6F7A8B"


class TrackedRun:
    """Each method does what the real programs do. Break one thing afterwards, then ask for the verdict."""

    def __init__(self, folder, required=TEST, scores=(2, 2), required_evidence=()):
        self.folder, self.required = folder, required
        self.agent, self.log, self.buffer, self.proofs, self.files = Agent(), [], [], [], {}
        requirement = {"kind": "command", "command": required, "passing_exit_codes": [0], "label": "the tests pass"}
        verification = {"required_proofs": [requirement] if required else [], "required_evidence": [*required_evidence]}
        self.task = {"id": TASK, "title": "Round the totals", "verification": verification}
        planned = START - timedelta(hours=1)
        self.event("task.created", "task", TASK, self.task, "planner", planned)
        risks = dict(zip(("blast_radius", "review_risk"), scores, strict=True))
        self.event("task.scored", "task", TASK, {"task_id": TASK, "scores": risks}, "planner", planned)

    @classmethod
    def honest(cls, folder, **options):
        return cls(folder, **options).claims().edits("total.py").tests().submits()

    def event(self, action, kind, target, payload, actor="agent", at=None):
        row = {"timestamp": iso(at or self.during()), "actor": actor, "action": action, "target_kind": kind}
        self.log.append(row | {"target_id": target, "payload_json": payload, "id": f"E{len(self.log) + 1:06d}"})
        return self

    def row(self, action):
        return next(row for row in reversed(self.log) if row["action"] == action)

    def during(self):
        """A moment within the next command."""
        return self.agent.now + timedelta(seconds=1.5)

    def anvil(self, words, data):
        self.agent.runs(f"anvil {words} --json", json.dumps({"ok": True, "command": words.split()[0], "data": data}))
        return self

    def claims(self, claim=CLAIM, lease=timedelta(hours=4)):
        self.claim, self.proofs = claim, []
        record = {"id": claim, "task_id": TASK, "claimed_by": "agent", "created_at": iso(self.during())}
        record["lease_expires_at"] = iso(self.during() + lease)
        return self.event("claim.created", "claim", claim, record).anvil(f"claim {TASK}", {"claim": record})

    def edits(self, path):
        self.agent.edits(path)
        return self

    def tests(self, output=PASSED, code=0):
        self.agent.runs(self.required, output, code)
        at = iso(self.agent.now + timedelta(seconds=0.5))
        result = {"kind": "command", "command": self.required, "exit_code": code}
        result["output_sha256"] = hashlib.sha256(output.encode()).hexdigest()
        self.proofs.append(result | {"captured_at": at})
        self.buffer.append(result | {"timestamp": at, "stdout_excerpt": output, "claim_id": self.claim})
        return self

    def submits(self, files=("total.py",), commands=None, evidence=EVIDENCE, passed=None, **more):
        if passed is None:
            passed = not self.required or any(each["exit_code"] == 0 for each in self.proofs)
        said = {"evidence_id": evidence, "claim_id": self.claim, "submitted_by": "agent", "files_changed": [*files]}
        said["commands_run"] = [*filter(None, commands or [self.required])]
        task = self.task | {"status": "needs_review", "updated_at": iso(self.during())}
        self.event("evidence.submitted", "task", TASK, said | {"task_id": TASK, "proofs": self.proofs} | more)
        gate = {"passed": passed, "missing": [] if passed else ["the tests pass"]}
        words = " ".join(f'--commands "{each}"' for each in said["commands_run"])
        return self.anvil(f"submit {TASK} {words}", said | {"task": task, "evidence_gate": gate})

    def reviewed(self, decision="accepted", by="reviewer"):
        payload = {"task_id": TASK, "reviewer": by, "decision": decision}
        return self.event("task.applied", "task", TASK, payload, by)

    def with_file(self, name, document):
        self.files[name] = document
        return self

    def save(self, session=True, log=True):
        if session:
            self.agent.save(self.folder)
        if log:
            write_lines(self.folder / "events.jsonl", self.log)
        if log and self.buffer:
            write_lines(self.folder / ".evidence-buffer" / f"{self.claim}.json", self.buffer)
        for name, document in self.files.items():
            write_json(self.folder / name, document)
        return self.folder

    def verdict(self, **parts):
        return verdict_of(self.save(**parts))


def plugin_config(paths=(), **settings):
    entries = {"anvil-finish-gate": {"enabled": True, "config": settings}}
    return {"plugins": {"entries": entries, "load": {"paths": [*paths]}}}


def hook_probe(**env):
    return {"registeredHooks": ["after_tool_call", "before_prompt_build"], "exportedEnv": env}


def inspection(hooks=(), **plugin):
    record = {"id": "anvil-finish-gate", "status": "loaded", "version": "0.4.1", "imported": bool(hooks)}
    return {"plugin": record | plugin, "typedHooks": [{"name": name} for name in hooks]}
