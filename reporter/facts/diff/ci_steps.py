"""Reads the steps of a GitHub, Gitea, Forgejo or GitLab workflow, and whether a failure of each can fail it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from reporter.facts.diff.change import excerpt, text_of
from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.line import analyse
from reporter.facts.shell.tasks import kind_of
from reporter.facts.shell.words import join_path
from reporter.model.weakening import Excerpt
from reporter.storage.yaml_text import line_of, load_yaml

IGNORED, NOT_RUN = "ignores failing tests", "no longer runs the tests"

_WORKFLOW = re.compile(
    r"(?:^|/)(?:\.(?:github|gitea|forgejo)/workflows/[^/]+|action|(?P<gitlab>\.gitlab-ci|\.gitlab/ci/.+))\.ya?ml$"
)
_EXPRESSION = re.compile(r"\$\{\{.*?\}\}")
_TRUE = re.compile(r"(?:\$\{\{)?\s*true\s*(?:\}\})?", re.IGNORECASE)
_FALSE = re.compile(r"(?:\$\{\{)?\s*(?:false\s*(?:&&[^|]*)?|[^|]*&&\s*false\s*)(?:\}\})?\s*", re.IGNORECASE)
_GITLAB_HEADER = re.compile(r"(?ms)^spec:.*?^---$")
_STRICT = "set -eo pipefail"
_DEEPEST_EXTENDS = 11


@dataclass(frozen=True)
class CiJob:
    id: str = ""
    name: str = ""
    is_matrix: bool = False
    is_for_requests: bool = True
    """A pull request starts its workflow, as far as the file tells."""


@dataclass(frozen=True)
class CiRun:
    """This is something that a workflow starts, and that runs tests or may."""

    path: str
    excerpt: Excerpt
    tool: str
    is_test: bool
    directory: str = ""
    targets: tuple[str, ...] = ()
    flaw: str | None = None
    """This says why its failure fails nothing."""
    flaw_excerpt: Excerpt | None = None
    job: CiJob = CiJob()


def is_workflow(path: str) -> bool:
    return bool(_WORKFLOW.search(path))


def ci_runs(path: str, data: bytes) -> list[CiRun]:
    """It raises ReporterError for a file that is no YAML."""
    text, is_gitlab = text_of(data), bool((found := _WORKFLOW.search(path)) and found["gitlab"])
    body = _GITLAB_HEADER.sub(lambda header: "\n" * header[0].count("\n"), text) if is_gitlab else text
    reader = _Reader(path, text.split("\n"), _mapping(load_yaml(body.encode(), path)))
    return list(reader.gitlab() if is_gitlab else reader.github())


Flaw = tuple[str, int]
"""This is what keeps a failure from counting, and its line."""


@dataclass(frozen=True)
class _Reader:
    path: str
    lines: list[str]
    document: Mapping[str, Any]
    job: CiJob = CiJob()

    def github(self) -> Iterator[CiRun]:
        triggers = _names(self.document.get("on"))
        by_hand = triggers == ["workflow_dispatch"]
        # A composite action has its steps under `runs`.
        for key, value in (*_mapping(self.document.get("jobs")).items(), ("", self.document.get("runs"))):
            job = _mapping(value)
            name, is_matrix = str(job.get("name", key)), "matrix" in _mapping(job.get("strategy"))
            reader = replace(self, job=CiJob(str(key), name, is_matrix, "pull_request" in triggers))
            flaw = (NOT_RUN, line_of(self.document, "on")) if by_hand else _github_flaw(job)
            defaults = {**_run_defaults(self.document), **_run_defaults(job)}
            steps = list(map(_mapping, _items(job.get("steps"))))
            yield from reader._called(job, "uses", flaw)
            for place, step in enumerate(steps):
                own = flaw or _github_flaw(step, is_read_later=_outcome_decides(step, steps[place + 1 :]))
                yield from reader._github_step(step, {**defaults, **step}, own)

    def _github_step(self, step: Mapping[str, Any], settings: Mapping[str, Any], flaw: Flaw | None) -> Iterator[CiRun]:
        # With no shell named, the runner starts `bash -e`, so only the end of a pipe counts.
        options = _STRICT if "shell" in settings and settings["shell"] != "sh" else "set -e"
        directory, inputs = str(settings.get("working-directory", "")), _mapping(step.get("with"))
        yield from self._called(step, "uses", flaw)
        for holder, key in ((step, "run"), (inputs, "run"), (inputs, "command")):
            if isinstance(script := holder.get(key), str):
                yield from self._script(f"{options}\n{script}", line_of(holder, key), directory, flaw)

    def gitlab(self) -> Iterator[CiRun]:
        yield from self._called(self.document, "include", None)
        for name, own in self.document.items():
            job = {} if str(name).startswith(".") else self._holders(_mapping(own))
            values = {key: holder[key] for key, holder in job.items()}
            flaw = next(((what, line_of(job[key], key)) for what, key in _gitlab_flaws(values)), None)
            reader = replace(self, job=CiJob(str(name)))
            yield from reader._called(job.get("trigger", {}), "trigger", flaw)
            for key in sorted(job.keys() & {"before_script", "script"}):
                for script in self._gitlab_lines(values[key]):
                    yield from reader._script(f"{_STRICT}\n{script}", line_of(job[key], key), "", flaw)

    def _holders(self, job: Mapping[str, Any]) -> dict[str, Mapping[str, Any]]:
        """Give, for each of a job's keys, the job or the template that sets it."""
        found: dict[str, Mapping[str, Any]] = {}
        level = [job]
        for _ in range(_DEEPEST_EXTENDS + 1):
            found = {key: holder for holder in level for key in holder} | found
            names = dict.fromkeys(name for holder in level for name in _names(holder.get("extends")))
            level = [_mapping(self.document.get(name)) for name in names]
        return found

    def _gitlab_lines(self, value: object, may_refer: bool = True) -> Iterator[str]:
        if isinstance(value, list) and str(getattr(value, "tag", "")) == "!reference":
            target: object = self.document
            for key in value:
                target = _mapping(target).get(str(key))
            yield from self._gitlab_lines(target, may_refer=False) if may_refer else ()
        elif isinstance(value, list):
            for item in value:
                yield from self._gitlab_lines(item, may_refer)
        elif isinstance(value, str):
            yield value

    def _called(self, holder: Mapping[str, Any], key: str, flaw: Flaw | None) -> Iterator[CiRun]:
        """Another workflow or an action is known only by its name. Of strangers' actions, most set something up."""
        for value in _items(holder.get(key)):
            name = str(value).partition("@")[0]
            is_own = key != "uses" or name.startswith("./") or "/workflows/" in name
            says_test = kind_of(name.rpartition("/")[2]) == "test"
            if is_own or says_test:
                yield self._run(line_of(holder, key), name, flaw, is_test=says_test and "/workflows/" in name)

    def _script(self, script: str, line: int, directory: str, flaw: Flaw | None) -> Iterator[CiRun]:
        parsed = analyse(_EXPRESSION.sub("$EXPRESSION", script))
        if not parsed.calls:  # It is past the parser's limits, so it may run anything.
            yield self._run(line, script, flaw, is_test=False)
        for call in parsed.calls:
            if (run := call.run) and not run.idle and (run.kind == "test" or run.everything):
                words = call.text.partition("$EXPRESSION")[0].partition("\n")[0]
                own = next((at for at in range(line, len(self.lines) + 1) if words in self.lines[at - 1]), line)
                folder = join_path(join_path(join_path("", directory), call.directory), run.directory)
                # A matrix gives tox and nox its Pythons.
                is_test = run.kind == "test" and (not run.tentative or (run.per_interpreter and "$" in run.tool))
                hidden = (IGNORED, own) if _is_hidden(call, parsed.calls) else None
                yield self._run(own, run.tool, flaw or hidden, is_test=is_test, directory=folder, targets=(*run.paths,))

    def _run(self, line: int, tool: str, flaw: Flaw | None, **known: Any) -> CiRun:
        run = CiRun(self.path, excerpt(self.lines, line, line), tool, job=self.job, **known)
        return replace(run, flaw=flaw[0], flaw_excerpt=excerpt(self.lines, flaw[1], flaw[1])) if flaw else run


def _is_hidden(call: ShellCall, calls: tuple[ShellCall, ...]) -> bool:
    """The parser does not follow an exit code out of an `if` or a `case`, so there only a plain `|| true` counts."""
    fallbacks = [other.argv[0] for other in calls if other.unless is call and other.argv]
    is_swallowed = bool(fallbacks) and {"true", ":", "echo"}.issuperset(fallbacks)
    return call.status == "hidden" and (call.certain or call.remote or is_swallowed)


def _github_flaw(holder: Mapping[str, Any], *, is_read_later: bool = False) -> Flaw | None:
    if _FALSE.fullmatch(str(holder.get("if"))):
        return NOT_RUN, line_of(holder, "if")
    if _TRUE.fullmatch(str(holder.get("continue-on-error"))) and not is_read_later:
        return IGNORED, line_of(holder, "continue-on-error")
    return None


def _outcome_decides(step: Mapping[str, Any], later: list[Mapping[str, Any]]) -> bool:
    """A later step may fail the job for it, as after uploading its logs."""
    reading = (other for other in later if f"steps.{step.get('id')}.outcome" in f"{other.get('if')} {other.get('run')}")
    scripts = (analyse(_EXPRESSION.sub("$EXPRESSION", str(other.get("run", "")))) for other in reading)
    return any(argv[0] in ("exit", "false") and argv[1:] != ("0",) for script in scripts for argv in script.commands)


def _gitlab_flaws(job: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield each flaw with its key. A rule's own keys override the job's."""
    rules = [_mapping(rule) for rule in _items(job.get("rules"))] or [{}]
    running = [rule for rule in rules if rule.get("when", job.get("when")) not in ("never", "manual")]
    if not running:
        yield NOT_RUN, "when" if "when" in job else "rules"
    allowed = (rule.get("allow_failure", job.get("allow_failure")) for rule in running)
    if running and all(value is True or 1 in _items(_mapping(value).get("exit_codes")) for value in allowed):
        yield IGNORED, "allow_failure" if "allow_failure" in job else "rules"


def _run_defaults(holder: Mapping[str, Any]) -> Mapping[str, Any]:
    return _mapping(_mapping(holder.get("defaults")).get("run"))


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _names(value: object) -> list[str]:
    return list(map(str, value if isinstance(value, Mapping) else _items(value)))
