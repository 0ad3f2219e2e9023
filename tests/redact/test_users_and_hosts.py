import pytest


@pytest.mark.parametrize(
    "seen",
    [
        "/home/wombat/app",
        r"C:\Users\Wombat\app",
        "USER=wombat",
        "LOGNAME=wombat\n",
        "uid=1000(wombat) gid=1000(wombat)",
        "/tmp/pytest-of-wombat/pytest-1",
        "-rw-r--r-- 1 wombat staff 9 a.py",
        "drwxr-xr-x@ 12 wombat staff 9 src",
        "wombat@burrow:~/app$ ls",
        "ssh -p 22 wombat@10.0.0.7",
    ],
)
def test_user_is_learnt(gate, seen):
    assert gate("Wombat's files, wombat_dev, wombat2", seen) == "<user-1>'s files, <user-1>_dev, <user-1>2"


@pytest.mark.parametrize(
    "seen",
    [
        "Runtime: agent=main | host=burrow | os=Linux",
        "HOSTNAME=burrow",
        "COMPUTERNAME=BURROW",
        '<testsuite name="a" hostname="burrow">',
        " Static hostname: burrow",
        "Linux burrow 6.8.0-45-generic #45-Ubuntu SMP x86_64",
        "Darwin burrow 23.1.0 Darwin Kernel Version",
        "root@burrow:/srv# ls",
        "[root@burrow app]# ls",
        "root@burrow app % ls",
        "scp a root@burrow:/srv",
    ],
)
def test_host_is_learnt(gate, seen):
    assert gate("on burrow, burrowing", seen) == "on <host-1>, burrowing"


@pytest.mark.parametrize("host", ["Wombats-MacBook-Pro.local", "DESKTOP-4F7KQ2A", "ip-10-0-1-23"])
def test_default_name_of_a_machine(gate, host):
    assert gate(f"built on {host}: ok") == "built on <host-1>: ok"


def test_host_is_known_without_its_domain(gate):
    assert gate("gw-01.acme.lan is gw-01", '{"host": "gw-01.acme.lan"}') == "<host-1> is <host-1>"


@pytest.mark.parametrize(
    "text",
    [
        "connect(host=hostname, user=username)",
        "{ hostname: 'api.github.com' } host=localhost",
        "git@github.com:org/x.git ssh://git@github.com/org/x",
        "ssh -T git@github.com",
        "actions/checkout@v4 react@latest @types/node a@b",
        "-rw-r--r-- 1 root root 9 a.py",
        "POSTGRES_USER=ledger runs the ledger",
        "gcc --home-dir x -home-dir",
    ],
)
def test_what_names_nobody_stays(gate, text):
    assert gate(text) == text


@pytest.mark.parametrize("name", ["runner", "test", "mark", "openclaw", "al"])
def test_everyday_name_is_masked_only_where_it_names_the_user(gate, name):
    text = "the {0} stopped; USER={1} user: {1} pytest-of-{1}/x {1}@box chown {1}:{1} -home-{1}-app"
    assert gate(text.format(name, name), f"/home/{name}/app") == text.format(name, "<user-1>")


@pytest.mark.parametrize(
    ("home", "text", "expected"),
    [
        ("/Users/hairy.wombat", "projects/-Users-hairy-wombat-app/a", "projects/-Users-<user-1>-app/a"),
        ("/home/josé", "-home-jos--app JOSÉ jose\u0301 jos%C3%A9", "-home-<user-1>-app <user-1> <user-1> <user-1>"),
        (r"C:\Users\Hairy Wombat\a", "C--Users-Hairy-Wombat-app hairy_wombat", "C--Users-<user-1>-app <user-1>"),
        ("", "projects/-Users-wombat-app", "projects/-Users-<user-1>-app"),
        ("/home/wombat", r"a\nwombat %2Fwombat", r"a\n<user-1> %2F<user-1>"),
        ("/home/cafe", "3cafe9 cafeteria cafe", "3cafe9 cafeteria <user-1>"),
    ],
)
def test_other_spellings_of_a_name(gate, home, text, expected):
    assert gate(text, home) == expected


def test_commit_author(gate):
    assert (
        gate("Author: Hairy Wombat <hw@corp.example>\nby Hairy Wombat") == "Author: <user-1> <<email-1>>\nby <user-1>"
    )
