"""How two decisions differ, as the head that compares them is shown it."""

from difflib import SequenceMatcher

import numpy as np

from tars.extract.decisions.decision import Decision
from tars.extract.heads.cues import crossed, stressed
from tars.extract.heads.trained import Example
from tars.recall.terms import is_unspaced
from tars.text import is_chinese

# In one meeting, "no, scrap that" needs no word in common with what it scraps.
NEARBY_TURNS = 15


def decisions_example(older: Decision, newer: Decision, *, is_previous: bool) -> Example:
    """Never what they are about, which would not carry over to other meetings."""
    shared = {piece for term in older.topics & newer.topics for piece in (term if is_unspaced(term) else [term])}
    kept = [[word for word in each.words if word.term in shared] for each in (older, newer)]
    gone, new = ([word for word in each.words if word.term not in shared] for each in (older, newer))
    per_word = 2 if is_chinese(newer.note.text) else 1
    gap = turns_between(older, newer)
    traits: dict[str, object] = {
        "shared": min(len(shared) // per_word, 3),
        "gone": min(-(-len(gone) // per_word), 3),
        "new": min(-(-len(new) // per_word), 3),
        "same slot": any(one.after == other.after for one in gone for other in new if one.after != "^"),
        "opens alike": bool(newer.words) and newer.words[0].term in shared,
        "ends alike": bool(newer.words) and newer.words[-1].term in shared,
        "old opening": bool(older.words) and older.words[0].term in shared,
        "old ending": bool(older.words) and older.words[-1].term in shared,
        "dates": compared(older.dates, newer.dates),
        "figures": compared(older.figures, newer.figures),
        "flips": older.is_negative != newer.is_negative,
        "recalled": gap > 1 and bool(older.topics & newer.lead_topics),
        "signal": bool({"instead", "changes", "drops"} & set(newer.signs) - set(older.signs)),
        "place": "far" if gap > NEARBY_TURNS else "next" if gap <= 1 else "previous" if is_previous else "near",
    }
    edits = [edit for edit, *_ in SequenceMatcher(None, older.outline, newer.outline).get_opcodes()]
    is_named = [
        any(each.note.text[word.start].isupper() for word in words if word.start)
        for each, words in ((older, gone), (newer, new))
    ]
    # Each of these alone suggests a reversal, if the subject is the same.
    signs_of_it = {
        "signal": traits["signal"],
        "flips": traits["flips"],
        "rejects": bool(newer.rejected & (older.topics - older.rejected)),
        "value": "differ" in (traits["dates"], traits["figures"]),
        "swap": edits.count("replace") == 1 and len(edits) <= 3 and "insert" not in edits and len(new) <= 2 * per_word,
        "name": all(is_named),
    }
    share_kept = "most" if len(new) <= len(kept[1]) else "some" if len(new) <= 3 * len(kept[1]) else "little"
    subject = share_kept if shared else "none"
    traits |= {"subject": subject, "shape": " ".join(edits[:4])}
    strong = [f"{sign} of {subject}" for sign, holds in signs_of_it.items() if holds] or [f"no sign of {subject}"]
    strong += [f"{len(strong)} signs, {bool(shared)}"]
    names = [f"{name}={value}" for name, value in traits.items()]
    signs = [*(f"says {sign}" for sign in newer.signs), *(f"after {sign}" for sign in newer.lead_signs)]
    setting = [*(f"{name}={traits[name]}" for name in ("shared", "new", "place")), f"any={bool(shared)}"]
    cues = [
        *names,
        *signs,
        *stressed([*strong, *(f"{sign} any={bool(shared)}" for sign in signs)]),
        *crossed(names),
        *(f"{sign} & {name}" for sign in signs for name in setting),
        *(f"said {sign}" for sign in older.signs),
        *(f"{side} after {word.after}" for side, words in (("kept", kept[1]), ("new", new)) for word in words),
        *(f"chinese & {name}" for name in names if per_word > 1),
    ]
    if not len(newer.note.whole):
        return Example(newer.note.whole, cues)
    pairs = [(older.words, newer.words), (gone, new), (kept[0], kept[1])]
    likeness = [older.meaning(one) @ newer.meaning(other) for one, other in pairs]
    # How much of each sentence's meaning lies in the words that they share.
    weight = [each.meaning(words) @ each.note.whole for each, words in zip((older, newer), kept, strict=True)]
    return Example(np.array([older.note.whole @ newer.note.whole, *likeness, *weight], np.float32), cues)


def turns_between(older: Decision, newer: Decision) -> float:
    return abs(newer.position - older.position) if older.episode and older.episode == newer.episode else np.inf


def compared(old: set[str] | set[object], new: set[str] | set[object]) -> str:
    if old and new:
        return "same" if new <= old else "differ"
    return "dropped" if old else "added" if new else "none"
