"""The runs that saw something else than the work. They neither back nor refute what is said of it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from reporter.checks.case import Case, view
from reporter.checks.chronology import chronology, lead_sessions
from reporter.checks.grouping import grouped
from reporter.checks.runs.checkouts import OWN, SCRATCH, TEMPORARY, Checkouts, is_same_project
from reporter.checks.runs.runs import Run, verification_runs
from reporter.checks.runs.scopes import folder_of, resolve
from reporter.checks.runs.taken_back import failures_taken_back
from reporter.model.effects import BACK, Effect
from reporter.model.roles import needs_testing
from reporter.model.session import Command, Edit

OtherCode = Literal["stashed", "commit", "checkout", "project", "rewound", "proving"]
Action = Edit | Effect | Run

_ONLY_MOVE_FILES = {"git", "cp", "ln", "rm"}


class Detours(NamedTuple):
    runs: dict[Run, OtherCode]
    undone: set[int]
    """The `id` of each effect that left the work as it was: a stash or a switch that was undone, what undid it, and a
    switch or a pull once the work was pushed."""


@dataclass
class _Detour:
    start: Effect
    leaves_work: bool
    """The work is known to have stayed behind. Otherwise only the way back shows that it did."""
    runs: list[Run] = field(default_factory=list)


@dataclass
class _Tree:
    """One checkout, followed through a piece of work."""

    found: Detours
    pulls: set[int]
    """The `id` of each effect of a line that pulls."""
    branch: str | None = None
    work: Literal["none", "edited", "committed"] = "none"
    tested: bool = False
    delivery: Literal["pushed", "left"] | None = None
    """All the work has been pushed, and perhaps its branch left."""
    detours: dict[OtherCode, _Detour] = field(default_factory=dict)

    def follow(self, action: Action) -> None:
        self._follow_delivery(action)
        match action:
            case Run():
                self.tested = True
                for detour in self.detours.values():
                    detour.runs.append(action)
            case Edit():
                self.go_on_here()
                self.work, self.branch = "edited", action.branch or self.branch
            case Effect(kind="stash") if self.work != "committed":
                self.detours.setdefault("stashed", _Detour(action, self.work == "edited"))
            case Effect(kind="unstash"):
                self._come_back("stashed", action)
            case Effect(kind="switch" | "borrow"):
                self._move(action)
            case Effect(kind="branch"):
                self.branch = action.target
            case Effect(kind="merge"):  # It may have brought the work here.
                self._stay("commit")
            case Effect(kind="commit"):
                self._stay("commit")
                self.work = "committed"

    def _follow_delivery(self, action: Action) -> None:
        match action:
            case Edit() | Effect(kind="commit"):
                self.delivery = None
            case Effect(kind="push", ended="done") if self.work != "edited":
                self.delivery = self.delivery or "pushed"
            case Effect(kind="switch" | "branch") if self.delivery:
                self.delivery = "left"
                self.found.undone.add(id(action))
            case Effect(kind="merge") if self.delivery == "left" or (self.delivery and id(action) in self.pulls):
                self.found.undone.add(id(action))

    def _move(self, effect: Effect) -> None:
        if effect.target in {BACK, self.branch} or ("commit" in self.detours and self.branch is None):
            self._come_back("commit", effect)
        elif self.work != "none" or self.tested:
            self.detours.setdefault("commit", _Detour(effect, effect.kind == "switch" and self.work == "committed"))

    def go_on_here(self) -> None:
        self._stay("stashed")
        self._stay("commit")

    def _stay(self, why: OtherCode) -> None:
        if (detour := self.detours.pop(why, None)) and detour.leaves_work:
            self.found.runs.update(dict.fromkeys(detour.runs, why))

    def _come_back(self, why: OtherCode, effect: Effect) -> None:
        if detour := self.detours.pop(why, None):
            self.found.runs.update(dict.fromkeys(detour.runs, why))
            self.found.undone.update((id(detour.start), id(effect)))


def runs_on_other_code(case: Case) -> dict[Run, OtherCode]:
    return detours(case).runs


@view
def detours(case: Case) -> Detours:
    found, runs = Detours({}, set()), verification_runs(case)
    pulling = (command for command in case.records.commands if "git pull" in command.text)
    pulls = {id(effect) for command in pulling for effect in command.effects}
    for actions in _actions_by_work(case) if runs else ():
        for in_checkout in actions.values():
            tree = _Tree(found, pulls)
            for action in in_checkout:
                tree.follow(action)
            tree.go_on_here()
        found.runs.update(dict.fromkeys(_away_from_the_work(actions), "checkout"))
    found.runs.update({run: "project" for run in runs if not run.snapshot and is_foreign(case, run.command)})
    found.runs.update({run: "rewound" for run in runs if run.command.rewound})
    found.runs.update(dict.fromkeys(failures_taken_back(case), "rewound"))
    found.runs.update({run: "proving" for run in runs if run.command.proving == "without"})
    return found


def is_foreign(case: Case, command: Command) -> bool:
    """Whether it is a capture that was made in another project than the sessions beside it."""
    if command.by != "capture" or not command.cwd:
        return False
    sessions, folder = [session for session in case.records.sessions if session.cwd], resolve(command.cwd)
    commits = {state.commit for state in case.records.code if state.ref.source == command.ref.source}
    return bool(sessions) and not any(
        session.commit in commits or is_same_project(resolve(session.cwd), folder) for session in sessions
    )


def _away_from_the_work(actions: dict[str, list[Action]]) -> Iterator[Run]:
    """The runs in checkouts where nothing was edited. A temporary folder holds the work only if no other does."""
    edited = {checkout for checkout, its in actions.items() if any(isinstance(action, Edit) for action in its)}
    edited.discard(SCRATCH)
    if not edited and any(isinstance(action, Run) for action in actions.get(OWN, ())):
        yield from (action for action in actions.get(SCRATCH, ()) if isinstance(action, Run))
    for checkout in actions.keys() - edited if edited else ():
        for action in actions[checkout]:
            if isinstance(action, Effect) and action.kind in {"merge", "change"} and checkout == OWN:
                break  # The work may have been brought here.
            if isinstance(action, Run):
                yield action


def _actions_by_work(case: Case) -> Iterator[dict[str, list[Action]]]:
    """List, for each lead session and its sub-agents, what was done in each checkout, in order."""
    records, leads = case.records, lead_sessions(case)
    commands = [command for command in records.commands if command.effects or command.verifications]
    # To bring a test into an old checkout, or to tidy up, is not to work there.
    fetching = {command.ref for command in records.commands if not _ONLY_MOVE_FILES.isdisjoint(command.programs)}
    edits = (edit for edit in records.edits if edit.tool != "shell" or edit.ref not in fetching)
    steps: list[Command | Edit] = [*commands, *(edit for edit in edits if needs_testing(edit.path))] if commands else []
    runs = grouped(verification_runs(case), lambda run: id(run.command))
    starts = {session.id: [resolve(session.cwd)] for session in records.sessions if session.cwd}
    for lead, work in grouped(sorted(steps, key=chronology(case).start), lambda step: leads.get(step.session)).items():
        if lead is None:
            continue
        placed = [action for step in work for action in _actions(step, runs.get(id(step), []))]
        copies = [place for place, action in placed if isinstance(action, Effect) and action.kind == "copy"]
        checkouts = Checkouts(starts.get(lead, ()), copies)
        actions: dict[str, list[Action]] = defaultdict(list)
        for place, action in placed:
            actions[checkouts.holding(place)].append(action)
        yield actions


def _actions(step: Command | Edit, runs: list[Run]) -> Iterator[tuple[str, Action]]:
    """Yield each action of a step with the path at which it was done."""
    if isinstance(step, Edit):
        yield resolve(step.cwd, step.path), step
        return
    effects = grouped(step.effects, lambda effect: effect.after_runs)
    for index in range(len(runs) + 1):
        for effect in effects.get(index, ()):
            yield resolve(step.cwd, effect.target if effect.kind == "copy" else effect.directory), effect
        if index < len(runs):
            yield _place_of(runs[index]), runs[index]


def _place_of(run: Run) -> str:
    if run.verification.remote:
        return resolve(run.command.cwd)
    targets = [resolve(folder_of(run), path) for path in run.verification.paths]
    return targets[0] if targets and all(map(TEMPORARY.match, targets)) else folder_of(run)
