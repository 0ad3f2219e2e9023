"""Measures what redaction catches, and what it changes in harmless text.

Usage: redaction.py [--list] [LABEL=GLOB ...].
Each LABEL=GLOB names harmless files. With `--list`, each missed case and each changed line is printed too.

Each case is a text with a planted value, tried with five seeded values. A value is caught if no six of its characters
in a row are left. A model wrote the cases with an eye to the rules' gaps, so the shares do not say how often each
occurs. The cases written after tuning gave 69% at the first try, and 72% after one fault that they showed was mended.

Harmless text is a seeded sample of up to 3 MB of each kind. Of Debian's Python, JavaScript, shell, logs, Markdown and
manual pages, at most 0.25% of the lines changed, most for an author's real email address. At most 0.05% had something
taken for a secret.
"""

import base64
import glob
import gzip
import html
import json
import random
import re
import string
import sys
import sysconfig
import uuid
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from reporter.redact.redactor import Redactor

CASES = [Path(__file__).with_name(name) for name in ("redaction_cases.txt", "redaction_fresh.txt")]
HARMLESS = [f"Python's standard library={sysconfig.get_path('stdlib')}/*.py"]
VALUES_PER_CASE = 5
MOST_BYTES = 3_000_000
PIECE = 6
"""A value has leaked if this many of its characters in a row are left."""

PLANTED = re.compile(r"⟦([a-z]+)(\d*)((?:\|\w+)*)⟧")
SPELLINGS = {
    "url": lambda text: quote(text, safe=""),
    "json": lambda text: json.dumps(text)[1:-1],
    "html": html.escape,
    "shell": lambda text: re.sub(r"(\W)", r"\\\1", text),
    "base64": lambda text: base64.b64encode(text.encode()).decode(),
    "hex": lambda text: text.encode().hex(),
    "colour": lambda text: f"{text[:7]}\x1b[1;31m{text[7:]}\x1b[0m",
    "dashes": lambda text: text.replace(":", "-").upper(),
    "reversed": lambda text: text[::-1],
    "gzip": lambda text: base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode(),
    "wrapped": lambda text: f"{text[:8]}\n{text[8:]}",
}


def made_up(kind, length, chance):
    def some(count, alphabet=string.ascii_letters + string.digits):
        return "".join(chance.choices(alphabet, k=count))

    def word():
        return "".join(some(1, "bdfgklmnprstvz") + some(1, "aeiou") for _ in range(4))

    return {
        "an": lambda: some(length),
        "hex": lambda: some(length, "0123456789abcdef"),
        "b": lambda: base64.b64encode(chance.randbytes(32)).decode(),
        "pw": lambda: f'{some(7)}{some(1, "&<>")}{some(3)}"{some(1, "@/+!")}{some(7)}',
        "word": lambda: f"{word()}-{word()}{some(2, string.digits)}",
        "name": word,
        "full": lambda: f"{word()} {word()}".title(),
        "host": lambda: f"{word()}-{some(2, string.digits)}",
        "mac": lambda: chance.randbytes(6).hex(":"),
        "uuid": lambda: str(uuid.UUID(int=chance.getrandbits(128))).upper(),
    }[kind]()


def is_caught(case, seed):
    planted = []

    def plant(mark):
        value = made_up(mark[1], int(mark[2] or 0), random.Random(f"{case}/{seed}/{mark[1]}{mark[2]}"))
        for spelling in mark[3].split("|")[1:]:
            value = SPELLINGS[spelling](value)
        planted.append(value)
        return value

    text = PLANTED.sub(plant, case.replace("\\n", "\n").replace("\\t", "\t"))
    [masked] = Redactor().redact([text])
    return not any(value[at : at + PIECE] in masked for value in planted for at in range(len(value) - PIECE + 1))


def planted_values(cases, listing):
    tried, caught, group = Counter(), Counter(), ""
    for case in cases.read_text("utf-8").splitlines():
        if case.startswith("["):
            group = case.strip("[]")
        elif PLANTED.search(case):
            hits = sum(is_caught(case, seed) for seed in range(VALUES_PER_CASE))
            tried.update({group: VALUES_PER_CASE})
            caught.update({group: hits})
            if listing and hits < VALUES_PER_CASE:
                print(f"caught {hits} of {VALUES_PER_CASE}: {case}")
    for group, hits, count in [
        *((each, caught[each], tried[each]) for each in tried),
        ("All", caught.total(), tried.total()),
    ]:
        print(f"| {group} | {count} | {hits / count:.0%} |")


def harmless_text(label, pattern, listing):
    """Each file is a run of its own, so what is wrongly learnt in it is masked all through it."""
    paths = sorted(filter(Path.is_file, map(Path, glob.glob(pattern, recursive=True))))  # noqa: PTH207
    random.Random(0).shuffle(paths)
    size, lines, changed, as_secret = 0, 0, 0, 0
    for path in paths:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        text = re.sub(r"\x1b\[[\d;]*[mK]", "", data[: MOST_BYTES // 20].decode(errors="replace"))
        [masked] = Redactor().redact([text])
        gone = Counter(text.split("\n")) - Counter(masked.split("\n"))
        new = Counter(masked.split("\n")) - Counter(text.split("\n"))
        size, lines, changed = size + len(text), lines + text.count("\n"), changed + gone.total()
        as_secret += sum(count for line, count in new.items() if "<secret-" in line)
        for line in new if listing else ():
            print(f"{path.name}: {line.strip()[:200]}")
        if size > MOST_BYTES:
            break
    print(f"| {label} | {lines:,} | {changed / lines:.3%} | {as_secret / lines:.3%} |")


def main(*arguments):
    listing = "--list" in arguments
    for cases in CASES:
        planted_values(cases, listing)
    for each in [each for each in arguments if each != "--list"] or HARMLESS:
        harmless_text(*each.split("=", 1), listing)


if __name__ == "__main__":
    main(*sys.argv[1:])
