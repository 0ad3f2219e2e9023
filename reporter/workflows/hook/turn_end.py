"""Sends an agent back, once a turn, when its closing message is refuted or it leaves its edits untested."""

import time
from pathlib import Path

from reporter.facts.prose.claims import find_claims
from reporter.git.program import Repository
from reporter.git.run_notes.notes import line_digest, read_notes
from reporter.git.run_notes.tree_state import tree_state
from reporter.git.run_notes.worktree import Worktree
from reporter.sources.agents.hooks import AgentHooks, Payload, TurnEnd
from reporter.storage.config import load_config
from reporter.workflows.enable.push_hook import PushHook

_SESSIONS_REMEMBERED = 200
_NO_PUSH_HOOK = (
    "reporter: this clone has no pre-push hook, so your pull requests will get no report. "
    "`reporter enable` adds it, and says what will be shared."
)


def end_turn(agent: AgentHooks, end: TurnEnd, worktree: Worktree) -> Payload | None:
    mark = f"sent-back/{agent.name}-{line_digest(end.session)}"
    may_be_wrong = not end.closing or any(claim.success for claim in find_claims(end.closing))
    root = Path(worktree.root)
    is_due = not _was_sent_back(end, worktree, mark) and (may_be_wrong or _changed_since_the_last_run(root))
    if is_due and load_config(root).hook.send_back:
        from reporter.workflows.hook.feedback import feedback  # 0.3 s, which most turns are spared.

        if reason := feedback(agent, end, root):
            worktree.write(mark, line_digest(end.turn or "").encode())
            worktree.prune("sent-back", _SESSIONS_REMEMBERED, 1 << 20)
            return agent.send_back(reason)
    return agent.tell(_NO_PUSH_HOOK) if agent.tell and _should_remind(worktree) else None


def _changed_since_the_last_run(root: Path) -> bool:
    states = [
        state for each in read_notes(root) if Path(each.worktree) == root and (state := each.after or each.before)
    ]
    if not states:
        return False
    last, now = max(states, key=lambda each: each.at), tree_state(root)
    return (last.commit, last.files) != (now.commit, now.files)


def _was_sent_back(end: TurnEnd, worktree: Worktree, mark: str) -> bool:
    """Codex sets no limit of its own, and an agent's flag is also set when some other hook sent it back."""
    if (turn := worktree.read(mark)) is None:
        return False
    if end.turn:
        return turn == line_digest(end.turn) or bool(end.continued)
    if not end.continued:
        worktree.delete(mark)
    return end.continued is not False


def _should_remind(worktree: Worktree) -> bool:
    """Once a day. Git clones no hooks, and to add one unasked would share a teammate's sessions without their say."""
    today = time.strftime("%Y-%m-%d")
    if worktree.read("reminded") == today:
        return False
    worktree.write("reminded", today.encode())
    return not PushHook.of(Repository(Path(worktree.root))).installed
