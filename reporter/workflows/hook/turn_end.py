"""Sends an agent back, once a turn, when its closing message is refuted, or silent on what it leaves undone."""

import time
from pathlib import Path

from reporter.facts.prose.claims import find_claims
from reporter.git.program import Repository
from reporter.git.refs import Remotes
from reporter.git.run_notes.notes import RunNote, has_run_in_this_turn, line_digest, turn_digest, write_note
from reporter.git.run_notes.tree_state import tree_state
from reporter.git.run_notes.worktree import Worktree
from reporter.git.swapped import why_swapped
from reporter.sources.agents.hooks import AgentHooks, Payload, TurnEnd
from reporter.storage.config import load_config
from reporter.workflows.enable.push_hook import PushHook

_SESSIONS_REMEMBERED = 200
_NOT_ENABLED = (
    "reporter: this clone shares nothing, so your pull requests will get no report. "
    "`reporter enable` turns that on, and says what will be shared."
)


def end_turn(agent: AgentHooks, end: TurnEnd, worktree: Worktree) -> Payload | None:
    mark = f"sent-back/{agent.name}-{line_digest(end.session)}"
    if swapped := why_swapped(worktree.root):
        return None if _was_sent_back(end, worktree, mark) else _send_back(agent, end, worktree, mark, str(swapped))
    root, has_worked = Path(worktree.root), _note_the_code(agent, end, worktree)
    config = load_config(root)
    # A turn that changed nothing, ran no check and claims nothing can break only a rule of the team.
    may_send_back = not _was_sent_back(end, worktree, mark) and config.hook.send_back
    if may_send_back and (has_worked or config.assertions or _may_claim_success(end)):
        from reporter.workflows.hook.feedback import feedback  # 0.3 s, which most turns are spared.

        if reason := feedback(agent, end, root):
            return _send_back(agent, end, worktree, mark, reason)
    return agent.tell(_NOT_ENABLED) if agent.tell and _should_remind(worktree) else None


def _send_back(agent: AgentHooks, end: TurnEnd, worktree: Worktree, mark: str, reason: str) -> Payload | None:
    worktree.write(mark, line_digest(end.turn or "").encode())
    worktree.prune("sent-back", _SESSIONS_REMEMBERED, 1 << 20)
    return agent.send_back(reason)


def _may_claim_success(end: TurnEnd) -> bool:
    return not end.closing or any(claim.success for claim in find_claims(end.closing))


def _note_the_code(agent: AgentHooks, end: TurnEnd, worktree: Worktree) -> bool:
    """Note the code that the closing message is about, and tell whether it changed or ran since the last turn."""
    state, line = tree_state(worktree.root), turn_digest(end.closing or "")
    has_run = has_run_in_this_turn(worktree, end.session)
    write_note(
        worktree, RunNote(agent.name, end.session, f"turn-{state.at}", line, worktree.root, end.transcript, after=state)
    )
    name = f"turn-ended/{line_digest(worktree.root)}"
    digest = line_digest(repr((state.commit, sorted(state.files.items()))))
    has_changed = worktree.read(name) != digest
    worktree.write(name, digest.encode())
    return has_changed or has_run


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
    repository = Repository(Path(worktree.root))
    remotes = Remotes.of(repository)
    return not PushHook.of(repository).installed or bool(remotes.urls and not remotes.chosen)
