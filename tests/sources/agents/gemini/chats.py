"""Writes sessions as Gemini CLI does."""

import hashlib
from datetime import timedelta

from tests.world import PROJECT, SESSION_ID, START, iso, write_json, write_lines


def shell_text(output, code=0):
    footer = f"Exit Code: {code}\n" if code else ""
    return f"<untrusted_context>\nOutput: {output or '(empty)'}\n{footer}Process Group PGID: 77\n</untrusted_context>"


class Gemini:
    def __init__(self, session=SESSION_ID, cwd=PROJECT, start=START, **header):
        self.cwd, self.now = str(cwd), start
        digest = hashlib.sha256(self.cwd.encode()).hexdigest()
        self.header = {"sessionId": session, "projectHash": digest, "startTime": iso(start)} | header
        self.rows = []

    def tick(self):
        self.now += timedelta(seconds=1)
        return iso(self.now)

    def row(self, row):
        self.rows.append(row)
        return self

    def message(self, kind, content, **fields):
        return self.row(
            {"id": f"m{len(self.rows)}", "timestamp": self.tick(), "type": kind, "content": content} | fields
        )

    def hears(self, text):
        return self.message("user", [{"text": text}])

    def says(self, text, **fields):
        return self.message("gemini", text, model="gemini-small", **fields)

    def uses(self, tool, arguments, text="", status="success", shown=None, **fields):
        call = {"id": f"{tool}_{len(self.rows)}", "name": tool, "args": arguments}
        self.says("", toolCalls=[call | {"status": "scheduled"}], **fields)
        response = {"output" if status == "success" else "error": text}
        result = [{"functionResponse": {"id": call["id"], "name": tool, "response": response}}]
        ended = call | {"status": status, "timestamp": self.tick(), "result": result, "resultDisplay": shown}
        return self.row(self.rows[-1] | {"toolCalls": [ended]}).message("user", result)

    def runs(self, command, output="", code=0):
        return self.uses("run_shell_command", {"command": command}, shell_text(output, code), shown=output)

    def save(self, folder, name="session-1.jsonl"):
        return write_lines(folder / name, [self.header, *self.rows])

    def save_document(self, folder):
        messages = list({row["id"]: row for row in self.rows}.values())
        return write_json(folder / "session-1.json", self.header | {"messages": messages})

    def store(self, home, project="shop"):
        path = self.save(home / ".gemini/tmp" / project / "chats", f"session-{self.header['sessionId'][:8]}.jsonl")
        (path.parents[1] / ".project_root").write_text(self.cwd)
        return path
