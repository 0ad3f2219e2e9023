import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.facts.diff.inline_tests import apart_from_tests, with_tests_of

SOURCE = [
    "use std::fmt;",
    "/// Rounds.\npub fn cents() -> i32 { 100 }",
    "#[cfg(not(test))]\nfn clock() {}",
    "#[cfg(any(test, unix))]\nfn pipe() {}",
    'const TEXT: &str = "#[cfg(test)]\n\nmod tests {}";',
    "mod inner { fn deep() {} }",
]
FOR_TESTS = [
    "// Why.\n#[cfg(test)]\nmod tests { #[test] fn rounds() {} }",
    "#[cfg(test)]\nuse std::io;",
    "#[cfg(all(test, unix))]\nmod more;",
    "#[tokio::test]\n#[ignore]\nasync fn waits() {}",
    "#[derive(Debug)]\n#[cfg( test )]\nstruct Fake;",
]
files = st.lists(st.sampled_from(SOURCE + FOR_TESTS), unique=True)


def rust(items):
    return "\n\n".join(items).encode()


@given(files, files)
def test_source_and_tests_come_each_from_its_version(base, branch):
    merged = with_tests_of("lib.rs", rust(base), rust(branch))
    assert apart_from_tests("lib.rs", merged) == apart_from_tests("lib.rs", rust(i for i in base if i in SOURCE))
    for item in FOR_TESTS:
        assert (b"".join(item.encode().split()) in b"".join(merged.split())) == (item in branch)


@pytest.mark.parametrize("item", SOURCE)
def test_what_is_also_built_without_tests_is_source(item):
    assert apart_from_tests("lib.rs", item.encode())


def test_a_helper_stays_in_its_impl():
    merged = with_tests_of("a.rs", b"impl A { fn old() {} }", b"impl A { fn new() {} #[cfg(test)] fn fake() {} }")
    assert merged == b"impl A {\nfn old() {}\n#[cfg(test)]\nfn fake() {}\n}\n"


def test_line_endings_and_a_byte_order_mark_change_nothing():
    saved = b"\xef\xbb\xbf" + rust(SOURCE + FOR_TESTS).replace(b"\n", b"\r\n")
    assert apart_from_tests("a.rs", saved) == apart_from_tests("a.rs", rust(SOURCE))


def test_other_languages_and_broken_files_have_no_answer():
    assert apart_from_tests("a.py", b"x = 1\n") is apart_from_tests("a.rs", b"fn {") is None
