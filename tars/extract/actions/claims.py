"""Finding where someone says that a thing is done: "I sent it", "the quote went out", "报告已经发了"."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tars.extract.actions.errands import chinese_verbs, deeds_of
from tars.extract.language.clauses import plain
from tars.extract.language.grammar import is_past_tense
from tars.recall.terms import fold, terms
from tars.text import is_chinese, is_question, sentences, trimmed

LONGEST_CLAIM = 240  # characters
LONGEST_READ = 2000  # characters that are read of a turn that says yes, and of the question before it

_PARTS = re.compile(
    r"[;；]|,? (?=(?:but|although|though|so|and (?:i|we|they|he|she|it|the|now|then|should))\b)"
    r"|, (?=(?:i|we|can|could|did|still|just)\b)"
    r"|[，, ](?=但|不过|就是|就等|还|你|等)|(?<=了)[，, ](?![就再])",
    re.IGNORECASE,
)
_NOT_DONE = re.compile(
    r"n't\b|'ll\b|\b(?:not|never|nobody|no one|nothing|none|havent|hasnt|didnt|if|once|when|whether|until|unless"
    r"|as soon as|will|shall|would|should|could|might|must|may have|gonna|going to|wish|hope\w*|nearly|almost|half\w*"
    r"|most(?:ly)?|part(?:ly|ially)?|thought|suppos\w+|assum\w+|imagine|make sure|needs?|wants?|tomorrow|wrong"
    r"|last (?:time|year)|usually|always|so far|of the (?:two|three|four|five|\d+)|be|being|gets?|getting)\b"
    r"|没|未|别|如果|要是|假如|等.*[再就]|(?<![年周开晚例展布])会(?![议计员场])|(?<![纪摘概主重])要(?![求点])|将|忘|准备|打算|明天|后天|下周|马上|快|差不多|一半|部分|以为|希望|记得|应该"
    r"|了(?:我?就|再|以?后|之后|的话)|正在|还在|不了|去年|错"
)
_WENT_OUT = re.compile(r"\b(?:went|gone) (?:out|off|in|over|through)\b|(?:'s|\bis|\bare) (?:out|in the post)\b")
_WENT_LIVE = re.compile(r"(?:'s|\bis|\bare|\bwent) (?:now )?(?:live|online|up on)\b")
_DID_DO = re.compile(r"\b(?:i|we) did ([a-z]+)")
_FINISHES = {"done", "did", "finished", "completed", "sorted", "handled", "dealt", "wrapped"}
_TOOK_CARE = re.compile(r"\b(?:took|taken) care of\b")
_CHINESE_DONE = re.compile(r"(.)(?:好|完|过|掉|出去|过去|上去|下来|给.{1,6}?)?[了啦]|已经?(?:.{0,8})")
_CHINESE_FINISHES = re.compile(r"搞定|完成|办妥|[弄办做搞理][好完]|已处理|处理了")
_YES = re.compile(r"(?:oh |um |uh )?(?:yes|yeah|yep|yup|i did|i have|we did|we have)\b|[嗯对是]的?\b")
_SUPPOSES = re.compile(r"\b(?:if|suppose|imagine)\b|如果|要是", re.IGNORECASE)
_ASKS_YOU = re.compile(r"了没有?\W*$|\b(?:did|have|has) you\b", re.IGNORECASE)
_ASKS_IF_DONE = re.compile(r"\b(?:did|have|has) (?!we (?:got|decide))\w+ |\bis .* (?:done|\w+ed|sent)\b|了[吗没]")


class Claim(NamedTuple):
    start: int
    end: int
    verbs: frozenset[str]  # stems, and the families that they belong to; none if it only says "done"
    is_own: bool  # the speaker says that they did it


def claims_in(text: str, before: str = "") -> Iterator[Claim]:
    """`before` is the turn before, which a bare "yes" answers."""
    for number, (start, end) in enumerate(_parts(text)):
        if end - start > LONGEST_CLAIM or _NOT_DONE.search(words := plain(text[start:end])):
            continue
        verbs = _chinese_claim(words) if is_chinese(words) else _english_claim(words)
        if verbs is None and not number and _YES.match(words) and not _NOT_DONE.search(fold(text[:LONGEST_READ])):
            verbs = _asked_about(before) if len(words.split()) <= 6 else None
        if verbs is not None:
            yield Claim(start, end, verbs, is_own=bool(re.search(r"\bi\b|我(?!们)", words)))


def _parts(text: str) -> Iterator[tuple[int, int]]:
    for start, end in sentences(text):
        cuts = [start, *(match.end() for match in _PARTS.finditer(text, start, end)), end]
        for first, last in pairwise(cuts):
            part = text[first:last]
            if not is_question(part) and not _ASKS_YOU.search(part):
                yield trimmed(text, first, last)
            if _SUPPOSES.search(part):  # "if it comes, I sent it" is not cut loose from its "if"
                break


def _english_claim(words: str) -> frozenset[str] | None:
    if _TOOK_CARE.search(words):
        return frozenset()
    verbs = [*_DID_DO.findall(words)] + ["send", "publish"] * bool(_WENT_OUT.search(words))
    verbs += ["publish"] * bool(_WENT_LIVE.search(words))
    for match in re.finditer(r"[a-z]+", words):
        word, lead = match[0], words[: match.start()]
        is_past = (word in _FINISHES or is_past_tense(word)) and word not in ("was", "were", "had", "been")
        # After "the" or "you" it describes something, or is no news: "the signed copy", "the one you sent".
        is_aside = re.search(r"\b(?:the|an?(?: \w+)?|my|our|your|you|you've|that|which|who|well|to) $", lead)
        if is_past and not is_aside and not re.match(r" (?:us|me)\b", words[match.end() :]):
            if word == "did" and not re.search(r"\b(?:i|we)(?: already| just)? $", lead):
                continue
            if word in _FINISHES and not verbs:
                return frozenset()
            verbs.append(word)
    return _with_families(verbs) or None


def _chinese_claim(words: str) -> frozenset[str] | None:
    if _CHINESE_FINISHES.search(words):
        return frozenset()
    if not (marked := [match[1] or "" for match in _CHINESE_DONE.finditer(words)]):
        return None
    return _with_families([*chinese_verbs().findall(words), *filter(None, marked)]) or None


def _asked_about(before: str) -> frozenset[str] | None:
    """The verbs of a closing question such as "did you send it?"."""
    for start, end in sentences(before)[-1:]:
        question = fold(before[start:end][-LONGEST_READ:])
        if asked := _ASKS_IF_DONE.search(question):
            if is_chinese(question):
                return _chinese_claim(question)
            if re.search(r"\b(?:done|finish\w*|sort\w*)\b", question):
                return frozenset()
            return _with_families(re.findall("[a-z]+", question[asked.start() :])[2:7])
    return None


def _with_families(verbs: list[str]) -> frozenset[str]:
    return frozenset(name for verb in verbs for name in (*terms(verb)[-1:], *deeds_of(verb)))
