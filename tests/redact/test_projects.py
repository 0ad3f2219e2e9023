import pytest

from reporter.redact.redactor import Redactor

PROSE = "import ledgerly  # Ledgerly's cart"
PROJECT = [
    "origin\tgit@github.com:acme/ledgerly.git (fetch)",
    "To https://github.com/acme/ledgerly\n",
    "git clone --depth 1 ssh://git@example.test/ledgerly.git",
    "/home/runner/work/ledgerly/ledgerly/a.py",
    "> ledgerly@1.0.0 test",
    "> @acme/ledgerly@1.0.0 test",
    "   Compiling ledgerly v0.1.0 (/app)",
    '[project]\nname = "ledgerly"',
    "src/ledgerly/cart.py:12: in total",
    "ledgerly/cart.py",
    'File "/home/ledgerly/ledgerly/cart.py", line 3',
    "/Users/ledgerly/src/ledgerly/cart.py",
]
NAMESAKES = [
    "/home/ledgerly/README.md",
    "projects/-home-ledgerly-app/a.jsonl",
    "USER=ledgerly",
    "ledgerly@ledgerly:~$ ls",
    "ssh://ledgerly@example.test/a",
    "Author: Ann Lee <ledgerly@example.test>",
    "-rw-r--r-- 1 ledgerly ledgerly 3 a.py",
]


@pytest.mark.parametrize("shown", PROJECT)
def test_project_keeps_its_name(gate, shown):
    assert gate(PROSE, "USER=ledgerly", shown) == gate(PROSE, shown, "USER=ledgerly") == PROSE


@pytest.mark.parametrize("namesake", NAMESAKES)
def test_namesake_of_the_project_is_masked_in_its_place_alone(gate, namesake):
    assert "ledgerly" not in gate(PROSE, namesake).lower()
    assert gate(PROSE, namesake, PROJECT[0]) == PROSE
    assert "ledgerly" not in gate(namesake, PROJECT[0])


def test_last_scan_looks_for_the_user_and_not_for_the_project():
    redactor = Redactor()
    redactor.redact(["USER=ledgerly /home/wombat/a", PROJECT[0]])
    assert redactor.private_values == (("user name", "wombat"),)


@pytest.mark.parametrize(
    "seen",
    [
        "origin\tgit@github.com:wombat/shop.git (fetch)",
        "git clone https://github.com/wombat/wombat",
        "git clone https://wombat@github.com/wombat/wombat.git",
        "git clone https://github.com/acme/shop /scratch/wombat",
        "From /home/wombat\n",
        "/home/wombat/package.json /home/wombat/.git/config rootdir: /home/wombat",
        "/home/wombat/src/wombat/shop/a.py",
        "> @wombat/shop@1.0.0 test",
        "> wombat@10.0.0.7 ok",
        "   Compiling wombat v0.1.0\n",
        '[project]\nauthors = [{name = "wombat"}]',
        "wombat/fix-cart",
        "wombat/a.py:3: found in /home",
    ],
)
def test_user_is_not_taken_for_a_project(gate, seen):
    assert gate("ask wombat", "/home/wombat/a", seen) == "ask <user-1>"


@pytest.mark.parametrize(
    "text",
    [
        "ledgerly@1.0.0 test $ jest",
        "rsync -a dist/ledgerly@1.2.0-rc.1 out/",
        "ssh prod npm i -g ledgerly@latest",
        "ssh prod docker pull ledgerly@sha256:abc",
    ],
)
def test_package_at_a_version_is_no_login(gate, text):
    assert gate(text) == text
