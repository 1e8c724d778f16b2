"""Storing an episode that was read from a file, so that a repeat adds nothing and a longer version only what is new."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from tars.config import UserConfig
from tars.dates import with_zone
from tars.importers.limits import check_turns
from tars.importers.purged import as_purged, may_be_version, without_purged
from tars.memory.episodes import NewTurn
from tars.memory.erasure import BLANK
from tars.memory.intake import MAX_LABEL, MAX_TURN, accept, accept_label
from tars.memory.records import EpisodeKind, Turn, derived_id
from tars.memory.space import Space
from tars.text import one_line, printable

SOURCE = "import"
OPENING = 12  # the characters by which the episodes that begin alike are looked up


class Draft(NamedTuple):
    kind: EpisodeKind
    title: str
    time: datetime
    turns: Sequence[NewTurn]
    origin: tuple[str, ...] = ()  # what the file itself says that sets it apart; never its name or place
    id: str | None = None  # where the file says which episode it is
    scope: str = ""


class Additions(NamedTuple):
    grown: dict[int, NewTurn]  # by position, the stored turns that now go on further
    new: Sequence[NewTurn]


NOTHING = Additions({}, [])


def checked(draft: Draft) -> Draft:
    """The draft as it will be stored. Whatever would fail fails here, so that no file is half imported."""
    check_turns(len(draft.turns))
    turns = []
    for number, turn in enumerate(draft.turns, 1):
        if printable(turn.text).strip():
            text = accept(turn.text, f"Turn {number}", MAX_TURN)
            speaker = accept_label(turn.speaker, f"The speaker's name in turn {number}")
            time = with_zone(turn.time) if turn.time else draft.time if turn.start is None else None
            turns.append(replace(turn, text=text, speaker=speaker, time=time))
    title = accept_label(draft.title[:MAX_LABEL], "The title")[:MAX_LABEL]
    return draft._replace(title=title, turns=turns, scope=accept_label(draft.scope, "The scope"))


def store_draft(space: Space, draft: Draft, *, dry_run: bool, user: UserConfig | None = None) -> tuple[str, int]:
    """The episode's id and the number of turns that are new or have grown."""
    draft = _with_user_found(draft, user) if user else draft
    episodes = space.episodes
    with space.transaction():
        id, (grown, new) = _place(space, draft)
        episode = space.origins.holder(id)
        if episode and episode.status == "forgotten":
            return id, 0
        if (grown or new) and not dry_run:
            if not episode:
                episodes.start(draft.kind, id=id, title=draft.title, time=draft.time, scope=draft.scope, source=SOURCE)
            for position, turn in grown.items():
                space.origins.lengthen(id, position, turn)
            space.origins.carry_on(id, new)
            episodes.close(id)
    return episode.id if episode else id, len(grown) + len(new)


def _with_user_found(draft: Draft, user: UserConfig) -> Draft:
    """All of the user's turns under one name. Speakers play no part in telling whether a draft came before."""
    names = {_name_words(name): user.name or name for name in (*user.aliases, user.name) if _name_words(name)}
    found = {speaker: names.get(_name_words(speaker), speaker) for speaker in {turn.speaker for turn in draft.turns}}
    turns = [turn if turn.role == "assistant" else replace(turn, speaker=found[turn.speaker]) for turn in draft.turns]
    return draft._replace(turns=turns)


def _name_words(name: str) -> tuple[str, ...]:
    """The same for "Sam Okafor", "OKAFOR, Sam" and "Sam Okafor (he/him)", as meeting programs write people."""
    surname, _, given = re.sub(r"[(（\[].*", "", name).partition(",")
    return tuple(re.findall(r"[^\s._-]+", f"{given} {surname}".casefold()))


def _place(space: Space, draft: Draft) -> tuple[str, Additions]:
    """The episode that the draft is a version of, or else an unused id, and what the draft adds to it."""
    episodes, origins = space.episodes, space.origins
    if draft.id:
        return draft.id, _unseen(origins.ever_in(draft.id), draft.turns)
    if not any(draft.origin):  # it may have come before in another format, or be an export of what TARS heard
        for episode in origins.beginning_with(draft.turns[0].text.partition("\n")[0][:OPENING]):
            stored = origins.as_stored(episode.id)
            versions = [
                [turn.visible for turn in each if not turn.is_memo] for each in (episodes.turns(episode.id), stored)
            ]
            if _words([turn.text for turn in draft.turns]) in map(_words, versions):
                return episode.id, NOTHING
            is_from_a_file = stored and (episode.source, episode.kind) == (SOURCE, draft.kind)
            if is_from_a_file and (additions := _additions(stored, draft)):
                return episode.id, additions
    # Two different transcripts can begin alike. The one that came second takes the next id.
    ids = (derived_id(SOURCE, *draft.origin, draft.turns[0].text, variant) for variant in count())
    return next((id, additions) for id in ids if (additions := _additions(origins.as_stored(id), draft)))


def _additions(stored: list[Turn], draft: Draft) -> Additions | None:
    """None if the draft is no version of what is stored."""
    if not may_be_version(stored, draft.turns):
        return None
    is_document = draft.kind == "document"  # notes also grow in the middle, where blanks would match the wrong turn
    additions = None if is_document and any(BLANK in turn.text for turn in stored) else _continued(stored, draft.turns)
    if additions is None and is_document:
        unseen = _unseen(stored, draft.turns)
        shared = len(draft.turns) - len(unseen.new)
        first = stored[0].text
        begins_alike = first.partition("\n")[0] == as_purged(first, draft.turns[0].text).partition("\n")[0]
        return unseen if begins_alike and 2 * shared > min(len(stored), len(draft.turns)) else None
    return additions


def _continued(stored: list[Turn], turns: Sequence[NewTurn]) -> Additions | None:
    """The two agree as far as the shorter goes, though it may have been saved while someone was still speaking."""
    grown = {}
    for at, (old, new) in enumerate(zip(stored, turns, strict=False)):
        text = as_purged(old.text, new.text)
        if one_line(old.text) == one_line(text):
            continue
        if _is_cut_from(old.text, text) and _is_speakers_last(stored, at):
            grown[old.position] = new
        elif not (_is_cut_from(text, old.text) and _is_speakers_last(turns, at)):
            return None
    return Additions(grown, turns[len(stored) :])


def _is_cut_from(short: str, long: str) -> bool:
    """Between words, so that "Room 1" is not taken for the start of "Room 12"."""
    stem = short.rstrip(".…。") or short
    return len(short) < len(long) and long.startswith(stem) and not re.match(r"[.,]?\w", long[len(stem) :], re.ASCII)


def _is_speakers_last(turns: Sequence[Turn | NewTurn], at: int) -> bool:
    return all(turn.speaker != turns[at].speaker for turn in turns[at + 1 :])


def _unseen(stored: list[Turn], turns: Sequence[NewTurn]) -> Additions:
    """The turns that are not stored, wherever they stand: a message was edited, or a paragraph put in."""
    seen = Counter(one_line(text) for turn in stored for text in {turn.text, turn.visible, *turn.wordings})
    new = []
    for turn in turns:
        seen[text := one_line(turn.text)] -= 1
        if seen[text] < 0:
            new.append(turn)
    return Additions({}, without_purged(stored, new))


def _words(texts: list[str]) -> list[str]:
    return " ".join(texts).split()
