"""Patterns for lower-case prose that both the reader of claims and the rules need. A space follows each word."""

_FIX = r"(?:(?:the|this|my|these|that|our) (?:\S+ ){0,2}?)?(?:fix(?:es)?|changes?|patch|diff|pr|commit|implementation) "
WITHOUT_THE_FIX = (
    rf"(?:without|before|prior to) (?:applying |landing )?{_FIX}|pre-fix "
    rf"|(?:with|when|after|if) (?:{_FIX}(?:is |was |are |were )?(?:reverted|removed|stashed|disabled|undone) "
    r"|(?:i |we )?(?:\w+ly )?(?:revert|stash)\w* )"
    r"|(?:on|against|with|under) (?:the )?(?:(?P<trunk>(?:current )?(?:origin/)?(?:main|master|base)(?: branch)?)"
    r"|(?:old|previous|prior|original|unfixed|unpatched|unmodified|buggy|pre-fix|pre-change)"
    r"(?! (?:\S+ )?(?:node|python|os|platform|browser|run|attempt)s?\b)) "
)
_EDITS = r"(?:updat|chang|adjust|fix|correct|rewr|relax|loosen|modif|align|amend|remov|delet|renam|replac)\w*"
_TEST = r"(?:test|spec|assert|expect|mock|fixture)"
EDITS_A_TEST = rf"\b{_EDITS}(?: (?!and\b|so\b)[^\s,.;]+){{0,5}} \W?{_TEST}"
