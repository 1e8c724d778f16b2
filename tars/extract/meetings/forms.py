"""The forms of words in which people promise, ask, propose and announce."""

import re

from tars.extract.language.fluency import tidy
from tars.extract.language.lexicon import FUNCTION_WORDS, NOUN_VERBS, VERBS
from tars.text import is_question

NAME = (
    r"(?!(?:I|We|You|They|He|She|It|That|This|There|The|Some\w+|Every\w+|Who|What|And|But|So|Then|Can|Could"
    r"|Will|Would|Please|Also|Okay|Yes|Sure|Great|Good|Right|Thanks|\w+day|Tomorrow|Today)\b)[A-Z][a-z]+"
)
COMMITS = re.compile(
    r"\b(?:i'll|i will|i shall|i can(?!')|i could|i'm (?:going to|gonna|happy to|supposed to)|i am going to"
    r"|let me(?! know| have)|i (?:need|have) to|i'd (?:better|like to)|i've got to)\b\s*",
    re.I,
)
REQUESTS = re.compile(
    r"\b(?:(?:can|could|would|will|might) you(?: please|(?= mind)|(?! and))"
    r"|if you (?:could|can)(?= \w)|(?:i need|i'd like|i want) you to"
    r"|you(?:'ll| will)? (?:need|have) to|you(?: two| both| guys)?(?:'re| are) (?:going to|gonna)"
    r"|you(?:'ll| will)(?= be \w+ing| work)|^you (?:can|should)"
    r"|^you(?:'ll| will)(?! (?:have|get|see|be|receive|want|find)\b)|please(?= \w))\b\s*",
    re.I,
)
PROPOSES = re.compile(
    r"\b(?:let's|lets|let us|shall we|why don't we|why not|(?:how about|what if|should|can|could) we"
    r"|i(?: say| suggest| propose| vote| move|'m thinking) (?:that )?we(?: should)?"
    r"|we (?:should|could|can|might|ought to)(?![n']| not)"
    r"|we(?:'ll| will)|we(?:'re| are) (?:going to|gonna)|^i(?:'d| would)(?: rather)?(?! like| say| love)"
    r"|^what (?:i|we)'(?:d like to|d rather|ll) do is(?: to)?"
    r"|^what (?:i|we)'d like is(?: to)?|^(?:the|my) (?:plan|proposal|suggestion) is to)\s+",
    re.IGNORECASE,
)
NEEDS = re.compile(
    r"\b(?:(?:someone|somebody|we) (?:\w+ )?(?:needs? to|ha(?:s|ve) to|should)"
    r"|who(?:'ll| can| will| wants to)|(?:can|could) (?:someone|somebody|anyone))\s+",
    re.I,
)
_DECIDED = re.compile(
    r"(?:we(?:'ve| have)?|the team(?: has)?|it(?:'s| is| was)) (?:all )?(?:decided|agreed) (?:to|that|on"
    r"|not to) "
    r"|(?:the|our) (?:final )?decision is (?:to|that) |我们决定\w{3}"
    r"|(?:let's go|we'll go|we're going) with (?!that|it\b|this)\w",
    re.IGNORECASE,
)
ERRAND = "send|email|book|order|write|draft|prepare|update|fix|schedule|arrange|submit|contact|renew|cancel|phone"
_ASSIGNED = re.compile(
    rf"(?:(?:[Ii]|{NAME})(?:'ll| will) (?:{ERRAND})|{NAME} (?:{ERRAND})e?s) (?:the|an?|our|you the) \w"
)


def announced_kind(words: str) -> str | None:
    """The kind of note that a clause states outright, in one of the few ways that leave no doubt."""
    words = tidy(words)
    if is_question(words) or re.search(r"\b(?:if|last|ago|maybe)\b", words, re.IGNORECASE):
        return None
    return "decision" if _DECIDED.match(words) else "action" if _ASSIGNED.match(words) else None


def is_request(words: str) -> bool:
    return bool(
        REQUESTS.search(words)
        or re.search(r"^[^我]*(?:(?<![给給跟帮幫发發])[你您](?![们們]就)|麻[烦煩])|^[请請]", words)
    )


def is_order(words: str) -> bool:
    """As in "send me the outline", and unlike "order forms are late" or "leave that to me"."""
    first, second, *_ = [*words.lower().split(), "", ""]
    is_verb = first in VERBS or (first in NOUN_VERBS and second in FUNCTION_WORDS - {"is", "will", "of", "was", "has"})
    return is_verb and not re.match(r"leave .* (?:to|with) me\b|let me|see you", words, re.IGNORECASE)
