"""The words of an answer without a model: what was noted, or memory quoted with its speaker and date."""

import re
from collections.abc import Sequence

from tars.dates import spoken_date
from tars.memory.closings import Closing
from tars.memory.records import Memory
from tars.memory.reminders import Reminder
from tars.personas import DEFAULT_PERSONA
from tars.recall.hits import SHORT_ID, Hit
from tars.text import asks_only, clip, is_chinese, one_line

# A second quote is worth showing only if it is nearly as good as the first.
NEARLY_AS_GOOD = 0.75
QUOTE_TOKENS = 120

_ABOUT_USER = re.compile(
    r"\b(?:(?:know|remember|learn(?:ed|t)|tell me)(?: \w+)? about (?:me|myself)|who am i)(?: so far| now)?\W*$"
    r"|(?:关于|關於)我[，,]?你|(?:了解|瞭解|知道|记得|記得)(?:关于|關於)?我的?(?:什么|什麼|多少|哪些)(?:事|信息)?\W*$"
    r"|你[对對]我(?:有什么|有什麼)?(?:了解|瞭解)|我是[谁誰]\W*$",
    re.IGNORECASE,
)
_WORDS = {
    "noted": ("Noted:", "记下了："),
    "kept": ("Kept, though I saw nothing in it to note.", "已保存，不过其中没有需要记下的要点。"),
    "pending": ("Kept. I will take notes once my model has loaded.", "已保存。模型加载完成后再整理要点。"),
    "unkept": ("Off the record, so I keep none of that.", "当前不记录，这些内容不会保存。"),
    "forgotten": ("Done: that is forgotten.", "好的，已经忘掉了。"),
    "attached": (
        "Without a model I cannot read a file: import it to search it.",
        "没有模型时我无法阅读文件：导入后即可搜索。",
    ),
    "found": ("From memory:", "我记得："),
    "user": ("What I know about you:", "关于你，我记得："),
    "reminder": ("Reminder: ", "提醒："),
    "closing": (
        "Is this done? “{action}” To close it: tars review {id} accept",
        "这件事完成了吗？“{action}” 要关闭它：tars review {id} accept",
    ),
    "nothing": ("I have nothing on that.", "我没有相关的记忆。"),
    "decision": ("Decided:", "已经决定："),
    "action": ("To do:", "待办："),
    "question": ("Still open:", "尚未解决："),
    "blocker": ("In the way:", "目前的阻碍："),
    "hint": (
        "With no language model I take notes and quote them. For conversation, type /setup in the TUI, or set model "
        "under [llm] in config.toml.",
        "没有语言模型时，我只能记录和引用。想要对话，请在 TUI 中输入 /setup，或在 config.toml 的 [llm] 中设置 model。",
    ),
}


def say(phrase: str, like: str) -> str:
    """A stock phrase in the language of the user's message."""
    return _WORDS[phrase][is_chinese(like)]


def asks_about_user(text: str) -> bool:
    """Whether it is "what do you know about me?" or the like, which names no topic to search for."""
    return bool(_ABOUT_USER.search(text))


def reminder(due: Reminder, like: str) -> str:
    # The time tells one occurrence of a repeating reminder from the next, and the id is what ends it.
    when = f"{due.due.astimezone():%Y-%m-%d %H:%M}" if due.due else f"turn {due.due_turn}"
    return f"{say('reminder', like)}{clip(one_line(due.text), QUOTE_TOKENS)} ({when}) [{due.id[:SHORT_ID]}]"


def closing(proposal: Closing, action: Memory, persona: str, like: str) -> str:
    text = say("closing", like).format(action=clip(one_line(action.text), QUOTE_TOKENS), id=proposal.id[:SHORT_ID])
    return text if persona == DEFAULT_PERSONA else f"{text} -p {persona}"


def noted(memories: Sequence[Memory], like: str) -> str:
    lines = [
        f"- {one_line(each.text)} ({each.kind}{f', due {spoken_date(each.due)}' if each.due else ''})"
        for each in memories
    ]
    return "\n".join([say("noted", like), *lines])


def worth_quoting(hits: Sequence[Hit], most: int, *, is_listing: bool) -> list[Hit]:
    """The best few, without a turn or an episode that says what a chosen memory says."""
    covered = {turn for hit in hits if hit.type == "memory" for turn in hit.evidence}
    hits = [hit for hit in hits if hit.id not in covered and not (hit.type == "turn" and asks_only(hit.text))]
    hits = [hit for hit in hits if hit.type != "episode"] or hits
    if is_listing or not hits:
        return hits
    return [hit for hit in hits if hit.score >= NEARLY_AS_GOOD * hits[0].score][:most]


def quoted(hits: Sequence[Hit], heading: str, like: str) -> str:
    return "\n".join([say(heading, like), *map(_quote, hits)]) if hits else say("nothing", like)


def _quote(hit: Hit) -> str:
    text = clip(one_line(hit.text), QUOTE_TOKENS)
    source = [hit.speaker, spoken_date(hit.date)]
    if hit.due:
        source.append(f"due {spoken_date(hit.due)}")
    if hit.status != "active":
        source.append("no longer true" if hit.status == "superseded" else hit.status)
    return f"- {f'“{text}”' if hit.type == 'turn' else text} ({', '.join(filter(None, source))})"
