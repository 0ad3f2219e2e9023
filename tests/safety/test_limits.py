"""Input past a limit is refused or marked as damaged. The limits are lowered here, so that the files stay small."""

import json
import os

import pytest
import zstandard

from reporter import api
from reporter.sources.source import Source
from tests.agents import PlainSink, as_lines
from tests.world import Agent, finding, verdict_of, write_json

PASSED = "3 passed in 0.1s"
DEEP = "[" * 200_000 + "]" * 200_000


def passing():
    return Agent().runs("pytest", PASSED).says("Done.")


def with_line(folder, line):
    first, *rest = as_lines(passing().rows).splitlines(keepends=True)
    (path := folder / "session.jsonl").write_bytes(b"".join([first, line, b"\n", *rest]))
    return path


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (json.dumps({"type": "label", "text": "x" * 500_000}).encode(), "over the limit"),
        (DEEP.encode(), "nested too deeply"),
        (b"\x00\xff\xfe\x80 binary", "not"),
        (b'{"type": "mess', "not complete JSON"),
        (b"[1, 2]", "shape"),
    ],
    ids=["long", "deep", "binary", "torn", "list"],
)
def test_bad_line_is_damage_and_reading_goes_on(tmp_path, monkeypatch, line, reason):
    monkeypatch.setattr("reporter.sources.content.MAX_LINE_BYTES", 450_000)
    bundle = api.collect(with_line(tmp_path, line))
    damaged = finding(api.check(bundle), "source.damaged")
    assert (reason in damaged.message, damaged.refs[0].line) == (True, 2)
    assert [each.output for each in bundle.evidence.records.commands] == [PASSED]
    assert api.check(bundle).outcome != "pass"


def test_long_line_under_the_limit_is_no_damage(tmp_path):
    verdict = verdict_of(with_line(tmp_path, json.dumps({"type": "label", "text": "x" * 3_000_000}).encode()))
    assert (verdict.outcome, verdict.findings) == ("pass", [])


def test_document_past_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("reporter.sources.content.MAX_DOCUMENT_BYTES", 1000)
    with pytest.raises(api.ReporterError, match="over the limit"):
        api.collect(write_json(tmp_path / "big.json", {"text": "x" * 2000}))


def test_document_nested_too_deeply(tmp_path):
    (tmp_path / "deep.json").write_text(DEEP)
    with pytest.raises(api.ReporterError, match="nested too deeply"):
        api.collect(tmp_path / "deep.json")


def test_archive_that_unpacks_past_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("reporter.sources.content.MAX_DECOMPRESSED_BYTES", 100_000)
    (path := tmp_path / "old.jsonl.zst").write_bytes(zstandard.compress(as_lines(passing().rows) + b"\n" * 200_000))
    with pytest.raises(api.ReporterError, match="decompresses past the limit"):
        api.collect(path)


def test_yaml_that_expands_past_its_limit(tmp_path):
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 10)]
    (path := tmp_path / "evidence.yaml").write_text("\n".join(["a0: &a0 [x]", *levels]))
    with pytest.raises(api.ReporterError, match="limit"):
        api.collect(path)


def test_pipes_devices_loops_and_credentials_are_listed_and_not_opened(tmp_path):
    passing().save(tmp_path)
    os.mkfifo(tmp_path / "pipe.jsonl")
    (tmp_path / "zeros.json").symlink_to("/dev/zero")
    (tmp_path / "loop.json").symlink_to("loop.json")
    (tmp_path / "again").symlink_to(".")
    write_json(tmp_path / "auth.json", {"registeredHooks": ["unread"]})
    bundle = api.collect(tmp_path)
    skipped = [each.name for each in bundle.evidence.records.skipped]
    assert skipped == ["auth.json", "loop.json", "pipe.jsonl", "zeros.json"]
    assert all(name in api.render(bundle) for name in skipped)
    assert b"unread" not in bundle.data
    with pytest.raises(api.ReporterError, match="not a regular file"):
        api.collect(tmp_path / "pipe.jsonl")


def test_file_that_grows_is_read_as_far_as_it_reached(tmp_path):
    whole = as_lines(passing().rows)
    (path := tmp_path / "session.jsonl").write_bytes(whole[:-20])
    source, rows = Source(path.name, path, PlainSink()), []
    path.write_bytes(whole + whole)
    source.each_row(lambda _, row: rows.append(row))
    assert (rows, source.damaged) == (passing().rows[:-1], 0)


def test_json_after_other_text_is_refused_with_the_cause(tmp_path):
    (path := tmp_path / "probe.json").write_text('Loading plugins\n{\n "registeredHooks": []\n}\n')
    with pytest.raises(api.ReporterError, match="other text comes before the JSON, which begins on line 2"):
        api.collect(path)
