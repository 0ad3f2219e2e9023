"""Claude Code's hooks."""

from reporter.sources.agents.hooks import AgentHooks, common_event, common_settings

HOOKS = AgentHooks(
    name="claude",
    title="Claude Code",
    home=".claude",
    file=".claude/settings.json",
    settings=common_settings("claude", "PreToolUse", "PostToolUse", "PostToolUseFailure"),
    event=lambda payload: common_event(payload, turn_key="prompt_id"),
)
