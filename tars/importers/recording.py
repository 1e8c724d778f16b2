"""Audio and video files, through the same voice detection and Whisper as live sound."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from tars.audio.kept import keep_audio
from tars.audio.recording import Recording
from tars.audio.samples import RATE, Samples
from tars.errors import AudioError
from tars.importers.headings import title_in_name
from tars.memory.episodes import NewTurn
from tars.memory.intake import MAX_LABEL
from tars.memory.records import Episode, derived_id
from tars.memory.space import Space
from tars.models.lazy import Lazy
from tars.report import Reporter
from tars.speech.detection import VoiceDetector
from tars.speech.dictation import UNKNOWN_SPEAKER, Dictation, Phrase
from tars.speech.speakers import Speakers
from tars.speech.transcriber import Transcriber
from tars.speech.vocabulary import NO_VOCABULARY, Vocabulary
from tars.speech.voiceprint import VoiceModel

MAX_HOURS = 24


def import_recording(
    space: Space,
    path: Path,
    transcriber: Lazy[Transcriber],
    reporter: Reporter,
    *,
    dry_run: bool,
    vocabulary: Vocabulary = NO_VOCABULARY,
    voice_model: Lazy[VoiceModel] | None = None,
    keeps_audio: bool = False,
) -> tuple[Episode | None, int]:
    """The episode and the number of turns added. A dry run loads no Whisper, and counts the utterances instead."""
    recording = Recording(path)
    _check_length(recording, recording.seconds)
    with path.open("rb") as file:
        episode_id = derived_id("recording", hashlib.file_digest(file, "sha256").hexdigest())
    episode = space.episodes.get(episode_id)
    if episode and (episode.closed or episode.status == "forgotten"):
        return episode, 0

    start = _samples_done(space, episode_id)
    blocks = _blocks_from(start, recording, reporter)
    speakers = Speakers(space, episode_id, voice_model, patience=None) if voice_model and not dry_run else None
    if dry_run:
        added = sum(1 for _ in VoiceDetector(start).read(blocks))
    else:
        split = speakers.split if speakers else None
        dictation = Dictation(transcriber.require(), start, split=split, vocabulary=vocabulary)
        added = sum(_store(space, episode_id, recording, phrase) for phrase in dictation.read(blocks))
    if speakers:
        speakers.finish()  # which also drops the prints of sounds that had no words
    if not added and not space.episodes.length(episode_id):
        raise AudioError(f"No speech was found in {path}: check that it is the right recording.")
    if dry_run:
        return episode, added
    if keeps_audio:
        keep_audio(space, episode_id, recording.blocks())
    return space.episodes.close(episode_id), added


def title_of(path: Path) -> str:
    """The file's name if a person chose it. Otherwise none, and the notes give the meeting one."""
    return title_in_name(path.stem)[:MAX_LABEL]


def _check_length(recording: Recording, seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise AudioError(f"{recording.path} is longer than the limit of {MAX_HOURS} hours: split it into parts.")


def _samples_done(space: Space, episode_id: str) -> int:
    return max((round((turn.end or 0) * RATE) for turn in space.episodes.last_turns(episode_id, 1)), default=0)


def _blocks_from(start: int, recording: Recording, reporter: Reporter) -> Iterator[Samples]:
    task, total = f"Transcribing {recording.path.name}", int(recording.seconds) + 1
    at = 0
    try:
        for block in recording.blocks():
            yield block[max(start - at, 0) :]
            if (at + len(block)) // RATE > at // RATE:
                _check_length(recording, at / RATE)  # not every file says how long it is
                reporter.progress(task, min(at // RATE, total - 1), total)
            at += len(block)
    finally:
        reporter.progress(task, total, total)


def _store(space: Space, episode_id: str, recording: Recording, phrase: Phrase) -> bool:
    """False if another process, importing the same file, got there first."""
    with space.transaction():
        if round(phrase.start * RATE) < _samples_done(space, episode_id):
            return False
        if not space.episodes.get(episode_id):
            title = title_of(recording.path)
            space.episodes.start("meeting", id=episode_id, title=title, time=recording.time, source="import")
        turn = NewTurn(phrase.text, phrase.speaker or UNKNOWN_SPEAKER, start=phrase.start, end=phrase.end)
        space.episodes.append(episode_id, [turn])
    return True
