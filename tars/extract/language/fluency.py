"""Speech as it would have been written: without fillers, false starts, hedges and run-ons."""

import re

from tars.extract.language.clauses import word_count
from tars.extract.language.lexicon import AUXILIARIES, CONJUNCTIONS, DETERMINERS, FUNCTION_WORDS
from tars.extract.language.wording import LONGEST_WORDED
from tars.recall.terms import content_terms
from tars.text import CJK, one_line, sentences

MOST_WORDS = 24  # in a note

_OPENING = re.compile(
    r"^(?:(?:and|but|so|also|oh|ok|okay|well|yeah|yep|yes|sure|right|alright|fine|great|good|then|anyway|btw|fyi|ps"
    r"|ugh|actually|honestly|basically|because|cos|which means|i mean|you know|by the way|for the record"
    r"|just so you know|(?:please )?(?:remember|note|keep in mind)(?: that|:)|(?:please )?remember(?= (?:i|my|the"
    r"|we)\b))(?![\w'-])[\s,:.!]*(?=\S)(?!now\b|of\b|as\b|to\b|far\b)|(?:那个|那就|那行|好的|好嘞|所以|然后|对了|另外"
    r"|不过|但是|其实|记住|记一下|顺便说一下|[嗯啊哦哎])[\s，,：:]*|[那行好对][\s，,]+)+",
    re.IGNORECASE,
)
_HESITATION = re.compile(r"\b(?:u+[mh]+|erm?|hmm+|mm+)\b,? ?", re.IGNORECASE)
_STUTTER = re.compile(r"\b(?!had|that|very)([a-z']+(?: [a-z']+)?)(?:,? \1\b)+", re.IGNORECASE)
_CLOSING = re.compile(r"(?:[\s,;:.!…，。；：！、~\-–—]|\b(?:btw|lol|haha|tbh|fyi|by the way)\b)+$", re.IGNORECASE)
_SPELLED_OUT = {"gonna": "going to", "wanna": "want to", "gotta": "got to", "'em": "them", "'cause": "because"}
_INFORMAL = re.compile(rf"(?<![\w'])(?:{'|'.join(_SPELLED_OUT)})\b", re.IGNORECASE)
_FILLER = re.compile(
    r"(?:, )?\b(?:mm-hmm|uh-huh|yeah|(?<!do )(?<!let )(?<!if )(?<!did )(?<!as )you know(?! (?:how|that|who|if)\b)"
    r"|i mean|i guess|i suppose|i dunno|basically|actually|obviously|honestly|literally|frankly|definitely"
    r"|(?<!\ba )(?<!the )(?<!what )(?<!this )(?<!that )(?<!any )(?<!some )(?<!which )(?:sort|kind) of|kinda|sorta"
    r"|or (?:something|whatever)(?: like that)?(?=[,.?]|$)|and stuff(?: like that)?|to be honest|if that's (?:ok|okay)"
    r"|i don't know(?=,)|(?:it )?(?:looks|sounds|seems) like(?= we)|for example|pretty much|unfortunately)\b,?"
    r"|, (?:like|well|okay|yeah|right|say|sorry),|\blike(?=,)"
    r"|(?:就是说|就是說|怎么说呢|说实话|說實話|说白了|[嗯呃]+|(?:那[个個]){2,})[，,]?"
    r"|(?<=, )say (?=by )|(?<![酒网網])[吧啊呀](?=，)|(?<=[，,])(?:那[个個]|这个|就是)[，,]",
    re.IGNORECASE,
)
_HEDGE = re.compile(
    r"\b(?:(?:i|we) (?:really )?(?:think|reckon|feel)(?: that)?(?= (?:we|it|the|you|i|that|they|there|if)\b)"
    r"|i think(?! (?:about|of|so)\b)|(?<!not )just|maybe|probably|perhaps|really|go ahead and)\b,? ?"
    r"|我[觉覺]得|我看(?=[就还還])",
    re.IGNORECASE,
)
_TAG = re.compile(
    r"(?:,? (?:then|though|please|anyway|for me|if you (?:can|like|could))"
    r"|, (?:yeah|yes|right|okay|ok|so|well|(?:is|are|do|does|wo|did|ca|have|shall|will)(?:n't)? (?:it|we|you|they))"
    r"|[，,]?(?:可以|行|好|对|對)[吗嗎吧不]|[，,]就[这這][么麼]定了|(?<!酒)(?<!网)[吧啊呀哈啦嘛呗])+[?？]?$",
    re.IGNORECASE,
)
# A lone letter, or the start of the word that follows.
_BROKEN_WORD = re.compile(
    r"(?<![\w'.-])(?:(?<!plan )(?<!option )(?<!vitamin )(?![aix])[a-z](?= [a-z])"
    r"|(?:th|wh|sh)|[a-z]+-(?= (?!and|or))"
    r"|(?P<start>[a-z]{2,5})(?= (?P=start)(?!s\b)[a-z])|^[A-HJ-Z](?= (?:oh|and|so|the|we|you)\b))(?![\w'.-]) ?"
)
_REPEAT = re.compile(r"\b(?!had |very )([a-z']+(?: [a-z']+){0,3})(?:,? \1(?![\w'-]))+", re.IGNORECASE)
# One article, or one subject, given up for another.
_RESTART = re.compile(
    r"\b(?:(?:the|an?),? (?=(?:the|an?|our|this) )|(?:i|we|it|they|that|you)'(?:s|re|ll|m|ve|d),? "
    r"(?=(?:i|we|they)\b|(?:it|that|you)')|(?:i|we),? (?=(?:i|we)\b))"
)
# Where a sentence turns to its reasons, or to something else.
_TURNS_AWAY = re.compile(
    r",? (?:because|cos|since (?=we|it|they)|so that|which (?:is|means)|seeing as)\b|, (?:so|but|as|and so)\b"
    r"|, (?=(?:they|it|he|she|i|that)(?:'[smrv]| ha| is| are| was| go))"
    r"|,? and (?=you')|,(?: and then \w+,)? (?=(?:how|what|where) (?:are|do|is) )"
    r"| so (?=(?:i|we|you|it|that|they)\b)|[，,](?:因[为為]|反正|免得|省得|不然)",
    re.IGNORECASE,
)
_PAUSE = re.compile(r"[,;，；]| (?=(?:and|but|so|which|where|when|if) )")
_NO_CUE = re.compile(r"(?!)")
_CANNOT_END = DETERMINERS - {"her", "this", "that", "these", "those", "some", "each", "another"} | CONJUNCTIONS
_CANNOT_END |= {"t", "s", "i", "we", "it's", "we're", "like"}


def tidy(words: str) -> str:
    """Without fillers, stutters, and what joined it to the sentence around it."""
    text = _STUTTER.sub(r"\1", _HESITATION.sub("", one_line(words).replace("’", "'")))
    text = re.sub(rf"(?<=[{CJK}]) (?=[{CJK}])", "，", text)
    return _without_ending(_CLOSING, _OPENING.sub("", text)) or one_line(words)


def _without_ending(ending: re.Pattern[str], text: str) -> str:
    """It is looked for near the end alone. From every place, a long run of dots would take minutes."""
    found = ending.search(text, max(len(text) - 200, 0))
    return text[: found.start()] if found else text


def fluent(words: str) -> str:
    text = _INFORMAL.sub(lambda match: _SPELLED_OUT[match[0].lower()], tidy(words))
    text = _BROKEN_WORD.sub(lambda match: match[0] * _is_a_word(match["start"]), _FILLER.sub("", text))
    text = _RESTART.sub("", _REPEAT.sub(r"\1", " ".join(text.split())))
    text = re.sub(r"^[\s,，]+| (?=[,.?])|,(?=\s*[,.?])", "", text)
    return _finished(_without_ending(_TAG, tidy(text))) or tidy(words)


def unhedged(text: str) -> str:
    """For what was settled, however carefully it was put."""
    return tidy(_HEDGE.sub("", text)) or text


def core(text: str, cue: re.Pattern[str] = _NO_CUE) -> str:
    """One sentence's worth of a stretch, from the cue on if it is long. Its reasons are left out."""
    text = text[:LONGEST_WORDED]
    parts = [fluent(text[start:end]) for start, end in sentences(text)] or [text]
    best = max(parts, key=lambda part: min(len(content_terms(part)), 6) + 4 * bool(cue.search(part)))
    pieces = [piece.strip(" ,") for piece in _TURNS_AWAY.split(best)]
    told = [piece for piece in pieces if len(content_terms(piece)) >= 2]
    if told:
        best = next((piece for piece in told if cue.search(piece) and len(content_terms(piece)) > 2), told[0])
    if word_count(best) > MOST_WORDS and (found := cue.search(best)):
        best = best[found.start() :]
    if word_count(best) > MOST_WORDS:
        cuts = [each.start() for each in _PAUSE.finditer(best) if 6 <= word_count(best[: each.start()]) <= MOST_WORDS]
        best = best[: max(cuts, default=len(best))]
    return _finished(tidy(best)) or text


def _is_a_word(start: str | None) -> bool:
    """There is no false start in "to town", nor in "car cargo", but there is in "deci decisions"."""
    return start is not None and (start in FUNCTION_WORDS or (len(start) > 2 and start[-1] not in "aiu"))


def _finished(text: str) -> str:
    """Without the start of a thought that was never finished."""
    words = text.split(" ")
    while words and words[-1].lower().strip(",") in _CANNOT_END:
        words.pop()
        while words and words[-1].lower() in AUXILIARIES | {"to", "with", "for"}:
            words.pop()
    return " ".join(words).rstrip(",")
