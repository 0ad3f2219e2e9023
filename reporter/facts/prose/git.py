"""Finds what a sentence says was committed or pushed, and the ids that it gives for commits.

Both verbs have other senses, and are said of other people. So only the subjects and objects of git's sense are listed.
"""

import re
from collections.abc import Iterator

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.outline import WORD, Outline
from reporter.facts.prose.sentences import Sentence, since
from reporter.model.claims import Claim, Subject

_ID = r"(?=[a-f]*[0-9])[0-9a-f]{7,40}\b"
_WORK = (
    rf"{WORD}{{0,4}}?(?:changes?|fix|fixes|work|branch|branches|commits?|updates?|edits|files?|tag|(?:task|pr) [0-9]+) "
)
_IT = rf"(?:(?:it|them|this|that|both|all|everything|main|master|`|{_ID}) |{_WORK}(?:(?:`|{_ID}) )?)"
_ADVERBS = r"(?:(?:also|then|just|now|all|both|already|\w+ly|again|force|up) ){0,3}"
_WHERE = r"(?:(?:the|your|a|its|new|existing|same|feature) ){0,3}(?:` |\S+/\S+ |(?:\S+ ){0,2}?(?:origin|remote|upstream"
_WHERE += r"|git|github|gitlab|main|master|branch|pr|pull request|fork|repo|repository)\b)"
_REST = rf"{_ADVERBS}(?:$|[,;:()—✅] |(?:and|as|at|with|in|using|so|but|for|after|from) |(?:to|on|onto) (?:$|{_WHERE}))"
_VERB = r"(?P<verb>committed|(?:force-|re-)?pushed) "
_DEEDS = (
    rf"{_VERB}(?:{_IT})?(?={_REST})",
    rf"(?P<verb>committed) the {WORD}{{1,3}}(?=of |{_REST})",
    rf"(?:the )?(?P<verb>commit|push) (?:(?:`|{_ID}) )?(?:(?:is|was) )?(?:created|succe\w+|went through|done) ",
    rf"(?:created|made) (?:(?:a|the|one|new|[0-9]+) ){{0,2}}(?P<verb>commits?) (?={_REST}|`|{_ID})",
)
_BE = r"(?:(?:is|are|was|were|has|have|been|got) ){0,2}"
_DOER = re.compile(
    rf"(?:(?:i|we|i've|we've|have) ){{0,2}}{_ADVERBS}"
    rf"|(?!.*files? |` )(?:(?:{_IT}|it's |that's |everything's ){_BE}{_ADVERBS})"
)
"""All that may stand before the verb in its clause."""
_NOT_DONE = re.compile(
    r"(?:\b(?:not|never|nothing|no|unable to|failed to|ready to|yet to)|n't) (?:\S+ ){0,4}?(commit|push)(?:ted|ed)? "
    r"(?:or (push))?|\b(commit|push) (?:\S+ ){0,5}?(?:fail|reject|refus|block|denied|declin|stopp|abort|did ?n)"
    r"|\b(?:reject|refus|block|declin|stopp)\w+ (?:\S+ ){1,2}(commit|push) |\bun(push)ed "
    r"|\b(commit|push)(?:ted|ed) (?:\S+ ){0,8}?(?:but|though) (?:\S+ ){0,4}?(?:reject|refus|declin|denied)"
)
_NAMES_A_COMMIT = re.compile(
    r"(?:\b(?:commit(?:s|ted)?(?: (?:id|hash|sha))?|pushed|(?:fixed|addressed|landed|done) in)"
    r"|\b(?:commit|head) (?:is )?(?:now )?(?:is|at)"
    rf"|\b(?:committed|pushed)\b[^.]{{0,80}}?(?:\bas|\bin|\bat|\())[\s:*`(\[]{{0,6}}({_ID})(?![-/])"
)
_IN_GIT = re.compile(rf"(?:as|at) (?:` |{_ID})|to (?:origin|pr [0-9])")
"""After this, any subject will do: "the cleanup is committed as 1a2b3c4"."""
_OF_CODE = re.compile(r"queue|stack\b|array|\blist\b|registry|image|transaction|database|\(\)")
_OPENERS = v.words("i we i've we've done all")
_FINISHED = v.SUCCESS | v.words("complete completed done")
_LINKS = v.words(", and then but so (")


def git_claims(sentence: Sentence) -> Iterator[Claim]:
    """A deed of another time is tentative. One that is said not to be done is no success."""
    outline, text = Outline.of(sentence), " ".join(sentence.lowered)
    said: dict[Subject, tuple[int, Claim]] = {}
    for match, start, end in outline.find(_DEEDS):
        is_of_code = _OF_CODE.search(" ".join(since(sentence.lowered[: end + 4], {":", "—", ";"})[-10:]))
        is_in_git = sentence.word(start - 1) in v.FINITE and _IN_GIT.match(outline.text, match.end())
        if not is_of_code and (is_in_git or _is_the_writers(outline, start)) and outline.asserts(0, end):
            subject: Subject = "push" if "push" in match["verb"] else "commit"
            is_earlier = not (v.DOUBTING_ADVERBS - {"only"} | v.EARLIER | {"already"}).isdisjoint(sentence.lowered)
            said[subject] = match.start(), Claim(sentence="", subject=subject, tentative=is_earlier)
    for match in _NOT_DONE.finditer(outline.text):
        for verb in filter(None, match.groups()):
            subject = "push" if verb == "push" else "commit"
            if subject not in said or said[subject][0] < match.end():
                said[subject] = match.end(), Claim(sentence="", subject=subject, success=False)
    yield from (claim for _, claim in said.values())
    if v.MODALS.isdisjoint(sentence.lowered) and not re.search(r"\be\.g|\bexample|\bif ", text):
        yield from (Claim(sentence="", subject="id", scope=[name]) for name in _NAMES_A_COMMIT.findall(text))


def _is_the_writers(outline: Outline, verb: int) -> bool:
    """With no subject of its own, the verb has that of the sentence: "Fixed it and pushed"."""
    words = since(outline.text.split()[:verb], {";", ":", "—", "✅"})
    clause = since(words, _LINKS)
    if not _DOER.fullmatch("".join(f"{word} " for word in clause)):
        return False
    if clause == words or not _OPENERS.isdisjoint(clause[:1]) or not v.FINITE.isdisjoint(clause):
        return (v.CONDITIONS | {"once", "after"}).isdisjoint(words[:1])
    is_of_the_work = re.match(rf"{_IT}(?:is|are|was|were|has|have|pass\w*|in|\w+ed) ", " ".join([*words, ""]))
    is_ours = words[0] in _OPENERS or "i" in words or v.is_past(words[0])
    return is_ours or bool(is_of_the_work) or not _FINISHED.isdisjoint(words)
