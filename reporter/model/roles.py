"""What a path says about its file. Both wings ask here, and nowhere else."""

import re
from functools import lru_cache
from typing import Literal

Role = Literal["code", "test", "settings", "workflow", "documentation", "output"]
"""`settings` takes in data too. A `workflow` tells CI what to run, and `output` is what a run leaves behind."""

_SOURCE = re.compile(
    r"\.(?:pyi?|pyx|[cm]?[jt]sx?|vue|svelte|go|rs|java|kts?|scala|groovy|c|cc|cpp|cxx|h|hpp|cs|fs|rb|php|swift|m|mm"
    r"|exs?|erl|hs|ml|clj|dart|lua|pl|r|jl|zig|sql|sh|bash)$",
    re.IGNORECASE,
)
_TEST = re.compile(
    r"""(?:^|/)(?:
        (?:tests?|__tests__|specs?|testing|e2e|[a-z]+Test)/.*\.(?:py|[cm]?[jt]sx?|rs|java)
      | (?:test_[^/]*|[^/]*_test|tests?|conftest)\.py
      | (?:[^/]*[._-](?:test|spec|cy)|test(?:-[^/]*)?)\.[cm]?[jt]sx?
      | [^/]*_test\.go
      | (?:[^/]*_)?tests?\.rs
      | (?:Test[A-Z][^/]*|[^/]*(?:Tests?|TestCase|[a-z]IT))\.java
    )$""",
    re.VERBOSE,
)
_TEST_DATA = re.compile(r"(?:^|/)(?:testdata|fixtures?|__fixtures__|(?:__)?snapshots(?:__)?|golden|tests?/[^/]+)/")
_WORKFLOW = re.compile(
    r"(?:^|/)(?:\.(?:(?:github|gitea|forgejo)/workflows|circleci)/[^/]+|\.gitlab-ci|azure-pipelines)\.ya?ml$"
)
_PROSE = re.compile(
    r"""\.(?:md|mdx|markdown|rst|adoc)$
      | (?:^|/)(?:readme|changelog|changes|history|news|licen[cs]e|copying|notice|authors|contributors|notes|todo)
        (?:[-.](?:mit|apache|txt))?$
      | ^(?:[^/]+/){0,2}(?:docs?|documentation|changelog\.d|newsfragments)/
        (?:.*\.(?:txt|png|jpe?g|gif|svg|webp|pdf|html|css)|(?:source/)?conf\.py)$
      | ^(?:\.github/)?[^/]+\.(?:png|jpe?g|gif|webp)$""",
    re.IGNORECASE | re.VERBOSE,
)
_HOUSEKEEPING = re.compile(
    r"""(?:^|/)(?:\.gitignore|\.mailmap|\.editorconfig|CODEOWNERS|reporter\.yaml|evidence\.yaml)$
      | ^\.(?:claude|codex|cursor|gemini|vscode|idea|changeset)/.*\.(?:jsonc?|toml|xml|mdc)$
      | ^\.github/(?:ISSUE_TEMPLATE/|hooks/[^/]+\.json$)""",
    re.VERBOSE,
)
_OUTPUT = re.compile(
    r"""\.(?:log|bak|orig|tmp|pid|lcov|sarif)$ | (?:^|/)(?:__pycache__/[^/]+\.pyc|\.DS_Store)$
      | (?:^|/)evidence/(?:(?:.+/)?bundle(?:\.dsse)?\.json|.+/sources/.+\.(?:jsonl?|har|xml))$""",
    re.VERBOSE,
)
_OF_THE_TESTS = re.compile(
    r"""(?:^|/)(?:(?:tests?|__tests__|__mocks__|specs?|e2e|[\w.]*[a-z.]Tests?)/|test_[^/]*$|[^/]*[._-](?:test|spec)\.\w+$
      | test[-_]?(?:[uU]til|[hH]elper)s?[/.] | setupTests\.
      | [^/]*(?:[a-z.]Tests?|Spec)\.(?:kt|scala|groovy|cs|fs|php|swift|ps1)$ | [^/]*\.(?:snap|golden|ambr)$)""",
    re.VERBOSE,
)
_READ_BY_CODE = re.compile(
    r"(?:^|/)(?:src|lib|app|resources|templates?|prompts?|skills?)/(?:.*/)?(?!readme\.)[^/]+\.(?:md|mdx|markdown)$",
    re.IGNORECASE,
)
"""Markdown among the source is a template or a prompt. Elsewhere it may hold doctests, which must stay."""
_OF_THE_TOOLS = re.compile(
    r"""(?:^|/)(?:\.[^/]+(?:/.*)? | [^/]*[.-](?:lock|lockb|lock\.json|lock\.yaml)
      | [^/]*\.(?:config|setup|workspace)\.[cm]?[jt]s | (?:package|deno|[jt]sconfig[^/]*)\.json | pnpm-workspace\.yaml
      | (?:pyproject|Cargo|tox|pytest|poetry)\.toml | (?:tox|pytest)\.ini | setup\.(?:py|cfg) | noxfile\.py
      | (?:requirements|constraints)[^/]*(?:/[^/]+)?\.(?:txt|in) | go\.(?:mod|sum|work)
      | pom\.xml | [^/]*\.gradle(?:\.kts)? | Gemfile | Makefile | justfile
    )$""",
    re.VERBOSE,
)


@lru_cache(maxsize=4096)
def role(path: str) -> Role:
    """Takes a path from the project's root. The name of its folder never makes source code anything less."""
    if _WORKFLOW.search(path):
        return "workflow"
    is_data = _TEST_DATA.search(path) and not path.lower().endswith("/readme.md")
    if _HOUSEKEEPING.search(path) or (_PROSE.search(path) and not is_data):
        return "documentation"
    if _SOURCE.search(path):
        return "test" if _TEST.search(path) else "code"
    return "output" if _OUTPUT.search(path) and (path.endswith(".pyc") or not is_data) else "settings"


def is_source(path: str) -> bool:
    return role(path) in ("code", "test")


def holds_tests(path: str) -> bool:
    """Whether a run of the whole suite must take it in. Rust keeps tests among the code of each crate."""
    name = path.rpartition("/")[2]
    if name.endswith(".py"):
        return role(name) == "test" and name != "conftest.py"
    return role(path) == "test" or name in ("lib.rs", "main.rs")


def serves_the_tests(path: str) -> bool:
    """Whether it is a test in any language, a helper of tests, or their data."""
    return role(path) == "test" or bool(_OF_THE_TESTS.search(path) or _TEST_DATA.search(path))


def is_under_test(path: str) -> bool:
    """Whether it is what the tests are there to test: not a test or its data, and nothing that it takes to run them."""
    is_a_tools = _OF_THE_TOOLS.search(path) and not (role(path) == "code" and "/src/" in f"/{path}")
    is_embedded = _READ_BY_CODE.search(path) and not path.startswith(("doc/", "docs/"))
    return (role(path) in ("code", "settings") or bool(is_embedded)) and not (serves_the_tests(path) or is_a_tools)


def is_measurable(path: str) -> bool:
    """Whether it is source under test whose lines can run."""
    return role(path) == "code" and is_under_test(path) and not path.endswith((".pyi", ".d.ts", ".d.mts", ".d.cts"))


def needs_testing(path: str) -> bool:
    """Whether a change to the file could alter what a run shows."""
    return role(path) in ("code", "test", "settings")
