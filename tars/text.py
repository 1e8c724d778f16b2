"""Small things that every part does to text."""

import re
import textwrap
from functools import lru_cache
from itertools import pairwise

# Terminal escape sequences, control characters other than tab and newline, and halves of surrogate pairs.
_UNPRINTABLE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff]"
)
# Scripts that are written without spaces between words, and Hangul, whose words carry their particles.
CJK = r"\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uac00-\ud7af"
_HAN = re.compile(r"[\u4e00-\u9fff]")
_KANA = re.compile(r"[\u3040-\u30ff]")
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:Dr|dr|Mr|mr|Ms|St|vs))(?<!\b(?:Mrs|mrs|e\.g|i\.e))"
    r"[.!?…]{1,9}[\"”')]?(?=\s)|[。！？]+[”」]?|\n"
)
_QUESTION = re.compile(
    r"[?？][\W_]{0,9}$|[吗嗎]\W{0,9}$"
    r"|^[^，,。]*(?:什么|什麼|哪[里裡儿兒个個家天些]?|[谁誰]|多少|[几幾][点點号號])(?![都也])[^，,。]{0,8}$"
    r"|^(?:(?:so|and|ok|okay|hey|but),? )?(?:"
    r"(?:what|where|when|who|why|how|which)(?:['’]?s| (?:\w+ )?(?:is|are|was|were|do|does|did|can|should"
    r"|will|has|have))\b"
    r"|(?:do|did|can|could|should|have|am|are|is|was|were|will) (?:i|we|you|there)\b"
    r"|(?:tell|show|give) me\b|remind me (?:what|where|when|who|how|which)\b|list\b)",
    re.IGNORECASE,
)

BYTES_PER_TOKEN = 4


def printable(text: str) -> str:
    """The text with nothing in it that a terminal would obey."""
    return _UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def one_line(text: str) -> str:
    return " ".join(text.split())


def count_tokens(text: str) -> int:
    return -(-len(text.encode()) // BYTES_PER_TOKEN)


def clip(text: str, tokens: int) -> str:
    """At most that many tokens, ending in an ellipsis if anything was cut."""
    if count_tokens(text) <= tokens:
        return text
    if tokens < 1:
        return ""
    head = text.encode()[: tokens * BYTES_PER_TOKEN - 3].decode(errors="ignore")
    return re.sub(r"\s+\S{0,15}$", "", head) + "…"


def is_chinese(text: str) -> bool:
    return bool(_HAN.search(text)) and not _KANA.search(text)


def plural(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun[:-1]}ies" if noun.endswith("y") and noun[-2] not in "aeiou" else f"{count:,} {noun}s"


def is_question(text: str) -> bool:
    """Whether one sentence asks something, with or without its question mark."""
    return bool(_QUESTION.search(text.strip()[:2000]))


@lru_cache(maxsize=4096)
def asks_only(text: str) -> bool:
    """Whether a short text is nothing but questions."""
    return len(text) < 500 and all(is_question(text[start:end]) for start, end in sentences(text))


def sentences(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends."""
    breaks = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    spans = [trimmed(text, start, end) for start, end in pairwise(breaks)]
    return [(start, end) for start, end in spans if any(map(str.isalnum, text[start:end]))]


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    piece = text[start:end]
    return start + len(piece) - len(piece.lstrip()), max(start + len(piece.rstrip()), start)


def passages(text: str, longest: int = 1000) -> list[str]:
    """A long text as pieces that can each be found and quoted: paragraphs, cut between sentences if need be."""
    if len(text) <= longest:
        return [text] if text.strip() else []
    pieces = []
    for paragraph in re.split(r"\n[ \t]*\n", text):
        start = end = 0
        for next_end in [*(match.end() for match in _SENTENCE_END.finditer(paragraph)), len(paragraph)]:
            if next_end - start > longest and end > start:
                pieces.append(paragraph[start:end])
                start = end
            end = next_end
        pieces.append(paragraph[start:])
    return [piece.strip() for piece in pieces if piece.strip()]


def split_to_fit(text: str, tokens: int) -> list[str]:
    """Pieces of at most that many tokens, cut between sentences or words where the text has any."""
    widest = max(len(char.encode()) for char in text) if text else 1
    longest = max(tokens * BYTES_PER_TOKEN // widest, 1)
    return [line for passage in passages(text, longest) for line in textwrap.wrap(passage, longest)]


def clock(seconds: float) -> str:
    """A time into a meeting, such as 07:05."""
    return f"{int(seconds) // 60:02}:{int(seconds) % 60:02}"
