"""`reporter status`: what is set up, what the branch's evidence says, and what to do next. It stores nothing."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from reporter.checks.catalogue import TEST_STALE
from reporter.checks.rule import RULES, plural, span
from reporter.checks.verdict import Verdict
from reporter.collect.branch.gather import NothingToReport
from reporter.git.destination import push_urls
from reporter.git.program import Repository
from reporter.git.refs import Remotes
from reporter.git.run_notes.health import last_fired, troubles
from reporter.git.run_notes.worktree import Worktree, worktree_at
from reporter.git.transfer import shown
from reporter.model.change import BranchChange
from reporter.model.errors import ReporterError
from reporter.model.evidence import Records
from reporter.model.roles import needs_testing
from reporter.render.escape import one_line
from reporter.render.headline import answers, headline
from reporter.sources.agents.hooks import AgentHooks
from reporter.storage.config import load_config
from reporter.workflows.branch import branch_verdict, report_branch
from reporter.workflows.enable import project
from reporter.workflows.enable.edits import content
from reporter.workflows.enable.forge import find_forge
from reporter.workflows.enable.json_settings import with_hooks
from reporter.workflows.enable.push_hook import PushHook
from reporter.workflows.enable.workflow import checking_workflows, unsafe_workflows
from reporter.workflows.hook.agents import all_agents

_SHOWN, _WORDS_SHOWN, _WIDTH = 10, 20, 400
_TROUBLES_SHOWN, _TROUBLE_SECONDS = 3, 7 * 86_400
_RUN_TESTS = "Run the tests through an agent, or with `reporter capture -- COMMAND`."


def status_here() -> Iterator[str]:
    repository = Repository.at(Path())
    worktree = worktree_at(repository.root)
    if not worktree:
        raise ReporterError(f"{repository.root} has no .git of its own, so the hooks have no place for their notes.")
    status = _Status(repository, worktree)
    yield "Setup"
    yield from (f"  {name:<14} {state}" for name, state in status.setup())
    yield from status.troubles()
    yield ""
    yield from status.branch()
    yield from ("", f"Next: {status.steps[0]}")


def shared_here() -> str:
    """Give the very bundle that a push of this branch would make."""
    repository = Repository.at(Path())
    branch = repository.current_branch()
    return report_branch(repository, commit="HEAD", branch=branch).data.decode()


@dataclass
class _Status:
    repository: Repository
    worktree: Worktree
    steps: list[str] = field(default_factory=list)
    """What there is to do, the most urgent first."""

    def setup(self) -> Iterator[tuple[str, str]]:
        root, push_hook = self.repository.root, PushHook.of(self.repository)
        remotes = Remotes.of(self.repository)
        if push_hook.installed and (remote := remotes.chosen):
            url = shown(push_urls(self.repository, remote).first)
            yield "git push", f"shares each branch's report with {remote} ({url}); {self._last_ran('pre-push')}"
        elif push_hook.installed:
            yield "git push", "shares nothing: this clone has chosen no remote for evidence"
            self.steps.append("Run `reporter enable`." if remotes.urls else "Add a remote, and run `reporter enable`.")
        else:
            yield "git push", f"shares nothing: {push_hook.obstacle or 'this clone has no pre-push hook'}"
            self.steps += [] if push_hook.obstacle else ["Run `reporter enable`."]
        yield from ((agent.title, self._of_agent(agent)) for agent in all_agents() if project.user_has(agent, root))
        try:
            config = load_config(root)
            send_back = "on" if config.hook.send_back else "off"
            shared = f"share: {config.share}; prompts in a push: {config.prompts or 'omit'}"
            yield "Settings", f"{shared}; sending an agent back: {send_back}"
        except ReporterError as error:
            yield "Settings", error.problem
            self.steps.append("Mend reporter.yaml.")
        if names := [file.relative_to(root).as_posix() for file in checking_workflows(root)]:
            yield "Workflow", ", ".join(names)
            if unsafe_workflows(root):
                self.steps.append("Run `reporter enable`: a workflow gives a stranger's action a token.")
        elif find_forge(self.repository, remotes.chosen):
            yield "Workflow", "none checks pull requests; run `reporter enable`"

    def _of_agent(self, agent: AgentHooks) -> str:
        try:
            settings = content(self.repository.root / agent.file) or b""
            if with_hooks(settings, agent) != settings:
                enable = f"`reporter enable --agent {agent.name}`"
                is_old = b"reporter hook" in settings
                return f"hooks out of date; {enable} renews them" if is_old else f"no hooks; {enable} adds them"
        except ReporterError as error:
            self.steps.append(f"Mend {agent.file}.")
            return error.problem
        if last_fired(self.worktree, agent.name):
            return f"has hooks; {self._last_ran(agent.name)}"
        return (
            f"has hooks, which never ran here. {agent.advice or 'They need a new session, and `reporter` on its PATH.'}"
        )

    def _last_ran(self, hook: str) -> str:
        at = last_fired(self.worktree, hook)
        return f"last ran {_ago(at)}" if at else "has not run yet"

    def troubles(self) -> Iterator[str]:
        latest = {text: at for at, text in troubles(self.worktree) if time.time() - at < _TROUBLE_SECONDS}
        if latest:
            yield from ("", "Trouble in the hooks")
            newest = sorted(latest, key=latest.__getitem__)[-_TROUBLES_SHOWN:]
            yield from (f"  {_ago(latest[text])}: {one_line(text)}" for text in newest)

    def branch(self) -> Iterator[str]:
        try:
            bundle = report_branch(self.repository)
            verdict = branch_verdict(bundle, self.repository)
        except ReporterError as error:
            yield error.problem
            self.steps.append("Work as always." if isinstance(error, NothingToReport) else error.cure or "Mend that.")
            return
        change = bundle.evidence.records.changes[0]
        size = f"{plural(len(change.commits) + change.earlier_commits, 'commit')}, {plural(len(change.files), 'file')}"
        yield one_line(f"{change.branch or 'The detached HEAD'}, against {change.against}: {size}")
        taken = [part.name + " (the part that belongs here)" * part.partial for part in change.contributions]
        yield from _listed(taken or ["No session or capture worked on it."])
        yield from ("", answers(verdict), f"  {one_line(headline(verdict))}")
        yield from _listed([f"{found.standing} {found.rule}: {found.message}" for found in verdict.findings])
        yield from ("", "A push shares these words, which `reporter status --shared` prints in full:")
        yield from _listed(list(dict.fromkeys(_words(bundle.evidence.records))) or ["None."], _WORDS_SHOWN)
        self.steps.append(_next_step(verdict, change))


def _words(records: Records) -> Iterator[str]:
    """Yield the free text, and last the commands that are shared by name alone."""
    yield from (f"“{statement.text}”" for statement in records.statements if statement.text)
    for command in sorted(records.commands, key=lambda command: not command.output):
        yield f"$ {command.text}"
        yield from filter(None, command.output.split("\n"))


def _next_step(verdict: Verdict, change: BranchChange) -> str:
    if verdict.errors:
        rule = verdict.errors[0].rule
        return _RUN_TESTS if rule == TEST_STALE.id else RULES[rule].cure
    if verdict.outcome == "fail":
        return "Mend what fails, and run the tests again."
    if verdict.outcome == "unknown" and any(needs_testing(file.path) for file in change.files):
        return _RUN_TESTS
    return "Commit, and `git push`." if any(file.uncommitted for file in change.files) else "`git push` shares this."


def _listed(lines: list[str], most: int = _SHOWN) -> Iterator[str]:
    yield from (f"  {one_line(line, _WIDTH)}" for line in lines[:most])
    if lines[most:]:
        yield f"  … and {len(lines) - most:,} more"


def _ago(at: float) -> str:
    seconds = time.time() - at
    return "just now" if seconds < 120 else f"{span(seconds)} ago"
