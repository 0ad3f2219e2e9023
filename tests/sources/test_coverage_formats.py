"""The files are what real tools wrote of a toy cart. The expected lines are diff-cover's, for Go through gcov2lcov."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.collect.intake import Intake
from reporter.model.errors import ReporterError
from reporter.sources.coverage.formats import coverage_kind, read_coverage
from reporter.sources.source import Source

FILES = Path(__file__).with_name("coverage_files")
REAL = {
    "coveragepy.xml": ("cobertura", "src/shop/cart.py", [1, 3, 5, 10], [4, 11]),
    "coveragepy.info": ("lcov", "src/shop/cart.py", [1, 2, 3, 5, 10], [4, 11]),
    "istanbul.xml": ("cobertura", "src/cart.js", [5, 8], [6, 14]),
    "istanbul.info": ("lcov", "src/cart.js", [1, 3, 5, 8], [6, 13, 14]),
    "c8.info": ("lcov", "src/cart.js", [1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13], [6, 7, 14, 15]),
    "go.out": ("go cover", "example.com/shop/v2/cart/cart.go", [3, 4, 8], [5, 6, 7, 11, 12, 13]),
    "jacoco.xml": ("jacoco", "shop/Cart.java", [5, 8, 12, 13], [3, 6]),
}
SAVED = {
    "as written": str.encode,
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "no last break": lambda text: text.rstrip().encode(),
}


def source_of(data):
    return Source("file", data.encode() if isinstance(data, str) else data, Intake.unredacted())


def read(data, wanted=lambda name, roots: range(1, 100)):
    listings = read_coverage(source_of(data), wanted)
    return {name: entry.ran for listing in listings for name, entry in listing.entries.items()}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("file", REAL)
def test_what_real_tools_write(file, saved):
    kind, name, ran, missed = REAL[file]
    data = SAVED[saved]((FILES / file).read_text())
    assert coverage_kind(source_of(data)) == kind
    assert read(data)[name] == dict.fromkeys(ran, True) | dict.fromkeys(missed, False)


@pytest.mark.parametrize(
    "text",
    [
        (FILES / "clover.xml").read_text(),
        '<coverage version="1"><file path="a.py"><lineToCover lineNumber="1"/></file></coverage>',
        "<report><issue/></report>",
        '<?xml version="1.0" encoding="unheard-of"?><notes/>',
        "mode: settings\n",
        "# Notes\nSee SF:a.py\n",
    ],
)
def test_what_only_looks_like_coverage(text):
    assert coverage_kind(source_of(text)) is None


@pytest.mark.parametrize("file", ["c8.info", "istanbul.xml", "jacoco.xml"])
@given(st.data())
def test_a_file_that_is_cut_short_is_never_read(file, data):
    whole = (FILES / file).read_bytes().rstrip()
    cut = whole[: data.draw(st.integers(10, len(whole) - 1))]
    if coverage_kind(source_of(cut)):
        with pytest.raises(ReporterError, match="cut short"):
            read(cut)


@pytest.mark.parametrize(
    "text", ["mode: set\na.go:1.1,2.2 1", "SF:a\nDA:1,1\nSF:b\nend_of_record", "SF:a\nDA:x\nend_of_record"]
)
def test_a_break_in_a_line_or_a_record_is_refused(text):
    with pytest.raises(ReporterError, match="cut short or damaged"):
        read(text)


@given(st.sampled_from(sorted(REAL)), st.data())
def test_damage_gives_a_refusal_or_only_wanted_lines(file, data):
    whole = (FILES / file).read_bytes()
    at = data.draw(st.integers(0, len(whole)))
    spoilt = whole[:at] + data.draw(st.binary(max_size=4)) + whole[at + data.draw(st.integers(0, 9)) :]
    with suppress(ReporterError):
        found = read(spoilt, lambda name, roots: [5, 6]) if coverage_kind(source_of(spoilt)) else {}
        assert all(lines.keys() <= {5, 6} for lines in found.values())


def test_no_entity_is_expanded_and_no_dtd_is_read(tmp_path):
    body = '<coverage><packages><class filename="a&e;"><line number="1" hits="1"/></class></packages></coverage>'
    with pytest.raises(ReporterError, match="unsafe to expand"):
        read(f'<!DOCTYPE coverage [<!ENTITY e "expanded">]>{body}')
    (dtd := tmp_path / "coverage.dtd").write_text('<!ENTITY e "expanded">')
    assert read(f'<!DOCTYPE coverage SYSTEM "{dtd.as_uri()}">{body}') == {"a": {1: True}}


def test_a_line_with_only_branches_ran_if_all_were_taken():
    branches = "BRDA:1,0,0,1\nBRDA:1,0,1,-\nBRDA:2,0,a, b,3\nDA:3,0\nBRDA:3,0,0,1\nDA:4,1,c2Vk\nBRDA:4,0,0,0"
    assert read(f"SF:a\n{branches}\nend_of_record") == {"a": {1: False, 2: True, 3: True, 4: True}}


def test_a_huge_block_costs_no_more_than_its_changed_lines():
    assert read("mode: count\nC:\\a.go:7.1,999999999999.2 1 4", lambda name, roots: [6, 7]) == {"C:/a.go": {7: True}}


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.integers(1, 9), st.integers(0, 2)), min_size=1),
    st.sets(st.integers(1, 9)),
)
def test_every_format_gives_the_same_lines(counts, changed):
    expected = {name: {} for name, _, _ in counts}
    for name, line, hits in counts:
        if line in changed and name != "c":
            expected[name][line] = expected[name].get(line, False) or hits > 0
    forms = [
        ("{}", "SF:{0}\nDA:{1},{2}\nend_of_record\n"),
        ("{}", "mode: count\n{0}:{1}.1,{1}.9 1 {2}\n"),
        ("<coverage><packages>{}</packages></coverage>", '<class filename="{}"><line number="{}" hits="{}"/></class>'),
        ("<report><package>{}</package></report>", '<sourcefile name="{}"><line nr="{}" ci="{}"/></sourcefile>'),
    ]
    for whole, part in forms:
        text = whole.format("".join(part.format(*count) for count in counts))
        assert read(text, lambda name, roots: sorted(changed) * (name != "c")) == expected
