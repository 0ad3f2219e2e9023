"""Secrets that are made up when the tests run, so that no scanner finds one in the repository."""

import random
import string


def random_text(length, seed=0, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(f"{length}/{seed}").choices(alphabet, k=length))


def github_token(seed=0):
    return "gh" + "p_" + random_text(36, seed)


def key_lines(count=12):
    return [random_text(64, line) for line in range(count)] + ["Zm9vYg=="]


def armour(end, kind="RSA "):
    return f"-----{end} {kind}PRIVATE " + "KEY-----"


def key_block(count=12):
    return "\n".join([armour("BEGIN"), *key_lines(count), armour("END")])
