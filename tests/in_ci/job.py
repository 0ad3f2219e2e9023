"""A CI job that has results to hand over."""

import json
from typing import NamedTuple

MARKS = {"F": '<failure message="assert 1 == 2">LOGGED</failure>', "s": "<skipped/>", ".": ""}


def junit(marks, suite="suite", first=0):
    """One case for each mark, as pytest prints them. The nth is `test_n` of the cart or, from the 20th, of the tax."""
    cases = (
        f'<testcase classname="tests.test_{"tax" if n >= 20 else "cart"}" name="test_{n}">{MARKS[mark]}</testcase>'
        for n, mark in enumerate(marks, first)
    )
    return f'<testsuites><testsuite name="{suite}">{"".join(cases)}</testsuite></testsuites>'


class Checked(NamedTuple):
    code: int
    outcome: str
    findings: list[str]
    comment: str
    tests: dict


class Job:
    def __init__(self, cli, clone, folder):
        self.cli, self.clone, self.folder = cli, clone, folder

    def file(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return self.folder / name

    def run(self, *options):
        return self.cli("check", "--against", "origin/main", *options)

    def check(self, *results, says=None, options=()):
        """Each of `results` is one job's marks, or its whole file."""
        flags = ["--format", "json", "--comment", self.file("comment.md", ""), *options]
        for number, text in enumerate(results):
            flags += ["--results", self.file(f"{number}/junit.xml", text if "<" in text else junit(text))]
        flags += ["--description", self.file("body.md", says)] if says is not None else []
        done = self.run(*flags)
        assert done.code in (0, 1), done.err
        document = json.loads(done.out)
        (bundle,) = document["bundles"]
        found = sorted(
            f"{finding['severity']} {finding['rule']}" for finding in bundle["findings"] + document["findings"]
        )
        comment = (self.folder / "comment.md").read_text()
        return Checked(done.code, bundle["outcome"], found, comment, bundle["counts"]["tests"])

    def on_a_trial_merge(self, on_main):
        """Move the base on, and check out what a forge would test."""
        self.clone.git("switch", "-q", "--detach", "origin/main")
        self.clone.commit(on_main).git("update-ref", "refs/remotes/origin/main", "HEAD")
        self.clone.git("merge", "-q", "--no-ff", "-m", "Merge into main", "feature")
        return self
