"""Putting someone's words in the third person, as a sentence that stands alone."""

import re

from tars.extract.language.grammar import ADVERB, is_past_tense, third_person
from tars.extract.language.lexicon import FUNCTION_WORDS
from tars.recall.terms import fold
from tars.text import CJK, is_chinese

# "i" and "me" are words in these languages too.
_NOT_ENGLISH = re.compile(
    r"\b(?:ich|und|je|suis|che|sono|que|soy|tengo|gusta|eu|não|het|ik|och|jag|jeg|się|los|una)\b", re.I
)
_SELF = re.compile(
    rf"\b(?:(?P<short>i['’](?:m|ve|ll|d)|im|ive)|(?P<i>i) (?P<adverbs>(?:{ADVERB} )*)(?P<verb>[a-z'’]+)"
    rf"|(?P<other>my|me|(?<!the )(?<!\ba )mine|myself))\b",
    re.IGNORECASE,
)
_SHORT_FORMS = {"m": ("is", "are"), "ve": ("has", "have"), "ll": ("will", "will"), "d": ("would", "would")}
_AFTER_THEY = {"am": "are", "was": "were", "wasn't": "weren't"}
_AS_ONE_SAYS_IT = {"you(?:'re| are)": "I'm", "your": "my", "^you": "I", "you(?=')": "I"}
_WE = re.compile(r"\b(?:we|our|us)\b|我们|我們|咱", re.IGNORECASE)
LONGEST_WORDED = 2000  # characters of a stretch, which is more than a memory keeps
# What the user is called when no name is set.
_UNNAMED = "User"
# Labels that stand for a voice or a channel, not for a person.
NOBODY = ("", "Speaker", "Others")


def sentence(text: str) -> str:
    first = text.partition(" ")[0]
    text = text[0].upper() + text[1:] if first.islower() and first.replace("'", "").rstrip(",").isalpha() else text
    text = re.sub(r"\bi(?=['\s])", "I", text) if not _NOT_ENGLISH.search(text) else text
    return text if text.endswith(("?", "？")) else text + ("。" if re.search(rf"[{CJK}]", text) else ".")


def in_script_of(sample: str, simplified: str) -> str:
    """TARS's own Chinese words, in Traditional characters if the sample is."""
    han = "".join(filter(is_chinese, sample[:2000]))
    if fold(han) == han:
        return simplified
    import opencc

    return str(opencc.OpenCC("s2t").convert(simplified))


def name_for(speaker: str, text: str) -> str:
    if speaker != _UNNAMED:
        return speaker
    return "用户" if is_chinese(text) else "the user"


def says_we(text: str) -> bool:
    return bool(_WE.search(text))


def about(speaker: str, text: str, *, must_name: bool) -> str:
    """In the third person. With `must_name`, the speaker's name leads a text that has no "I" for it to replace."""
    if speaker in NOBODY:
        return text
    name = name_for(speaker, text)
    is_english = not is_chinese(text) and not _NOT_ENGLISH.search(text)
    named = in_third_person(f"I {lowered(text)}" if is_english and _lacks_its_subject(text) else text, name)
    if name in named or not must_name:
        return named
    return f"{name}：{named}" if is_chinese(text) else f"{name}: {lowered(named) if _WE.match(named) else named}"


def in_third_person(text: str, name: str) -> str:
    if is_chinese(text):
        return re.sub(r"(?<!自)我(?![们們国國])", lambda _: name, text)
    return text if _NOT_ENGLISH.search(text) else _in_english(text, name)


def with_you_named(text: str, name: str) -> str:
    """For English in which the speaker's "I" has already become a name."""
    if re.search(r"\b(?:i|they|their|them)\b", text, re.IGNORECASE):
        return text
    for you, own in _AS_ONE_SAYS_IT.items():
        text = re.sub(rf"(?<!-)\b{you}\b(?!-)", own, text, flags=re.IGNORECASE)
    return _in_english(text, name)


def _in_english(text: str, name: str) -> str:
    """The name at the first mention, and "they" after it, which takes the same verb forms as "I"."""
    is_named = False

    def reword(match: re.Match[str]) -> str:
        nonlocal is_named
        again, is_named = is_named, True
        if match["short"]:
            singular, plural = _SHORT_FORMS[match["short"].lower()[1:].lstrip("'")]
            return f"they {plural}" if again else f"{name} {singular}"
        if match["i"]:
            verb = match["verb"]
            return (
                f"they {match['adverbs']}{_AFTER_THEY.get(verb, verb)}"
                if again
                else f"{name} {match['adverbs']}{third_person(verb)}"
            )
        forms = {"my": (f"{name}'s", "their"), "me": (name, "them"), "mine": (f"{name}'s", "theirs")}
        return forms.get(match["other"].lower(), ("themself", "themself"))[again]

    return _SELF.sub(reword, text)


def _lacks_its_subject(text: str) -> bool:
    """As in "just passed my test". Not "cracked screen on the tablet", nor "born in Leeds"."""
    after = r"(?:my|our|an?|the|to|in|into|at|up|out|off|back|from|with|as|on|it|over|\w+ing|\d+)\b"
    opening = re.match(rf"(?:{ADVERB} )*([a-z]+) {after}", text, re.IGNORECASE)
    verb = opening[1].lower() if opening else ""
    return (
        is_past_tense(verb)
        and not verb.endswith(("en", "wn", "one"))
        and verb not in ("based", "married", "diagnosed", "raised")
    )


def lowered(text: str) -> str:
    """For the middle of a sentence. A name keeps its capital, as far as it can be told from a word."""
    first = text.partition(" ")[0].lower()
    is_word = first.partition("'")[0] in FUNCTION_WORDS or first.endswith(("ing", "ly")) or is_past_tense(first)
    return text[0].lower() + text[1:] if is_word else text
