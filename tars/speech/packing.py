"""Whisper's encoder costs the same for a word as for 30 seconds, so a recording's utterances share its windows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from tars.audio.samples import RATE
from tars.speech.detection import Utterance
from tars.speech.window import WINDOW_SECONDS, Word

PUNCTUATION_PULL = 0.4  # seconds; the times of words are about this rough, and utterances mostly end at punctuation
# The marks of an utterance that Whisper passed over, in whole or in part, or that is in another language.
LIKELY_WORDS = 0.45  # their mean chance
LONGEST_WORDLESS = 3.0  # seconds
SHORTEST_SKIP = 1.0  # the same, where there is a trace of another language
SHORT_WORD = 0.3  # seconds


def packs(utterances: Iterable[Utterance]) -> Iterator[list[Utterance]]:
    pack: list[Utterance] = []
    for utterance in utterances:
        if pack and sum(len(each.samples) for each in (*pack, utterance)) > WINDOW_SECONDS * RATE:
            yield pack
            pack = []
        pack.append(utterance)
    if pack:
        yield pack


def deal(words: Sequence[Word], lengths: Sequence[float]) -> list[Sequence[Word]]:
    """The words of each utterance, given how many seconds each lasts."""
    cuts = [0]
    for joint in accumulate(lengths[:-1]):
        misses = {place: _miss(words, place, joint) for place in range(cuts[-1], len(words) + 1)}
        cuts.append(min(misses, key=misses.__getitem__))
    return [words[first:last] for first, last in pairwise([*cuts, len(words)])]


def is_whole(words: Sequence[Word], seconds: float, is_mixed: bool) -> bool:
    spoken = [word for word in words if _is_spoken(word)]
    if not spoken:
        return False
    wordless = seconds - sum(min(word.end - word.start, 1) for word in words)
    is_likely = sum(word.chance for word in spoken) / len(spoken) >= LIKELY_WORDS
    return is_likely and wordless <= (SHORTEST_SKIP if is_mixed else LONGEST_WORDLESS)


def skipped(words: Sequence[Word], seconds: float) -> tuple[int, float, float] | None:
    """The longest stretch without words, if a phrase would fit: which word it comes before, its start and its end."""
    spoken = [place for place, word in enumerate(words) if _is_spoken(word)]
    starts = [0, *(words[place].end for place in spoken)]
    ends = [*(max(words[place].start, words[place].end - SHORT_WORD) for place in spoken), seconds]
    place, start, end = max(zip([*spoken, len(words)], starts, ends, strict=True), key=lambda gap: gap[2] - gap[1])
    return (place, start, end) if end - start >= SHORTEST_SKIP else None


def _miss(words: Sequence[Word], place: int, joint: float) -> float:
    """How many seconds a cut before this word is from the joint of two utterances."""
    if place < len(words) and not _is_spoken(words[place]) and not words[place].text.startswith(" "):
        return float("inf")  # punctuation stays with the word before it
    # A silence is counted to the word after it, or to the punctuation in it, so only the ends of words are telling.
    before = next((word.end for word in reversed(words[:place]) if _is_spoken(word)), 0)
    after = words[place].end if place < len(words) else float("inf")
    is_punctuated = place > 0 and not _is_spoken(words[place - 1])
    return max(before - joint, joint - after, 0) - PUNCTUATION_PULL * is_punctuated


def _is_spoken(word: Word) -> bool:
    return any(map(str.isalnum, word.text))
