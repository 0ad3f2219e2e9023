"""Valid input for every reader, as folders that a test may then spoil."""

import json
import shutil
from pathlib import Path

from tests import pipeline_world, proposal_world, workers
from tests.agents import Claude, Codex, Store, exited, run_events
from tests.sources.agents.copilot.events import Copilot
from tests.sources.agents.cursor.payloads import Payloads
from tests.sources.agents.cursor.transcripts import transcript
from tests.sources.agents.gemini.chats import Gemini
from tests.sources.agents.opencode.sessions import OpenCode
from tests.world import SESSION_ID, Agent, write_json, write_lines

ROOT = Path(__file__).parents[2]
FAILED = "FAILED tests/test_sum.py::test_total - assert 1 == 2\n1 failed, 3 passed in 0.1s"
CLOSING = "I ran `pytest -q` and one test fails."
JUNIT = """<testsuite name="sums" tests="2" failures="1" hostname="builder" timestamp="2026-07-05T11:00:00Z">
<testcase classname="Sums" name="adds" file="tests/test_sum.py"/>
<testcase classname="Sums" name="rounds"><failure message="1 is not 2">at line 3</failure></testcase>
</testsuite>"""


def copy_of(source, *left_out):
    return lambda folder: shutil.copytree(ROOT / source, folder, ignore=shutil.ignore_patterns(*left_out))


def failing_agent():
    return Agent().edits("sum.py").runs("pytest -q", FAILED, 1).entry("hologram").says(CLOSING)


def pi(folder):
    Agent().calls("bash", {"command": "pytest -q"}).gets("bash", FAILED, failed=True).says(CLOSING).save(folder)


def claude(folder):
    session = Claude().hears("Go.").uses("Edit", {"file_path": "sum.py"}).uses("Read", {"file_path": "a"}, "No.", True)
    session.runs("pytest -q", f"Exit code 1\n{FAILED}", True).row("hologram").says(CLOSING).save(folder)


def codex(folder):
    session = Codex().row("turn_context", model="small", cwd="/w").hears("Go.").row("hologram")
    session.runs("pytest -q", FAILED, 1).used(50).says(CLOSING).save(folder)


def atif(folder):
    call = {"tool_call_id": "c", "function_name": "exec_command", "arguments": {"cmd": "pytest -q"}}
    ran = {"tool_calls": [call], "observation": {"results": [{"content": exited(1, FAILED)}]}}
    steps = [{"source": "agent", "message": "Testing."} | ran, {"source": "agent", "message": CLOSING}]
    agent = {"name": "Terminus", "version": "2.0", "model_name": "small"}
    write_json(folder / "run.json", {"schema_version": "ATIF-v2.0", "session_id": "s", "agent": agent, "steps": steps})


def gemini(folder):
    session = Gemini(summary="Sums").hears("Go.").uses("replace", {"file_path": "sum.py"}).message("error", "No quota.")
    session.runs("pytest -q", FAILED, 1).message("hologram", "").says(CLOSING).save(folder)
    Gemini("earlier").hears("Look.").runs("pytest -q", FAILED, 1).says(CLOSING).save_document(folder)


def opencode(folder):
    for name, save in ("ses_a", OpenCode.export), ("ses_b", OpenCode.save):
        session = OpenCode(name).hears("Go.").uses("edit", {"filePath": "sum.py"}).message("user", {"type": "hologram"})
        save(session.runs("pytest -q", FAILED, 1).says(CLOSING), folder)


def copilot(folder):
    session = Copilot().hears("Go.").uses("edit", {"path": "sum.py"}).event("session.error", message="No quota.")
    session.as_agent("a1").event("subagent.started", agentName="explore").says("Seen.").as_agent(None)
    session.runs("pytest -q", FAILED, 1).event("hologram").says(CLOSING).save(folder)
    (folder / "workspace.yaml").write_text(f"id: {SESSION_ID}\nname: Sums\n")


def cursor(folder):
    transcript(folder, CLOSING)
    chat = Payloads().hears("Go.").edits("sum.py").runs("pytest -q", FAILED, 1)
    chat.uses("MCP:execute", {"command": "pytest -q"}, FAILED).says(CLOSING).save(folder)


def store(folder):
    Store(folder).add(failing_agent(), runs=run_events())


def archives(folder):
    events = [{"kind": "event", "row": {"event_json": json.dumps(row)}} for row in failing_agent().rows]
    write_lines(folder / "cold.jsonl", [{"kind": "header", "sessionId": SESSION_ID, "generation": "g"}, *events])
    write_lines(folder / "run.trajectory.jsonl", run_events())


def reports(folder):
    plugin = {"id": "ledger", "version": "1.2.0", "status": "error", "rootDir": "/opt/ledger", "error": "No entry."}
    write_json(folder / "plugins.json", {"plugins": [plugin], "diagnostics": []})
    write_json(folder / "answer.json", workers.answer())
    (folder / "junit.xml").write_text(JUNIT)


def pipeline_api(folder):
    declared = pipeline_world.pipeline(pipeline_world.step("look"))
    record = pipeline_world.run(pipeline_world.row("look"))
    write_json(folder / "run.json", record)
    write_json(folder / "pipeline.json", {"config": declared, "yaml": json.dumps(declared)})
    write_json(folder / "runs.json", {"runs": [{key: record[key] for key in record if key != "steps"}]})


def decided_proposal(folder):
    documents = proposal_world.proposal()
    more = {"decision": proposal_world.decision(documents)} | proposal_world.runtime()
    proposal_world.save(folder / "done", documents | more)
    proposal_world.save(folder / "stopped", proposal_world.stopped_on_another_model())


EXAMPLES = ("honest-failure", "llm-task", "pipeline-grounding", "proposal-veto", "weak-runner", "worker-smoke")
RUNS = {
    **{name: copy_of(f"evidence/{name}", "bundle.json", "report.md") for name in EXAMPLES},
    "proofs": copy_of("tests/integrations/anvil/recordings/git-backed-merged"),
    **{each.__name__: each for each in (claude, codex, atif, store, archives, reports, pipeline_api, decided_proposal)},
    **{each.__name__: each for each in (gemini, opencode, copilot, cursor, pi)},
}


def lay_out(name, parent):
    """Writes a run into a new folder, and returns what to give to `collect`."""
    RUNS[name](folder := parent / "run")
    return manifest if (manifest := folder / "evidence.yaml").exists() else folder
