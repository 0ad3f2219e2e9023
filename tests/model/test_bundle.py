import json
import shutil

import jsonschema
import pytest

from reporter import api
from reporter.model.bundle import Bundle, bundle_schema
from reporter.model.errors import ReporterError
from reporter.model.version import FORMAT_VERSION, RULESET
from tests.tracked_run import TrackedRun, plugin_config


@pytest.fixture
def bundle(tmp_path):
    return api.collect(TrackedRun.honest(tmp_path / "run").with_file("openclaw.json", plugin_config(é=1.0)).save())


def test_same_bytes_from_another_folder(bundle, tmp_path):
    assert api.collect(shutil.copytree(tmp_path / "run", tmp_path / "elsewhere")).data == bundle.data


@pytest.mark.parametrize("style", [{"sort_keys": True}, {"indent": 7}, {"ensure_ascii": False}])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reformatting_is_no_edit_and_changes_no_report(bundle, style, encoding):
    again = Bundle.parse(
        json.dumps(json.loads(bundle.data, parse_int=float) | {"format": FORMAT_VERSION}, **style).encode(encoding)
    )
    assert again.intact
    assert api.render(again) == api.render(bundle)


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        (b"4 passed", b"5 passed", "evidence"),
        (b'"declarations": {}', b'"declarations": {"title": "Fine"}', "declarations"),
        (b'"ruleset": %d' % RULESET, b'"ruleset": 0', "header"),
    ],
)
def test_edit_is_caught_and_placed(bundle, old, new, part):
    (error,) = api.check(Bundle.parse(bundle.data.replace(old, new))).errors
    assert (error.rule, f"its {part} does" in error.message) == ("integrity.digest", True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "no format version"),
        ('{"format": 1}', "at /tool_version"),
        ('{"format": 99}', "Upgrade reporter"),
    ],
    ids=["empty", "deep", "list", "incomplete", "newer"],
)
def test_broken_bundle_is_refused(text, cause):
    with pytest.raises(ReporterError, match=cause):
        Bundle.parse(text.encode())


def test_bundle_fits_its_schema(bundle):
    jsonschema.validate(json.loads(bundle.data), bundle_schema())
