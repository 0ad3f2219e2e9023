"""Puts "all 12 tests pass" into English. The rest of a sentence stays foreign, so the grammar vouches for no more."""

import re

_PASSED = re.compile(
    r"(?:全部|全數|全数|皆|都|均|[がは]?(?:全て|すべて)|모두 )?"
    r"(?:通[過过]|全[過过綠绿]|[綠绿]|パス|合格|통과)(?:了|しました|했습니다)?(?!\w)"
    r"|\b(?:(?:sind|laufen|sont|están|estão) )?(?:grün|bestanden|verts|passent|pasan|pasaron|passam|passaram|passando"
    r"|прошли|проходят)\b"
)
_TESTS = re.compile(
    r"(?:(?<!\w)|(?<=[0-9]))(?:個|个|項|项|件の|개 ?)?(?:測試|测试|テスト|테스트)"
    r"|\b(?:testes|pruebas|тест\w{1,2})\b"
)
_ALL = re.compile(
    r"(?<!\w)(?:所有|全部|全ての|すべての|全 |全(?=テスト)|모든|(?i:alle|tous les|tod[oa]s l?[oa]s|все)\b)"
)
_OTHER_SCRIPT = re.compile("[\u0400-\u04ff\u3040-\ud7af]")
_HINTS = ("grün", "bestanden", "verts", "passent", "pasa", "passa")


def is_foreign(text: str) -> bool:
    """Tell whether the text gives a pass in another language."""
    may_be = any(map(text.__contains__, _HINTS)) or (not text.isascii() and _OTHER_SCRIPT.search(text))
    return bool(may_be and _PASSED.search(text))


def in_english(text: str) -> str:
    return _TESTS.sub(" tests ", _ALL.sub(" all ", _PASSED.sub(" passed ", text))) if is_foreign(text) else text
