import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.model.errors import ReporterError
from reporter.sources.agents.claude.hooks import HOOKS
from reporter.workflows.enable.json_settings import with_hooks, without_hooks

OURS = HOOKS.settings
THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./mine.sh"}]}


def added(data, agent=HOOKS):
    return with_hooks(data, agent)


def removed(data, agent=HOOKS):
    return without_hooks(data, agent)


values = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)
events = st.dictionaries(st.sampled_from([*OURS["hooks"], "SessionStart"]), st.just([THEIRS]), min_size=1)


@given(
    settings=st.fixed_dictionaries({"env": values}, optional={"hooks": events, "model": values}),
    indent=st.sampled_from([None, 2, 4, "\t"]),
    end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_the_layout_is_kept_and_removal_gives_back_every_byte(settings, indent, end, encoding):
    def saved(value):
        return (json.dumps(value, indent=indent, ensure_ascii=False) + "\n").replace("\n", end).encode(encoding)

    theirs = settings.get("hooks", {})
    both = theirs | {event: [*theirs.get(event, []), *groups] for event, groups in OURS["hooks"].items()}
    enabled = added(saved(settings))
    assert enabled == saved(settings | {"hooks": both}) == added(enabled)
    assert removed(enabled) == saved(settings)


@pytest.mark.parametrize("empty", [b"", b" \n", b"{}", b'{"hooks": {"Stop": []}}'])
def test_a_file_that_holds_only_ours_goes(empty):
    assert json.loads(added(empty)) == OURS
    assert removed(added(empty)) is None


def test_comments_stay_where_the_agent_allows_them():
    agent = HOOKS._replace(comments=True)
    text = b'// Ours.\n{\n  "url": "http://a/*b" // Why.\n  /* Later. */\n}\n'
    assert text != added(text, agent) == added(added(text, agent), agent)
    assert removed(added(text, agent), agent) == text
    with pytest.raises(ReporterError, match="not valid JSON"):
        added(text)


def test_a_hook_of_ours_that_was_tuned_or_shares_its_group():
    tuned = {"type": "command", "command": "/opt/bin/reporter hook claude", "timeout": 5}
    allowed = {"permissions": {"allow": ["Bash(reporter hook claude)"]}}
    text = json.dumps(allowed | {"hooks": {"Stop": [{"hooks": [tuned, *THEIRS["hooks"]]}]}}).encode()
    assert json.loads(added(text))["hooks"]["Stop"] == json.loads(text)["hooks"]["Stop"]
    assert json.loads(removed(added(text))) == allowed | {"hooks": {"Stop": [{"hooks": THEIRS["hooks"]}]}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b'{\n"a": 1,\n}', "not valid JSON.*line [23]"),
        (b"[]", "not a JSON object"),
        (b'{"hooks":\n[]}', "line 2: `hooks` is not an object"),
        (b'{"hooks": {"Stop": "x"}}', "`Stop` is not an array"),
        ("{}".encode("utf-16"), "not valid JSON.*utf-8"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(ReporterError, match=cause):
        added(text)
