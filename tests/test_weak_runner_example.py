import shutil
from pathlib import Path

from reporter import api
from reporter.checks.assertions import judgements

EXAMPLE = Path(__file__).parent.parent / "evidence/weak-runner"


def false_assertions(verdict):
    return [each.id for each, judged in judgements(verdict.case) if judged.status in ("failed", "unproven")]


def test_example_passes_and_keeps_its_failed_attempt():
    verdict = api.check(api.collect(EXAMPLE))
    assert not verdict.fails(strict=True, require_pass=True)
    assert [each.outcome for each in verdict.earlier_attempts] == ["fail"]


def test_its_assertions_catch_a_raised_ceiling(tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "example")
    probe = folder / "sources/gateway/hook-probe.json"
    probe.write_text(probe.read_text().replace('"ANVIL_MAX_BLAST": "2"', '"ANVIL_MAX_BLAST": "5"'))
    assert false_assertions(api.check(api.collect(folder))) == ["exports"]
