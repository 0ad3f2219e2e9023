"""Notes the content of each worktree in which a line runs something."""

from pathlib import Path

from reporter.git.run_notes.notes import RunNote, line_digest, write_note
from reporter.git.run_notes.tree_state import tree_state
from reporter.git.run_notes.worktree import enabled_worktree
from reporter.sources.agents.hooks import ShellEvent


def note_run(agent: str, event: ShellEvent, folders: list[str]) -> None:
    # A folder that is not there was misread, or the agent gave as `cwd` where the line's own `cd` had led.
    places = {folder if Path(folder).is_dir() else event.cwd for folder in set(folders)}
    for worktree in set(filter(None, map(enabled_worktree, places))):
        state, line = tree_state(worktree.root), line_digest(event.line)
        note = RunNote(agent, event.session, event.call, line, worktree.root, event.transcript, event.background)
        write_note(worktree, note._replace(before=state) if event.moment == "before" else note._replace(after=state))
