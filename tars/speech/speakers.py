"""Who is speaking: a label for each utterance as it comes, and a second look when the meeting is over."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice

import numpy as np

from tars.audio.samples import RATE
from tars.memory.records import Turn
from tars.memory.space import Space
from tars.memory.voices import Print, is_unnamed, numbered
from tars.models.lazy import Lazy
from tars.speech.detection import Utterance
from tars.speech.speakers_pieces import Piece, joined, pieces_of
from tars.speech.voiceprint import VoiceModel
from tars.speech.voiceprint_groups import BARELY_ENOUGH, ENOUGH, SAME, UNLIKE, Sound, cluster, pooled

SECONDS_TO_LOAD = 3.0  # a model that is on the disk loads within it, and a download holds up nothing
RECOGNISED = 0.55  # the likeness that gives a voice a known name; a wrong name is worse than none

Labelled = tuple[str, Sound]


class Speakers:
    """All that it knows is in the ledger: it outlasts a crash, serves any channel, and sees a renaming."""

    def __init__(
        self, space: Space, episode_id: str, model: Lazy[VoiceModel], *, patience: float | None = SECONDS_TO_LOAD
    ) -> None:
        """`patience` is how long the first utterance waits for the model; None is as long as it takes."""
        self._space = space
        self._episode_id = episode_id
        self._model = model
        self._patience = patience
        model.get(0)

    def split(self, utterance: Utterance) -> list[Utterance]:
        """Cut where the voice changes, and labelled. With no model it comes back as it is."""
        model, self._patience = self._model.get(self._patience), 0
        if not model:
            return [utterance]
        pieces = pieces_of(utterance, model)
        parts = []
        with self._space.transaction():
            for label, piece in _runs(self._labels(pieces, model.identity), pieces):
                parts.append(part := _part(utterance, piece, label))
                heard = _print(label, model.identity, piece.sound)._replace(start=part.start, end=part.end)
                self._space.voices.add(self._episode_id, [heard])
        return parts

    def finish(self) -> None:
        """Sort the whole meeting into voices afresh, correct its turns, and keep one print of each voice."""
        voices = self._space.voices
        with self._space.transaction():
            prints = voices.prints(self._episode_id)
            if not (timed := [each for each in prints if each.start is not None]):
                return
            model = timed[-1].model
            turns = self._space.episodes.turns(self._episode_id)
            # A print with no turn was of a sound without words, or is a crash's double.
            spoken = _by_turn(turns, [each for each in timed if each.model == model])
            settled = [each for each in prints if each.model == model and each.start is None]
            settled += [each for each in spoken.values() if each.is_named]
            unsure = {id: each for id, each in spoken.items() if not each.is_named}
            taken = {turn.speaker for turn in turns if turn.id not in spoken}
            labels = _second_look(list(unsure.values()), _voices(settled), self._known(model), taken)
            spoken |= {id: each._replace(label=label) for (id, each), label in zip(unsure.items(), labels, strict=True)}
            voices.reassign(self._episode_id, {id: each.label for id, each in spoken.items()})
            named = {each.label for each in settled if each.is_named}
            final = _voices([*settled, *(spoken[id] for id in unsure)])
            kept = [_print(label, model, sound)._replace(is_named=label in named) for label, sound in final.items()]
            voices.replace(self._episode_id, model, kept)

    def _labels(self, pieces: list[Piece], model: str) -> list[str]:
        prints = self._space.voices.prints(self._episode_id)
        comparable = [each for each in prints if each.model == model]
        # A short stretch may be under the wrong label, and would blur that voice.
        present = _voices(comparable) | _voices(each for each in comparable if each.seconds >= ENOUGH)
        known = [(name, sound) for name, sound in self._known(model) if name not in present]
        labels = [""] * len(pieces)
        for at in sorted(range(len(pieces)), key=lambda at: bool(present) and pieces[at].sound.seconds < ENOUGH):
            sound = pieces[at].sound
            label, likeness = _nearest(sound, present.items())
            name, familiarity = _nearest(sound, known)
            if familiarity >= max(likeness, RECOGNISED) and sound.seconds >= BARELY_ENOUGH:
                label = name
            elif not present or _is_new(sound, likeness):
                speaking = self._space.episodes.participants(self._episode_id)
                label = next(_unused({*present, *speaking, *(each.label for each in prints)}))
            elif likeness < SAME:  # too short to be sure of, and so no reason to cut a sentence
                neighbours = [(each, present[each]) for each in labels[max(at - 1, 0) : at + 2] if each]
                beside, likeness = _nearest(sound, neighbours)
                label = beside if likeness >= UNLIKE else label
            present.setdefault(label, sound)
            labels[at] = label
        return labels

    def _known(self, model: str) -> list[Labelled]:
        """Each meeting's print of a name stands alone: a headset and a room make one person sound like two."""
        meetings = self._space.voices.known(model, apart_from=self._episode_id)
        return [voice for prints in meetings for voice in _voices(prints).items()]


def _second_look(prints: list[Print], settled: dict[str, Sound], known: list[Labelled], taken: set[str]) -> list[str]:
    """A label for each print. A voice keeps the number that it had, unless that would leave a gap."""
    if not prints:
        return []
    numbers = cluster([_sound(each) for each in prints], list(settled.values()))
    labels = dict(enumerate(settled))
    groups = {n: [each for each, its in zip(prints, numbers, strict=True) if its == n] for n in dict.fromkeys(numbers)}
    sounds = {number: pooled([_sound(each) for each in group]) for number, group in groups.items()}
    pairs = [(sounds[number].likeness(sound), number, name) for number in groups for name, sound in known]
    for likeness, number, name in sorted(pairs, reverse=True):
        if likeness >= RECOGNISED and number not in labels and name not in labels.values():
            labels[number] = name
    strangers = [number for number in groups if number not in labels]
    free = list(islice(_unused({*taken, *settled}), len(strangers)))
    had = [(voice.seconds, number, label) for number in strangers for label, voice in _voices(groups[number]).items()]
    for _, number, label in sorted(had, reverse=True):
        if number not in labels and label in free:
            labels[number] = free.pop(free.index(label))
    labels |= dict(zip([number for number in strangers if number not in labels], free, strict=True))
    return [labels[number] for number in numbers]


def _by_turn(turns: Iterable[Turn], prints: Sequence[Print]) -> dict[str, Print]:
    """The print that each turn was labelled from, by the turn's id."""
    starts, ends = np.array([(each.start, each.end) for each in prints]).T
    found = {}
    for turn in turns:
        if turn.start is None or turn.end is None or turn.is_memo:
            continue
        shared = np.minimum(ends, turn.end) - np.maximum(starts, turn.start)
        overlaps = shared / (np.maximum(ends, turn.end) - np.minimum(starts, turn.start))
        for at in sorted(map(int, np.flatnonzero(overlaps > 0.5)), key=lambda at: overlaps[at]):
            # The voice may have been named while Whisper was still busy with this turn.
            if prints[at].label == turn.speaker or (prints[at].is_named and is_unnamed(turn.speaker)):
                found[turn.id] = prints[at]
    return found


def _is_new(sound: Sound, likeness: float) -> bool:
    """The less that was heard, the more unlike the others it must be."""
    return (sound.seconds >= ENOUGH and likeness < SAME) or (sound.seconds >= BARELY_ENOUGH and likeness < UNLIKE)


def _unused(taken: set[str]) -> Iterator[str]:
    return (label for label in map(numbered, count(1)) if label not in taken)


def _runs(labels: list[str], pieces: list[Piece]) -> list[tuple[str, Piece]]:
    """Neighbours with one label are joined, unless they are so unlike that the second look may want to part them."""
    runs: list[tuple[str, Piece]] = []
    for label, piece in zip(labels, pieces, strict=True):
        if runs and runs[-1][0] == label and runs[-1][1].sound.likeness(piece.sound) >= UNLIKE:
            piece = joined([runs.pop()[1], piece])
        runs.append((label, piece))
    return runs


def _part(utterance: Utterance, piece: Piece, label: str) -> Utterance:
    return utterance._replace(
        start=utterance.start + piece.start / RATE,
        end=utterance.start + piece.end / RATE,
        samples=utterance.samples[piece.start : piece.end],
        speaker=label,
        pauses=tuple(pause - piece.start for pause in utterance.pauses if piece.start < pause < piece.end),
    )


def _nearest(sound: Sound, voices: Iterable[Labelled]) -> tuple[str, float]:
    likeness, label = max(((sound.likeness(voice), label) for label, voice in voices), default=(-np.inf, ""))
    return label, likeness


def _voices(prints: Iterable[Print]) -> dict[str, Sound]:
    sounds: dict[str, list[Sound]] = {}
    for each in prints:
        sounds.setdefault(each.label, []).append(_sound(each))
    return {label: pooled(its) for label, its in sounds.items()}


def _sound(heard: Print) -> Sound:
    return Sound(np.frombuffer(heard.vector, "<f4"), heard.seconds)


def _print(label: str, model: str, sound: Sound) -> Print:
    return Print(label, model, sound.vector.astype("<f4").tobytes(), sound.seconds)
