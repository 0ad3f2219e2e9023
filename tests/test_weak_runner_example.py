import re
import shutil
from pathlib import Path

import pytest

from reporter import api
from reporter.checks.assertions import judgements

EXAMPLE = Path(__file__).parent.parent / "evidence/weak-runner"


@pytest.fixture(scope="module")
def bundle():
    return api.collect(EXAMPLE)


@pytest.fixture(scope="module")
def unfolded(bundle):
    return re.sub(r"<details\b.*?</details>", "", api.render(bundle), flags=re.DOTALL)


def test_example_passes_and_keeps_its_failed_attempt(bundle):
    verdict = api.check(bundle)
    assert not verdict.fails(strict=True, require_pass=True)
    assert [each.outcome for each in verdict.earlier_attempts] == ["fail"]


def test_it_is_short_to_type_and_to_read(unfolded):
    typed = sum(len((EXAMPLE / name).read_text().split()) for name in ("evidence.yaml", "notes.md"))
    assert typed < 800
    assert len(unfolded.split()) < 1200


def test_no_figure_is_typed_into_its_prose(bundle):
    prose = "\n".join(each.text for each in bundle.declarations.texts)
    assert re.findall(r"\S*\d\S*", prose) == ["`T001`,"]


def test_its_first_screen_says_who_ran_what(unfolded):
    screen = unfolded.partition("\n## ")[0]
    assert all(words in screen for words in ("3 captures", "9 assertions hold", "awaits review"))
    assert "tests passed" not in screen  # Those were another project's.
    assert re.search(r"\b2\d s\b", screen)
    assert "accepted" not in screen.lower()


def test_other_evidence_changes_its_figures_and_breaks_its_claims(tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "example")
    probe = folder / "sources/gateway/hook-probe.json"
    probe.write_text(probe.read_text().replace('BLAST": "2"', 'BLAST": "5"').replace("2714", "99"))
    bundle = api.collect(folder)
    assert [each.id for each, judged in judgements(api.check(bundle).case) if judged.status != "holds"] == ["exports"]
    assert re.search(r"gave \[99\]\(#e\d+\) characters", api.render(bundle))
