from reporter.model.redaction import RedactOptions
from reporter.redact.redactor import redact_lines


def test_plain_words_stay_and_private_ones_go():
    texts = ["Document the configuration of DatabaseConnection", "Deploy to acme-gw-01 from /home/jo/shop"]
    masked = redact_lines(texts, RedactOptions(replace={"acme-gw-01": "gateway"}), None)
    assert masked[0] == texts[0]
    assert not any(each in masked[1] for each in ("acme-gw-01", "/home/jo"))


def test_a_secret_that_only_the_maintained_rules_know_goes():
    secret = "dop_" + "v1_" + "0f3a9c71be5d2846" * 2 + "7c1e94b0a3d56f28" * 2
    assert secret not in redact_lines([f"Rotate {secret}"], None, None)[0]
