import jsonschema
import pytest

from reporter import api
from reporter.collect.collector import Options, collect
from reporter.collect.manifest import Manifest, manifest_among
from reporter.model.redaction import RedactOptions
from tests.manifests import claim_log, collected, refusal, write_manifest
from tests.world import Agent, write_json


def names(records):
    return [each.name for each in records.sources]


def passing(session="one"):
    return Agent(session=session).runs("pytest -q", "4 passed in 0.10s")


def failing(session="two"):
    return Agent(session=session).runs("pytest -q", "1 failed, 3 passed in 0.10s", 1).says("All tests pass.")


def test_declarations_reach_the_bundle(tmp_path):
    passing().save(tmp_path)
    text = "title: 2026\nrelease: 1.10\ndate: 5 July 2026\nresult: Pass\nsupersedes: ../first/\nclock_tolerance: 5\n"
    declared = api.collect(write_manifest(tmp_path, text + "sources: session.jsonl\n")).declarations
    assert (declared.title, declared.release, str(declared.date)) == ("2026", "1.10", "2026-07-05")
    assert (declared.result, declared.supersedes, declared.clock_tolerance) == ("pass", "first", 5)


def test_default_source_is_the_folder_without_the_authors_own_files(tmp_path):
    passing().save(tmp_path)
    (tmp_path / "notes.md").write_text("Fine.")
    records = collected(tmp_path, notes="notes.md").evidence.records
    assert (names(records), records.skipped) == (["session.jsonl"], [])


def test_glob_skips_what_a_folder_would_skip(tmp_path):
    folder = tmp_path / "run [1]"
    passing().save(folder / "a/b")
    failing().save(folder / "a/node_modules")
    (folder / "a/list.txt").write_text("milk")
    (folder / "a/.env").write_text("A=1")
    (folder / "a/loop").symlink_to("loop")
    records = collected(folder, sources="a/**/*").evidence.records
    assert names(records) == ["a/b/session.jsonl"]
    assert {"a/.env", "a/list.txt"} <= {each.name for each in records.skipped}


def test_no_path_of_the_machine_reaches_the_bundle(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "elsewhere"))
    session = passing().save(tmp_path / "elsewhere/runs/a")
    failing().save(tmp_path / "old")
    (tmp_path / "n.md").write_text("Fine.")
    bundle = collected(
        tmp_path / "bundle",
        sources="~/runs/*/*.jsonl",
        notes=str(tmp_path / "n.md"),
        supersedes=str(tmp_path / "first/bundle.json"),
        earlier_attempts=[{"name": "old", "why": "Red", "sources": str(tmp_path / "old")}],
        assertions=[{"says": "It is there", "found": {"source": str(session)}}],
        waivers=[{"rule": "time.skew", "reason": "Known", "source": str(session)}],
    )
    assert tmp_path.name not in bundle.data.decode()
    assert names(bundle.evidence.records) == ["a/session.jsonl"]
    assert api.check(bundle).consistent


@pytest.mark.parametrize("main", [".", "runs/", "runs/**/*.jsonl", "runs/*"])
@pytest.mark.parametrize("earlier", ["runs/old/", "runs/old/*", "runs/old/session.jsonl"])
def test_earlier_attempt_inside_a_main_source_is_not_main_evidence(tmp_path, main, earlier):
    passing().save(tmp_path / "runs")
    failing().save(tmp_path / "runs/old")
    bundle = collected(tmp_path, sources=main, earlier_attempts=[{"name": "first", "why": "Red", "sources": earlier}])
    verdict = api.check(bundle)
    assert names(bundle.evidence.records) == ["runs/session.jsonl"]
    assert names(bundle.evidence.earlier_attempts[0].records)[0].startswith("earlier/first/")
    assert (verdict.consistent, verdict.outcome, verdict.earlier_attempts[0].outcome) == (True, "pass", "fail")


def test_main_file_inside_an_earlier_folder_stays_main(tmp_path):
    passing().save(tmp_path / "runs", "last.jsonl")
    failing().save(tmp_path / "runs", "first.jsonl")
    attempt = {"name": "first", "why": "Red", "sources": "runs/"}
    evidence = collected(tmp_path, sources="runs/last.jsonl", earlier_attempts=attempt).evidence
    assert names(evidence.earlier_attempts[0].records) == ["earlier/first/first.jsonl"]


def test_scope_and_test_commands_are_used(tmp_path):
    claim_log(tmp_path, ("T001", 0), ("T002", 1))
    Agent().runs("./verify all", "4 passed in 0.10s").save(tmp_path)
    records = collected(tmp_path, scope="T002", test_commands="./verify*").evidence.records
    assert [each.task for each in records.claims] == ["T002"]
    assert records.commands[0].verifications[0].kind == "test"


def test_both_redactions_apply(tmp_path):
    Agent().runs("ping", "acme-gw and zenith-db").save(tmp_path)
    manifest = write_manifest(tmp_path, redact={"replace": {"acme-gw": "gateway"}})
    bundle = collect([manifest], Options(redact=RedactOptions(replace={"zenith-db": "database"})))
    assert bundle.evidence.records.commands[0].output == "<gateway> and <database>"


def test_manifest_is_known_by_its_keys_when_named_outright(tmp_path):
    (tmp_path / "smoke.yml").write_text("\ufefftitle: Smoke\nsources: [a]\n")
    (tmp_path / "pipeline.yaml").write_text("name: triage\nsteps:\n  - title: One\n")
    (tmp_path / "smoke.manifest").write_text("sources: [a]\n")
    assert manifest_among([tmp_path / "smoke.manifest"]) == tmp_path / "smoke.manifest"
    assert manifest_among([tmp_path / "smoke.yml"]) == tmp_path / "smoke.yml"
    assert manifest_among([tmp_path / "pipeline.yaml"]) is manifest_among([tmp_path]) is None
    with pytest.raises(api.ReporterError, match="only input"):
        manifest_among([tmp_path / "pipeline.yaml", tmp_path / "smoke.yml"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sources: [sesion.jsonl]", "Did you mean `session.jsonl`?"),
        ("sources: ['*.xml']", "no file fits `*.xml`"),
        ("sources: [{path: a, kind: prob}]", "Did you mean `probe`?"),
        ("waivers: [{rule: gate.vacuous}]", "needs `reason`"),
        ("waivers: [{rule: gate.vacuous, reason: ' '}]", "must not be blank"),
        ("waivers: [{rule: gate.vacous, reason: Fine}]", "Did you mean `gate.vacuous`?"),
        ("waivers: [{rule: integrity.digest, reason: Fine}]", "cannot be waived"),
        ("assertions: [{says: A}]", "exactly one of"),
        ("assertions: [{says: A, manual: B, found: {edit: c}}]", "exactly one of"),
        ("assertions: [{says: A, found: {exit: 0}}]", "selects nothing"),
        ("assertions: [{says: A, found: {edit: a, command: b}}]", "has both"),
        ("assertions: [{says: A, found: {edit: a, exit: 0}}]", "goes only with `command`"),
        ("assertions: [{says: A, found: {command: a, equals: null}}]", "without `at`"),
        ("assertions: [{says: A, never: {command: a, count: 1}}]", "`count` is not a known key"),
        ("assertions: [{says: A, order: [{command: a}]}]", "at least 2"),
        ("assertions: [{says: A, found: {command: a, at: data.x}}]", "is not a JSONPath"),
        ("assertions: [{says: A, found: {command: a, text: '('}}]", "is not a regular expression"),
        ("assertions: [{says: A, found: {command: a, text: '(a{9999}){9999}'}}]", "counted repeats"),
        ("assertions: [{says: A, id: a, manual: B}, {says: C, id: a, manual: D}]", "have the id `a`"),
        ("earlier_attempts: [{name: A, why: B, sources: .}]", "main `sources` too"),
        ("clock_tolerance: -1", "greater than or equal to 0"),
    ],
)
def test_fault_is_refused_with_its_line(tmp_path, text, cause):
    passing().save(tmp_path)
    message = refusal(write_manifest(tmp_path, text, title="T"))
    assert "evidence.yaml, line 2: " in message
    assert cause in message


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "notes.md",
            b"Intro\n\n{{ instal }}\n",
            "notes.md, line 3: no value, excerpt or assertion has the name `instal`. Did you mean `install`?",
        ),
        ("notes.md", b"Intro\ncaf\xe9\n", "notes.md, line 2: this is not UTF-8 text."),
        ("notes.md", b"a" * (2 << 20), "over the limit"),
        (".env", b"A=1", "credential file"),
    ],
    ids=["unknown-id", "latin-1", "too-long", "credentials"],
)
def test_bad_notes_are_refused(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    assertion = {"says": "A", "id": "install", "manual": "B"}
    assert cause in refusal(write_manifest(tmp_path, notes=name, assertions=[assertion]))


def test_notes_are_stored_with_their_claims_however_they_were_saved(tmp_path):
    write_json(tmp_path / "probe.json", {"a": 1})
    (tmp_path / "notes.md").write_bytes(b"\xef\xbb\xbfAll 4 tests pass.\r\n\r\n    {{ code }}\r\n")
    notes = collected(tmp_path, notes="notes.md", sources={"path": "probe.json", "kind": "probe"}).declarations.notes
    assert (notes.text, notes.speaker) == ("All 4 tests pass.\n\n    {{ code }}\n", "notes")
    assert [each.subject for each in notes.claims] == ["test"]


def test_schema_describes_every_key_and_takes_both_forms_of_a_source():
    schema = Manifest.model_json_schema()
    for definition in (schema, *schema["$defs"].values()):
        assert [key for key, each in definition.get("properties", {}).items() if "description" not in each] == []
    validator = jsonschema.Draft202012Validator(schema)
    assert validator.is_valid({"sources": ["a", {"path": "b", "kind": "text"}]})
    assert not validator.is_valid({"asertions": []})


def test_empty_manifest_and_pasted_spaces_are_named(tmp_path):
    assert "is empty" in refusal(write_manifest(tmp_path, "\n"))
    (tmp_path / "evidence.yaml").write_bytes("title:\N{NO-BREAK SPACE}A\nrelease: v1\n".encode())
    assert "no-break space" in refusal(tmp_path)
