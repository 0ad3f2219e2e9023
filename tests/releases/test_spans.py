"""Which commits belong to which tag."""

import pytest

from reporter.git.graph import Tag
from reporter.workflows.release.spans import Spans, is_release

LINE = {"e": ["d"], "d": ["c"], "c": ["b"], "b": ["a"], "a": []}
FORKED = {"fix": ["cut"], "cut": ["b"]} | LINE


@pytest.mark.parametrize(
    ("graph", "tags", "expected"),
    [
        (LINE, "v1.9:b v1.10:d", {"v1.9": (None, "a b"), "v1.10": ("v1.9", "c d")}),
        (LINE, "v1:b v2:d v2.0:d", {"v2": ("v1", "c d"), "v2.0": ("v1", "c d")}),
        (LINE, "v1:b v2-rc.1:c v2-rc.2:d v2:d", {"v2-rc.2": ("v2-rc.1", "d"), "v2": ("v1", "c d")}),
        (LINE, "v1:b v2.0b1:c v2.0:e", {"v2.0": ("v1", "c d e")}),
        (LINE, "api-v1:a web-v1:c api-v2:d", {"api-v2": ("api-v1", "b c d")}),
        (LINE, "v1.0:a 1.1:b v1.2:d", {"1.1": ("v1.0", "b"), "v1.2": ("1.1", "c d")}),
        (LINE, "cart-1.0:b shop-2.0-rc1:c shop-2.0:d", {"shop-2.0": ("cart-1.0", "c d")}),
        (LINE, "s3-v1.0:a s4-v1.0:c s3-v1.1:d", {"s3-v1.1": ("s3-v1.0", "b c d")}),
        (LINE, "v1.0:a v2.0-0:b v2.0:c v2.1:d", {"v2.0": ("v1.0", "b c"), "v2.1": ("v2.0", "d")}),
        (LINE, "v1.0:a v1.0-1:b v1.1:d", {"v1.0-1": ("v1.0", "b"), "v1.1": ("v1.0-1", "c d")}),
        (LINE, "1.1:a 1.x:b 2.0a1:d", {"2.0a1": ("1.1", "b c d")}),
        (LINE, "birch:a alder:b cedar:d", {"cedar": ("alder", "c d")}),
        (LINE, "alder:b birch:d", {"birch": ("alder", "c d")}),
        (FORKED, "v1.0:b v1.1:d v1.0.1:fix", {"v1.1": ("v1.0", "c d"), "v1.0.1": ("v1.0", "cut fix")}),
        (FORKED, "v0.9:a v1.0:cut v1.1:d", {"v1.1": ("v1.0", "c d")}),
        ({"m": ["e", "fix"]} | FORKED, "v1.0:b v1.0.1:fix v1.1:m", {"v1.1": ("v1.0.1", "c d e m")}),
    ],
)
def test_a_release_holds_what_no_earlier_one_did(graph, tags, expected):
    tags = [Tag(*each.split(":"), made_at) for made_at, each in enumerate(tags.split())]
    spans = {each.name: Spans(graph, tags).of_tag(each) for each in tags if each.name in expected}
    found = {name: (e.previous and e.previous.name, " ".join(sorted(e.commits))) for name, e in spans.items()}
    assert found == expected


def test_unreleased_follows_the_last_tag():
    span = Spans(FORKED, [Tag("v1", "a", 0), Tag("v2", "c", 1), Tag("v1.1", "fix", 2)]).unreleased("e")
    assert (span.previous.name, span.commits) == ("v2", {"d", "e"})


def test_the_last_pattern_decides():
    assert [is_release(each, ["v*", "!*-rc*"]) for each in ("v1", "v1-rc1", "nightly")] == [True, False, False]
