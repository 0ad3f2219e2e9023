import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/home/wombat", "~"),
        ("cd /home/wombat.", "cd ~."),
        ("/Users/wombat/a.py:3", "~/a.py:3"),
        ("/root/.cache/x", "~/.cache/x"),
        (r"C:\Users\wombat\new\a.py", r"~\new\a.py"),
        (r"C:\Users\nancy\a.py", r"~\a.py"),
        (r"d:\users\wombat\a.py", r"~\a.py"),
        (r"\\?\C:\Users\WOMBAT~1\a.py", r"\\?~\a.py"),
        (r"C:\\\\Users\\\\wombat\\\\a.py", r"~\\\\a.py"),
        (r"C:\Users\Hairy Wombat\a.py", r"~\a.py"),
        (r"C:\Users\hairy wombat\a.py", r"~\a.py"),
        (r'"C:\Users\Jan van Dijk"', '"~"'),
        (r"C:\Users\O'Wombat\a.py", r"~\a.py"),
        ("c:/users/wombat/a.py", "~/a.py"),
        ("/c/Users/wombat/a.py", "~/a.py"),
        ("/mnt/c/Users/wombat/a.py", "~/a.py"),
        ("/cygdrive/c/Users/wombat/a.py", "~/a.py"),
        (r"\\wsl$\Ubuntu\home\wombat\a.py", r"~\a.py"),
        ("//wsl.localhost/Ubuntu-24.04/home/wombat/a.py", "~/a.py"),
        ("/Volumes/Macintosh HD/Users/wombat/a.py", "~/a.py"),
        ("http://localhost:5173/@fs/home/wombat/a.js", "http://localhost:5173/@fs~/a.js"),
        ("/var/home/wombat/a.py", "~/a.py"),
        ("/System/Volumes/Data/Users/wombat/a.py", "~/a.py"),
        ("/Users/Hairy Wombat/a.py", "~/a.py"),
        (r"/Users/hairy\ wombat/a.py", "~/a.py"),
        ("/home/josé/a.py /home/jose\u0301/b /Users/山田/c", "~/a.py ~/b ~/c"),
        (r"/home/jos\u00e9/a.py", "~/a.py"),
        ("/home/wombat@corp.example/a.py", "~/a.py"),
        (r'"\/Users\/wombat\/a.py"', r'"~\/a.py"'),
        (r'"x\n/home/wombat\ny"', r'"x\n~\ny"'),
        ("file:///home/wombat/a.py", "file://~/a.py"),
        ("file:///Users/Hairy%20Wombat/a.py", "file://~/a.py"),
        ("file:///c%3A/Users/jos%C3%A9/a.py", "file://~/a.py"),
        ("sqlite:////home/wombat/a.db", "sqlite:///~/a.db"),
        ("vscode://file/home/wombat/a.py", "vscode://file~/a.py"),
        ("https://x.test/?p=%2Fhome%2Fwombat%2Fa.py", "https://x.test/?p=~%2Fa.py"),
        ("p=C%3A%5CUsers%5Cwombat%5Ca.py", "p=~%5Ca.py"),
        ("PATH=/bin:/home/wombat/bin:/Users/emu/bin", "PATH=/bin:~/bin:~/bin"),
        ("cc -I/home/wombat/include >/home/wombat/log", "cc -I~/include >~/log"),
        ("${DIR:-/home/wombat/x}", "${DIR:-~/x}"),
        ("--- a/home/wombat/x", "--- a~/x"),
        ("\x1b[1m/home/\x1b[31mwombat\x1b[0m/a.py", "~/a.py"),
        ("cp /home/wombat src/a.py", "cp ~ src/a.py"),
        ("'/home/wombat'→/home/emu…", "'~'→~…"),
        ("/backup/2026/home/wombat/.ssh", "/backup/2026/home/<user-1>/.ssh"),
    ],
)
def test_home_folder_becomes_a_tilde(gate, text, expected):
    assert gate(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "https://example.test/home/start",
        "http://localhost:3000/home/start/x",
        "https://example.test/Users/wombat",
        "GET /home/start HTTP/1.1",
        '<a href="/home/start">',
        "/home/index.html",
        "/users/wombat/repos",
        "/Users/42",
        "/Users/Shared/a",
        r"C:\Users\Public\a",
        "/home/$USER/a /home/{name}/a /home/<name>/a /home/*/a",
        "src/home/views/a.py ./home/views/a.py ~/home/views",
        "/srv/app/home/views/a.py",
        "/home/linuxbrew/.linuxbrew/bin",
        "/rootfs/a /a/root/b </root> /root.crt",
    ],
)
def test_other_paths_stay(gate, text):
    assert gate(text) == text


def test_route_behind_a_masked_host_stays(gate):
    assert gate("10.1.2.3/home/start") == "<address-1>/home/start"
