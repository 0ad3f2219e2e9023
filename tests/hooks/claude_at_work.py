"""A stand-in for Claude Code that really changes files, writes its session and calls the hook."""

import json
import subprocess
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import uuid4

from reporter.workflows.hook.answer import answer
from tests.agents import Claude

PASSED, FAILED = "2 passed in 0.01s", "1 failed, 1 passed in 0.01s"


class ClaudeAtWork(Claude):
    def __init__(self, repo, prompt="Mend the total."):
        self.repo, self.id = repo, str(uuid4())
        super().__init__(self.id, str(repo.root), gitBranch=repo.git("branch", "--show-current"))
        self.folder = Path.home() / ".claude/projects" / "".join(c if c.isalnum() else "-" for c in str(repo.root))
        self.folder.mkdir(parents=True, exist_ok=True)
        self.hears(prompt)

    def row(self, kind, **fields):
        time.sleep(0.002)  # Rows have milliseconds.
        self.now = datetime.now(UTC) - timedelta(seconds=1)
        return super().row(kind, uuid=str(uuid4()), **fields)

    def sub_agent(self):
        helper = ClaudeAtWork(self.repo)
        helper.id, helper.rows, helper.folder = self.id, [], self.folder / self.id / "subagents"
        helper.fields = self.fields | {"isSidechain": True, "agentId": "a1"}
        return helper

    def save(self, folder):
        return super().save(folder, "agent-a1.jsonl" if self.fields["isSidechain"] else None)

    def hook(self, event, **payload):
        about = {"session_id": self.id, "transcript_path": str(self.save(self.folder)), "cwd": str(self.repo.root)}
        return answer("claude", json.dumps(about | {"hook_event_name": event} | payload).encode())

    def bash(self, line, printed="", really=":", tool="Bash"):
        """`really` is what the line does to the files."""
        call = {"tool_name": tool, "tool_input": {"command": line}, "tool_use_id": f"toolu_{len(self.rows)}"}
        self.hook("PreToolUse", **call)
        subprocess.run(really, shell=True, cwd=self.repo.root, check=True)
        self.hook("PostToolUse", **call, tool_response={"stdout": printed})
        self.uses(tool, {"command": line}, printed, FAILED in printed).save(self.folder)
        return self

    def writes(self, path, text):
        self.repo.write({path: text})
        self.uses("Write", {"file_path": str(self.repo.root / path), "content": text}).save(self.folder)
        return self

    def closes(self, text, **payload):
        """The reason for which it is sent back. As in the real program, the message is written after the hook."""
        reply = self.hook("Stop", **{"last_assistant_message": text, "stop_hook_active": False} | payload)
        self.says(text).save(self.folder)
        return (reply or {}).get("reason")
