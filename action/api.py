"""The action's calls of the forge's REST API: GitHub's, or that of Gitea and Forgejo, which is modelled on it.

It uses only Python's own library: a container may lack `gh`, and it must still work when reporter's install has failed.
"""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

_REPOSITORY = f"repos/{os.environ['GITHUB_REPOSITORY']}"
_NOTHING_TO_CHECK = "<!-- reporter: nothing to check -->"
_PAGE = 100
_GITEAS_ACTIONS_USER = -2
_POLLS, _POLL_SECONDS = 120, 10


def _ask(path: str, method: str = "GET", body: object = None) -> tuple[Any, bool]:
    """Give the answer, and whether a further page follows."""
    headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
    data = None if body is None else json.dumps(body).encode()
    request = Request(f"{os.environ['GITHUB_API_URL'].rstrip('/')}/{path}", data, headers, method=method)
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['INPUT_TOKEN']}")
    with urlopen(request, timeout=30) as response:
        return json.loads(response.read() or "null"), 'rel="next"' in response.headers.get("Link", "")


def _call(path: str, method: str = "GET", body: object = None) -> Any:
    return _ask(path, method, body)[0]


def _pages(path: str, key: str = "", query: str = "") -> Iterator[Any]:
    for page in count(1):
        answer, has_more = _ask(f"{path}?{query}per_page={_PAGE}&page={page}")
        yield from answer[key] if key else answer
        if not has_more:
            return


def _own_login() -> str | None:
    """An app's token, such as the job's own, has no user."""
    try:
        return str(_call("user")["login"])
    except HTTPError:
        return None


def _say(level: str, text: str) -> None:
    print(f"::{level} title=reporter::{text}")


def comment(number: str, file: str, head: str, tested: str) -> None:
    """Keep one comment up to date. Anyone can post the marker, so it must also be a bot's or this token's own.

    A job that brings no run leaves alone what one that did has said of the same commit.
    """
    text, login, mark = Path(file).read_text("utf-8"), _own_login(), f"<!-- reporter: CI tested {head} -->"
    text += f"\n{mark}\n" if tested else ""
    comments = f"{_REPOSITORY}/issues/{number}/comments"
    for posted in _pages(comments):
        user = posted.get("user") or {}
        is_bot = user.get("type") == "Bot" or user.get("id") == _GITEAS_ACTIONS_USER
        is_ours = user.get("login") == login if login else is_bot
        if is_ours and (posted.get("body") or "").startswith(text.partition("\n")[0]):
            if not tested and posted["body"].rstrip().endswith(mark):
                _say("warning", "The comment is left to the job that has CI's results, so this job is not needed.")
            else:
                _call(f"{_REPOSITORY}/issues/comments/{posted['id']}", "PATCH", {"body": text})
            return
    if _NOTHING_TO_CHECK not in text.split("\n")[:2]:
        _call(comments, "POST", {"body": text})


def pull_request(number: str) -> None:
    found = _call(f"{_REPOSITORY}/pulls/{number}")
    print(found["head"]["sha"], found["base"]["ref"], _source(found))


def description(number: str, file: str) -> None:
    """Write the description as it is now. A job that is run again gets the old event, so that is second best."""
    try:
        pull = _call(f"{_REPOSITORY}/pulls/{number}")
    except (OSError, ValueError):
        if not (pull := json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes()).get("pull_request")):
            raise
        cure = "To see a later edit, the job needs `pull-requests: read`."
        _say("warning", f"The API did not give the description, so it is checked as it was when this run began. {cure}")
    Path(file).write_bytes((pull.get("body") or "").encode(errors="replace"))


def recheck(head: str, source: str, name: str) -> None:
    """Run a job again, so that the one check and the one comment take in an edit. GitHub first needs its run to end."""
    for _ in range(_POLLS):
        runs = _latest_runs(head)
        jobs = ((run, job) for run in runs for job in _pages(f"{_REPOSITORY}/actions/runs/{run['id']}/jobs", "jobs"))
        run, job = next((pair for pair in jobs if pair[1]["name"] == name), (None, None))
        if not job and all(other["status"] == "completed" for other in runs):
            return _say("warning", "No job with the name in `recheck` ran for this commit, so none was run again.")
        if not run or not job or job["status"] not in ("in_progress", "completed"):
            return print("The job has yet to start, and will read the description then.")
        if run["status"] == "completed":
            return _rerun(job["id"], source)
        time.sleep(_POLL_SECONDS)
    return _say("warning", "The job's workflow is still running. Once it ends, run that job again to check the edit.")


def _latest_runs(head: str) -> list[Any]:
    """List the newest run of each other workflow for a pull request's commit."""
    runs = _pages(f"{_REPOSITORY}/actions/runs", "workflow_runs", f"event=pull_request&head_sha={head}&")
    others = (run for run in runs if str(run["id"]) != os.environ["GITHUB_RUN_ID"])
    return list({run["workflow_id"]: run for run in sorted(others, key=lambda run: run["id"])}.values())


def _rerun(job: int, source: str) -> None:
    try:
        _call(f"{_REPOSITORY}/actions/jobs/{job}/rerun", "POST", {})
        print("The job runs again, and reads the description anew.")
    except HTTPError:
        if source == os.environ["GITHUB_REPOSITORY"]:
            raise
        _say("warning", "A fork's token cannot run a job again. A maintainer can, and so does the next push.")


def merged_forks(*commits: str) -> None:
    """Print a line for each pull request from a fork that one of the commits merged."""
    found = {pull["number"]: pull for commit in commits for pull in _pulls_of(commit)}
    for number, pull in found.items():
        if pull.get("merged_at") and _source(pull) != os.environ["GITHUB_REPOSITORY"]:
            print(number, pull["head"]["sha"], _source(pull))


def _pulls_of(commit: str) -> list[Any]:
    """Gitea has the call only in the singular, and answers 404 for a commit that merged nothing."""
    with _unless_not_found():
        return list(_pages(f"{_REPOSITORY}/commits/{commit}/pulls"))
    with _unless_not_found():
        return [_call(f"{_REPOSITORY}/commits/{commit}/pull")]
    return []


@contextmanager
def _unless_not_found() -> Iterator[None]:
    try:
        yield
    except HTTPError as error:
        if error.code != 404:
            raise


def _source(pull: Any) -> str:
    """The repository that a pull request comes from. It is empty once a fork is deleted."""
    return str((pull["head"].get("repo") or {}).get("full_name", ""))


if __name__ == "__main__":
    known: tuple[Any, ...] = (comment, pull_request, description, recheck, merged_forks)
    commands = {command.__name__.replace("_", "-"): command for command in known}
    sys.stdout.reconfigure(newline="\n")  # type: ignore[union-attr]
    try:
        commands[sys.argv[1]](*sys.argv[2:])
    except (OSError, ValueError) as error:
        sys.exit(f"The forge's API: {error}")
