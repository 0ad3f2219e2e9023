from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from reporter.model.errors import ReporterError
from reporter.model.provenance import Damage
from reporter.sources.junit import JUNIT
from reporter.sources.reader import reader_for
from reporter.sources.source import Source

SUITE = """<?xml version="1.0"?>
<testsuites><testsuite tests="9" failures="2" timestamp="2026-07-05T11:00:00+02:00">
  <testcase name="a"/><testcase name="a"><system-out>failure</system-out></testcase>
  <testsuite tests="50">
    <testcase classname="Sums" name="b"><failure/><rerunFailure/></testcase>
    <testcase name="é"><failure/><error/></testcase>
  </testsuite>
  <testcase name="d"><skipped/></testcase><testcase name="e" status="notrun"/>
  <testcase name="f"><flakyFailure/></testcase>
</testsuite></testsuites>"""


def source_of(xml, found):
    data = xml if isinstance(xml, bytes) else xml.encode()
    return Source("junit.xml", data, SimpleNamespace(add=lambda record, raw: found.append(record)))


def read(xml):
    found = []
    source = source_of(xml, found)
    assert reader_for(source) is JUNIT
    JUNIT.run(source)
    (record,) = found
    return record


def test_cases_are_counted_and_headers_kept_apart():
    report = read(SUITE)
    summary = report.summary
    assert (summary.passed, summary.failed, summary.errors, summary.skipped, report.flaky) == (3, 1, 1, 2, 1)
    assert summary.failures == ["Sums::b", "é"]
    assert (report.declared.total, report.declared.failed) == (9, 2)
    assert report.at == datetime(2026, 7, 5, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    "saved",
    [
        SUITE.encode("utf-8-sig"),
        SUITE.encode("utf-16"),
        SUITE.replace('"1.0"', '"1.0" encoding="ISO-8859-1"').encode("latin-1"),
        "\r\n" + SUITE.replace("\n", "\r\n"),
        SUITE.replace("<testsuites>", '<!-- <!DOCTYPE a> --><testsuites xmlns="urn:junit">'),
    ],
    ids=["bom", "utf-16", "latin-1", "blank-line-and-crlf", "comment-and-namespace"],
)
def test_however_it_was_saved(saved):
    assert read(saved) == read(SUITE)


def test_what_a_header_does_not_say_is_not_declared():
    assert read("<testsuite><testcase/></testsuite>").declared is None
    assert read('<testsuite tests="0" timestamp="2026-07-05T11:00:00"/>').at is None
    outside = read('<testsuites><testcase/><testsuite tests="1"><testcase/></testsuite></testsuites>')
    assert outside.declared.total == outside.summary.total == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_dtd_is_refused(encoding):
    with pytest.raises(ReporterError, match="has a DTD"):
        read('<!DOCTYPE testsuite [<!ENTITY a "b">]><testsuite name="&a;"/>'.encode(encoding))


def test_deep_nesting_is_refused():
    with pytest.raises(ReporterError, match="nested"):
        read("<testsuite>" * 5000)


def test_cut_file_is_damage_and_no_pass():
    damage = read(SUITE[: SUITE.index('<testsuite tests="50')])
    assert isinstance(damage, Damage)
    assert damage.ref.line == 4


@pytest.mark.parametrize(
    "text", ["<project><testsuite/></project>", '{"a": "<testsuite>"}', "<!DOCTYPE html><p>&lt;testsuite", ""]
)
def test_other_content_is_not_junit(text):
    assert not JUNIT.knows(source_of(text, []))


@pytest.mark.parametrize("colour", ["\x1b[31m", "&#27;[31m", "&#x1B;[1;31m", "\x07", "&#0;"])
def test_characters_that_xml_forbids_are_dropped(colour):
    xml = f'<testsuite><testcase name="{colour}a&#10;b"><failure>{colour}wanted 2</failure></testcase></testsuite>'
    assert read(xml).summary.failures == ["a\nb"]
