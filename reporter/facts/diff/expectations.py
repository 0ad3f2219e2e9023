"""Measures how much one assertion asks for.

Assertion libraries share their vocabulary, so this serves every language.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from reporter.facts.diff.syntax import Syntax, terms_of

_NUMBER = r"(\d[\d_]*\.?\d*(?:[eE]-?\d+)?|\.\d+)"
_LIBRARY_WORD = re.compile(
    r"(?:(?:debug_)?assert|Assert|require|expect(?!ed)|to[A-Z]|is[A-Z_]|Not|Equal|Error|Fatal|InDelta)\w*"
    r"|self|pytest|raises|approx|t|to|be|not|ok|equal|eql|same|deep\w*|strict\w*|exist|(?i:true|false)|None|null|nil"
)
_OWN_CHECK = re.compile(r"(?i)(?:\w+\.)?assert_?(?!_|eq|ne|not|is|in|true|false|that|same|null|less|greater)\w+\(")
"""A project's own helper runs the code on the literals that it is given."""
_LITERAL = re.compile(r"\"\d+\"|\b(?:\d[\w.]*|True|true|None|null|nil)\b")
_DATA = re.compile(r"""[\d"(),]+""")
_ALWAYS = re.compile(r"(?: or |\|\|) ?(?:True|true|1) ?(?:$|[,)])|(?:^assert |\()(?:True or | ?true ?\|\|)")
_NEVER = re.compile(r"^\(? ?(?:False|false|0|cfg!\(any\(\)\)) ?(?:\)?$|&&| and )|(?:&&| and ) ?(?:False|false)\)?$")
_EQUALS = re.compile(
    r"==|[eE]qual|_eq!|\.eql?\(|\.to(?:Be|HaveLength)\(|\.(?:same|is)\(|Same\(|approx|CloseTo|InDelta|_allclose"
)
_TO_FLAG = re.compile(r"(?:[=(,]| is ) ?(?:True|true|False|false|None|null|nil|undefined) ?(?:$|[,)])")
_LOOSE = re.compile(
    r" is not None|!==?(?:None|null|undefined)|Not(?:None|Null|Nil|Empty|Zero)|toBe(?:Truthy|Defined|Greater|Less)"
    r"|not\.(?:toBe|be\.)(?i:null|undefined)|to\.(?:exist|be\.ok)|\.is_(?:some|ok)\(\)|\.any(?:thing)?\(|[iI]s[iI]nstance"
    r"|assert(?:Greater|Less)|is(?:Greater|Less|Positive)|[\w)][<>]=?-?\d"
)
_EXISTS = re.compile(r"toBeDefined|[nN]ot ?(?:None|Null|Nil)")
_TRUTHY = re.compile(r"^assert (?! ?not )|^(?:self\.)?assertTrue\(|^assert(?:\.ok)?\(|^t\.(?:ok|truthy)\(")
_COMPARES = re.compile(r"[=<>]=|[<>]|!=| (?:in|is|not in|is not) ")
_RAISES = re.compile(r"[rR]aises|[tT]hrow|should_panic|^@Test\(|^(?:assert|require)\.(?:Equal)?Error")
_ANY_ERROR = re.compile(
    r"[(,=](?:Base|Runtime)?(?:Exception|Throwable|Error)(?:\. class )?[,)]"
    r"|[tT]hrow(?:Error)?\(\)|should_panic\]|\.Error\("
)
_DISTANCE = re.compile(
    r"(?:\b(?:rel|abs|delta|[ar]tol|(?:rel|abs)_tol|epsilon)=|(?:within|offset|withPrecision)\("
    rf"|(?:InDelta|InEpsilon|closeTo)\(.*,|^(?:\w+\.)?assertEquals\(.*,.*,(?=[\d.]+[.e])){_NUMBER}"
)
_TOLERANCE_WORD = re.compile(
    r"\.?\d[\w.-]*|rel|abs|delta|places|decimal|\w*tol|epsilon|within|offset|withPrecision|closeTo|[mM]ath|isclose"
)
_BOUND = re.compile(rf"[<>]=?{_NUMBER}")
_DIGITS = re.compile(r"(?:\b(?:places|decimal)=|toBeCloseTo\(.*,|assertAlmostEqual\(.*,.*,)(-?\d{1,2})\)")
_LONGEST = 400
_NOISE = 1e-6


def is_never(condition: str) -> bool:
    return bool(_NEVER.search(condition))


@dataclass(eq=False)
class Expectation:
    """This is an assertion.

    With `fails_when`, `node` is a call that fails the test, or the condition that leads to one.
    """

    node: Syntax
    muted: str | None = None
    fails_when: bool = False

    @cached_property
    def shape(self) -> str:
        return self.node.shape

    @cached_property
    def _gist(self) -> str:
        """It is short enough for patterns that backtrack."""
        half = _LONGEST // 2
        return self.shape if len(self.shape) <= _LONGEST else f"{self.shape[:half]}…{self.shape[-half:]}"

    @cached_property
    def words(self) -> frozenset[str]:
        return subject_words(self.node)

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_of(*self.words)

    @cached_property
    def idle(self) -> str | None:
        """Say why it cannot fail."""
        return self.muted or ("always holds" if self._is_vacuous() else None)

    @cached_property
    def expects_error(self) -> bool:
        return bool(_RAISES.search(self._gist))

    def _is_vacuous(self) -> bool:
        shape = self._gist
        if self.fails_when:
            sides = shape.strip("()").split("!=")
            return is_never(shape) or (len(sides) == 2 and sides[0] == sides[1])
        if self.expects_error or re.search(r"(?:^assert |\() ?(?:False|false|0) ?(?:$|,\"|\)$)", shape):
            return False
        names = re.findall(r"[A-Za-z_]\w*", _LITERAL.sub("", shape))
        only_literals = _LITERAL.search(shape) and all(_LIBRARY_WORD.fullmatch(name) for name in names)
        only_literals = only_literals and not _OWN_CHECK.match(shape)
        itself = re.search(r"^(?:assert |[\w.:!]+\((?:t,)?)([^,]+|[\w.]+\(.*\))(?:===?|,|\)\.[\w.]+\()\1\)?$", shape)
        return bool(only_literals or _ALWAYS.search(shape) or (itself and _EQUALS.search(shape)))

    def _is_exact(self) -> bool:
        compares = "!=" in self._gist if self.fails_when else _EQUALS.search(self._gist)
        return bool(compares) and not _TO_FLAG.search(self._gist)

    def _equals_a_flag(self) -> bool:
        is_denied = self.fails_when or re.search(r"(?i)not|!=", self._gist)
        return bool(_EQUALS.search(self._gist) and _TO_FLAG.search(self._gist) and not is_denied)

    @property
    def is_firm(self) -> bool:
        """Tell whether it asks for a value or an error, and not merely for something."""
        is_truthy = _TRUTHY.search(self._gist) and not _COMPARES.search(self._gist)
        return self.expects_error or not (is_truthy or _LOOSE.search(self._gist))

    def is_edit_of(self, earlier: "Expectation") -> bool:
        """Tell whether the two have the same names and literals, or differ in literals alone."""
        return self.words == earlier.words or _DATA.sub("", self._gist) == _DATA.sub("", earlier._gist)

    def _is_loose(self, earlier: "Expectation") -> bool:
        if self.fails_when:
            return self._gist.endswith(("==nil", "==0"))
        if re.search(r" in [(\[{]| or |\|\|", self._gist) and earlier.words < self.words:
            return not re.search(r" in | or |\|\|", earlier._gist)
        if _EQUALS.search(self._gist) and ".any" not in self._gist:
            return False
        truthy = _TRUTHY.search(self._gist) and not _COMPARES.search(self._gist) and self.words < earlier.words
        return bool(truthy or (_LOOSE.search(self._gist) and self.words - {"0"} <= earlier.words))

    def _tolerance(self) -> float:
        shape = self._gist
        if digits := _DIGITS.search(shape):
            return 0.5 * 10.0 ** -int(digits[1])
        found = _DISTANCE.findall(shape) or (_BOUND.findall(shape) if "abs(" in shape.lower() else [])
        default = 0.005 if "toBeCloseTo(" in shape else 0.0
        return max((float(number.replace("_", "")) for number in found), default=default)

    def blunter_than(self, earlier: "Expectation") -> str | None:
        """Say how this accepts more than the assertion that it replaced."""
        if self.expects_error and earlier.expects_error:
            widened = _ANY_ERROR.search(self._gist) and not _ANY_ERROR.search(earlier._gist)
            listed = "raises((" in self._gist.lower() and earlier.words < self.words
            return "accepts a broader error" if widened or listed else None
        if not self.words & earlier.words:
            return None
        same_subject = all(word in earlier.words or _TOLERANCE_WORD.fullmatch(word) for word in self.words)
        if same_subject and self._tolerance() > max(earlier._tolerance(), _NOISE):
            return "has a wider tolerance"
        only_exists = self.words == earlier.words and _EXISTS.search(self._gist)
        if (only_exists and earlier._equals_a_flag()) or (earlier._is_exact() and self._is_loose(earlier)):
            return "no longer checks an exact value"
        return None


def subject_words(node: Syntax) -> frozenset[str]:
    """Give the names and literals, without those of the assertion library: what stays the same in any style."""
    return frozenset(word for word in node.words if not _LIBRARY_WORD.fullmatch(word))
