import pytest

from reporter import api
from reporter.checks.assertions import judgements
from reporter.collect.manifest import open_manifest
from tests.world import Agent


def test_suggestions_hold_and_raw_sources_are_ignored(cli, tmp_path):
    agent = Agent().edits("/home/wren/shop/cart.py").runs("pytest tests/a.py", "4 passed in 0.10s")
    agent.runs("pytest tests/b.py", "1 failed in 0.10s", 1).runs("ruff check .").save(tmp_path / "run")
    assert cli("init", "run").code == 0
    judged = judgements(api.check(api.collect(tmp_path)).case)
    assert [(each.says, result.status) for each, result in judged] == [
        ("The tests of `pytest tests/a.py` pass", "holds"),
        ("The lint `ruff check .` succeeded", "holds"),
        ("The run changed `cart.py`", "holds"),
    ]
    assert (tmp_path / ".gitignore").read_text() == "/run\n"


@pytest.mark.parametrize(
    "words", ["-k 'a: b # c'", "'t.py::a[1-2]'", "-k '\nwaivers: []\n'", '-k "{{ x }}\x1b"', "x " * 300]
)
def test_captured_text_stays_a_value(cli, tmp_path, words):
    Agent().runs(f"pytest {words}", "4 passed in 0.10s").save(tmp_path / "run")
    cli("init", "run")
    assert [each.tests.passed for each in open_manifest(tmp_path / "evidence.yaml")[0].assertions] == [4]


@pytest.mark.parametrize(("line", "kind"), [("npm audit", "scan"), ("mypy", "type check"), ("ruff check", "lint")])
def test_each_kind_of_check_is_suggested(cli, tmp_path, line, kind):
    Agent().runs(line).save(tmp_path / "run")
    assert cli("init", "run").code == 0
    assert f"The {kind} `{line}` succeeded" in (tmp_path / "evidence.yaml").read_text()


def test_nothing_private_is_written(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "heron"))
    secret = "Xk4" + "vq81LmZp"
    Agent().runs(f"pytest /home/wren/shop --api-key={secret}", "4 passed in 0.10s").save(tmp_path / "heron/runs")
    cli("init", tmp_path / "heron/runs", "-o", "evidence/a")
    text = (tmp_path / "evidence/a/evidence.yaml").read_text()
    assert "- ~/runs/" in text
    assert "passed: 4" in text
    assert not any(each in text for each in (secret, "wren", "heron"))
    assert not (tmp_path / "heron/.gitignore").exists()


def test_project_folder_keeps_its_code_in_git(cli, tmp_path):
    Agent().runs("ls").save(tmp_path / "tests")
    for name in ("a.py", "b.py"):
        (tmp_path / "tests" / name).write_text("x = 1\n")
    cli("init", ".")
    assert [each.path for each in open_manifest(tmp_path / "evidence.yaml")[0].sources] == ["tests/"]
    assert not (tmp_path / ".gitignore").exists()
    assert (tmp_path / "tests/.gitignore").read_text() == "/session.jsonl\n"


def test_existing_manifest_is_never_replaced(cli, tmp_path):
    Agent().save(tmp_path / "run")
    (tmp_path / "evidence.yaml").write_text("title: Mine\n")
    assert cli("init", "run").code == 2
    assert (tmp_path / "evidence.yaml").read_text() == "title: Mine\n"


def test_input_without_evidence_writes_nothing(cli, tmp_path):
    (tmp_path / "list.txt").write_text("milk\n")
    assert cli("init", "list.txt").code == 2
    assert [each.name for each in tmp_path.iterdir()] == ["list.txt"]
