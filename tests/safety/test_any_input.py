"""What holds for every reader, whatever is done to one text of its input."""

import random
import re

import pytest
from markdown_it import MarkdownIt

from reporter import api
from reporter.redact.leaks import find_leaks
from reporter.redact.redactor import Redactor, redact_message
from reporter.sources.reader import all_readers
from tests.hostile import PIECES
from tests.redact.fakes import github_token
from tests.safety.runs import RUNS, lay_out
from tests.safety.spoiling import places_in

TOKEN, USER = github_token(), "zorbaxil"
PLANTED = f" {TOKEN} /home/{USER}/notes "
PLACES_TRIED = 8
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])

each_run = pytest.mark.parametrize("name", RUNS)


def said(target):
    """All that the product would write or print of a run."""
    try:
        bundle = api.collect(target)
    except api.ReporterError as error:
        return redact_message(str(error))
    return bundle.data.decode() + api.render(bundle)


def places_that_show(target, folder):
    """A seeded choice of the texts in the sources that reach the output."""
    before, places = said(target), [each for each in places_in(folder) if each.file.suffix != ".md"]
    random.Random(1).shuffle(places)
    likely = [each for each in places if each.text[:20] in before and " key " not in each.kind and each.file != target]
    assert likely
    return likely[:PLACES_TRIED]


def structure(output):
    """The elements of the report. Code is left out, since it is one of the ways to escape a text."""
    elements = re.findall(r"<([/!\w]+)", MARKDOWN.render(output.partition("\n}\n")[2]))
    return [each for each in elements if each.lstrip("/") not in {"code", "pre"}]


def judgement(bundle):
    verdict = api.check(bundle)
    return verdict.outcome, [(each.rule, each.severity) for each in verdict.findings]


def test_runs_cover_every_reader(tmp_path):
    bundles = [api.collect(lay_out(name, tmp_path / name)) for name in RUNS]
    read = {source.kind for bundle in bundles for source in bundle.evidence.records.sources}
    assert {reader.kind for reader in all_readers()} - read == set()


@each_run
def test_planted_secret_and_home_are_absent(tmp_path, name):
    target, chance = lay_out(name, tmp_path), random.Random(name)
    pieces_of_the_token = [TOKEN[start : start + 8].lower() for start in range(4, len(TOKEN) - 8)]
    for place in places_that_show(target, tmp_path):
        # Repeated, so that one of them lies across each place where a text is cut.
        with place.changed(place.text[: chance.randrange(30)] + PLANTED * chance.choice([1, 200])):
            output = said(target).lower()
        assert [each for each in (USER, *pieces_of_the_token) if each in output] == [], place


@each_run
def test_hostile_text_leaves_the_structure(tmp_path, name):
    target, chance = lay_out(name, tmp_path), random.Random(name)
    for place in places_that_show(target, tmp_path):
        # On a command line an unquoted `>` really writes a file, which the report then lists.
        mark = "'" if place.kind.endswith("input/command") else ""
        with place.changed(f"{place.text} {mark}ab cd{mark}"):
            plain = said(target)
        pieces = [each for each in chance.choices(PIECES, k=6) if place.file.suffix != ".xml" or each.isprintable()]
        with place.changed(f"{place.text} {mark}a{''.join(pieces).replace(mark, '')}d{mark}"):
            hostile = said(target)
        assert structure(hostile) == structure(plain), (place, pieces)


@each_run
def test_odd_value_is_never_a_crash(tmp_path, name):
    target, chance = lay_out(name, tmp_path), random.Random(name)
    odd = [None, True, -1, 1e300, 10**30, "", "\ud800", [], [[]], {}, {"type": None}]
    for place in chance.sample(places_in(tmp_path), PLACES_TRIED):
        with place.changed(chance.choice(odd)):
            assert said(target)


@each_run
def test_redaction_is_idempotent_and_changes_no_verdict(tmp_path, monkeypatch, name):
    target = lay_out(name, tmp_path)
    masked = api.collect(target)
    assert find_leaks(masked.content.model_dump(mode="json", exclude_defaults=True, by_alias=True)) == []
    monkeypatch.setattr(Redactor, "redact", lambda _, document: document)
    assert judgement(api.collect(target)) == judgement(masked)


@each_run
def test_torn_file_never_makes_a_pass(tmp_path, name):
    target, chance = lay_out(name, tmp_path), random.Random(name)
    files = sorted(each for each in tmp_path.rglob("*.*") if each.suffix in {".json", ".jsonl", ".xml", ".har"})
    files = [each for each in files if "scout" not in each.parts]  # An earlier attempt does not decide the outcome.
    for file in chance.sample(files, min(len(files), PLACES_TRIED)):
        whole = file.read_bytes()
        file.write_bytes(whole[: chance.randrange(len(whole) // 2, len(whole) - 2)].rstrip(b"}\n"))
        try:
            outcome = api.check(api.collect(target)).outcome
        except api.ReporterError:
            outcome = "refused"
        assert outcome != "pass", file
        file.write_bytes(whole)
