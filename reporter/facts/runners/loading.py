"""Tells a failed assertion from a test that never got that far."""

from typing import Literal

from reporter.facts.runners.output import line_pattern, plain, without_labels

# What a runner puts before an error's own words. The source that it quotes has other words there, and does not match.
_LEAD = r"""[ \t]*+(?:E +|# |(?:FAILED|ERROR) [^\n]{1,400}? - |\[ERROR\] +|error: ['"]|Exception during run: )?"""
_ASSERTED = (
    r"(?<=- )assert |E +assert |Failed: DID NOT |name: 'AssertionError'|(?:Error: )?expect\([\w. ()]{1,40}\)\."
    r"|(?:[\w$.]{1,200}\.)?(?:Assertion(?:Failed)?Error|ComparisonFailure)(?::|$| \[)|(?:---|===) FAIL: "
    r"|thread '[^\n]{1,400} panicked|Tests run: \d+, Failures: [1-9]|Error: Snapshot "
)
_NOT_LOADED = (
    # Python. An attribute that None or a built-in type lacks comes of a wrong value, and not of a missing name.
    r"(?:Import|ModuleNotFound|Name|Syntax|Reference)Error\b(?::| while )|_+ ERROR collecting "
    r"|!+ Interrupted: \d+ error|AttributeError: (?:module |type object |<(?:module|class) |'(?!NoneType)_?[A-Z])"
    r"|TypeError: [\w.<>]{1,200}\(\) (?:got an unexpected|takes |missing \d)"
    # JavaScript and TypeScript.
    r"|(?:TypeError: |(?<=['\"]))[^\n]{1,200} is not a (?:function|constructor)\b|● Test suite failed to run"
    r"|(?:Error(?: \[\w+\])?: )?(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)) "
    r"|Error \[ERR_PACKAGE_PATH_NOT_EXPORTED\]|\S{1,400} (?:- )?error TS\d+:"
    # Go, Rust and Java.
    r"|FAIL\s\S+ \[(?:build|setup) failed\]|\S{1,400}\.go:\d+:\d+: |error\[E\d+\]|error: could not compile "
    r"|COMPILATION ERROR|\S{1,400}\.java:(?:\d+: error:|\[\d)|java\.lang\.(?:NoClassDefFound|NoSuchMethod)Error"
)


def failure_shown(output: str) -> Literal["assertion", "unloaded"] | None:
    """Say what the whole output of a failed run shows. One failed assertion outweighs the rest."""
    text = without_labels(plain(output))
    if line_pattern(f"{_LEAD}(?:{_ASSERTED})").search(text):
        return "assertion"
    return "unloaded" if line_pattern(f"{_LEAD}(?:{_NOT_LOADED})").search(text) else None
