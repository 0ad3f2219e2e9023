"""Which files no test run depends on. Both wings need the one answer."""

import re
from functools import lru_cache

_PROSE = re.compile(
    r"""\.(?:md|mdx|markdown|rst|adoc)$
      | (?:^|/)(?:readme|changelog|changes|history|news|licen[cs]e|copying|notice|authors|contributors|notes|todo)
        (?:[-.](?:mit|apache|txt))?$
      | ^(?:[^/]+/){0,2}(?:docs?|documentation|changelog\.d|newsfragments)/
        .*\.(?:txt|png|jpe?g|gif|svg|webp|pdf|html|css)$
      | ^(?:\.github/)?[^/]+\.(?:png|jpe?g|gif|webp)$""",
    re.IGNORECASE | re.VERBOSE,
)
_HOUSEKEEPING = re.compile(
    r"""(?:^|/)(?:\.gitignore|\.mailmap|\.editorconfig|CODEOWNERS|reporter\.yaml|evidence\.yaml)$
      | (?:^|/)evidence/(?:.+/)?bundle(?:\.dsse)?\.json$
      | ^\.(?:claude|codex|cursor|gemini|vscode|idea|changeset)/.*\.(?:jsonc?|toml|xml|mdc)$
      | ^\.github/(?:workflows|ISSUE_TEMPLATE)/""",
    re.VERBOSE,
)
_SOURCE_CODE = re.compile(
    r"\.(?:pyi?|pyx|[cm]?[jt]sx?|vue|svelte|go|rs|java|kts?|scala|groovy|c|cc|cpp|cxx|h|hpp|cs|fs|rb|php|swift|m|mm"
    r"|exs?|erl|hs|ml|clj|dart|lua|pl|r|jl|zig|sql|sh|bash)$",
    re.IGNORECASE,
)
_READ_BY_TESTS = re.compile(r"(?:^|/)(?:testdata|fixtures?|__fixtures__|(?:__)?snapshots(?:__)?|golden|tests?/[^/]+)/")


@lru_cache(maxsize=4096)
def is_documentation(path: str) -> bool:
    """Prose and its pictures, or the settings of an editor, an agent or the forge. A test's data is neither."""
    is_data = _READ_BY_TESTS.search(path) and not path.lower().endswith("/readme.md")
    return bool(_HOUSEKEEPING.search(path) or (_PROSE.search(path) and not is_data))


def is_source_code(path: str) -> bool:
    """As against settings and data."""
    return bool(_SOURCE_CODE.search(path))
