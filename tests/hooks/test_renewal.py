"""`enable` and `disable` meet the hooks that 0.2.0 wrote."""

import json

import pytest

from reporter.workflows.enable.json_settings import with_hooks, without_hooks
from reporter.workflows.hook.agents import agent_named

CLAUDE = agent_named("claude")
MINE = {"type": "command", "command": "./mine.sh 2>/dev/null || true", "timeout": 30_000}


def old_line(name):
    return f"reporter hook {name} 2>/dev/null || true"


def released(name):
    """Give the text that 0.2.0 wrote for an agent."""
    line = old_line(name)
    if name == "opencode":
        return agent_named(name).settings.replace(agent_named(name).command, line)
    matcher, events, end = {
        "claude": ("Bash", ["PreToolUse", "PostToolUse", "PostToolUseFailure"], "Stop"),
        "codex": ("Bash", ["PreToolUse", "PostToolUse"], "Stop"),
        "gemini": ("^run_shell_command$", ["BeforeTool", "AfterTool"], "AfterAgent"),
        "copilot": ("bash", ["preToolUse", "postToolUse"], "agentStop"),
    }[name]

    def entry(seconds):
        if name == "copilot":
            return {"type": "command", "bash": line, "timeoutSec": seconds}
        hook = {"type": "command", "command": line, "timeout": seconds}
        return {"hooks": [{"name": "reporter"} | hook | {"timeout": seconds * 1000} if name == "gemini" else hook]}

    hooks = {event: [{"matcher": matcher} | entry(30)] for event in events} | {end: [entry(120)]}
    return json.dumps(({"version": 1} if name == "copilot" else {}) | {"hooks": hooks}, indent=2) + "\n"


@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "copilot", "opencode"])
def test_old_hooks_become_those_of_a_first_enable(cli, repo, name):
    agent = agent_named(name)
    repo.commit({"reporter.yaml": "", agent.file: released(name)})
    assert f"out of date; `reporter enable --agent {name}`" in cli("status").out
    assert f"Changed {agent.file}" in cli("enable").out
    assert (repo.root / agent.file).read_bytes() == with_hooks(b"", agent)
    assert "out of date" not in cli("status").out
    assert "Nothing changed" in cli("enable").out
    assert without_hooks(released(name).encode(), agent) is None


@pytest.mark.parametrize("name", ["claude", "gemini", "copilot"])
def test_the_users_own_hooks_and_layout_stay(name):
    def saved(text):
        settings = json.loads(text)
        for entries in settings["hooks"].values():
            entries.insert(0, {"matcher": "Bash", "hooks": [MINE]})
        return json.dumps(settings, indent="\t").replace("\n", "\r\n").encode("utf-8-sig")

    agent = agent_named(name)
    renewed = with_hooks(saved(released(name)), agent)
    assert renewed == saved(with_hooks(b"", agent))
    assert b"reporter" not in without_hooks(renewed, agent)
    assert without_hooks(renewed, agent) == without_hooks(saved(released(name)), agent)


def before_a_command(*groups, escaped=False):
    text = json.dumps({"hooks": {"PreToolUse": groups}})
    text = text.replace(">", r"\u003e").replace("/", r"\/") if escaped else text
    return json.loads(with_hooks(text.encode(), CLAUDE))["hooks"]["PreToolUse"]


def test_a_hook_of_the_users_does_not_get_our_new_matcher():
    ours = {"type": "command", "command": old_line("claude"), "timeout": 30}
    groups = before_a_command({"matcher": "Bash", "hooks": [ours, MINE]})
    assert groups == [{"matcher": "Bash", "hooks": [MINE]}, *CLAUDE.settings["hooks"]["PreToolUse"]]


def test_what_the_user_tuned_stays():
    def tuned(line):
        return {"matcher": "Bash|Other", "hooks": [{"command": f"uv run {line}", "timeout": 5, "async": False}]}

    assert before_a_command(tuned(old_line("claude"))) == [tuned(CLAUDE.command)]
    narrowed = {"matcher": "Bash", "hooks": [{"command": CLAUDE.command}]}
    assert before_a_command(narrowed) == [narrowed]


def test_a_line_that_another_tool_saved_with_escapes():
    groups = before_a_command({"hooks": [{"command": old_line("claude")}]}, escaped=True)
    assert groups == [{"hooks": [{"command": CLAUDE.command}]}]


def test_an_edited_plugin_keeps_its_edits():
    agent = agent_named("opencode")
    assert with_hooks(f"{released('opencode')}// Mine\n".encode(), agent).decode() == f"{agent.settings}// Mine\n"
