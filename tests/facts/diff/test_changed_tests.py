import pytest

from reporter.facts.diff.change import Revision
from reporter.facts.diff.changed_tests import all_tests_read, changed_tests
from reporter.facts.diff.survey import Survey

PY = """\
CASES = [1, 2]
class TestA:
    @mark.parametrize("n", CASES)
    def test_b(self, n):
        assert f(n) == 1
"""
FILES = [
    ("tests/test_a.py", PY, ["TestA"], "test_b"),
    ("a.test.ts", "describe('a', () => { describe('b', () => { it('is c', () => { f(1) }) }) })", ["a", "b"], "is c"),
    ("a_test.go", "package a\nfunc TestMain(m *testing.M) {}\nfunc TestB(t *testing.T) { f(1) }\n", [], "TestB"),
    ("src/a.rs", "#[cfg(test)]\nmod tests {\n    #[test]\n    fn b() { f(1); }\n}\n", ["tests"], "b"),
    ("ATest.java", "class ATest { @Nested class B { @Test void c() { f(1); } void d() {} } }", ["ATest", "B"], "c"),
]


def survey(path, before, after):
    return Survey([Revision(before and path, after and path, before and before.encode(), after and after.encode())])


def listed(path, before, after):
    return [(test.change, test.scope, test.name) for test in changed_tests(survey(path, before, after))]


@pytest.mark.parametrize(("path", "text", "scope", "name"), FILES)
def test_each_language(path, text, scope, name):
    assert listed(path, None, text) == [("added", scope, name)]
    assert listed(path, text, text.replace("f(", "g(")) == [("changed", scope, name)]
    assert listed(path, text, None) == [("removed", scope, name)]
    assert listed(path, text, "\n" + text.replace("f(", "f( ")) == []
    assert all_tests_read(survey(path, text, text + "\n"))


@pytest.mark.parametrize(("old", "new"), [("[1, 2]", "[1, 2, 3]"), ("class", "@mark.slow\nclass")])
def test_cases_and_marks_outside_a_test_are_part_of_it(old, new):
    assert listed("test_a.py", PY, PY.replace(old, new)) == [("changed", ["TestA"], "test_b")]


def test_a_renamed_test_keeps_its_old_name():
    (test,) = changed_tests(survey("test_a.py", PY, PY.replace("test_b", "test_c")))
    assert (test.change, test.name, test.was) == ("changed", "test_c", "test_b")


def test_a_moved_file_changes_no_test():
    assert not changed_tests(Survey([Revision("test_a.py", "test_b.py", PY.encode(), PY.encode())]))


def test_a_subtest_changes_its_parent():
    text = "package a\nfunc TestB(t *testing.T) { f(1) }\n"
    longer = text.replace("f(1)", 'f(1); t.Run("c", func(t *testing.T) { g() })')
    assert listed("a_test.go", text, longer) == [("changed", [], "TestB"), ("added", ["TestB"], "c")]


def test_a_syntax_error_neither_adds_nor_removes_a_test():
    text, broken = "def test_a():\n    assert f()\n", "def test_a(:\n    ((( f\n"
    kinds = {change for sides in ((text, broken), (broken, text)) for change, _, _ in listed("test_a.py", *sides)}
    assert kinds <= {"changed"}
    assert not all_tests_read(survey("test_a.py", text, broken))


@pytest.mark.parametrize(
    ("path", "text", "is_read"),
    [
        ("a_spec.rb", "it 'rounds'", False),
        ("tests/a.bats", "@test 'a' {}", False),
        ("checks.py", "def test_a(): pass", False),
        ("money.py", "def cents(): pass", True),
        ("config.json", "{}", True),
    ],
)
def test_a_file_that_may_hold_tests_unseen(path, text, is_read):
    assert all_tests_read(survey(path, None, text)) == is_read
