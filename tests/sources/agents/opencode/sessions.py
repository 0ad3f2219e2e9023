"""Writes exports and databases as OpenCode does."""

import json
import sqlite3
from contextlib import closing

from tests.world import PROJECT, START, write_json

_SCHEMA = """
CREATE TABLE IF NOT EXISTS session (id text PRIMARY KEY, parent_id text, directory text, title text, version text,
    revert text, time_created integer, time_updated integer);
CREATE TABLE IF NOT EXISTS message (id text PRIMARY KEY, session_id text, time_created integer, data text);
CREATE TABLE IF NOT EXISTS part (id text PRIMARY KEY, message_id text, session_id text, data text);
CREATE TABLE IF NOT EXISTS credential (id text PRIMARY KEY, value text);
"""


class OpenCode:
    def __init__(self, session="ses_main", cwd=PROJECT, start=START, **info):
        self.now, self.messages = int(start.timestamp() * 1000), []
        self.info = {"id": session, "directory": str(cwd), "title": "Sums", "version": "1.19.5"} | info
        self.info["time"] = {"created": self.now}

    def tick(self):
        self.now += 1000
        return self.now

    def message(self, role, *parts, **fields):
        name = f"{self.info['id']}_{len(self.messages):03}"
        info = {"id": f"msg_{name}", "role": role, "time": {"created": self.tick()}} | fields
        numbered = [{"id": f"prt_{name}_{number}"} | part for number, part in enumerate(parts)]
        self.messages.append({"info": info, "parts": numbered})
        return self

    def hears(self, text, **part):
        return self.message("user", {"type": "text", "text": text} | part)

    def says(self, text, **fields):
        return self.message("assistant", {"type": "text", "text": text}, modelID="small", **fields)

    def uses(self, tool, arguments, output="", error=None, **metadata):
        ending = {"status": "error", "error": error} if error else {"status": "completed", "output": output}
        times = {"start": self.now + 1100, "end": self.now + 1200}
        state = {"input": arguments, "metadata": metadata, "time": times} | ending
        call = {"type": "tool", "tool": tool, "callID": f"call_{len(self.messages)}", "state": state}
        return self.message("assistant", {"type": "step-start"}, call, modelID="small")

    def runs(self, command, output="", code=0):
        return self.uses("bash", {"command": command}, output, exit=code)

    def export(self, folder):
        return write_json(folder / f"{self.info['id']}.json", {"info": self.info, "messages": self.messages})

    def save(self, folder, name="opencode.db"):
        """Add it to the folder's database."""
        folder.mkdir(parents=True, exist_ok=True)
        info, session = self.info, self.info["id"]
        with closing(sqlite3.connect(folder / name)) as database, database:
            database.executescript(_SCHEMA)
            named = [info.get(key) for key in ("id", "parentID", "directory", "title", "version")]
            undo = info.get("revert") and json.dumps(info["revert"])
            _insert(database, "session", *named, undo, info["time"]["created"], self.now)
            for message in self.messages:
                head = message["info"]
                _insert(database, "message", head["id"], session, head["time"]["created"], _data(head))
                for part in message["parts"]:
                    _insert(database, "part", part["id"], head["id"], session, _data(part))
        return folder / name

    def store(self, home):
        return self.save(home / ".local/share/opencode")


def _insert(database, table, *values):
    database.execute(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(values))})", values)


def _data(item):
    return json.dumps({key: value for key, value in item.items() if key != "id"})
