"""Measures how the time to read a description grows, on texts that would make a careless reader go back over them."""

import statistics
import time

from reporter.facts.prose.descriptions import MAX_DESCRIPTION_CHARACTERS, description_claims

PIECES = ["<!-- ", "<details>", "`", " ", "a-", "Passed a:\n", "- [ ] a\n", "* a\n\n"]
SIZES = [MAX_DESCRIPTION_CHARACTERS // 16, MAX_DESCRIPTION_CHARACTERS // 4, MAX_DESCRIPTION_CHARACTERS]
RUNS = 3


def seconds(text):
    start = time.process_time()
    description_claims(text)
    return time.process_time() - start


def main():
    print("| Repeated text |", *(f"{size:,} characters |" for size in SIZES))
    print("|---|" + "--:|" * len(SIZES))
    for piece in PIECES:
        texts = (piece * (size // len(piece)) for size in SIZES)
        medians = (statistics.median(seconds(text) for _ in range(RUNS)) for text in texts)
        print(f"| {piece!r} |", *(f"{median:.2f} s |" for median in medians), flush=True)


if __name__ == "__main__":
    main()
