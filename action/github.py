"""The action's calls of GitHub's REST API.

It uses only Python's own library: a container may lack `gh`, and it must still work when reporter's install has failed.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

_REPOSITORY = f"repos/{os.environ['GITHUB_REPOSITORY']}"
_NOTHING_TO_CHECK = "<!-- reporter: nothing to check -->"
_PAGE = 100


def _call(path: str, method: str = "GET", body: object = None) -> Any:
    headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
    data = None if body is None else json.dumps(body).encode()
    request = Request(f"{os.environ['GITHUB_API_URL'].rstrip('/')}/{path}", data, headers, method=method)
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['INPUT_TOKEN']}")
    with urlopen(request, timeout=30) as response:
        return json.load(response)


def _pages(path: str) -> Iterator[Any]:
    for page in count(1):
        items = _call(f"{path}?per_page={_PAGE}&page={page}")
        yield from items
        if len(items) < _PAGE:
            return


def _own_login() -> str | None:
    """An app's token, such as the job's own, has no user."""
    try:
        return str(_call("user")["login"])
    except HTTPError:
        return None


def comment(number: str, file: str) -> None:
    """Keep one comment up to date. Anyone can post the marker, so it must also be a bot's or this token's own."""
    text, login = Path(file).read_text("utf-8"), _own_login()
    comments = f"{_REPOSITORY}/issues/{number}/comments"
    for each in _pages(comments):
        user = each.get("user") or {}
        is_ours = user.get("login") == login if login else user.get("type") == "Bot"
        if is_ours and (each.get("body") or "").startswith(text.partition("\n")[0]):
            _call(f"{_REPOSITORY}/issues/comments/{each['id']}", "PATCH", {"body": text})
            return
    if _NOTHING_TO_CHECK not in text.split("\n")[:2]:
        _call(comments, "POST", {"body": text})


def pull_request(number: str) -> None:
    found = _call(f"{_REPOSITORY}/pulls/{number}")
    print(found["head"]["sha"], found["base"]["ref"], _source(found))


def merged_forks(*commits: str) -> None:
    """A line for each pull request from a fork that one of the commits merged."""
    found = {each["number"]: each for commit in commits for each in _pages(f"{_REPOSITORY}/commits/{commit}/pulls")}
    for number, each in found.items():
        if each.get("merged_at") and _source(each) not in ("", os.environ["GITHUB_REPOSITORY"]):
            print(number, each["head"]["sha"], _source(each))


def _source(pull: Any) -> str:
    """The repository that a pull request comes from. It is empty once a fork is deleted."""
    return str((pull["head"].get("repo") or {}).get("full_name", ""))


if __name__ == "__main__":
    commands: dict[str, Any] = {"comment": comment, "pull-request": pull_request, "merged-forks": merged_forks}
    sys.stdout.reconfigure(newline="\n")  # type: ignore[union-attr]
    try:
        commands[sys.argv[1]](*sys.argv[2:])
    except (OSError, ValueError) as error:
        sys.exit(f"GitHub's API: {error}")
