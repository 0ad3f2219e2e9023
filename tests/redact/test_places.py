import pytest

from tests.redact.fakes import random_text

VALUE = "a7" + random_text(12)


@pytest.mark.parametrize(
    "template",
    [
        "psql -c \"CREATE ROLE app LOGIN PASSWORD '{}'\"",
        "alter user app with\n  password E'{}';",
        "ALTER USER app IDENTIFIED WITH caching_sha2_password BY '{}';",
        "SET PASSWORD FOR app = '{}';",
        "INSERT INTO users (id, password, name) VALUES (now(), '{}', 'app');",
        "gh auth login --with-token <<< {}",
        'gh auth login --with-token -h example.test <<<"{}"',
        "gh auth login --with-token < <(echo {})",
        "gh auth login --with-token <<-'END'\n\t{}\n\tEND",
        "cat <<EOF | docker login --password-stdin\n{}\nEOF",
        "echo done; printf '%s\\n' '{}' | \\\n  helm registry login --password-stdin",
        "echo 'app:{}' | sudo chpasswd",
        "echo -n {} | gh secret set DEPLOY",
        "sqlcmd -S db \\\n  -P {} -Q 'select 1'",
        "htpasswd -b -B users app {} && ls",
        "redis-cli AUTH app {}",
        "vault login -no-print {}",
        "yarn config set npmAuthToken {}",
        "redis-cli CONFIG SET masterpassword {}",
        "kubectl create secret generic db --from-literal=mode=ro --from-literal=dsn={}",
        "port 6379\nrequirepass {}",
        "machine example.test password {} login app",
        "localhost:5432:*:app:{}",
        '<add key="SmtpPassword" value="{}"/>',
        'let token = process.env["API_TOKEN"] ?? "{}"',
        'HTTPBasicAuth("app", "{}")',
        "app:{}@tcp(db)/shop",
        "data:\n  dsn: {}\nkind: Secret\n",
    ],
)
def test_a_secret_is_known_by_its_place_and_then_anywhere(gate, template):
    assert gate(template.format(VALUE)) == template.format("<secret-1>")
    assert gate(f"refused {VALUE}", template.format(VALUE)) == "refused <secret-1>"


@pytest.mark.parametrize(
    "text",
    [
        "PASSWORD 'is required', the password field, password sha256, token base64url",
        "CREATE ROLE app LOGIN PASSWORD NULL; ALTER ROLE app PASSWORD '$DB_PASSWORD';",
        'gh auth login --with-token <<< "$TOKEN"; gh auth login --with-token < token.txt',
        "echo $TOKEN | docker login --password-stdin; cat key | gh secret set KEY",
        "echo starting; cat token | gh auth login --with-token",
        "echo hello | grep login",
        "echo checking | tee log; vault login failed",
        "echo user12345 | grep -c /etc/passwd -",
        "grep -P '\\d+' a; zip -r a.zip src; ssh-keygen -N '' -f id; ldapsearch -W -b dc=a",
        "git config credential.helper osxkeychain; npm config set registry https://example.test",
        "npm config get token failed",
        "Unexpected token 'export'\nunexpected token 0x1f2e3d4c\nprimary key user_id2",
        "secret test_rotation_2\nFAIL password reset2.spec.ts\n--- PASS Test2Factor",
        'fields = ("password", "username1"); login(user, "secret")',
        "kind: ConfigMap\ndata:\n  image: app-1.2.3-alpine",
    ],
)
def test_the_harmless_twin_stays(gate, text):
    assert gate(text) == text


@pytest.mark.parametrize(
    "template",
    [
        "cd ~{}/src",
        "cd ~{}",
        "cc -I~{}/include",
        "PATH=/bin:~{}/bin",
        "https://example.test/%7E{}/a",
        "cc -isystem/home/{}/include",
        "12:30:45/home/{}/a.py",
        "/nas/a/home/{}/src/a.py",
        "/home2/{}/a",
        "/run/media/{}/stick",
        ".claude/projects/-home-{}-app/a.jsonl",
        "3f2a9b1c ({} 2026-03-01 10:00:00 +0100 1) x",
        "git config --global user.name '{}'",
        "Logged in to github.com account {} (keyring)",
        '{{"author":{{"id":"1","login":"{}"}}}}',
        "USER PID %CPU\nroot 1 0.0 init\n{} 12 0.0 node",
    ],
)
def test_another_person_is_known_by_their_place_and_then_anywhere(gate, template):
    assert gate(template.format("wombat")) == template.format("<user-1>")
    assert gate("ask Wombat", template.format("wombat")) == "ask <user-1>"


def test_a_short_name_is_masked_in_its_place_alone(gate):
    assert gate("cd ~pat/src; pat it") == "cd ~<user-1>/src; pat it"


def test_an_author_is_known_by_name_and_by_handle(gate):
    seen = "Co-authored-by: Hairy Wombat <12+burrower@users.noreply.github.com>"
    assert gate("Wombat, Hairy (hairywombat) pushed burrower/fix", seen) == "<user-1> (<user-1>) pushed <user-2>/fix"


@pytest.mark.parametrize(
    "seen", ["Author: Test User <test@example.test>", "Co-Authored-By: Model Five <noreply@example.test>"]
)
def test_an_author_who_is_no_person_takes_no_words_along(gate, seen):
    assert gate("test_user_login by Model Five", seen) == "test_user_login by Model Five"


@pytest.mark.parametrize(
    ("template", "value", "placeholder"),
    [
        ("link/ether {} brd ff:ff:ff:ff:ff:ff", "3c:22:fb:9a:41:7e", "<address-1>"),
        ("MAC:{}.", "3C-22-FB-9A-41-7E", "<address-1>"),
        ("ether {}", "02:42:10:11:00:02", "<address-1>"),
        ("port 1 {}", "3c22.fb9a.417e", "<address-1>"),
        ("3: enx{}: up", "3c22fb9a417e", "<address-1>"),
        ("Machine ID: {}", random_text(32, alphabet="0123456789abcdef"), "<host-1>"),
        ('"IOPlatformSerialNumber" = "{}"', "C02ZK1XYMD6T", "<host-1>"),
        ("https://{}/a", "wiki.acme.internal", "<host-1>"),
    ],
)
def test_what_identifies_a_machine(gate, template, value, placeholder):
    assert gate(template.format(value)) == template.format(placeholder)


@pytest.mark.parametrize(
    "text",
    [
        "git diff HEAD~2/src main~one/a; took ~5s/test; ~~old/new~~ a = ~mask",
        '@import "~bootstrap/scss/grid"; $line =~tr/a/b/',
        "src/home/widgets/a.tsx Views/Users/Edit/a https://example.test/home/feed/src",
        "at 12:30:45:10, run 26-03-01-10-00-00, 00:00:00:00:00:00",
        "MD5:16:27:ac:a5:76:28:2d:36:63:1b:56:4d:eb:df:a6:48 fc92b324-1c53-4811-be31-e66c5e230fcb",
        "threading.local() org.gradle.internal .env.local http://host.docker.internal:80",
    ],
)
def test_what_names_no_person_or_machine_stays(gate, text):
    assert gate(text) == text
