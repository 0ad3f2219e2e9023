"""Writes sessions as Claude Code and Codex do, and stores as OpenClaw does, and reads one file with its reader."""

import hashlib
import json
import sqlite3
from contextlib import closing
from datetime import timedelta

import zstandard

from reporter.model.evidence import Records
from reporter.sources.reader import reader_for
from reporter.sources.source import Source
from tests.world import PROJECT, SESSION_ID, START, iso, write_lines


class PlainSink:
    """Keeps records as the reader gave them."""

    def __init__(self):
        self.records, self.learnt, self.opened = Records(), [], {}

    def add_source(self, source, kind):
        self.records.add(source.describe(kind))

    def add(self, record, raw=None):
        self.records.add(record)

    def clip(self, text, head, tail):
        return text

    def learn(self, text):
        self.learnt.append(text)

    def learn_name(self, kind, value):
        self.learnt.append(value)


def read(path, session=None, sink=None):
    sink = sink or PlainSink()
    source = Source(path.name, path, sink, session=session)
    reader = reader_for(source)
    reader.run(source)
    sink.add_source(source, reader.kind)
    return sink.records


def limits(records):
    return " ".join(each.text for each in records.limits)


def endings(records):
    return [(each.state, each.exit_code, each.failed) for each in records.commands]


def said(records):
    return [(each.speaker, each.text) for each in sorted(records.statements, key=lambda each: each.step)]


class Claude:
    def __init__(self, session=SESSION_ID, cwd=PROJECT, start=START, **fields):
        self.now, self.rows = start, []
        self.fields = {"sessionId": session, "cwd": cwd, "version": "2.1.98", "isSidechain": False} | fields

    def row(self, kind, **fields):
        self.now += timedelta(seconds=1)
        chain = {"uuid": f"{len(self.rows):08x}-row", "parentUuid": self.rows[-1].get("uuid") if self.rows else None}
        self.rows.append({"type": kind, "timestamp": iso(self.now)} | chain | self.fields | fields)
        return self

    def hears(self, content, **fields):
        return self.row("user", message={"role": "user", "content": content}, **fields)

    def replies(self, block, message=(), **fields):
        reply = {"id": f"msg_{len(self.rows)}", "role": "assistant", "model": "claude-small", "content": [block]}
        return self.row("assistant", message=reply | dict(message), **fields)

    def says(self, text, **fields):
        return self.replies({"type": "text", "text": text}, **fields)

    def uses(self, tool, arguments, text="", failed=False, details=None):
        call = f"toolu_{len(self.rows)}"
        self.replies({"type": "tool_use", "id": call, "name": tool, "input": arguments})
        result = {"type": "tool_result", "tool_use_id": call, "content": text, "is_error": failed}
        return self.hears([result], toolUseResult=details)

    def runs(self, command, text="", failed=False, **details):
        return self.uses("Bash", {"command": command}, text, failed, details or None)

    def save(self, folder, name=None):
        return write_lines(folder / (name or f"{self.fields['sessionId']}.jsonl"), self.rows)


class Codex:
    def __init__(self, session=SESSION_ID, cwd=PROJECT, start=START, **header):
        self.session, self.start, self.now, self.rows = session, start, start, []
        self.row("session_meta", id=session, cwd=cwd, cli_version="0.118.0", **header)

    def row(self, kind, **payload):
        self.rows.append({"timestamp": iso(self.now), "type": kind, "payload": payload})
        self.now += timedelta(seconds=1)
        return self

    def item(self, kind, **fields):
        return self.row("response_item", type=kind, **fields)

    def event(self, kind, **fields):
        return self.row("event_msg", type=kind, **fields)

    def hears(self, *texts):
        return self.item("message", role="user", content=[{"type": "input_text", "text": text} for text in texts])

    def says(self, text):
        self.event("agent_message", message=text)
        return self.item("message", role="assistant", content=[{"type": "output_text", "text": text}])

    def calls(self, tool, arguments):
        self.call = f"call_{len(self.rows)}"
        if isinstance(arguments, str):
            return self.item("custom_tool_call", name=tool, input=arguments, call_id=self.call)
        return self.item("function_call", name=tool, arguments=json.dumps(arguments), call_id=self.call)

    def gets(self, output):
        return self.item("function_call_output", call_id=self.call, output=output)

    def runs(self, command, output="", code=0):
        return self.calls("exec_command", {"cmd": command}).gets(exited(code, output))

    def used(self, tokens):
        total = {"input_tokens": tokens - 10, "output_tokens": 10, "total_tokens": tokens}
        return self.event("token_count", info={"total_token_usage": total})

    def save(self, folder):
        return write_lines(folder / f"rollout-{self.start:%Y-%m-%dT%H-%M-%S}-{self.session}.jsonl", self.rows)


def exited(code, output=""):
    return f"Chunk ID: 1a\nWall time: 0.1 seconds\nProcess exited with code {code}\nOutput:\n{output}"


def run_events(run="run-1", session=SESSION_ID, key="agent:main:shop", version="2026.9.6", **ending):
    """What OpenClaw logs of one run."""
    events = {
        "session.started": {"agentId": "main"},
        "trace.metadata": {"harness": {"version": version, "os": {"label": "linux 6.8 (x64)"}}},
        "context.compiled": {"systemPrompt": "Be brief.\nRuntime: agent=main | host=egret-gw-02 | shell=bash"},
        "session.ended": {"status": "success"} | ending,
    }
    shared = {"traceSchema": "openclaw-trajectory", "schemaVersion": 1, "source": "runtime", "runId": run}
    shared |= {"sessionId": session, "sessionKey": key}
    return [
        shared | {"type": kind, "ts": iso(START + timedelta(seconds=10 * index)), "data": data}
        for index, (kind, data) in enumerate(events.items())
    ]


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


class Store:
    """An agent's database, with the tables and columns that the reader asks for."""

    def __init__(self, folder, schema=23, agent="main"):
        self.path, self.schema = folder / "agents" / agent / "agent" / "openclaw-agent.sqlite", schema
        self.path.parent.mkdir(parents=True)
        packed = ", event_zstd" if schema >= 23 else ""
        for statement in (
            "PRAGMA journal_mode = WAL",
            f"PRAGMA user_version = {schema}",
            "CREATE TABLE schema_meta (meta_key, agent_id, app_version)",
            "CREATE TABLE auth_profile_store (store_json)",
            "CREATE TABLE session_nodes (session_key PRIMARY KEY, current_session_id)",
            "CREATE TABLE session_windows (session_id, session_key, created_at, updated_at, spawned_by)",
            f"CREATE TABLE transcript_events (session_id, seq, event_json{packed}, PRIMARY KEY (session_id, seq))",
            "CREATE TABLE trajectory_runtime_events (session_id, seq, event_json)",
            "CREATE TABLE session_transcript_archives"
            " (session_id, session_key, reason, created_at, archive_name, archive_blob, archive_sha256)",
            "CREATE TABLE session_transcript_cold_archives (session_id, archive_name, archive_blob, archive_sha256)",
        ):
            self.execute(statement)
        self.insert("schema_meta", "primary", agent, "2026.9.9")

    def execute(self, statement, *values):
        with closing(sqlite3.connect(self.path, isolation_level=None)) as database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute(statement, values)
        return self

    def insert(self, table, *values):
        return self.execute(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(values))})", *values)

    def add(self, agent, key="agent:main:shop", runs=(), spawned_by=None):
        """Store an `Agent`'s session. As in OpenClaw, long rows are compressed."""
        moment = int(agent.now.timestamp() * 1000)
        self.insert("session_nodes", key, agent.session)
        self.insert("session_windows", agent.session, key, moment, moment, spawned_by)
        for seq, text in enumerate(map(json.dumps, agent.rows)):
            content = (None, zstandard.compress(text.encode())) if len(text) > 1024 else (text, None)
            self.insert("transcript_events", agent.session, seq, *(content if self.schema >= 23 else [text]))
        for seq, event in enumerate(runs):
            self.insert("trajectory_runtime_events", agent.session, seq, json.dumps(event))
        return self

    def add_deleted(self, agent, key):
        blob, name = zstandard.compress(as_lines(agent.rows)), f"{agent.session}.jsonl.deleted.2026-07-05.zst"
        (folder := self.path.parents[1] / "sessions").mkdir(exist_ok=True)
        (folder / name).write_bytes(blob)
        digest = hashlib.sha256(blob).hexdigest()
        return self.insert("session_transcript_archives", agent.session, key, "deleted", 1, name, blob, digest)
