from datetime import date

import pytest

from reporter.checks.release.standings import standing_of, standings
from reporter.checks.release.summary import Summary
from reporter.model.config import RepoConfig
from reporter.model.errors import ReporterError


def report(name="a", day=10, **changes):
    fields = dict.fromkeys(("supersedes", "ended_at", "acceptance", "tests")) | {"task": "T1", "release": "v1"}
    fields |= {"consistent": True, "outcome": "pass", "findings": (), "tally": (), "versions": (), "amended": False}
    return Summary(name=name, title=name, subject="run", date=date(2026, 7, day), **fields | changes)


def config(*signoffs):
    return RepoConfig(releases=[{"name": "v1", "required_tasks": ["T1"], "signoffs": [*signoffs]}])


def signoff(decision, day, **changes):
    return {"task": "T1", "by": "release-team", "decision": decision, "date": date(2026, 7, day)} | changes


@pytest.mark.parametrize(
    ("reports", "signoffs", "answer", "rules"),
    [
        ([report()], [], "yes", []),
        ([], [], "no", ["release.missing"]),
        ([report(release="v0")], [], "no", ["release.missing"]),
        ([report(outcome="unknown")], [], "no", ["release.missing"]),
        ([report(acceptance="rejected")], [signoff("accepted", 11)], "yes", []),
        ([report(consistent=False)], [], "no", ["release.missing"]),
        ([report(), report("b", 11, outcome="fail")], [], "no", ["release.missing"]),
        ([report(outcome="fail"), report("b", 11)], [], "yes", []),
        ([report(consistent=False), report("b", 11)], [], "no", ["release.failed"]),
        ([report(day=12, consistent=False), report("b", 11, supersedes="a")], [], "yes", []),
        ([report(acceptance="pending")], [], "not yet", ["release.awaiting"]),
        ([report(acceptance="pending")], [signoff("accepted", 10)], "yes", []),
        ([report(acceptance="pending")], [signoff("accepted", 9)], "not yet", ["release.awaiting"]),
        ([report()], [signoff("rejected", 11)], "no", ["release.missing"]),
        ([report()], [signoff("rejected", 9)], "yes", []),
        ([report()], [signoff("accepted", 12), signoff("rejected", 11)], "yes", []),
        ([report()], [signoff("rejected", 11, by="qa"), signoff("accepted", 12)], "no", ["release.missing"]),
        ([report()], [signoff("rejected", 11, task="t1")], "no", ["release.unmatched"]),
        ([report()], [signoff("rejected", 9, task=None)], "no", ["release.rejected"]),
        ([report(consistent=False), report("b", 11, release="v2", supersedes="a")], [], "no", ["release.missing"]),
        ([report(), report("b", 11, release="v2", supersedes="a")], [], "yes", []),
        ([report(), report("b", 11, release=None, supersedes="a")], [], "yes", []),
        ([report(), report("b", 11, release=None, supersedes="a", outcome="fail")], [], "no", ["release.missing"]),
        ([report(supersedes="gone")], [], "yes", ["release.unmatched"]),
    ],
)
def test_can_we_ship(reports, signoffs, answer, rules):
    assert standings(reports, config(*signoffs))[0].answer == answer
    assert [each.rule for each in standing_of("v1", reports, config(*signoffs)).findings] == rules


def test_superseded_bundle_no_longer_counts():
    reports = [report("2026/a"), report("2026/b", supersedes="a"), report("c", supersedes="c")]
    assert {each.name for each in standing_of("v1", reports, config()).current} == {"2026/b", "c"}


def test_listed_releases_come_first_and_others_by_date():
    reports = [report("b", 12, release="nightly"), report("a", 11, release="beta")]
    assert [each.name for each in standings(reports, config())] == ["v1", "beta", "nightly"]


def test_misspelt_release_gets_the_nearest():
    with pytest.raises(ReporterError, match="Did you mean `v1`"):
        standing_of("V1", [report()], config())
