"""The English in which people report on their checks."""

from reporter.model.claims import Subject


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_HEADS: dict[Subject, str] = {
    "test": "test tests spec specs suite suites testsuite testcases doctests unittests e2e testing",
    "lint": "lint lints linter linters linting formatting format fmt formatter",
    "typecheck": "types typescript typecheck typechecks typechecking typechecker type-check type-checks type-checking "
    "type-checker",
    "build": "build builds compilation",
    "checks": "checks hook hooks",
    "gate": "gate gates",
}
HEADS = {word: subject for subject, text in _HEADS.items() for word in text.split()}
"""The nouns that a claim can be about."""

TOOLS = {
    **{name: name for name in words("pytest unittest jest vitest mocha rspec ctest phpunit tox")},
    **{name: name for name in words("eslint flake8 pylint rubocop shellcheck mypy pyright tsc")},
    "ruff": "ruff check",
    "clippy": "cargo clippy",
    "vet": "go vet",
    "golangci-lint": "golangci-lint run",
    "pre-commit": "pre-commit run",
    "prettier": "prettier --check",
}
"""Tools that are spoken of by name, each with the command that runs it."""

PASS_VERBS = words("pass passes passed passing")
SUCCESS = PASS_VERBS | words(
    "green succeed succeeds succeeded succeeding successful successfully clean cleanly ok happy ✅"
)
FAILURE = words("fail fails failed failing failure failures red broken breaks broke timed times hangs hung crashes ❌")

AUXILIARIES = words(
    "is are was were been has have had do does did now still also again already indeed "
    "then remain remains stay stays come comes came back run runs ran went goes look looks continue "
    "continues completed completes finished finishes executed 100% all both each just "
    "therefore too status result results turned turns continued continuing keep keeps always"
)
"""What may stand between a subject and its verdict."""
EARLIER = words("previously originally initially earlier")
CONDITIONS = words("if unless until when")
DOUBTING_ADVERBS = EARLIER - {"earlier"} | words("probably likely hopefully presumably mostly nearly only")
FINITE = words("is are was were has have does do isn't aren't")
MODALS = words("will would should must might may could can i'll we'll i'd you'll need needs let let's")
IMPERATIVES = words(
    "run rerun set add apply install remove revert skip use try fix get make keep check delete do imagine suppose "
    "consider assume say"
)
CLAUSE_STARTS = words(", : ; ( — ✅ and but so that now plus with confirmed verified because since")
SEPARATORS = words(": — , (")
LABEL_ENDS = words(": —")
JOINED_VERBS = words("run ran compile compiles compiled build executed added written updated fixed rerun re-run")
"""Verbs that share their subject with a verdict: "the tests ran and passed"."""
NEGATIONS = words("not never longer no none neither nor cannot nothing without unable")

_PUNCTUATION = words(", : ; ( ) — ✅ ❌")

AFTER_VERDICT = (_PUNCTUATION | CONDITIONS | EARLIER) | words(
    "and but so now again too as with without after on in for under across locally successfully cleanly clean fine ok "
    "green here except apart aside besides other once before because since at which while although though yet either "
    "both this against using via individually only reliably consistently unchanged already still including following "
    "even from overall anymore save barring modulo thanks per according then upstream yesterday every first twice "
    "afterwards prior despite throughout during within inside outside end end-to-end is where whenever plus today "
    "anyway alongside alone together provided assuming 100% however"
)
"""Anything else after "pass" is its object, and the word has another sense."""

OUR_WITNESSES = words("i i've we we've this that which it run rerun output results result suite tests test fix change")
"""Who can vouch for a clause in the writer's own voice."""

PRONOUNS = words("they it them these those which everything rest others")
PREPOSITIONS = words("in for of from under across on covering around related i we that you")
ARTICLES = words("the my our its their your a an of any")
EVERY = words("all every both each 100%")
SOME = words("this that these those some most several many few only first")
WHOLE = words("full entire whole complete")
NEUTRAL = words(
    "test project project's repo repo's repository local automated final overall current latest last crate codebase "
    "workspace own single"
)
KINDS = words("old new existing original unit integration")
"""Of tests. Two can share a noun: "the old and new tests"."""
PARTICIPLES = words("focused targeted related affected updated changed modified added automated")
"""They describe tests as often as they start a sentence about work on them."""
BOUNDARIES = (_PUNCTUATION | CONDITIONS) | words(
    "and or but so because since as with without after before once while now then also plus i we you it they is are "
    "was were has have had to in on for from at by ran run running rerun reran re-ran keeps keep kept makes make made "
    "making leaves left leaving got gets get getting shows show confirms confirm verify check ensure ensures sure see "
    "saw wrote means whether why how where whose which though although yes finally still again says said claims think "
    "believe hope expect assume not no none neither nor x locally will would should must might may could can be been "
    "do does did gave gives break"
)
"""Words that end a noun phrase, read from its noun backwards."""

_SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
NUMBERS = {word: number for number, word in enumerate(_SMALL_NUMBERS.split())}

_IRREGULAR_PASTS = words("ran reran re-ran wrote rewrote made built rebuilt took found got kept left did done undid")


def is_past(word: str) -> bool:
    return (word.endswith("ed") and len(word) > 4 and not word.endswith("eed")) or word in _IRREGULAR_PASTS


def is_negation(word: str) -> bool:
    return word in NEGATIONS or word.endswith("n't")


def narrates(clause: list[str]) -> bool:
    """Whether it tells of a deed that is done, and not of what something does as a rule."""
    return any(is_past(word) or word in {"now", "i've"} for word in clause)
