"""What a line changes, reveals and hides."""

import random
import shlex
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.facts.shell.line import ShellEdit, analyse
from reporter.facts.shell.verifications import read_verifications

EDITS = {
    "echo a > a.py 2>> err.txt": ["a.py", "err.txt"],
    "> a.py": ["a.py"],
    "cd src && cat > 'a b.py' <<'EOF'\nx > y\nEOF": ["src/a b.py"],
    "cat <<EOF | sudo tee -a /etc/a\nx\nEOF": ["/etc/a"],
    "{ echo a; echo b; } >> a.py": ["a.py"],
    "sed -i s/1/2/ a.py b.py": ["a.py", "b.py"],
    "sed -E -i '' -e s/1/2/ -e s/3/4/ a.py": ["a.py"],
    "perl -0pi.bak -e 's/a/b/' a.py": ["a.py"],
    "mv a.py b.py": ["a.py", "b.py"],
    "cp -r a.py b.py lib": ["lib/a.py", "lib/b.py"],
    "rm -f -- a.py": ["a.py"],
    "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\nEOF": ["a.py", "b.py"],
    "git -C lib checkout HEAD -- a.py": ["lib/a.py"],
    "git restore a.py && git mv b.py c.py": ["a.py", "b.py", "c.py"],
    "uv run ruff format --line-length 99 a.py": ["a.py"],
    "npx prettier --write a.ts": ["a.ts"],
    "curl -sLo a.js localhost/a": ["a.js"],
    "Set-Content -Path a.py -Value x": ["a.py"],
}
UNSEEN = [
    "git apply fix.diff",
    "git pull",
    "git stash pop",
    "git reset --hard",
    "git checkout main",
    "git checkout -- .",
    "patch -p1 < fix.diff",
    "ruff format .",
    "cargo fmt",
    "npm run lint:fix",
    "sed -i s/a/b/ *.py",
    "echo a > $file",
    "grep -l a . | xargs sed -i s/a/b/",
    "find . -name '*.py' -exec sed -i s/a/b/ {} +",
    "python - <<EOF\nopen('a.py', 'w').write('x')\nEOF",
    "node -e \"fs.writeFileSync('a.js', '')\"",
    "test -f a.py || echo x > a.py",
    "docker exec app rm a.py",
]
HARMLESS = [
    "git add -A && git commit -m 'Fix a > b' 2>/dev/null",
    "ls >/dev/null 2>&1; echo a >&2; dir > NUL",
    "mkdir -p a",
    "sed -n 1,5p a.py",
    "perl -Mstrict -e 'print 1' a.py",
    "[[ a > b ]] && (( 1 > 2 ))",
    "git checkout -b fix && git stash list && git restore --staged a.py && git reset HEAD~",
    "git apply --check fix.diff",
    "ruff format --check . && ruff check . && prettier a.ts && npm run format:check",
    "pytest > out.txt 2> err.txt",
    "(cd a && pytest) 2>&1 | tee out.txt | tail > last.txt",
    "rm -rf .pytest_cache src/__pycache__; find . -name '*.pyc' -delete",
    "python -c \"print(open('a').read())\"",
]


@pytest.mark.parametrize("line", EDITS)
def test_named_edits(line):
    assert [edit.path for edit in analyse(line).edits] == EDITS[line]
    assert not analyse(line).unseen_edits


@pytest.mark.parametrize("line", UNSEEN)
def test_unseen_edits(line):
    assert (analyse(line).edits, analyse(line).unseen_edits) == ((), True)


@pytest.mark.parametrize("line", HARMLESS)
def test_no_edit(line):
    assert (analyse(line).edits, analyse(line).unseen_edits) == ((), False)


def test_edits_are_placed_around_the_last_run():
    edits = analyse("rm a.py; pytest; rm b.py; pytest; rm c.py; ./deploy.sh").edits
    assert edits == (ShellEdit("a.py", False), ShellEdit("b.py", False), ShellEdit("c.py", True))


def test_script_that_the_line_writes_and_runs_may_edit():
    written = "cat > fix.py <<EOF\nPath('a').write_text('')\nEOF\n"
    assert analyse(written + "python fix.py").unseen_edits
    assert not analyse(written + "python other.py").unseen_edits


@pytest.mark.parametrize(
    "line", ["true", "echo ok", "exit 0", "x || true", "x; echo done", "cd a && x | tail", "x || :"]
)
def test_cannot_fail(line):
    assert analyse(line).cannot_fail


@pytest.mark.parametrize(
    "line",
    ["", "x && echo ok", "set -e; x; echo ok", "x | grep y", "x || exit 1; true", "cat a", "x & wait $!", "cd a"],
)
def test_can_fail(line):
    assert not analyse(line).cannot_fail


@pytest.mark.parametrize(
    "line",
    [
        *("env", "env -0 | sort", "sudo printenv HOME", "export -p", "export", "set | head", "declare -x"),
        *("cat app/.env.local", "grep KEY .env", "tr '\\0' '\\n' < /proc/1/environ", "docker exec app env"),
        *("echo $(env)", "gci env:", "python -c 'import os; print(os.environ)'"),
    ],
)
def test_dumps_environment(line):
    assert analyse(line).dumps_environment


@pytest.mark.parametrize(
    "line", ["env A=1 ls", "set -e", "export A=1", "cat .env.example", "source .env", "grep .env .gitignore", "ls env"]
)
def test_shows_no_environment(line):
    assert not analyse(line).dumps_environment


@pytest.mark.parametrize(
    ("line", "tool"),
    [
        ("OpenClaw --version 2>&1", "openclaw"),
        ("python3 -m pytest --version || true", "pytest"),
        ("go version", "go"),
        ("node -v", "node"),
        ("pytest -v", None),
        ("npm version", None),
        ("a --version; b --version", None),
    ],
)
def test_version(line, tool):
    assert analyse(line).version_of == tool


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ue000")), max_size=6))
def test_quoted_words_come_back(words):
    assert analyse(shlex.join(["tool", *words])).commands == (("tool", *words),)


PIECES = [
    *("pytest", "npm test", "go test", "make", "cd", "bash -c", "uv run", "sed -i", "git", "cp", "find -exec", "x"),
    *("&&", "||", "|", ";", "&", "(", ")", "{", "}", "$(", "`", "'", '"', "\\", "\n", ">", "<", "<<E", "E", "if", "fi"),
    *("--", "-", "-k", "''", "exit", "echo $?", "a=", "!", "#", "\0", "\ud800", "é", "'\ue0007'", "\x1b["),
]


def test_any_text_gives_runs_that_can_be_stored():
    rng = random.Random(1)
    stored = []
    for _ in range(1500):
        line = rng.choice([" ", " ", ""]).join(rng.choices(PIECES, k=rng.randint(1, 12)))
        output = f"FAILED a.py::{line}\n1 failed in 1s {line}"
        stored += [run.model_dump_json() for run in read_verifications(analyse(line), output)]
    assert len(stored) > 100


@pytest.mark.parametrize("line", ["a|" * 9999, "( " * 99 + "a" + " )" * 99, "eval " * 99, "a;" * 99_999], ids=len)
def test_line_past_a_limit_may_have_done_anything(line):
    read = analyse(line + "\nprintenv")
    assert (read.commands, read.unseen_edits, read.dumps_environment) == ((), True, True)


def test_long_here_document_is_no_limit():
    line = analyse("cat > a.py <<EOF\n" + "a | (b\n" * 200_000 + "EOF\npytest")
    assert (line.edits, line.commands[-1]) == ((ShellEdit("a.py", False),), ("pytest",))


def random_script(rng, depth=0):
    def command():
        if depth < 2 and rng.random() < 0.2:
            return rng.choice(["( {} )", "{{ {}; }}"]).format(random_script(rng, depth + 1))
        return rng.choice(["other", "other 2>&1", "true", "echo a", "RUN", "RUN 2>&1"])

    rest = "".join(rng.choice([" && ", " || ", " | ", "; "]) + command() for _ in range(rng.randint(0, 3)))
    return command() + rest


@pytest.mark.skipif(not shutil.which("bash"), reason="compares with bash")
def test_bash_agrees_that_a_failure_cannot_be_lost():
    rng = random.Random(2)
    scripts = []
    while len(scripts) < 150:
        script = rng.choice(["", "set -e; ", "set -o pipefail; "]) + random_script(rng).replace("RUN", "pytest", 1)
        script = script.replace("RUN", "other")
        if any(run.status != "hidden" for run in read_verifications(analyse(script), "")):
            scripts.append(script)
    trials = "".join(f"o={other}; ( {script} ) >/dev/null\necho $?\n" for script in scripts for other in (0, 1))
    prelude = "pytest() { return 1; }; other() { return $o; }\n"
    codes = subprocess.run(["bash"], input=prelude + trials, capture_output=True, text=True, check=True).stdout.split()
    assert len(codes) == 2 * len(scripts)
    assert [scripts[index // 2] for index, code in enumerate(codes) if code == "0"] == []
