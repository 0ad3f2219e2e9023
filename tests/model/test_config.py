import pytest

from reporter import api
from reporter.model.config import RepoConfig
from reporter.model.errors import ReporterError
from reporter.storage.config import load_config, parse_config
from tests.world import Agent


def test_the_nearest_file_holds(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "reporter.yaml").write_text("unwaivable: [far]")
    (tmp_path / "a/reporter.yaml").write_bytes(b"\xef\xbb\xbfunwaivable: near\r\n")
    assert load_config(tmp_path / "a/b").unwaivable == ["near"]


def test_the_search_ends_at_the_repository_root(tmp_path):
    (tmp_path / "repository/.git").mkdir(parents=True)
    (tmp_path / "reporter.yaml").write_text("unwaivable: [outside]")
    assert load_config(tmp_path / "repository") == RepoConfig()


def test_releases_keep_their_order_and_spelling():
    text = b"releases:\n- name: 1.10\n  signoffs: [{task: T1, by: qa, decision: Accepted}]\n- name: 1.9\n"
    first, second = parse_config(text, "reporter.yaml").releases
    assert (first.name, second.name, first.signoffs[0].decision) == ("1.10", "1.9", "accepted")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (b"\nrequire_evidnce: [src]", "line 2.*require_evidence"),
        (b"releases: [{name: v1}, {name: v1}]", "v1 twice"),
        (b"clock_tolerance: -1", "clock_tolerance"),
    ],
)
def test_a_mistake_is_named(text, words):
    with pytest.raises(ReporterError, match=words):
        parse_config(text, "reporter.yaml")


def test_version_that_redaction_masks_still_makes_a_bundle(tmp_path):
    Agent().save(tmp_path)
    manifest = "sources: session.jsonl\npolicy: {versions: {openclaw: 1.2-acme}}\nredact: {replace: {acme: customer}}\n"
    (tmp_path / "evidence.yaml").write_text(manifest)
    assert api.collect(tmp_path).declarations.policy.versions == {"openclaw": "1.2-<customer>"}
