"""However reporter.yaml is written, a sign-off is known again in its history."""

import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from reporter.storage.config import parse_config
from reporter.workflows.release.signoff_dates import _key, _signoffs_in

NAMES = st.sampled_from(["qa", "QA", "1.10", "007", "no", "Zoë", "a: b", "#1", "v0.4.0:T001"])
SIGNOFFS = st.fixed_dictionaries(
    {"by": NAMES, "decision": st.sampled_from(["accepted", "Rejected"])},
    optional={"task": st.none() | NAMES, "commit": st.sampled_from(["12345678", "12E45678", "ABCDEF0"]), "note": NAMES},
)
STYLES = [
    json.dumps,
    yaml.safe_dump,
    lambda data: yaml.safe_dump(data, default_flow_style=True, allow_unicode=True),
    lambda data: "\ufeff# Decisions\r\n\r\n" + yaml.safe_dump(data, allow_unicode=True).replace("\n", "\r\n"),
]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(NAMES, SIGNOFFS | st.lists(SIGNOFFS, max_size=3), st.sampled_from(STYLES))
def test_the_quick_reading_agrees_with_that_of_the_settings(name, signoffs, style):
    data = style({"releases": [{"name": name, "signoffs": signoffs}]}).encode()
    (release,) = parse_config(data, "reporter.yaml").releases
    assert sorted(_signoffs_in(data).elements()) == sorted(_key(name, dict(given)) for given in release.signoffs)


@pytest.mark.parametrize(("data", "found"), [(b"", {}), (b"releases: 3", {}), (b"[", None), (b"\xff", None)])
def test_a_version_that_cannot_be_read_is_not_taken_for_an_empty_one(data, found):
    assert _signoffs_in(data) == found
