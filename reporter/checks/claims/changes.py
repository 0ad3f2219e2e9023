"""Holds what is said to be added, changed or removed against the diff.

Invariant: a claim is refuted only if nothing in the change could be what its author meant.
"""

import re

from reporter.checks.case import Case
from reporter.checks.claims.judgement import Judgement, Standing
from reporter.checks.rule import quote
from reporter.model.change import BranchChange, ChangeKind, FileChange
from reporter.model.claims import Claim
from reporter.model.roles import is_source, role

_MASKED = re.compile(r"<[^<>]{1,80}>")


def judge_change(case: Case, claim: Claim) -> Judgement:
    """Say `refuted` where the diff surely lacks it, and `disputed` where an honest reading remains."""
    change = case.records.change
    if not change or not claim.scope or _MASKED.search(claim.scope[0]):
        return Judgement("unverifiable", "this evidence cannot show it")
    standing, why = (_of_test if claim.names_test else _of_file)(change, claim.scope[0], claim.change or "changed")
    if claim.tentative and standing in {"refuted", "disputed"}:
        standing = "unverifiable"
    return Judgement(standing, why, cited=(change.ref,))


def _of_file(change: BranchChange, name: str, said: ChangeKind) -> tuple[Standing, str]:
    tail = "/" + re.sub(r"^(?:\.*/)+", "", name.lower())
    same = [file for file in change.files if f"/{file.path.lower()}".endswith(tail)]
    if file := next((file for file in same if said in {"changed", _done_to(file)}), None):
        return "backed", f"{quote(file.path)} is {_done_to(file)}"
    if same:
        return "unverifiable", f"{quote(same[0].path)} is {_done_to(same[0])}"
    why = f"the diff has no {quote(name)}"
    paths = [*(file.path for file in change.files), *change.undone]
    may_be_made_by_a_run = role(name) == "output" or (role(name) == "settings" and said != "changed")
    if may_be_made_by_a_run or any(_may_mean(name, path) for path in paths):
        return "unverifiable", why
    # A review often renames a file, and leaves the description as it was.
    suffix = name.rpartition(".")[2]
    has_rival = any(file.path.endswith(suffix) and said in {"changed", _done_to(file)} for file in change.files)
    return "refuted" if "/" in name and is_source(name) and not has_rival else "disputed", why


def _may_mean(name: str, path: str) -> bool:
    """The path has another folder, suffix or spelling, is masked, or is a submodule that holds the file."""
    is_alike = _stem(path) == _stem(name) or _letters(path).endswith(_letters(name))
    return is_alike or name.startswith(f"{path}/") or bool(_MASKED.search(path))


def _of_test(change: BranchChange, name: str, said: ChangeKind) -> tuple[Standing, str]:
    same = [test for test in change.tests if name in {test.name, test.was, *test.scope}]
    for test in same:
        if said in {"changed", test.change} or (test.was and (test.was == name) == (said == "removed")):
            return "backed", f"{quote(name)} is {'renamed' if test.was else test.change} in {quote(test.path)}"
    if same:
        return "unverifiable", f"{quote(name)} is {same[0].change} in {quote(same[0].path)}"
    why = f"the diff has no test {quote(name)}"
    known = [file.path for file in change.files] + [test.name for test in change.tests]
    if not change.all_tests_read or any(_letters(name) in _letters(text) or _MASKED.search(text) for text in known):
        return "unverifiable", why
    paths = [*(file.path for file in change.files), *change.undone]
    touched = bool(change.tests) or any(role(path) == "test" or path.endswith(".rs") for path in paths)
    # A title is often paraphrased, a test changes with its fixture, and an earlier commit may have added it.
    if touched and (said != "added" or not name.lower().startswith("test")):
        return "unverifiable", why
    return "disputed" if touched else "refuted", why


def _done_to(file: FileChange) -> ChangeKind:
    return "removed" if file.blob is None else "added" if file.before is None else "changed"


def _stem(path: str) -> str:
    return _letters(path.rpartition("/")[2].lstrip(".").partition(".")[0])


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())
