"""Wording a meeting's decisions and actions as what will be done, and by whom."""

import re

from tars.extract.language.fluency import tidy
from tars.extract.language.grammar import has_a_verb, plain_form
from tars.extract.language.lexicon import NUMBERS
from tars.extract.language.wording import NOBODY, in_third_person, lowered, name_for
from tars.extract.meetings.forms import COMMITS, NEEDS, PROPOSES, REQUESTS, is_order, is_request
from tars.recall.terms import content_terms
from tars.text import is_chinese

_ANNOUNCES = re.compile(
    r"^(?:(?:(?:that's|it's) (?:decided|settled|agreed)(?: then)?"
    r"|(?:final )?decision(?: made)?|decided|agreed|action(?: item)?"
    r"|to ?do)\s*[,:.]|(?:(?:the|our|my) (?:final )?(?:decision|conclusion) is"
    r"|we(?: have|'ve| are|'re)? (?:all )?(?:agreed|decided)) that"
    r"|(?:the (?:other |next |last |main )?|one (?:more|other) |another )(?:thing|point) is(?: that)?"
    r"|(?:what|all) i'm saying is|i'm saying(?: that)?|in that case|[照按][你您][说說]的[办辦]?(?=，)"
    r"|that(?= we )|我?建[议議]|要不然?|不如|能不能|(?:那就)?[这這][么麼]定了?(?=，)"
    r"|我们的结论是|待[办辦](?:事[项項])?[:：]|(?:决定|決定|结论)[:：])[\s,，]*(?=\S)",
    re.I,
)
_CHOSEN = "we will go with "
_OPENS_WITH_A_TIME = re.compile("[今明后後下这這本周週星礼禮].{0,4}[天晚早午周週一二三四五六日前]")
_TOPIC = re.compile(r"((?:the|my|our|your)(?: [\w'-]+){1,3}),? ", re.IGNORECASE)
# "The order will be in the post" is to have it there.
_WILL_BE = re.compile(r"(they|it|(?:the|an?|your|our)(?: [\w-]+){1,3}?)(?:'ll| will) be (?!\w+ing\b)", re.IGNORECASE)
# Ways of taking something on, or of asking for it, that have no verb of their own.
_VERBLESS = {
    r"(?:leave (?P<a>.+?) (?:to|with) me|(?P<b>.+?)(?:'s| is| are) (?:mine|on me|my job|yours)"
    r"|(?P<c>.+?) i can take|put me down for(?= ))\b": "handle",
    r"(?:you'll|you will) (?:have|get|see) (?!.* from (?!me\b))"
    r"|(?:i|we)(?:'d|'ll)? (?:need|want|like) (?!to |you )": "provide",
}


def action_note(words: str, speaker: str, owner: str | None, called: str, listener: str | None) -> str:
    """`called` is a pattern for the owner's name. `listener` is who "you" is, if that is certain."""
    words = _ANNOUNCES.sub("", words)
    is_own = owner == speaker or (owner is None and not is_request(words))
    if is_chinese(words):
        return _in_chinese(words, speaker, owner, called, listener if is_own else owner)
    task = _task(words, called)
    addressed = re.search(rf"{called}[,:]? (?!(?:\w+ )?(?:will|can|is|are|and)\b)(?=\w+ \w+ )", words, re.IGNORECASE)
    if addressed and not (task or is_own or re.search(r"\b(?:and|to|with|for|from|the) $", words[: addressed.start()])):
        words = words[addressed.end() :]  # what comes before the name answers someone else
        task = _task(words, called)
    text = _without_you(task or words, is_own, listener)
    name = name_for(owner, words) if owner else ""
    if task and is_own and owner:
        return in_third_person(f"I will {text}", name)
    text = text if speaker in NOBODY else in_third_person(text, name_for(speaker, words))
    if not owner or (not task and name in text):
        return text
    return f"{name} will {text}" if task else f"{name}: {lowered(text)}"


def decision_note(words: str) -> str:
    words = tidy(_ANNOUNCES.sub("", words))
    if is_chinese(words):
        return re.sub(r"^(?:那|就)+(?![个個些边邊里间間是])", "", words).replace("咱们", "我们").replace("咱", "我们")
    words = re.sub(r"^(?:(?:how|what) about (?!we )|i'd like (?!to |you )|i move (?=an? ))", _CHOSEN, words, flags=re.I)
    words = re.sub(r"(?:^|(?<=, ))([^,]{3,40}) it is(?=,|$)", lambda each: _CHOSEN + lowered(each[1]), words)
    words = re.sub(r"^(?:can|could|may) i (?=\w)", "I can ", words, flags=re.IGNORECASE)
    proposal = PROPOSES.search(words)
    if proposal and not re.match(r"(?:i|we|you|it|they|the)\b", words[proposal.end() :]):  # which is a false start
        lead = words[: proposal.start()]
        return f"{lead * bool(content_terms(lead))}we will {words[proposal.end() :]}"
    order = re.sub(r"^we (?!have|need|want|agree|think|know)", "", words, flags=re.IGNORECASE)
    if is_order(order):
        return f"we will {order[0].lower()}{order[1:]}"
    return f"{_CHOSEN}{words[0].lower()}{words[1:]}" if _only_names(words) else words


def _only_names(words: str) -> bool:
    """As in "two flat rooflights instead"."""
    tokens = re.findall(r"[\w'-]+", words.lower())
    opens = bool(tokens) and (tokens[0] in {"the", "a", "an", *NUMBERS} or tokens[0].isdigit())
    return opens and len(tokens) <= 8 and not has_a_verb([word for word in (*tokens, ".") if word != "instead"])


def _task(words: str, called: str) -> str | None:
    """What is to be done, from its verb on."""
    words = (
        re.sub(rf",? {called}\??$", "", words, flags=re.IGNORECASE) if is_request(words) or is_order(words) else words
    )
    named = re.match(rf"(?:the |our )?{called}(?: {called})*[,:]? ?", words, re.IGNORECASE)
    rest = words[named.end() :] if named else words
    for pattern, verb in _VERBLESS.items():
        if (match := re.match(pattern, rest, re.IGNORECASE)) and not re.search(rf"\b(?:you|{called}) to ", rest, re.I):
            thing = next(filter(None, match.groups()), "")
            is_promised = thing and COMMITS.search(rest, match.end())
            if content_terms(thing) or not is_promised:
                return f"{verb} {lowered(thing)}{'' if is_promised else rest[match.end() :]}"
    if (ready := _WILL_BE.match(rest)) and not COMMITS.search(rest):
        return f"have {re.sub('^they$', 'them', lowered(ready[1]))} {rest[ready.end() :]}"
    rest = re.sub(r"^do (?=\w+)", lambda each: each[0] * (not is_order(rest[3:])), rest, flags=re.IGNORECASE)
    if is_order(rest) and not COMMITS.search(rest):
        return rest[0].lower() + re.sub(r",? (?:will|would|can|could) you\b.{0,12}$", "", rest[1:])
    opener = REQUESTS.search(rest) or COMMITS.search(rest) or NEEDS.match(rest) or PROPOSES.match(rest)
    opener = opener or re.search(rf"{called},? (?:to|will|is going to) ", rest, re.IGNORECASE)
    if named and not opener:
        opener = re.match(r"(?:'ll|will|to|can|should|needs to|is going to|is to|ha(?:s|ve) to) ", rest)
    if opener:
        task = re.sub(r"^(?:(?:also|then|please) )+", "", rest[opener.end() :])
        if topic := _TOPIC.fullmatch(rest[: opener.start()]):  # "the letter I'll do by Sunday"
            task = re.sub(r"^\w+(?=$| (?:by|on|myself|to\w+)\b)", lambda verb: f"{verb[0]} {lowered(topic[1])}", task)
        return re.sub(r"^(?:mind|be) (\w+ing)\b", lambda each: plain_form(each[1]), task) or None
    subject = re.match(r"(?:i|you) ", rest, re.IGNORECASE)
    first, _, others = rest[subject.end() if subject else 0 :].partition(" ")
    task = f"{plain_form(first) if named else first.lower()} {others}".strip()
    return task if is_order(task) else None


def _without_you(text: str, is_own: bool, listener: str | None) -> str:
    if not is_own:
        text = re.sub(r"^(?:you|and) ", "", text, flags=re.IGNORECASE)
        text = re.sub(r"\b(to|for|with|give|send) you\b", r"\1 them", text)
        forms = {"your": "their", "yours": "theirs", "yourself": "themself", "you": "they"}
        return re.sub(r"\byou(?:r|rs|rself)?\b", lambda each: forms[each[0].lower()], text, flags=re.IGNORECASE)
    text = re.sub(r"\byour\b", lambda _: f"{listener}'s" if listener else "the", re.sub(r" myself\b", "", text))
    text = re.sub(r" (?:to|with|for) you(?: all| both| guys)?\b(?!')", "", text) if not listener else text
    return re.sub(
        r"(?<!\band)(?<!\bso)(?<!\bif)(?<!,) you(?: (?:all|both|guys))?\b(?!'| (?:can|are|have|need|want))",
        lambda _: f" {listener or 'the others'}",
        text,
    )


def _in_chinese(words: str, speaker: str, owner: str | None, called: str, listener: str | None) -> str:
    """The pronouns become names. "票我来买" is "票由小雷来买"."""
    if not owner:
        return words
    words = re.sub(r"交[给給]([我你您])(?:吧|来|來)?(?=，|$)", r"\1负责", words) if "把" not in words else words
    is_subject = re.match(rf"由?{called}(?![，,])", words, re.IGNORECASE)
    words = re.sub(
        rf"^由?{called}[，,]?[请請]?|(?:得?麻[烦煩]|^[请請])(?=.)|(?<=[你您])(?:能不能|能|可以|得)",
        "",
        words,
        flags=re.I,
    )
    own = rf"(?<![给給跟帮幫还還到]){'我(?![们們])' if owner == speaker else '[你您][们們]?'}(?!，|$)"
    doer = re.search(rf"{own}|{called}", words, re.IGNORECASE)
    head, tail = (words[: doer.start()], words[doer.end() :]) if doer else ("", words)
    name = name_for(owner, words)
    if _OPENS_WITH_A_TIME.fullmatch(head):  # and not with a topic
        head, tail = "", head + tail
    if doer or is_subject or (_OPENS_WITH_A_TIME.match(words) and not re.search("[我是，]", words)):
        text = f"{head.rstrip('由')}{'由' * (head[-1:] not in ('', '，'))}{name}{re.sub(own, '', tail)}"
    else:
        text = words if owner == speaker and "我" in words else f"{name}：{words}"
    text = re.sub(r"[你您][们們]", "大家", text)
    text = text.replace("您", "你").replace("你", listener or "对方")
    return text if speaker in NOBODY else in_third_person(text, name_for(speaker, words))
