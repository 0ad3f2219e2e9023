"""Codex's hooks. It calls its shell tool `Bash` in them, and gives the command's own folder as `cwd`."""

from reporter.sources.agents.hooks import AgentHooks, common_event, common_settings

HOOKS = AgentHooks(
    name="codex",
    title="Codex",
    home=".codex",
    file=".codex/hooks.json",
    settings=common_settings("codex", "Bash", "PreToolUse", "PostToolUse"),
    event=lambda payload: common_event(payload, turn_key="turn_id"),
    advice="Codex runs a project's hooks only once you trust them: start `codex` here, and review them with /hooks.",
)
