"""Writes sessions as Copilot CLI does."""

from datetime import timedelta

from tests.world import PROJECT, SESSION_ID, START, iso, write_lines


def exited(output, code=0, shell="0"):
    return f"{output}\n<shellId: {shell} completed with exit code {code}>"


class Copilot:
    def __init__(self, session=SESSION_ID, cwd=PROJECT, start=START, branch="main"):
        self.session, self.now, self.rows, self.agent = session, start, [], {}
        context = {"cwd": str(cwd), "branch": branch, "headCommit": "c0ffee" * 6 + "c0ff"}
        self.event("session.start", sessionId=session, copilotVersion="1.0.102", context=context)

    def event(self, kind, /, **data):
        self.now += timedelta(seconds=1)
        chain = {"id": f"e{len(self.rows)}", "parentId": self.rows[-1]["id"] if self.rows else None}
        self.rows.append({"type": kind, "data": data, "timestamp": iso(self.now)} | chain | self.agent)
        return self

    def as_agent(self, name):
        self.agent = {"agentId": name} if name else {}
        return self

    def hears(self, text, **data):
        return self.event("user.message", content=text, **data)

    def says(self, text, **data):
        return self.event("assistant.message", content=text, model="gpt-small", **data)

    def uses(self, tool, arguments, text="", **data):
        call = f"call_{len(self.rows)}"
        self.event("tool.execution_start", toolCallId=call, toolName=tool, arguments=arguments)
        ending = {"success": False} if "error" in data else {"success": True, "result": {"content": text}}
        return self.event("tool.execution_complete", toolCallId=call, **ending | data)

    def runs(self, command, output="", code=0):
        return self.uses("bash", {"command": command}, exited(output, code))

    def save(self, folder):
        return write_lines(folder / "events.jsonl", self.rows)

    def store(self, home):
        return self.save(home / ".copilot/session-state" / self.session)
