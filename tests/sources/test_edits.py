import pytest

from reporter import api
from reporter.sources.agents.edits import patch_edits
from tests.agents import Claude, Codex, read

PATCH = """*** Begin Patch
*** Add File: new.py
+one
+two
*** Update File: a.py
@@ def f():
 x = 1
-# Old.
+# New.
*** Delete File: gone.py
*** End Patch"""


def edit_of(tmp_path, tool, path="a.py", details=None, **arguments):
    return read(Claude().uses(tool, {"file_path": path} | arguments, details=details).save(tmp_path)).edits[0]


def test_only_changed_lines_count(tmp_path):
    edit = edit_of(tmp_path, "Edit", old_string="a\nb\nc\nd\ne", new_string="a\nB\nc\nD\nDD\ne")
    assert (edit.added, edit.removed, edit.diff, edit.cosmetic) == (3, 2, "-b\n-d\n+B\n+D\n+DD", False)
    moved = edit_of(tmp_path, "Edit", old_string="a\nb\nc\nd", new_string="a\nc\nd\nb")
    assert moved.diff == "-b\n+b"


def test_runtimes_own_diff_wins_over_the_fragments(tmp_path):
    details = {"structuredPatch": [{"lines": ["-# an old name", "+# a new name", " f()"]}] * 2}
    edit = edit_of(tmp_path, "Edit", details=details, old_string="an old", new_string="a new")
    assert (edit.added, edit.removed, edit.cosmetic, edit.replacements) == (2, 2, True, [("an old", "a new")])


@pytest.mark.parametrize(("details", "removed"), [(None, None), ({"type": "create", "content": "a\nb\n"}, 0)])
def test_what_a_write_replaced_is_unknown_unless_recorded(tmp_path, details, removed):
    edit = edit_of(tmp_path, "Write", details=details, content="a\nb\n")
    assert (edit.added, edit.removed) == (2, removed)


def test_several_replacements_are_cosmetic_only_if_each_is(tmp_path):
    parts = [{"old_string": "# a", "new_string": "# b"}, {"old_string": "1", "new_string": "2"}]
    assert [edit_of(tmp_path, "MultiEdit", edits=parts[:count]).cosmetic for count in (1, 2)] == [True, False]


def test_each_file_of_a_patch_has_its_own_lines_and_ref(tmp_path):
    edits = read(Codex().calls("apply_patch", PATCH).gets("Success.").save(tmp_path)).edits
    found = [(each.path, each.added, each.removed, each.cosmetic) for each in edits]
    assert found == [("new.py", 2, 0, False), ("a.py", 1, 1, True), ("gone.py", None, None, False)]
    assert len({each.ref for each in edits}) == 3


def test_patch_with_crlf_names_the_same_files():
    assert [each.path for each in patch_edits(PATCH.replace("\n", "\r\n"))] == ["new.py", "a.py", "gone.py"]


def test_changed_lines_are_bounded_and_never_cut(tmp_path):
    edit = edit_of(tmp_path, "Write", content="x" * 500 + "\nline" * 100)
    assert (edit.added, edit.diff.split("\n")) == (101, ["+…", *["+line"] * 39])


@pytest.mark.parametrize("path", ["/w/.env.local", "C:\\w\\server.pem", "/home/kestrel/.aws/config"])
def test_credential_file_gives_only_its_counts(tmp_path, path):
    edit = edit_of(tmp_path, "Write", path, content="a\n")
    assert (edit.added, edit.diff, edit.replacements) == (1, "", [])


def test_text_of_an_edit_is_not_stored(tmp_path):
    arguments = {"file_path": "a.py", "old_string": "walrus", "new_string": "narwhal"}
    data = api.collect(Claude().uses("Edit", arguments).save(tmp_path)).data
    assert (b'"added": 1' in data, b"walrus" in data, b"narwhal" in data) == (True, False, False)
