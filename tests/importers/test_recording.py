import shutil
import wave
from pathlib import Path

import av
import numpy as np
import pytest

from tars.audio.kept import AUDIO_FOLDER
from tars.audio.recording import Recording
from tars.audio.samples import RATE, silence
from tars.errors import AudioError
from tars.home import BUNDLED
from tars.importers.formats import read_file
from tars.importers.recording import import_recording, title_of
from tars.report import Reporter
from tars.speech.detection import VoiceDetector
from tests.virtual_audio import write_wav


@pytest.fixture
def recording(tmp_path, speech):
    sound = np.concatenate([silence(2 * RATE), speech.report, silence(2 * RATE), speech.press])
    return write_wav(tmp_path / "stand-up: 10%d.wav", sound, rate=48_000, channels=2)


def test_a_recording_becomes_timed_turns_once(space, transcriber, recording, tmp_path):
    assert import_recording(space, recording, transcriber, Reporter(), dry_run=True) == (None, 2)
    assert space.episodes.recent() == []

    episode, added = import_recording(space, recording, transcriber, Reporter(), dry_run=False)
    first, second = space.episodes.turns(episode.id)
    assert (episode.title, episode.closed, added) == ("Stand-up: 10%d", True, 2)
    assert "send the test report by Friday" in first.text and "press release by Monday" in second.text
    assert first.start == pytest.approx(2, abs=0.3) and second.start - first.end == pytest.approx(2, abs=0.4)

    copy = shutil.copy(recording, tmp_path / "renamed")
    assert import_recording(space, copy, transcriber, Reporter(), dry_run=False) == (episode, 0)


def test_an_interrupted_import_resumes_and_keeps_all_the_sound(space, transcriber, recording, monkeypatch):
    def append_once(episode_id, turns, append=space.episodes.append):
        if space.episodes.length(episode_id):
            raise KeyboardInterrupt
        return append(episode_id, turns)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(space.episodes, "append", append_once)
        import_recording(space, recording, transcriber, Reporter(), dry_run=False)
    episode, added = import_recording(space, recording, transcriber, Reporter(), dry_run=False, keeps_audio=True)
    first, second = space.episodes.turns(episode.id)
    assert added == 1 and "test report" in first.text and "press release" in second.text
    [kept] = (space.folder / AUDIO_FOLDER).iterdir()
    assert Recording(kept).seconds == pytest.approx(Recording(recording).seconds, abs=0.1)


def write_tracks(path, codec, *tracks, with_video=False):
    """Each track is its sound and its language."""
    with av.open(str(path), "w") as container:
        video = container.add_stream("mpeg4", 1, width=64, height=64) if with_video else None
        streams = [container.add_stream(codec, 48_000, layout="mono", bit_rate=64_000) for _ in tracks]
        for stream, (_, language) in zip(streams, tracks, strict=True):
            stream.metadata["language"] = language
        if video:
            container.mux([*video.encode(av.VideoFrame(64, 64, "yuv420p")), *video.encode(None)])
        for stream, (sound, _) in zip(streams, tracks, strict=True):
            frame = av.AudioFrame.from_ndarray(sound.reshape(1, -1), "flt", "mono")
            frame.sample_rate, frame.pts = RATE, 0
            container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def starts(path):
    return [each.start for each in VoiceDetector().read(Recording(path).blocks())]


@pytest.mark.parametrize(
    "name",
    ["mp3.mp3", "aac.m4a", "aac.aac", "flac.flac", "libopus.ogg", "libopus.webm", "wmav2.wma", "pcm_s16be.aiff",
     "alac.caf", "aac.mp4", "aac.mov", "ac3.mkv", "mp3.avi", "aac.ts"],
)  # fmt: skip
def test_the_usual_containers_are_read(tmp_path, speech, name):
    codec, container = name.split(".")
    sound = np.concatenate([silence(RATE), speech.report])
    with_video = container in ("mp4", "mov", "mkv", "avi", "ts")
    path = write_tracks(tmp_path / name, codec, (sound, "eng"), with_video=with_video)
    assert read_file(path, "User") is None
    assert starts(path) == pytest.approx([1], abs=0.3)


def test_each_side_of_a_call_is_heard_but_not_a_dubbing(tmp_path, speech):
    def track(second, language):
        return np.concatenate([silence(second * RATE), speech.report]), language

    path = write_tracks(tmp_path / "call.mkv", "flac", track(1, "eng"), track(6, "eng"), track(11, "deu"))
    assert starts(path) == pytest.approx([1, 6], abs=0.3)


def test_a_recording_past_the_limit_is_refused_unread(space, tmp_path):
    with wave.open(str(tmp_path / "long.wav"), "wb") as file:
        file.setparams((1, 2, 1, 0, "NONE", ""))  # one sample a second
        file.writeframes(bytes(2 * 25 * 3600))
    with pytest.raises(AudioError, match="limit of 24 hours"):
        import_recording(space, tmp_path / "long.wav", None, Reporter(), dry_run=False)


def test_only_a_name_that_says_something_is_a_title():
    made_up = [
        "GMT20240101-1200_Recording_1920x1080",
        "audio1234",
        "New Recording 12",
        "2024-01-01 12-00-00",
        "IMG_0042",
        "WhatsApp Audio 2024-01-01 at 12.00.00",
        "abc-defg-hij (2024-01-01 12_00 GMT+1)",
        "新录音 3",
    ]
    assert [title_of(Path(f"{name}.m4a")) for name in made_up] == [""] * len(made_up)
    chosen = ["Budget meeting 2024-01-01", "Call with Ada", "周会", "Q3 planning"]
    assert [title_of(Path(f"{name}.m4a")) for name in chosen] == chosen


def test_a_file_that_was_cut_short_gives_what_it_has(space, transcriber, tmp_path):
    path = tmp_path / "cut.opus"
    path.write_bytes((BUNDLED / "assets" / "demo" / "meeting.opus").read_bytes()[:50_000])
    assert import_recording(space, path, transcriber, Reporter(), dry_run=True)[1] >= 2


@pytest.mark.parametrize(
    ("make", "sentence"),
    [
        (lambda path: None, "Cannot read"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_bytes(b"RIFF" + bytes(range(256)) * 9), "is damaged"),
        (lambda path: path.write_text("WEBVTT\n\n00:01.000 --> 00:02.000\nHello\n"), "no sound track"),
        (lambda path: write_wav(path, silence(RATE)).write_bytes(path.read_bytes()[:44]), "is damaged"),
        (lambda path: write_wav(path, silence(3 * RATE)), "No speech"),
    ],
)
def test_a_useless_file_gets_a_sentence_and_leaves_nothing(space, transcriber, tmp_path, make, sentence):
    make(path := tmp_path / "bad.wav")
    with pytest.raises(AudioError, match=sentence):
        import_recording(space, path, transcriber, Reporter(), dry_run=False)
    assert space.episodes.recent() == []


@pytest.mark.parametrize("codec", ["wav pcm_u8", "wav pcm_alaw", "wav pcm_mulaw", "aiff pcm_u8", "au pcm_mulaw"])
def test_eight_bit_sound_that_opens_with_silence_is_not_taken_for_text(tmp_path, codec):
    container, name = codec.split()
    with av.open(path := tmp_path / "call", "w", container) as file:
        stream = file.add_stream(name, rate=8000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.int16), "s16", "mono")
        frame.sample_rate = 8000
        file.mux([*stream.encode(frame), *stream.encode()])
    assert read_file(path, "") is None
