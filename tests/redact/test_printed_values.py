import pytest

from reporter.redact.leaks import find_leaks
from reporter.redact.redactor import Redactor


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        ("whoami && hostname", "wombat\nburrow\n", "<user-1>\n<host-1>\n"),
        ("git config --global user.name", "Hairy Wombat", "<user-1>"),
        ('echo "$DB_PASSWORD"', "pear\n", "<secret-1>\n"),
        ("cat ~/.openclaw/gateway-token", "pear-tree", "<secret-1>"),
        ("gh auth token", "peartree", "<secret-1>"),
    ],
)
def test_private_answer(command, output, expected):
    masked = Redactor().redact({"text": command, "output": output})
    assert masked == {"text": command, "output": expected}
    assert find_leaks(masked) == []


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("hostname", "sh: hostname: not found"),
        ("whoami; pytest", "line one\nline two\nline three"),
        ("echo $MODE", "fast-mode-2"),
        ("cat password.py", "pass"),
        ("echo $API_KEY", "(no output)"),
    ],
)
def test_other_output_stays(command, output):
    assert Redactor().redact({"text": command, "output": output})["output"] == output
