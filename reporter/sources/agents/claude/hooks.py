"""Claude Code's hooks. Copilot CLI and Cursor run them too, and on Windows they do so in PowerShell."""

from reporter.sources.agents.hooks import SHELL_TOOLS, AgentHooks, common_event, common_settings

_MATCHER = "|".join(SHELL_TOOLS)

HOOKS = AgentHooks(
    name="claude",
    title="Claude Code",
    home=".claude",
    file=".claude/settings.json",
    settings=common_settings("claude", _MATCHER, "PreToolUse", "PostToolUse", "PostToolUseFailure"),
    event=lambda payload: common_event(payload, turn_key="prompt_id"),
    renewed={"matcher": ("Bash", _MATCHER)},
)
