"""Builds valid evidence, so that a test can break one thing in it."""

import json
from datetime import UTC, datetime, timedelta

from reporter import api

START = datetime(2026, 7, 5, 9, tzinfo=UTC)
PROJECT = "/home/wren/shop"
SESSION_ID = "5f1c2a90-7b3e-4c11-8d42-0a9e6b7c3d58"


def iso(moment):
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def write_lines(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def write_json(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document, indent=2))
    return path


def verdict_of(*inputs, **options):
    return api.check(api.collect(*inputs, **options))


def fired(verdict, severity=None):
    """The ids of the rules that fired and are not waived."""
    return {each.rule for each in verdict.findings if not each.waived and severity in (None, each.severity)}


def finding(verdict, rule):
    """The only finding of a rule."""
    found = [each for each in verdict.findings if each.rule == rule]
    assert len(found) == 1, verdict.findings
    return found[0]


class Agent:
    """Writes an OpenClaw session. Each row takes a second; row N of `rows` is line N + 1."""

    def __init__(self, cwd=PROJECT, session=SESSION_ID, start=START):
        self.cwd, self.session, self.now = cwd, session, start
        self.rows = [{"type": "session", "version": 3, "id": session, "timestamp": iso(start), "cwd": cwd}]
        self.hears("Make the totals add up.")

    @property
    def line(self):
        """The number of the last line written."""
        return len(self.rows)

    def entry(self, kind, **fields):
        self.now += timedelta(seconds=1)
        self.rows.append({"type": kind, "id": f"{self.line:08x}", "timestamp": iso(self.now), **fields})
        return self

    def hears(self, text):
        return self.entry("message", message={"role": "user", "content": text})

    def replies(self, *blocks, **fields):
        message = {"role": "assistant", "provider": "mock", "model": "small", "content": list(blocks)}
        return self.entry("message", message=message | fields)

    def says(self, text):
        return self.replies({"type": "text", "text": text}, stopReason="stop")

    def calls(self, tool, arguments, call=None):
        block = {"type": "toolCall", "id": call or f"call-{self.line + 1}", "name": tool, "arguments": arguments}
        return self.replies(block, stopReason="toolUse")

    def gets(self, tool, text, details=None, failed=False, call=None):
        result = {"role": "toolResult", "toolCallId": call or f"call-{self.line}", "toolName": tool, "isError": failed}
        return self.entry("message", message=result | {"content": [{"type": "text", "text": text}], "details": details})

    def runs(self, command, output="", code=0):
        details = {"status": "completed", "exitCode": code, "aggregated": output, "cwd": self.cwd}
        return self.calls("exec", {"command": command}).gets("exec", output, details, code != 0)

    def edits(self, path):
        return self.calls("write", {"path": path, "content": "total = 0\n"}).gets("write", "Done.")

    def save(self, folder, name="session.jsonl"):
        return write_lines(folder / name, self.rows)
