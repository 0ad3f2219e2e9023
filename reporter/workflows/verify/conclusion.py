"""What `verify` says of each thing that it looked at."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Conclusion:
    """`state` is a word or two, such as "unchanged" or "grew", and `text` a sentence."""

    holds: bool
    state: str
    text: str
