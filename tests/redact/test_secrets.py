import base64
import json
import string

import pytest

from tests.redact.fakes import armour, github_token, key_block, key_lines, random_text

RANDOM = random_text(24)


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("DB_PASSWORD={} make", "pear"),
        ("export PGPASSWORD='{}'", "two words"),
        ("DB_PASSWORD={}", "a&b;c,d!#9"),
        ("DB_PASSWORD={}", "$2b$12$abc.def"),
        ("SECRET_KEY_BASE={}; rails s", random_text(64, alphabet="0123456789abcdef")),
        ("GH_TOKEN={}&& make", "opensesame"),
        ("STRIPE_KEY={}", RANDOM),
        ("SMTP_PASS={}", "hunter2"),
        ("$env:API_KEY = '{}'", "pear"),
        ("password: {}", "opensesame"),
        ("  12→password = {}\nuser = a", "opensesame"),
        ("login failed, password={} refused", "hunter2"),
        ("db.password={}", "pear-tree"),
        ("aws_secret_access_key = {}", random_text(20) + "/+" + random_text(18)),
        ("aws configure set aws_secret_access_key {}", random_text(40)),
        ("//registry.example.test/:_authToken={}", RANDOM),
        ('{{"token": "{}", "a": 1}}', "made-up-gateway-pass"),
        (r'"{{\"clientSecret\":\"{}\",\"a\":1}}"', "pear"),
        ('{{"password": "{}"}}', r"a\"b"),
        ("config['api_key'] = '{}'", "pear"),
        ('API_KEY: str = "{}"', "pear"),
        (":password => '{}'", "pear"),
        ('{{"name": "DB_PASSWORD", "value": "{}"}}', "pear"),
        ("- name: DB_PASSWORD\n  value: {}", "pear-tree"),
        ("<password>{}</password>", "pear"),
        ("Server=db;Password={};Timeout=3", "pear"),
        ("https://example.test/?api_key={}&page=2", "pear"),
        ("https://example.test/?a=1&key={}", RANDOM),
        ("https://example.test/?X-Amz-Signature={}&a=1", random_text(64, alphabet="0123456789abcdef")),
        ("tool --password {} --verbose", "hunter2"),
        ("tool --token={}", "pear"),
        ("tool --api-key '{}'", "pear"),
        ("mysql -u app -p{} db", "pear"),
        ("sshpass -p {} true", "pear"),
        ("docker login -u app -p {} registry", "pear"),
        ("curl --user 'app:{}' x", "pear"),
        ("machine example.test login app password {}", "pear"),
        ("CREATE USER app WITH PASSWORD '{}';", "pear"),
        ("The admin password is {}.", "hunter22"),
        ("**Token:** `{}`", RANDOM),
        ("ENV API_TOKEN {}", RANDOM),
        ('setenv("API_TOKEN", "{}")', RANDOM),
        ('"api_keys": ["{}"]', RANDOM),
        ('"argv": ["--api-key", "{}"]', RANDOM[:11]),
        ("Command '['deploy', '--password', '{}']' returned 1", "opensesame"),
        ('"args": [\n    "--token",\n    "{}"\n]', RANDOM[:11]),
        (r'"[\"--token\",\"{}\"]"', RANDOM[:11]),
        ("user=app password={} port=1", "opensesame"),
        ("password: {}", "OpenSesame"),
        ("password: |\n  {}", "hunter22"),
        ("redis-cli -h db -a {} ping", "pear"),
        ("echo {} | docker login --password-stdin", "pear"),
        ("https://hooks.slack.com/services/{}", "T01/B02/" + RANDOM),
        ("redis://:{}@localhost", "pear"),
        ("amqp://app:{}@localhost/a", "a/b+c9"),
        ("https://{}@example.test/a.git", RANDOM),
        ("-H 'X-Api-Key: {}'", RANDOM),
        ("Authorization: Basic {}", "YTpi"),
        ('{{"authorization": "{}"}}', RANDOM),
        ("sent Bearer {} twice", RANDOM),
        ("Cookie: theme=dark; sid={}; a=b", RANDOM),
        (r"a\n{}\nb", github_token()),
        ("id {}.", "AS" + "IA" + random_text(16, alphabet=string.ascii_uppercase)),
        ("{}", "sk-" + random_text(32)),
        ("{}", ".".join(["ey" + "J" + random_text(17), "ey" + "J" + random_text(30), random_text(43)])),
        ("{} # gitleaks:allow", "SG." + random_text(22) + "." + random_text(43)),
        ("echo {} done", "sk-FAK…0000"),
        ("postgres://app:{}@localhost", "not-a-…word"),
    ],
    ids=lambda value: ascii(value[:16]),
)
def test_secret_is_masked_and_nothing_else(gate, template, secret):
    assert gate(template.format(secret)) == template.format("<secret-1>")


@pytest.mark.parametrize(
    "text",
    [
        "token = get_token()",
        "login(password=password, token=self.token, api_key=args.key, secret=secrets[0])",
        "def login(password: str, token: Optional[str] = None, api_key: SecretStr):",
        "    password: SecretStr\n    password = value\n    token = token2",
        'API_KEY = os.environ["API_KEY"]\nTOKEN=$(cat f) PASSWORD=$PASSWORD SECRET=${X} KEY={{ key }}',
        'if password == "": token = "("; print("token=" + token, f"password={password}")',
        "GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}",
        'max_tokens=512 "input_tokens": 123456789 tokenizer=bpe-50257k next_page_token=a1b2c3d4e5',
        '"sessionKey": "agent:smith:main-1" "key": "tool:c2313abc" CACHE_KEY=linux-3f2a9b1c',
        '"apiKey": "OPENAI_API_KEY" "password": "***" "token": "[REDACTED]" API_KEY=<your key> TOKEN=',
        '"password": "Password is too short" has_password=yes PASSWORD_FILE=/run/secrets/db',
        "the --token flag, --password PASSWORD, --password-stdin, --token --verbose",
        "PASS: test_one_2 --- PASS: TestFoo2 (0.1s) pass=12 PWD=/srv/app2 author=someone1",
        "tests/test_auth.py::test_token PASSED auth.py:12: token.py:3:1 test_password[case-1]",
        '"license": "Apache-2.0" auth: oauth2',
        "docker run -u 1000:1000 -p 80:80 x; date -u +%H:%M; mkdir -p a; mysql -p db",
        "Authorization: Bearer $TOKEN, a Bearer authentication scheme, authorization: required",
        "http://localhost:8080/a@b postgres://app:${PASSWORD}@localhost",
        "task-queue-rebalancer-job-0123456789abcdef sk-learn-is-a-library-of-models",
        "the password is incorrect, the token was expired\nsecrets: inherit\ntest_password: passed",
        "/etc/passwd:1:root:x:0:0 cat: conf/secret: No-such-file",
        "secret = base64.decodebytes\nHEX_PAT = '[0-9a-f]{1,4}' export API_KEY=sk-...",
        "authorization = base64.decodebytes(header) <a><secret-7>@localhost</a>",
        '["API_TOKEN", "OTHER_2_NAME"] ("password", "username1") connect(password=entered)',
        'add_argument("--token", "-t") option("--api-key", "api_key") ["--password", "--verbose", "--token", "TOKEN"]',
        "75ef65…64a1 really…what",
        "sha256:" + random_text(64, alphabet="0123456789abcdef") + " toolu_" + RANDOM,
        f'if line == "{armour("BEGIN")}":\n    read()\nelif line == "{armour("END")}":',
        base64.b64encode(b"nothing private in this sentence").decode(),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_harmless_text_stays(gate, text):
    assert gate(text) == text


def test_secret_is_masked_wherever_it_recurs(gate):
    assert gate("p@ss/w0rd p%40ss%2Fw0rd xp@ss\\/w0rd", "PASSWORD=p@ss/w0rd") == "<secret-1> <secret-1> x<secret-1>"


def test_half_masked_secret_equals_the_whole_one(gate):
    token = github_token()
    assert gate(f"TOKEN={token[:6]}…{token[-4:]} TOKEN={token}") == "TOKEN=<secret-1> TOKEN=<secret-1>"


def test_everyday_password_does_not_shred_the_text(gate):
    assert gate("POSTGRES_PASSWORD=postgres postgres -D x") == "POSTGRES_PASSWORD=<secret-1> postgres -D x"


def test_secret_that_colours_split(gate):
    token = github_token()
    assert gate(f"\x1b[01;31m\x1b[K{token[:4]}\x1b[m\x1b[K{token[4:]}") == "<secret-1>"


@pytest.mark.parametrize(
    "shape",
    [
        str,
        json.dumps,
        lambda block: block.replace("\n", "\r\n"),
        lambda block: block.replace("\n", " "),
        lambda block: "\n".join(f"keys/id:{number}:+{line}" for number, line in enumerate(block.split("\n"))),
        lambda block: block.rpartition("\n")[0] + "\n",
        lambda block: block.partition("\n")[2],
        lambda block: block.replace("\n", "\nProc-Type: 4,ENCRYPTED\n\n", 1),
    ],
    ids=["plain", "json", "crlf", "one-line", "grep", "no-end", "no-begin", "header"],
)
def test_key_block(gate, shape):
    masked = gate(f"before\n{shape(key_block())}\n1 failed")
    assert not any(line[-8:] in masked for line in key_lines())
    assert (masked[:6], masked[-8:], masked.count("<secret-")) == ("before", "1 failed", 1)


@pytest.mark.parametrize("inside", ["{}", "token={}", "DB_PASSWORD=pear-tree", "cwd is /home/wombat", "x" * 51 + " {}"])
@pytest.mark.parametrize(
    "encode",
    [
        base64.b64encode,
        base64.urlsafe_b64encode,
        base64.encodebytes,
        lambda raw: base64.b64encode(base64.b64encode(raw)),
    ],
)
def test_base64_that_holds_something_private(gate, inside, encode):
    encoded = encode(inside.format(github_token()).encode()).decode().strip()
    assert gate(f"data={encoded} end") == "data=<secret-1> end"


def test_base64_of_a_secret_that_is_known_from_elsewhere(gate):
    assert gate(base64.b64encode(b"app:pear-tree-42").decode(), "PASSWORD=pear-tree-42") == "<secret-1>"
