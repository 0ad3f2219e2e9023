"""What a file's path says about it."""

import re
from functools import lru_cache

MAX_FILE_BYTES = 1_000_000
"""A larger file is not read."""

_TEST_FILE = re.compile(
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


@lru_cache(maxsize=4096)
def is_test_file(path: str) -> bool:
    """Whether this is source that holds tests or their helpers, and nothing that ships."""
    return bool(_TEST_FILE.search(path))
